"""Read rows whose quotes are a spreadsheet's, and tell them from a speaker's."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from pida_fairseq.corpora.fields import SAMPLE_ROWS
from pida_fairseq.files import MAX_LINE_BYTES
from pida_fairseq.files.quotes import QUOTED

Row = list[str]


def csv_reader(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def first_rows(start: str, delimiter: str) -> list[Row]:
    """The rows before the first that is malformed, or cut off by the end of `start`."""
    rows: list[Row] = []
    with suppress(csv.Error):
        for row in islice(csv_reader(io.StringIO(start, newline=""), delimiter), SAMPLE_ROWS):
            rows.append(row)
    return rows


def is_quoted_tsv(start: str) -> bool:
    """Whether a TSV's quotes wrap its fields, as a spreadsheet's do, rather than belong to its sentences."""
    if '"' not in start or "\t" not in start:
        return False
    lines = start.split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS]
    plain = [line.removesuffix("\r").split("\t") for line in lines if line.strip()]
    parsed = [row for row in first_rows(start, "\t") if any(map(str.strip, row))]
    if any("\n" in cell or "\t" in cell for row in parsed for cell in row):
        # Two sentences that open and close a quotation would join like this too, but their rows are even as they are.
        return len({len(row) for row in parsed}) == 1 < len({len(row) for row in plain}) and len(parsed[0]) > 1
    cells = [cell for row in plain for cell in row if cell and not cell.isdecimal()]
    quoted = [cell for cell in cells if '"' in cell]
    if not quoted or not all(map(QUOTED.fullmatch, quoted)):
        return False
    with_comma = [cell for cell in cells if "," in cell]  # Excel wraps these
    wraps_commas = len(with_comma) > 1 and all(map(QUOTED.fullmatch, with_comma))
    return wraps_commas or len(quoted) == len(cells) > 2 or any('""' in cell for cell in quoted)
