"""Standard streams and signals, as a command may meet them."""

import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from pida_fairseq.errors import PidaError


class _ClosedOutput(io.RawIOBase):
    """Python drops what is printed to a closed stream, and the command would seem to have worked."""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> NoReturn:
        raise PidaError("standard output is closed; send it to a file")


def prepare_streams() -> None:
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    if sys.stdout is None:
        sys.stdout = io.TextIOWrapper(_ClosedOutput(), write_through=True)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # a file's name may be any bytes


def flush_or_drop_output() -> None:
    """After a failed write, Python's own last flush would complain a second time."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """Make a request to stop unwind the stack, as Ctrl-C does, so that partial files and workers are removed."""

    def stop(number: int, frame: object) -> NoReturn:
        signal.signal(number, signal.SIG_IGN)  # `timeout` sends it twice
        raise SystemExit(128 + number)

    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]  # nohup ignores SIGHUP
    for number in numbers:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
