import argparse

from pida_fairseq.neighbours import features


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoder", choices=["features"], default="features")
    parser.add_argument("-o", "--output", required=True, metavar="FILE")


def run(args: argparse.Namespace) -> None:
    features.build().save(args.output)
