"""Plain text, TSV and `source ||| target`: a row is a line, and a separator always separates."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from pida_fairseq.corpora.fields import SAMPLE_ROWS, Source
from pida_fairseq.corpora.job import Job, RowNoise
from pida_fairseq.corpora.layout import Layout, find_layout
from pida_fairseq.errors import PidaError
from pida_fairseq.files.quotes import quote, unquote

_BARS = "|||"


def line_jobs(blocks: Iterable[bytes], start: str, source: Source, is_table: bool) -> Iterator[Job[bytes]]:
    """`start` is the text of the first block."""
    lines = first_lines(start)
    separator = _BARS if sum(_BARS in line for line in lines) > sum("\t" in line for line in lines) else "\t"
    rows = [[cell.strip() for cell in line.split(separator)] for line in lines]
    editor = _Editor(source.file, separator, find_layout(rows, source, prefer_first=True, is_table=is_table))
    for first_line, block in numbered_blocks(blocks):
        yield partial(editor.rewrite, block, first_line)


def first_lines(start: str) -> list[str]:
    return start.removesuffix("\n").split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS]


def numbered_blocks(blocks: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each block, after the number of its first line, from 0."""
    lines = 0
    for block in blocks:
        yield lines, block
        lines += block.count(b"\n")


@dataclass(frozen=True)
class _Editor:
    file: str
    separator: str
    layout: Layout

    def rewrite(self, block: bytes, first_line: int, noise: RowNoise) -> bytes:
        text = block.decode()
        lines = text.split("\n")
        kept = max(0, self.layout.first_row - first_line)
        is_wrapped = self.separator == _BARS or b"\r" in block or (b'"' in block and b'""' in block)
        rewrite = self._rewrite_rows if self.layout.column or self.separator in text else self._rewrite_cells
        lines[kept:] = rewrite(lines[kept:], first_line + kept, noise, is_wrapped)
        return "\n".join(lines).encode()

    def _rewrite_rows(self, lines: list[str], first_line: int, noise: RowNoise, is_wrapped: bool) -> list[str]:
        column, separator = self.layout.column, self.separator
        rows = [line.split(separator, column + 1) for line in lines]
        cells = [row[column] if len(row) > column else self._absent(rows, row, first_line) for row in rows]
        for row, cell in zip(rows, self._rewrite_cells(cells, first_line, noise, is_wrapped), strict=True):
            if cell:
                row[column] = cell
        return list(map(separator.join, rows))

    def _absent(self, rows: list[list[str]], row: list[str], first_line: int) -> str:
        if any(map(str.strip, row)):
            raise PidaError(
                f"{self.file}, line {first_line + rows.index(row) + 1}: there is no column {self.layout.column + 1}; "
                f"put {'a tab' if self.separator != _BARS else _BARS} between columns, empty ones too"
            )
        return ""

    def _rewrite_cells(self, cells: list[str], first_line: int, noise: RowNoise, is_wrapped: bool) -> list[str]:
        noisy = self._rewrite_wrapped(cells, first_line, noise) if is_wrapped else noise(cells, first_line)
        if label := "".join(self.layout.header[self.layout.column : self.layout.column + 1]):
            # Joined files repeat their header.
            return [old if old.strip("\ufeff \r") == label else new for old, new in zip(cells, noisy, strict=True)]
        return noisy

    def _rewrite_wrapped(self, cells: list[str], first_line: int, noise: RowNoise) -> list[str]:
        """A carriage return, the spaces beside bars and a spreadsheet's quotes are no part of the sentence."""
        padding = "\r " if self.separator == _BARS else "\r"
        written = [cell.strip(padding) for cell in cells]
        sentences = list(map(unquote, written))
        return [
            cell.replace(old, new if old == sentence else quote(new), 1)
            for cell, old, sentence, new in zip(cells, written, sentences, noise(sentences, first_line), strict=True)
        ]
