"""No command writes over a file that it was given.

The guard holds only inside `guarding_inputs`, since a program that uses the library may well rewrite what it once read.
"""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pida_fairseq.errors import PidaError

FilePath = str | os.PathLike[str]
_Identity = tuple[int, int]  # device and inode: the same under every name and link
_STDIN, _STDOUT = 0, 1


@dataclass
class _Guard:
    rewritable: _Identity | None = None
    inputs: dict[_Identity, str] = field(default_factory=dict)


_guards: list[_Guard] = []


def name_of(path: FilePath) -> str:
    """What a message calls an input."""
    return "standard input" if os.fspath(path) == "-" else os.fspath(path)


def _identity(file: FilePath | int) -> _Identity | None:
    """None unless it is an ordinary file: a terminal or /dev/null may be both read and written."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _input_identity(path: FilePath) -> _Identity | None:
    return _identity(_STDIN if os.fspath(path) == "-" else path)


def is_ordinary_file(path: FilePath) -> bool:
    """Whether an input has an end that is known, as a pipe or a device has not."""
    return _input_identity(path) is not None


@contextmanager
def guarding_inputs(inputs: Iterable[FilePath] = (), rewritable: FilePath | None = None) -> Iterator[None]:
    """Within the block, refuse to write over any file that this package reads.

    Args:
        inputs: Further files to keep, such as those that another library will open.
        rewritable: The one file that may be replaced although it is read, unless it is among `inputs` too.
    """
    guard = _Guard()
    _guards.append(guard)
    try:
        for path in inputs:
            keep_input(path)
        guard.rewritable = _input_identity(rewritable) if rewritable else None
        yield
    finally:
        _guards.pop()


def keep_input(path: FilePath) -> None:
    """Note that `path` is an input. The package's own readers do so by themselves."""
    if not _guards or not (identity := _input_identity(path)):
        return
    if identity == _identity(_STDOUT):
        raise PidaError(f"{name_of(path)} is both an input and standard output; send the output to another file")
    if identity != _guards[-1].rewritable:
        _guards[-1].inputs[identity] = os.fspath(path)


def check_output(path: FilePath) -> None:
    """Refuse `path` if it is an input. The writers do so by themselves; call this to refuse before long work."""
    identity = _identity(path) if _guards else None
    given = _guards[-1].inputs.get(identity) if identity else None
    if given and _input_identity(given) == identity:  # a deleted file's inode is soon used again
        raise PidaError(f"{path} is also an input, and would be lost; name another output")


def refuse_to_append(descriptor: int, path: FilePath) -> None:
    """An open file cannot be replaced whole, so even the rewritable input is refused."""
    check_output(path)
    if _guards and _guards[-1].rewritable and _guards[-1].rewritable == _identity(descriptor):
        raise PidaError("the output is sent into the input file; to rewrite a file, name it after -o")
