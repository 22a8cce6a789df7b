import argparse
import gc

from pida_fairseq.cli.noise_arguments import add_sampling_arguments
from pida_fairseq.corpora.stream import augment_file
from pida_fairseq.noise.options import DEFAULT_SEED, HELP
from pida_fairseq.noise.text import Noise

REWRITABLE = "file"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="one sentence a line (default: stdin)")
    parser.add_argument(
        "-o", "--output", default="-", metavar="OUT", help="may end in .gz, .bz2 or .xz (default: stdout)"
    )
    parser.add_argument("--profile", metavar="NAME|FILE", help=HELP["profile"])
    parser.add_argument("--rate", type=float, metavar="R", help=HELP["rate"])
    add_sampling_arguments(parser)
    parser.add_argument("--protect", metavar="FILE", help=HELP["protect"])
    parser.add_argument("--seed", type=int, default=DEFAULT_SEED, metavar="S")
    parser.add_argument("--epoch", type=int, default=1, metavar="E", help="each epoch gives other noise (default 1)")
    parser.add_argument(
        "--first-id", type=int, default=0, metavar="N", help="the first line's id, for a file in shards"
    )
    parser.add_argument("--column", type=int, default=1, metavar="N", help="the tab-separated column to change, from 1")


def run(args: argparse.Namespace) -> None:
    noise = Noise(args.profile, args.k, args.temperature, args.rate, args.seed, args.table, args.protect)
    gc.disable()  # noise makes no cycles, and looking for them among its words takes a seventh of the run
    augment_file(noise, args.file, args.output, args.epoch, args.first_id, args.column)
