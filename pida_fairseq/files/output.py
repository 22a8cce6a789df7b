"""Writing a file whole or not at all, and never over an input."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pida_fairseq.errors import PidaError
from pida_fairseq.files.guard import FilePath, check_output, refuse_to_append

_MAX_LINKS = 40
_NAME_BYTES = 200  # with the prefix, within the 255 that a file's name may have


@contextmanager
def written_aside(path: FilePath) -> Iterator[Path]:
    """Yield a path to write to, with the same suffix, that replaces `path` only if the block succeeds."""
    target = Path(path)
    if target.is_dir():
        raise PidaError(f"cannot write {path}: it is a folder; name a file")
    check_output(path)
    if (descriptor := _descriptor_named(target)) is not None:
        from tempfile import TemporaryDirectory

        with _open_descriptor(descriptor, path) as stream, TemporaryDirectory() as folder:
            yield (aside := Path(folder, target.name))
            with aside.open("rb") as written:
                shutil.copyfileobj(written, stream)
        return
    if target.exists() and not target.is_file():  # /dev/null or a pipe must not be replaced
        yield target
        return
    name = os.fsencode(target.name)[-_NAME_BYTES:].decode(errors="ignore")
    target = Path(os.path.realpath(target))
    aside = target.with_name(f".partial-{os.urandom(4).hex()}-{name}")
    try:
        try:
            aside.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, aside)
        except OSError as error:
            raise PidaError(f"cannot write {path}: {error.strerror}") from error
        yield aside
        check_output(path)  # it may have been read since
        aside.replace(target)
    finally:
        if os.path.lexists(aside):
            aside.unlink()


def write_text(path: FilePath, text: str) -> None:
    """Write `text` to `path` as UTF-8, whole or not at all."""
    with written_aside(path) as aside:
        aside.write_bytes(text.encode())


@contextmanager
def open_output(path: FilePath) -> Iterator[IO[bytes]]:
    """Write a file whole or not at all, compressed if its name says so; `-` is standard output."""
    if os.fspath(path) == "-":
        refuse_to_append(1, "/dev/stdout")
        yield sys.stdout.buffer
    elif (descriptor := _descriptor_named(Path(path))) is not None:
        with _open_descriptor(descriptor, path) as stream:
            yield stream
    else:
        from xopen import xopen

        with written_aside(path) as aside, xopen(aside, "wb", threads=0) as stream:
            yield stream


def _descriptor_named(path: Path) -> int | None:
    """1 for /dev/stdout, N for /dev/fd/N. Opening such a name anew would empty the log that `>>` appends to."""
    for _ in range(_MAX_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _open_descriptor(descriptor: int, path: FilePath) -> IO[bytes]:
    refuse_to_append(descriptor, path)
    sys.stdout.flush()
    try:
        return open(descriptor, "wb", closefd=False)
    except OSError as error:
        raise PidaError(f"cannot write {path}: it is closed; name a file") from error
