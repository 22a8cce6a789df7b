"""CSV. The csv module parses each row, and the noisy text is put into the row as it was written."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from pida_fairseq.corpora.fields import Source
from pida_fairseq.corpora.job import Job, RowNoise
from pida_fairseq.corpora.layout import Layout, find_layout, usual_width
from pida_fairseq.corpora.quoting import Row, csv_reader, first_rows
from pida_fairseq.errors import PidaError
from pida_fairseq.files import MAX_LINE_BYTES
from pida_fairseq.files.quotes import quote

_BATCH_ROWS = 2000
_DELIMITERS = "\t,;|"
_FORMULA_STARTS = ("=", "+", "-", "@")


def find_delimiter(start: str) -> str:
    """The one that cuts most rows alike. `csv.Sniffer` is led astray by the commas and quotes of prose."""
    if declared := re.match(r"sep=([^\w\s\"]|\t)\r?\n", start):
        return declared[1]

    def evidence(delimiter: str) -> tuple[int, int]:
        rows = first_rows(start, delimiter)
        width = usual_width(rows)
        alike = sum(len(row) == width for row in rows) if width > 1 else 0
        unlike_prose = len(re.findall(rf"{re.escape(delimiter)}[^\s\d]", start))
        return alike, unlike_prose

    best = max(_DELIMITERS, key=evidence)
    return best if evidence(best)[0] else ","


def csv_jobs(blocks: Iterable[bytes], start: str, source: Source, is_tsv: bool = False) -> Iterator[Job[bytes]]:
    """`start` is the text of the first block. `is_tsv` is for a TSV that is quoted as CSV is."""
    delimiter = "\t" if is_tsv else find_delimiter(start)
    rows = first_rows(start, delimiter)
    if not rows:
        next(_records(blocks, delimiter, source.file), None)  # says what is wrong with the first row
    layout = find_layout(rows, source, prefer_first=is_tsv)
    editor = _Editor(delimiter, layout)
    records = _records(blocks, delimiter, source.file, layout.first_row, len(layout.header) or usual_width(rows))
    yield partial(_unchanged, "".join(islice(records, layout.first_row)))
    first_row = layout.first_row if is_tsv else 0
    for batch in _batches(records):
        yield partial(editor.rewrite, batch, first_row)
        first_row += len(batch)


def _unchanged(text: str, noise: RowNoise) -> bytes:
    return text.encode()


def _batches(records: Iterator[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += len(record)
        if len(batch) == _BATCH_ROWS or size > MAX_LINE_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _records(blocks: Iterable[bytes], delimiter: str, file: str, titles: int = 1, width: int = 0) -> Iterator[str]:
    """Each row as it was written, which may be several lines. After `titles` rows, none may be wider than `width`."""
    taken: list[str] = []
    line, size = 1, 0

    def lines() -> Iterator[str]:
        nonlocal size
        for block in blocks:
            for text in io.StringIO(block.decode(), newline=""):
                if size > MAX_LINE_BYTES:
                    raise csv.Error("the row is longer than 1 MiB")
                taken.append(text)
                size += len(text)
                yield text

    try:
        for number, row in enumerate(csv_reader(lines(), delimiter)):
            if len(row) > width and number >= titles and any(map(str.strip, row[width:])):
                raise PidaError(
                    f"{file}, line {line}: {len(row)} columns where the table has {width}; put quotes round a field "
                    f"that holds {delimiter!r}, or give --format text if each line is one sentence"
                )
            yield "".join(taken)
            line, size = line + len(taken), 0
            taken.clear()
    except csv.Error as error:
        raise PidaError(f"{file}, line {line}: {error}; close the field's quotes, and double those inside") from error


@dataclass(frozen=True)
class _Editor:
    delimiter: str
    layout: Layout

    def rewrite(self, records: list[str], first_row: int, noise: RowNoise) -> bytes:
        column, header = self.layout.column, self.layout.header
        rows = list(csv_reader(records, self.delimiter))
        # Joined files repeat their header.
        sentences = [row[column] if len(row) > column and row != header else "" for row in rows]
        for at, (old, new) in enumerate(zip(sentences, noise(sentences, first_row), strict=True)):
            becomes_formula = new.startswith(_FORMULA_STARTS) and not old.startswith(_FORMULA_STARTS)
            if new != old and not becomes_formula:
                records[at] = self._replace(records[at], rows[at], new)
        return "".join(records).encode()

    def _replace(self, record: str, row: Row, text: str) -> str:
        start, end = 0, -1
        for cell in row[: self.layout.column + 1]:
            start = end + 1
            while record.startswith(" ", start):
                start += 1
            is_quoted = record.startswith('"', start)
            end = start + len(quote(cell) if is_quoted else cell)
        if is_quoted or self.delimiter in text or "\n" in text or text.lstrip().startswith('"'):
            text = quote(text)
        return record[:start] + text + record[end:]
