"""JSON Lines. The json module parses each row, and the noisy string is put into the line as it was written."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from pida_fairseq.corpora.fields import Field, Source
from pida_fairseq.corpora.job import Job, RowNoise
from pida_fairseq.corpora.lines import first_lines, numbered_blocks
from pida_fairseq.errors import PidaError

KeyPath = tuple[str | int, ...]

_DECODER = json.JSONDecoder(strict=False)
_ENCODERS = {escapes: json.JSONEncoder(ensure_ascii=escapes) for escapes in (False, True)}
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_ARRAY_CURE = "if the file is one JSON array, convert it with jq -c '.[]'"


def json_jobs(blocks: Iterable[bytes], start: str, source: Source) -> Iterator[Job[bytes]]:
    """`start` is the text of the first block."""
    values: dict[KeyPath, list[object]] = defaultdict(list)
    rows = [_parse(line, source.file, number) for number, line in enumerate(first_lines(start), 1) if line.strip()]
    if len(rows) == 1 and isinstance(rows[0], list) and any(isinstance(item, dict) for item in rows[0]):
        raise PidaError(f"{source.file} is not JSON Lines, which has one row a line; {_ARRAY_CURE}")
    for row in rows:
        for path, value in _leaves(row):
            values[path].append(value)
    for parent in {path[:depth] for path in values for depth in range(len(path))}:
        values.pop(parent, None)  # a null that stands for a whole object is no field
    fields = [Field.of(_name(path), found) for path, found in values.items()]
    place = source.place_among(fields)
    path = [*values][place] if values else ()
    kinds = {type(value) for value in values[path] if value is not None}
    if kinds and str not in kinds:
        raise PidaError(f"{source.file} has no text in {_name(path) or 'its rows'}; name a --column of strings")
    editor = _Editor(source.file, path, escapes=start.isascii() and "\\u" in start)
    for first_line, block in numbered_blocks(blocks):
        yield partial(editor.rewrite, block, first_line)


def _parse(line: str, file: str, number: int) -> Any:
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError) as error:
        raise PidaError(
            f"{file}, line {number}: not valid JSON ({getattr(error, 'msg', error)}); put one whole object on each "
            f"line; {_ARRAY_CURE}"
        ) from error


def _leaves(row: object) -> Iterator[tuple[KeyPath, object]]:
    waiting: list[tuple[KeyPath, object]] = [((), row)]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, dict | list):
            members = value.items() if isinstance(value, dict) else enumerate(value)
            waiting += reversed([((*path, key), member) for key, member in members])
        else:
            yield path, value


def _name(path: KeyPath) -> str:
    """The items of a list count from 1, as columns do."""
    return ".".join(key if isinstance(key, str) else str(key + 1) for key in path)


@dataclass(frozen=True)
class _Editor:
    file: str
    path: KeyPath
    escapes: bool  # whether the file writes every letter beyond ASCII as \uXXXX

    def rewrite(self, block: bytes, first_line: int, noise: RowNoise) -> bytes:
        lines = block.decode().split("\n")
        sentences = [self._sentence(line, number) for number, line in enumerate(lines, first_line + 1)]
        for at, (old, new) in enumerate(zip(sentences, noise(sentences, first_line), strict=True)):
            if new != old:
                lines[at] = self._replace(lines[at], old, new)
        return "\n".join(lines).encode(errors="backslashreplace")  # half an emoji goes back to its escape

    def _sentence(self, line: str, number: int) -> str:
        value = _parse(line, self.file, number) if line.strip() else None
        for key in self.path:
            if isinstance(value, dict):
                value = value.get(key)
            elif isinstance(value, list) and isinstance(key, int):
                value = value[key] if key < len(value) else None
            elif value is not None:
                raise self._other_shape(number)
        if isinstance(value, dict | list):
            raise self._other_shape(number)
        return value if isinstance(value, str) else ""

    def _other_shape(self, number: int) -> PidaError:
        return PidaError(
            f"{self.file}, line {number}: {_name(self.path) or 'the row'} is not a string as in the first rows; "
            "give every row the same shape"
        )

    def _replace(self, line: str, old: str, new: str) -> str:
        start = _skip(line, 0)
        for key in self.path:
            start = _member_starts(line, start)[key]
        end = _DECODER.raw_decode(line, start)[1]
        written = line[start:end]
        escapes = written.isascii() and (self.escapes or not old.isascii())
        text = _ENCODERS[escapes].encode(new)
        return line[:start] + (text.replace("/", "\\/") if "\\/" in written else text) + line[end:]


def _skip(line: str, at: int) -> int:
    between = _BETWEEN_VALUES.match(line, at)
    return between.end() if between else at


def _member_starts(line: str, start: int) -> dict[str | int, int]:
    """Where each value starts, in the valid object or array at `start`."""
    starts: dict[str | int, int] = {}
    at = _skip(line, start + 1)
    while line[at] not in "}]":
        key: str | int = len(starts)
        if line[start] == "{":
            key, at = _DECODER.raw_decode(line, at)
            at = _skip(line, at)
        starts[key] = at
        at = _skip(line, _DECODER.raw_decode(line, at)[1])
    return starts
