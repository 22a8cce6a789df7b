import argparse

from pida_fairseq.integrations.fairseq_export import export_checkpoint

REWRITABLE = "checkpoint"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("checkpoint", metavar="CHECKPOINT", help="a checkpoint of one of the noisy tasks")
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help="the checkpoint to write")


def run(args: argparse.Namespace) -> None:
    export_checkpoint(args.checkpoint, args.output)
