"""Reading users' text: UTF-8, plain or compressed, within stated limits."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import IO

from pida_fairseq.errors import PidaError
from pida_fairseq.files.guard import FilePath, is_ordinary_file, keep_input, name_of

MAX_LINE_BYTES = 1 << 20
# Of what is read whole. A pipe may never end, so it is given up on sooner.
MAX_LINES = 20_000_000
MAX_FILE_BYTES = 2 << 30
MAX_PIPE_BYTES = 256 << 20

_BLOCK_BYTES = 1 << 19
_DAMAGE_SEARCH_BYTES = 256 << 20
_BINARY_FORMATS = {
    b"PAR1": "is Parquet, not text; pida augment reads it from a file with --format parquet",
    b"PK\x03\x04": "is a workbook, document or zip archive, not text; save it as CSV or text in UTF-8",
    b"\x1f\x8b": "is compressed; unpack it first",
}


class _DamagedFile(PidaError):
    pass


def _open_binary(path: FilePath) -> AbstractContextManager[IO[bytes]]:
    keep_input(path)
    if os.fspath(path) == "-":
        if sys.stdin is None:
            raise PidaError("standard input is closed; name a file")
        return nullcontext(sys.stdin.buffer)
    from xopen import xopen

    try:
        return xopen(path, "rb", threads=0)
    except OSError as error:
        raise PidaError(f"cannot read {path}: {error.strerror or error}") from error


@contextmanager
def open_blocks(path: FilePath) -> Iterator[Iterator[bytes]]:
    """As `read_blocks`. If the block refuses what it has read, and the file is damaged, the error says that."""
    with _open_binary(path) as stream:
        try:
            yield _blocks(stream, name_of(path))
        except PidaError as error:
            # Damage first shows as nonsense; only the checksum, further on, tells it from a fault in the text.
            is_compressed = not isinstance(getattr(stream, "raw", stream), io.FileIO | io.BytesIO)
            if is_compressed and not isinstance(error, _DamagedFile):
                with _reporting_damage(name_of(path)):
                    for _ in range(_DAMAGE_SEARCH_BYTES // _BLOCK_BYTES):
                        stream.read(_BLOCK_BYTES)
            raise


def read_blocks(path: FilePath) -> Iterator[bytes]:
    """Yield a plain or compressed file as blocks of whole lines, checked to be UTF-8; `-` is standard input.

    Only a line feed ends a line.
    """
    with open_blocks(path) as blocks:
        yield from blocks


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each of the decompressors that xopen may choose has its own class
        raise _DamagedFile(f"cannot read {name}: it is cut short or damaged ({error}); copy it again") from error


def _blocks(stream: IO[bytes], name: str) -> Iterator[bytes]:
    lines_read = 0
    while True:
        with _reporting_damage(name):
            head = stream.read(_BLOCK_BYTES)
            # A short read is the end, and a terminal would wait for a second one.
            block = head + stream.readline(MAX_LINE_BYTES + 1) if len(head) == _BLOCK_BYTES else head
        if not block:
            return
        last_line_start = head.rfind(b"\n") + 1
        if len(block) - last_line_start - block.endswith(b"\n") > MAX_LINE_BYTES:
            line = lines_read + head.count(b"\n") + 1
            raise PidaError(f"{name}, line {line}: longer than 1 MiB; put one sentence on each line")
        _check_utf8(block, name, lines_read)
        lines_read += block.count(b"\n")
        yield block
        if len(head) < _BLOCK_BYTES:
            return


def _check_utf8(block: bytes, name: str, lines_before: int) -> None:
    bad_byte = block.find(b"\0")  # UTF-16 without a byte order mark can pass as UTF-8
    try:
        block.decode()
    except UnicodeDecodeError as error:
        bad_byte = error.start
    if bad_byte < 0:
        return
    for start, complaint in _BINARY_FORMATS.items():
        if not lines_before and block.startswith(start):
            raise PidaError(f"{name} {complaint}")
    line = lines_before + block.count(b"\n", 0, bad_byte) + 1
    detail = "" if block[bad_byte] else " (it has a NUL byte)"
    raise PidaError(f"{name}, line {line}: not UTF-8 text{detail}; save the file as UTF-8")


def read_text(path: FilePath) -> str:
    """A whole UTF-8 file, without its byte order mark."""
    limit = MAX_FILE_BYTES if is_ordinary_file(path) else MAX_PIPE_BYTES
    data, lines = bytearray(), 0
    for block in read_blocks(path):
        data += block if data else block.removeprefix(codecs.BOM_UTF8)
        lines += block.count(b"\n")
        if len(data) > limit or lines > MAX_LINES:
            size = f"{MAX_LINES:,} lines" if lines > MAX_LINES else f"{limit >> 20:,} MiB"
            raise PidaError(f"{name_of(path)} holds more than {size}, too much to read whole; give a part of it")
    return data.decode()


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
    """The lines of files that must correspond line by line. Blank lines past the end of the others are dropped."""
    files = [read_lines(path) for path in paths]
    shortest = min(map(len, files), default=0)
    if not any(line.strip() for lines in files for line in lines[shortest:]):
        for lines in files:
            del lines[shortest:]
    for path, lines in zip(paths, files, strict=True):
        if len(lines) != len(files[0]):
            raise PidaError(
                f"{name_of(paths[0])} has {len(files[0])} lines but {name_of(path)} has {len(lines)}; "
                "they must match line by line"
            )
    return files
