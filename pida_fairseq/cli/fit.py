import argparse
import os

from pida_fairseq.analysis.fit import fit
from pida_fairseq.cli.pair_arguments import add_pair_arguments, pairs_from_arguments
from pida_fairseq.noise.profile import save_recogniser
from pida_fairseq.version import VERSION


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pair_arguments(parser)
    parser.add_argument("-o", "--output", required=True, metavar="PROFILE.json")


def run(args: argparse.Namespace) -> None:
    files = pairs_from_arguments(args)
    pairs = [pair for some in files.values() for pair in some]
    recogniser, used = fit(pairs)
    names = ", ".join(map(os.path.basename, files))
    save_recogniser(recogniser, f"pida fit {VERSION}, on {used} of the {len(pairs)} pairs of {names}", args.output)
    print(f"{args.output}: {recogniser.rate:.1%} of words misheard in {used} pairs", end="")
    print(f"; {len(pairs) - used} empty, cut or looping ones were left out" if used < len(pairs) else "")
