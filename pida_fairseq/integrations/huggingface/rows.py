"""The fields of a row, however deep they lie. A row is copied, never changed."""

from collections.abc import Mapping, Sequence
from typing import Any

from pida_fairseq.errors import PidaError

Row = Mapping[str, Any]
FieldPath = tuple[str | int, ...]

TOKENS = "input_ids"
PROMPT_COLUMNS = ("prompt", "messages", "conversations")


def column_path(column: str) -> FieldPath:
    return tuple(column.split("."))


def require_column(row: Any, column: str) -> None:
    for name in column.split("."):
        if row is None:
            return
        if not isinstance(row, Mapping):
            raise PidaError(f"no column {column}: found {type(row).__name__} where a dictionary should be")
        if name not in row:
            cure = "tokenise first" if column == TOKENS else "keep that column when you map or transform the dataset"
            raise PidaError(f"no column {column}, only {', '.join(row)}; {cure}, or name the source in column=")
        row = row[name]


def value_at(row: Any, path: FieldPath) -> Any:
    """None if the row lacks it, as rows of a real corpus may."""
    try:
        for step in path:
            row = row[step]
    except (KeyError, TypeError):
        return None
    return row


def with_value(row: Any, path: FieldPath, value: Any) -> Any:
    if not path:
        return value
    copy: Any = dict(row) if isinstance(row, Mapping) else list(row)
    copy[path[0]] = with_value(row[path[0]], path[1:], value)
    return copy


def user_turns(row: Row) -> list[FieldPath]:
    """Where the row holds what the user says, the last turn first. A plain prompt is one turn."""
    for name in PROMPT_COLUMNS:
        prompt = row.get(name)
        if isinstance(prompt, str):
            return [(name,)]
        if isinstance(prompt, list):
            return [(name, at, *path) for at, message in enumerate(prompt) for path in _user_texts(message)][::-1]
    return []


def _user_texts(message: Any) -> list[FieldPath]:
    if not isinstance(message, Mapping) or message.get("role", message.get("from")) not in ("user", "human"):
        return []
    name = "content" if "content" in message else "value"
    content = message.get(name)
    if isinstance(content, str):
        return [(name,)]
    parts = content if isinstance(content, Sequence) else ()
    return [(name, at, "text") for at, part in enumerate(parts) if isinstance(value_at(part, ("text",)), str)]
