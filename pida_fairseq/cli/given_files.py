"""The files that a command line names, kept from its outputs whichever library goes on to open them."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pida_fairseq.errors import PidaError
from pida_fairseq.files import check_output, guarding_inputs

_OUTPUT_OPTIONS = ("output", "html", "details", "readings_out")
# Their values are mostly names, and `--profile whisper -o whisper` harms nothing. A profile is kept when it is read.
_NAME_OPTIONS = ("command", "column", "format", "encoder", "language", "profile", "split")


@contextmanager
def guarding_given_files(args: argparse.Namespace, rewritable_option: str | None) -> Iterator[None]:
    """Take every file in `args` for an input, but for the outputs and the one that the command may rewrite."""
    options = dict(vars(args))
    outputs = [path for name in _OUTPUT_OPTIONS for path in _paths(options.pop(name, None))]
    rewritable = options.pop(rewritable_option) if rewritable_option else None
    given = [path for name, value in options.items() if name not in _NAME_OPTIONS for path in _paths(value)]
    places = [os.path.realpath(output) for output in outputs]
    with guarding_inputs([file for path in given for file in _files(path, places)], rewritable):
        for output, place in zip(outputs, places, strict=True):
            check_output(output)
            if places.count(place) > 1 and place != os.devnull:
                raise PidaError(f"{output} is named for two outputs; give each its own file")
        yield


def _paths(value: object) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [str(item) for item in values if isinstance(item, str | Path) and item not in ("", "-")]


def _files(argument: str, outputs: list[str]) -> list[str]:
    """A file, also after `NAME=`, or those in a model's folder. A folder that takes the results is the command's."""
    path = argument if os.path.exists(argument) else os.path.expanduser(argument.split("=", 1)[-1])
    if not os.path.isdir(path):
        return [path] if os.path.exists(path) else []
    if os.path.realpath(path) in [*outputs, os.getcwd()] or not os.access(path, os.R_OK):
        return []
    return [os.path.join(path, name) for name in os.listdir(path)]
