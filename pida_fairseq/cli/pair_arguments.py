"""The arguments that name a recogniser's output."""

import argparse
from collections.abc import Sequence

from pida_fairseq.analysis.pairs import Pair, read_pairs, read_parallel_pairs
from pida_fairseq.analysis.spans import SpanFinder
from pida_fairseq.cli.noise_arguments import add_language_argument
from pida_fairseq.errors import PidaError
from pida_fairseq.languages.registry import load_language
from pida_fairseq.noise.word_lists import load_readings


def add_pair_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pairs", nargs="*", metavar="PAIRS.tsv", help="TSV or CSV files with the columns reference and hypothesis"
    )
    parser.add_argument("--reference", metavar="FILE", help="what was said, one sentence a line, in place of PAIRS.tsv")
    parser.add_argument("--hypothesis", metavar="FILE", help="what the recogniser wrote, line for line")
    add_language_argument(parser)
    parser.add_argument("--readings", metavar="FILE", help="your abbreviations: lines of written, a tab, then spoken")


def finder_from_arguments(args: argparse.Namespace) -> SpanFinder:
    return SpanFinder(load_language(args.language), load_readings(args.readings))


def pairs_from_arguments(args: argparse.Namespace, extra: Sequence[str] = ()) -> dict[str, list[Pair]]:
    """The pairs that `add_pair_arguments` names, keyed by file."""
    if args.pairs and not (args.reference or args.hypothesis):
        return {path: read_pairs(path, extra) for path in dict.fromkeys(args.pairs)}
    if args.reference and args.hypothesis and not args.pairs:
        return {args.hypothesis: read_parallel_pairs(args.reference, args.hypothesis)}
    raise PidaError("give either PAIRS.tsv, or both --reference FILE and --hypothesis FILE")
