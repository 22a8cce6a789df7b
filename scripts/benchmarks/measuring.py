"""What the benchmarks share: the cost of one whole Python process."""

import os
import subprocess
import sys
from pathlib import Path
from typing import BinaryIO, NamedTuple

PIDA = ("-m", "pida_fairseq")


class Cost(NamedTuple):
    seconds: float  # of CPU time, so that other programs do not count
    mebibytes: float  # at the peak

    def __str__(self) -> str:
        return f"{self.seconds:.{1 if self.seconds > 1 else 3}f} s, {self.mebibytes:.0f} MiB"


def resident_mebibytes() -> float:
    """Of this process now, on Linux."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / (1 << 20)


def process_cost(*arguments: object, folder: Path | None = None, stdin: BinaryIO | None = None) -> Cost:
    """Run Python with these arguments on one thread. Linux gives the memory in KiB."""
    command, quiet = [sys.executable, *map(str, arguments)], subprocess.DEVNULL
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    process = subprocess.Popen(command, stdin=stdin, stdout=quiet, stderr=quiet, cwd=folder, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
