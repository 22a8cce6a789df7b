import argparse
import os

from pida_fairseq.analysis.fit import FEWEST_TO_HOLD_OUT, FittedProfile, fit_pairs
from pida_fairseq.analysis.readings import propose_readings
from pida_fairseq.cli.pair_arguments import add_pair_arguments, finder_from_arguments, pairs_from_arguments
from pida_fairseq.errors import PidaError
from pida_fairseq.files import write_text
from pida_fairseq.noise.profile import DEFAULT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pair_arguments(parser)
    parser.add_argument("-o", "--output", metavar="PROFILE.json", help="the profile to write")
    parser.add_argument("--readings-out", metavar="FILE", help="propose lines for --readings, to check before use")


def run(args: argparse.Namespace) -> None:
    if not (args.output or args.readings_out):
        raise PidaError("name a file to write: -o PROFILE.json, --readings-out FILE, or both")
    files, finder = pairs_from_arguments(args), finder_from_arguments(args)
    pairs = [pair for some in files.values() for pair in some]
    profile = fit_pairs(pairs, finder)
    if args.output:
        profile.save(args.output, ", ".join(map(os.path.basename, files)))
        print(_summary(profile, args.output))
    if args.readings_out:
        readings = propose_readings(pairs, finder)
        write_text(args.readings_out, "".join("\t".join([written, *said]) + "\n" for written, said in readings.items()))
        print(f"{args.readings_out}: readings proposed, to check before use: {len(readings):,}")


def _summary(profile: FittedProfile, name: str) -> str:
    summary = f"{name}: {profile.rate:.1%} of words misheard, from {profile.pairs_used:,} pairs"
    if left_out := profile.pairs_given - profile.pairs_used:
        summary += f"; {left_out:,} empty, cut or looping ones were left out"
    if not (held_out := profile.held_out):
        return f"{summary}\nToo few sentences to test the fit on held-out ones; that takes {FEWEST_TO_HOLD_OUT}."
    better = "The fit" if held_out.fitted < held_out.default else "The default"
    return (
        f"{summary}\nSurprise at held-out pairs, in bits a word: {held_out.fitted:.3f} fitted, "
        f"{held_out.default:.3f} for the default, {DEFAULT}. {better} is closer to this recogniser."
    )
