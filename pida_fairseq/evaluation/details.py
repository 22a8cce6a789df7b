"""Flagged sentences as a table that a spreadsheet opens as text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from pida_fairseq.files import FilePath, open_output

# A spreadsheet would run the first as a formula, and turn the second, such as 1/2 or 5 May, into a number or a date.
_NOT_TAKEN_AS_TEXT = re.compile(
    r"""\s*[=+\-@＝＋－＠']
    |(?:[\W\d_]|(?<![a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b|[ap]m\b|e(?=[-+\d])|true|false)+$""",
    re.VERBOSE | re.IGNORECASE,
)


def write_details(path: FilePath, header: Sequence[str], rows: Iterable[Sequence[str | int]]) -> None:
    """Write CSV if the name says so, else TSV. Text is quoted, so that no separator that a reader guesses splits it."""
    is_csv = ".csv" in (suffix.lower() for suffix in Path(path).suffixes)
    table = io.StringIO()
    writer = csv.writer(table, delimiter="," if is_csv else "\t", quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_as_text(cell) for cell in row] for row in rows)
    with open_output(path) as stream:
        # Excel needs the byte order mark to read UTF-8. A file's name may hold bytes that are not UTF-8.
        stream.write(table.getvalue().encode("utf-8-sig", errors="replace"))


def _as_text(cell: str | int) -> str | int:
    return f"'{cell}" if isinstance(cell, str) and _NOT_TAKEN_AS_TEXT.match(cell[:100]) else cell
