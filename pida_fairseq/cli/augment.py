import argparse
import gc
from collections.abc import Callable

from pida_fairseq.cli.noise_arguments import add_sampling_arguments
from pida_fairseq.corpora.formats import FORMATS
from pida_fairseq.corpora.job import RowNoise
from pida_fairseq.corpora.stream import augment_file
from pida_fairseq.noise.options import DEFAULT_SEED, HELP
from pida_fairseq.noise.text import Noise

REWRITABLE = "file"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", default="-", metavar="FILE", help="text, TSV, CSV, JSON Lines or Parquet (default: stdin)")
    add("-o", "--output", default="-", metavar="OUT", help="may be FILE, or end in .gz, .bz2 or .xz (default: stdout)")
    add("--column", metavar="NUMBER|NAME", help="the source, as 2 or translation.vi (default: the field in --language)")
    add("--format", choices=FORMATS, help="of FILE and OUT (default: by FILE's suffix)")
    add("--profile", metavar="NAME|FILE", help=HELP["profile"])
    add("--rate", type=float, metavar="R", help=HELP["rate"])
    add_sampling_arguments(parser)
    add("--protect", metavar="FILE", help=HELP["protect"])
    add("--readings", metavar="FILE", help=HELP["readings"])
    add("--seed", type=int, default=DEFAULT_SEED, metavar="S")
    add("--epoch", type=int, default=1, metavar="E", help="each epoch gives other noise (default 1)")
    add("--first-id", type=_between(0, 1 << 62), default=0, metavar="N", help="the first row's id, for shards")
    add("--workers", type=_between(1, 256), default=1, metavar="N", help="processes; same output for any (default 1)")


def run(args: argparse.Namespace) -> None:
    noise = Noise(
        args.profile,
        args.k,
        args.temperature,
        args.rate,
        args.seed,
        args.table,
        args.protect,
        args.readings,
        args.language,
    )
    gc.set_threshold(200_000)  # by default, looking for cycles among the words takes a seventh of the run
    row_noise = RowNoise(noise, args.epoch, args.first_id)
    augment_file(row_noise, args.file, args.output, args.column, args.format, args.workers)


def _between(lowest: int, highest: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or not lowest <= int(text) <= highest:
            raise argparse.ArgumentTypeError(f"{text} is not a whole number from {lowest} to {highest}")
        return int(text)

    return whole_number
