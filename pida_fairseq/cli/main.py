"""Dispatch to a subcommand.

Each module has `add_arguments(parser)` and `run(args)`, and perhaps `REWRITABLE`: the argument that -o may replace.
"""

import argparse
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from pida_fairseq.cli.given_files import guarding_given_files
from pida_fairseq.cli.process import flush_or_drop_output, prepare_streams, unwinding_on_signals
from pida_fairseq.errors import PidaError
from pida_fairseq.version import VERSION

COMMANDS = {
    "augment": "write text as a recogniser might have heard it",
    "neighbours": "show what a word is misheard as",
    "build-table": "build a table of sound-alike words",
    "analyze": "explain a recogniser's errors",
    "fit": "turn a recogniser's output into a noise profile",
    "compare": "show which profile and table are closest to a recogniser",
    "score": "score translations, with intervals and significance",
    "evaluate": "score translators behind recognisers",
    "fleurs": "turn a copy of FLEURS into test sets and parallel text",
    "export": "make a checkpoint load in a fairseq without this package",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    prepare_streams()
    parser = Parser(prog="pida", description="Speech recognition noise for translation models.")
    parser.add_argument("--version", action="version", version=f"pida-fairseq {VERSION}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    try:
        for name, summary in COMMANDS.items():
            subparser = subparsers.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
            if argv and argv[0] == name:  # importing only the chosen command keeps start-up short
                command = import_module(f"pida_fairseq.cli.{name.replace('-', '_')}")
                command.add_arguments(subparser)
        args = parser.parse_args(argv)
        with unwinding_on_signals(), guarding_given_files(args, getattr(command, "REWRITABLE", None)):
            command.run(args)
            sys.stdout.flush()
    except BrokenPipeError:  # the reader has what it wants
        flush_or_drop_output()
    except (PidaError, OSError, MemoryError) as error:
        cause = "out of memory; give a smaller input" if isinstance(error, MemoryError) else error
        print(f"pida {argv[0]}: {cause}", file=sys.stderr)
        flush_or_drop_output()
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0
