import argparse
from pathlib import Path

from pida_fairseq.evaluation.fleurs import SPLITS, prepare_fleurs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("fleurs", type=Path, metavar="FLEURS", help="a copy of google/fleurs, with data/vi_vn and data/en_us")
    add("output", type=Path, metavar="OUT", help="the folder for SPLIT.tsv, SPLIT.vi, SPLIT.en and the audio")
    add("--splits", nargs="+", choices=SPLITS, help="default: those that the copy has")


def run(args: argparse.Namespace) -> None:
    for split, utterances in prepare_fleurs(args.fleurs, args.output, args.splits).items():
        print(f"{split}: {len(utterances)} recordings of {len({utterance.id for utterance in utterances})} sentences")
