"""Dispatch to a subcommand. Each module has `add_arguments(parser)` and `run(args)`."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from pida_fairseq.errors import PidaError
from pida_fairseq.version import VERSION

COMMANDS = {
    "augment": "write text as a recogniser might have heard it",
    "neighbours": "show what a syllable is misheard as",
    "build-table": "build a table of sound-alike syllables",
    "analyze": "explain a recogniser's errors",
    "fit": "turn a recogniser's output into a noise profile",
    "score": "score translations, with intervals and significance",
    "evaluate": "score translators behind recognisers",
    "export": "make a checkpoint load in a fairseq without this package",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = Parser(prog="pida", description="Speech recognition noise for Vietnamese translation models.")
    parser.add_argument("--version", action="version", version=f"pida-fairseq {VERSION}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    try:
        for name, summary in COMMANDS.items():
            subparser = subparsers.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
            if argv and argv[0] == name:  # importing only the chosen command keeps start-up short
                command = import_module(f"pida_fairseq.cli.{name.replace('-', '_')}")
                command.add_arguments(subparser)
        args = parser.parse_args(argv)
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(encoding="utf-8")
        command.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has what it wants. Without this, Python's own last flush would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (PidaError, OSError) as error:
        print(f"pida {argv[0]}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0
