"""Find a table's header and source column from its first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pida_fairseq.corpora.fields import Field, Source, same_name
from pida_fairseq.corpora.quoting import Row

_TITLE_ROWS = 20
_LABEL_WORDS = 4
_LABELS = frozenset(
    "id src source tgt trg target text sentence translation transcript transcription reference hypothesis "
    "en eng english".split()
)


@dataclass(frozen=True)
class Layout:
    column: int  # from 0
    first_row: int  # the rows before it are the header and its titles
    header: Row  # empty if there is none


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if any(map(str.strip, row)))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def find_layout(rows: Sequence[Row], source: Source, prefer_first: bool, is_table: bool = True) -> Layout:
    """`is_table` is false for plain text, whose single column has no header."""
    width = usual_width(rows)
    at = find_header(rows, source) if is_table or width > 1 or source.column_name else None
    header, first_row = ([], 0) if at is None else (rows[at], at + 1)
    if source.column is not None:  # otherwise a stray tab would make a column
        width = max(map(len, rows), default=0)
    names = header + [""] * (width - len(header))
    fields = [Field.of(name.strip(), _cells(rows[first_row:], place)) for place, name in enumerate(names)]
    return Layout(source.place_among(fields, prefer_first), first_row, header)


def find_header(rows: Sequence[Row], source: Source) -> int | None:
    """The header's index. Titles may stand above it."""
    if name := source.column_name:
        for at, row in enumerate(rows[:_TITLE_ROWS]):
            if any(same_name(cell, name) for cell in row):
                return at
    width = usual_width(rows)
    for at, row in enumerate(rows[:_TITLE_ROWS]):
        if len(row) >= width and sum(bool(cell.strip()) for cell in row) >= min(width, 2):
            return at if _is_header(row, rows[at + 1 :], source) else None
    return None


def names_columns(row: Row, source: Source) -> bool:
    """Whether a cell is a name that columns usually have."""
    labels = _LABELS | {source.language.code, source.language.name.lower()}
    return any(cell.strip().lower() in labels for cell in row)


def _cells(rows: Sequence[Row], place: int) -> list[str]:
    return [row[place] for row in rows if place < len(row)]


def _is_label(cell: str) -> bool:
    return len(cell.split()) <= _LABEL_WORDS and not cell.rstrip('" ').endswith(("?", "!", "…", "."))


def _is_header(row: Row, below: Sequence[Row], source: Source) -> bool:
    """Short labels, of which one is well known or unlike the cells below it."""

    def kind(cells: Sequence[str]) -> str:
        if all(re.fullmatch(r"\S*\d\S*", cell.strip()) for cell in cells):
            return "number"
        return "own" if source.holds_language(cells) else "other"

    if not all(_is_label(cell.removesuffix("No.")) for cell in row):
        return False
    if names_columns(row, source):
        return True
    columns = [(cell, Field.of(cell, _cells(below, place)).sample) for place, cell in enumerate(row) if cell.strip()]
    columns = [(cell, sample) for cell, sample in columns if sample]
    if any(kind([cell]) != kind(sample) for cell, sample in columns):
        return True
    # With no other language to go by, labels stand out only above sentences.
    return bool(columns) and all(
        kind(sample) == "own" and 5 * sum(map(_is_label, sample)) < len(sample) for _, sample in columns
    )
