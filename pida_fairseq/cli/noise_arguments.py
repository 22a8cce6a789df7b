"""The arguments that choose the language and the neighbours."""

import argparse

from pida_fairseq.noise.options import DEFAULT_K, DEFAULT_TEMPERATURE, HELP


def add_language_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", metavar="CODE", help=HELP["language"])


def add_sampling_arguments(parser: argparse.ArgumentParser) -> None:
    add_language_argument(parser)
    parser.add_argument("--k", type=int, default=DEFAULT_K, help=HELP["k"])
    parser.add_argument("--temperature", type=float, default=DEFAULT_TEMPERATURE, metavar="T", help=HELP["temperature"])
    parser.add_argument("--table", metavar="NAME|FILE", help=HELP["table"])
