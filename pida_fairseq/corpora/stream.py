"""Corrupt a corpus of any size in bounded memory."""

import codecs
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain

from pida_fairseq.corpora import formats
from pida_fairseq.corpora.csv_rows import csv_jobs
from pida_fairseq.corpora.fields import Source
from pida_fairseq.corpora.job import Job, Result, RowNoise
from pida_fairseq.corpora.json_lines import json_jobs
from pida_fairseq.corpora.lines import line_jobs
from pida_fairseq.corpora.quoting import is_quoted_tsv
from pida_fairseq.corpora.workers import run_jobs
from pida_fairseq.errors import PidaError
from pida_fairseq.files import FilePath, name_of, open_output
from pida_fairseq.files.reading import open_blocks, refuse_bare_carriage_returns


def augment_file(
    noise: RowNoise,
    path: FilePath,
    output: FilePath,
    column: str | None = None,
    format: str | None = None,
    workers: int = 1,
) -> None:
    """Change the source field of every row, and nothing else.

    Args:
        noise: The noise, with its epoch and the first row's id.
        path: The corpus; `-` is standard input.
        output: The file to write, in the corpus's format; `-` is standard output.
        column: The source's number, from 1, or its name. By default, the one field in the source language.
        format: One of `formats.FORMATS`. By default the name tells, or else the first lines.
        workers: How many processes share the work. The output does not depend on it.
    """
    source = Source(name_of(path), column, noise.noise.language)
    with open_output(output) as stream, ExitStack() as stack:

        def run(jobs: Iterable[Job[Result]]) -> Iterator[Result]:
            results = stack.enter_context(closing(run_jobs(jobs, noise, workers)))
            return _with_progress(results, noise.noise.signature, stack) if sys.stderr.isatty() else results

        if (format or formats.format_by_name(path)) == "parquet":
            from pida_fairseq.corpora.parquet import rewrite_parquet

            formats.refuse_misleading_name(output, path, "parquet")
            if stream.isatty():
                raise PidaError("Parquet cannot be shown on a terminal; name a file with -o")
            rewrite_parquet(path, stream, source, run)
            return
        blocks = stack.enter_context(open_blocks(path))
        first = next(blocks, b"")
        text = first.removeprefix(codecs.BOM_UTF8)
        jobs = _text_jobs(chain([text], blocks), text.decode(), source, path, output, format)
        mark = first[: len(first) - len(text)]
        for result in run(jobs):
            stream.write(mark + result)
            mark = b""


def _text_jobs(
    blocks: Iterable[bytes], start: str, source: Source, path: FilePath, output: FilePath, given: str | None
) -> Iterable[Job[bytes]]:
    refuse_bare_carriage_returns(start, path)
    format = given or formats.format_by_name(path) or "text"
    if not start:
        return [_nothing]
    if format in ("text", "tsv"):
        formats.refuse_subtitles(start, source)
        format = given or formats.format_by_content(start, source, format, output)
    formats.refuse_misleading_name(output, path, format)
    if format == "jsonl":
        return json_jobs(blocks, start, source)
    if format == "csv" or is_quoted_tsv(start):
        return csv_jobs(blocks, start, source, is_tsv=format != "csv")
    return line_jobs(blocks, start, source, is_table=format == "tsv")


def _nothing(noise: RowNoise) -> bytes:
    return b""


def _with_progress(results: Iterator[Result], signature: str, stack: ExitStack) -> Iterator[Result]:
    from tqdm import tqdm

    print(signature, file=sys.stderr)
    progress = stack.enter_context(tqdm(unit=" lines", unit_scale=True, delay=1))
    for result in results:
        yield result
        progress.update(len(result) if isinstance(result, list) else result.count(b"\n"))  # type: ignore[attr-defined]
