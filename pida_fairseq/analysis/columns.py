"""Named columns of a TSV or CSV file, as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from pida_fairseq.corpora.quoting import is_quoted_tsv
from pida_fairseq.errors import PidaError
from pida_fairseq.files import FilePath, read_text
from pida_fairseq.files.quotes import QUOTED, unquote

_DELIMITERS = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "bar"}
_TITLE_LINES = 20
_SAMPLE_CHARACTERS = 1 << 17


def read_columns(path: FilePath, required: Sequence[str], optional: Sequence[str] = ()) -> list[dict[str, str]]:
    """One dict a row, with the `required` columns and those `optional` ones that the header names."""
    return [row for _, row in numbered_rows(path, required, optional)]


def numbered_rows(
    path: FilePath, required: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[int, dict[str, str]]]:
    """As `read_columns`, with each row's line number."""
    lines = io.StringIO(read_text(path), newline="")
    header_line, delimiter, header = _find_header(lines, required, path)
    names = [_column_name(field) for field in header]
    places = {name: names.index(name) for name in (*required, *optional) if name in names}
    for name in places:
        if names.count(name) > 1:
            raise PidaError(f"{path}, line {header_line}: two columns are named {name}; rename one")
    # In a TSV a quote is text, or one sentence that opens a quotation would swallow the rows after it.
    is_tsv = delimiter == "\t" and not any(map(QUOTED.fullmatch, header)) and not is_quoted_tsv(_peek(lines))
    reader = csv.reader(
        lines, delimiter=delimiter, quoting=csv.QUOTE_NONE if is_tsv else csv.QUOTE_MINIMAL, strict=True
    )
    line, last_place = header_line, max(places.values())
    try:
        for fields in reader:
            line = header_line + reader.line_num
            if not any(map(str.strip, fields)) or fields == header:  # joined files repeat their header
                continue
            if len(fields) <= last_place or any(map(str.strip, fields[len(header) :])):
                raise PidaError(
                    f"{path}, line {line}: {len(fields)} columns but the header has {len(header)}; keep each row on "
                    f"one line, with one {_DELIMITERS[delimiter]} between columns, empty ones too, and no other"
                )
            yield line, {name: unquote(fields[at]) if is_tsv else fields[at] for name, at in places.items()}
    except csv.Error as error:
        raise PidaError(
            f"{path}, line {line + 1}: {error}; close its quotes, and put one sentence on each row"
        ) from error


def _peek(lines: io.StringIO) -> str:
    place = lines.tell()
    start = lines.read(_SAMPLE_CHARACTERS) + lines.readline()
    lines.seek(place)
    return start


def _column_name(field: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", field.lower()))


def _find_header(lines: Iterator[str], required: Sequence[str], path: FilePath) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(lines, _TITLE_LINES), 1):
        for delimiter in _DELIMITERS:
            fields = line.rstrip("\r\n").split(delimiter)
            if set(required) <= set(map(_column_name, fields)):
                return number, delimiter, fields
    raise PidaError(
        f"{path} has no header that names the columns {' and '.join(required)}; add one, with tabs or commas between"
    )
