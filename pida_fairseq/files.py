"""Reading users' text, and writing files so that a failure loses nothing."""

import codecs
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from lzma import LZMAError
from pathlib import Path
from typing import IO

from pida_fairseq.errors import PidaError

FilePath = str | os.PathLike[str]

DATA = Path(__file__).parent / "data"
MAX_LINE_BYTES = 1 << 20
_BLOCK_BYTES = 1 << 17


def name_of(path: FilePath) -> str:
    return "standard input" if os.fspath(path) == "-" else os.fspath(path)


def open_binary(path: FilePath) -> AbstractContextManager[IO[bytes]]:
    """Open a plain or compressed file for reading; `-` is standard input."""
    if os.fspath(path) == "-":
        return nullcontext(sys.stdin.buffer)
    from xopen import xopen

    try:
        return xopen(path, "rb", threads=0)
    except OSError as error:
        raise PidaError(f"cannot read {path}: {error.strerror or error}") from error


def read_blocks(path: FilePath) -> Iterator[bytes]:
    """Yield a file as blocks of whole lines, checked to be UTF-8. Only a line feed ends a line."""
    name = name_of(path)
    lines_read = 0
    with open_binary(path) as stream:
        while True:
            try:
                head = stream.read(_BLOCK_BYTES)
                block = head + stream.readline(MAX_LINE_BYTES + 1)
            except (OSError, EOFError, LZMAError, zlib.error) as error:
                raise PidaError(f"cannot read {name}: {error}; is the file cut short or damaged?") from error
            if not block:
                return
            last_line_start = head.rfind(b"\n") + 1
            if len(block) - last_line_start - block.endswith(b"\n") > MAX_LINE_BYTES:
                line = lines_read + head.count(b"\n") + 1
                raise PidaError(f"{name}, line {line}: longer than 1 MiB; put one sentence on each line")
            bad_byte = block.find(b"\0")  # UTF-16 without a byte order mark can pass as UTF-8
            try:
                block.decode()
            except UnicodeDecodeError as error:
                bad_byte = error.start
            if bad_byte >= 0:
                line = lines_read + block.count(b"\n", 0, bad_byte) + 1
                raise PidaError(f"{name}, line {line}: not UTF-8 text; save the file as UTF-8")
            lines_read += block.count(b"\n")
            yield block


def read_text(path: FilePath) -> str:
    """A whole UTF-8 file, without its byte order mark."""
    return b"".join(read_blocks(path)).removeprefix(codecs.BOM_UTF8).decode()


def refuse_bare_carriage_returns(text: str, path: FilePath) -> None:
    """A file saved so would pass as one long line."""
    if "\n" not in text and "\r" in text.rstrip():
        raise PidaError(f"{name_of(path)} ends its lines with a carriage return alone; save it with Unix line ends")


def read_lines(path: FilePath) -> list[str]:
    """A file's lines without their endings. U+2028 and U+0085 do not end a line."""
    text = read_text(path)
    refuse_bare_carriage_returns(text, path)
    return [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")] if text else []


def read_parallel(*paths: FilePath) -> list[list[str]]:
    """The lines of files that must correspond line by line."""
    files = [read_lines(path) for path in paths]
    for path, lines in zip(paths, files, strict=True):
        if len(lines) != len(files[0]):
            raise PidaError(
                f"{paths[0]} has {len(files[0])} lines but {path} has {len(lines)}; they must match line by line"
            )
    return files


@contextmanager
def written_aside(path: FilePath) -> Iterator[Path]:
    """Yield a path to write to, with the same suffix, that replaces `path` only if the block succeeds."""
    target = Path(path)
    if target.is_dir():
        raise PidaError(f"cannot write {path}: it is a folder; name a file")
    if target.exists() and not target.is_file():  # /dev/null or a pipe must not be replaced
        yield target
        return
    target = target.resolve()
    aside = target.with_name(f".partial-{os.urandom(4).hex()}-{target.name}")
    try:
        aside.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, aside)
    except OSError as error:
        raise PidaError(f"cannot write {path}: {error.strerror}") from error
    try:
        yield aside
        aside.replace(target)
    finally:
        aside.unlink(missing_ok=True)


def write_text(path: FilePath, text: str) -> None:
    with written_aside(path) as aside:
        aside.write_bytes(text.encode())


@contextmanager
def open_output(path: FilePath) -> Iterator[IO[bytes]]:
    """Write a file whole or not at all, compressed if its name says so; `-` is standard output."""
    if os.fspath(path) == "-":
        yield sys.stdout.buffer
        return
    from xopen import xopen

    with written_aside(path) as aside, xopen(aside, "wb", threads=0) as stream:
        yield stream
