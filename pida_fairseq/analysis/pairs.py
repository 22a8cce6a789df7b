"""What was said and what a recogniser wrote, from a table or from two parallel files."""

import argparse
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from pida_fairseq.analysis.columns import numbered_rows
from pida_fairseq.errors import PidaError
from pida_fairseq.files import FilePath, read_parallel


@dataclass(frozen=True, slots=True)
class Pair:
    reference: str
    hypothesis: str
    columns: Mapping[str, str] = field(default_factory=dict)  # the extra columns that were asked for and found
    origin: str = field(default="a pair", compare=False)  # file and line, for messages


def read_pairs(path: FilePath, extra: Sequence[str] = ()) -> list[Pair]:
    """The rows of a TSV or CSV file whose header names `reference` and `hypothesis`, and perhaps `extra` columns."""
    pairs = [
        Pair(row.pop("reference"), row.pop("hypothesis"), row, f"{path}, line {line}")
        for line, row in numbered_rows(path, ("reference", "hypothesis"), extra)
    ]
    return _not_empty(pairs, path)


def read_parallel_pairs(reference: FilePath, hypothesis: FilePath) -> list[Pair]:
    lines = enumerate(zip(*read_parallel(reference, hypothesis), strict=True), 1)
    pairs = [Pair(said, heard, {}, f"{reference} and {hypothesis}, line {line}") for line, (said, heard) in lines]
    return _not_empty(pairs, reference)


def _not_empty(pairs: list[Pair], path: FilePath) -> list[Pair]:
    if not any(pair.reference.strip() for pair in pairs):
        raise PidaError(f"{path} holds no reference text; give at least one sentence")
    return pairs


def add_pair_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pairs", nargs="*", metavar="PAIRS.tsv", help="TSV or CSV files with the columns reference and hypothesis"
    )
    parser.add_argument("--reference", metavar="FILE", help="what was said, one sentence a line, in place of PAIRS.tsv")
    parser.add_argument("--hypothesis", metavar="FILE", help="what the recogniser wrote, line for line")


def pairs_from_arguments(args: argparse.Namespace, extra: Sequence[str] = ()) -> dict[str, list[Pair]]:
    """The pairs that `add_pair_arguments` names, keyed by file."""
    if args.pairs and not (args.reference or args.hypothesis):
        return {path: read_pairs(path, extra) for path in dict.fromkeys(args.pairs)}
    if args.reference and args.hypothesis and not args.pairs:
        return {args.hypothesis: read_parallel_pairs(args.reference, args.hypothesis)}
    raise PidaError("give either PAIRS.tsv, or both --reference FILE and --hypothesis FILE")


def refuse_to_overwrite(output: FilePath, inputs: Iterable[FilePath | None]) -> None:
    """A report, table or profile written over its own pairs would lose them."""
    for path in filter(None, inputs):
        if os.path.isfile(output) and os.path.exists(path) and os.path.samefile(output, path):
            raise PidaError(f"{output} is also an input, and would be lost; name another output file")
