"""Corrupt a file of any size in bounded memory."""

import re
import sys
from collections.abc import Iterator

from pida_fairseq.errors import PidaError
from pida_fairseq.files import FilePath, name_of, open_output, read_blocks
from pida_fairseq.files.reading import refuse_bare_carriage_returns
from pida_fairseq.languages.registry import load_language
from pida_fairseq.noise.channel import check_integer
from pida_fairseq.noise.text import Noise

_SAMPLE_LINES = 100


def augment_file(noise: Noise, source: FilePath, target: FilePath, epoch: int, first_id: int, column: int) -> None:
    """Change one column of every line, and no other byte. `-` is standard input or output."""
    check_integer("--first-id", first_id, 0, 1 << 62)
    check_integer("--column", column, 1, 10_000)
    short_line = re.compile(rb"^(?=.*\S)(?!(?:[^\t\n]*\t){%d})" % (column - 1), re.MULTILINE)
    lines = 0
    with open_output(target) as output:
        for block in _with_progress(read_blocks(source), noise.signature):
            if column > 1 and (found := short_line.search(block)):
                line = lines + block.count(b"\n", 0, found.start()) + 1
                raise PidaError(f"{name_of(source)}, line {line}: there is no column {column}; tabs separate columns")
            if not lines:
                _check_start(block.decode(), source, column)
            output.write(noise.corrupt_lines(block, epoch, first_id + lines, column))
            lines += block.count(b"\n")


def _check_start(text: str, source: FilePath, column: int) -> None:
    refuse_bare_carriage_returns(text, source)
    rows = [line.split("\t") for line in text.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]]
    sample = [cell for row in rows for cell in row[column - 1 : column]]
    load_language().refuse_other_prose(
        sample, f"column {column} of {name_of(source)}", "give the Vietnamese side, or its --column"
    )


def _with_progress(blocks: Iterator[bytes], signature: str) -> Iterator[bytes]:
    if not sys.stderr.isatty():
        yield from blocks
        return
    from tqdm import tqdm

    print(signature, file=sys.stderr)
    with tqdm(unit=" lines", unit_scale=True, delay=1) as progress:
        for block in blocks:
            yield block
            progress.update(block.count(b"\n"))
