import argparse
import json

from pida_fairseq.analysis import compare_terminal
from pida_fairseq.analysis.compare import compare
from pida_fairseq.cli.pair_arguments import add_pair_arguments, pairs_from_arguments
from pida_fairseq.languages.registry import load_language
from pida_fairseq.neighbours.catalogue import load_table
from pida_fairseq.noise.checks import check_integer
from pida_fairseq.noise.options import DEFAULT_K
from pida_fairseq.noise.profile import shipped_names
from pida_fairseq.noise.text import Noise

_TABLES = ("confusion", "features", "frequent")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pair_arguments(parser)
    for option, what in (
        ("--profile", "profiles (default: the shipped ones)"),
        ("--table", "tables (default: the shipped ones); the first one given also makes the noise"),
    ):
        parser.add_argument(option, nargs="+", action="extend", metavar="NAME|FILE", help=what)
    parser.add_argument("--k", type=int, default=DEFAULT_K, help=f"as in pida augment (default {DEFAULT_K})")
    parser.add_argument("--draws", type=int, default=5, help="noisy copies of each reference (default 5)")
    parser.add_argument("--examples", type=int, default=2, help="sentences to show side by side (default 2)")
    parser.add_argument("--json", action="store_true", help="print JSON in place of tables")
    parser.epilog = "All the files together are one recogniser."


def run(args: argparse.Namespace) -> None:
    check_integer("--draws", args.draws, 1, 1000)
    check_integer("--examples", args.examples, 0, 300)
    pairs = [pair for some in pairs_from_arguments(args).values() for pair in some]
    language = load_language(args.language)
    tables = {name: load_table(name, language) for name in args.table or _TABLES}
    table = tables[args.table[0]] if args.table else None
    noises = {
        name: Noise(name, args.k, table=table, readings=args.readings, language=language.code)
        for name in args.profile or shipped_names(language.code)
    }
    comparison = compare(pairs, noises, tables, args.draws, args.examples)
    if args.json:
        print(json.dumps(comparison.as_json(), ensure_ascii=False, indent=2))
    else:
        print(compare_terminal.render(comparison))
