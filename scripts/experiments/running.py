"""How the experiments run: as commands, with each condition and seed in a process that can be resumed."""

import argparse
import logging
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from pida_fairseq import PidaError

Result = TypeVar("Result")

SCRIPTS = Path(__file__).resolve().parents[1]
CLEAN = "clean"
# Otherwise glibc gives each large tensor back to the system, and takes the next in small pages, which slows a CPU step.
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(1 << 30),
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}


def run_command(main: Callable[[], None]) -> None:
    logging.basicConfig(level=logging.WARNING)  # or importing fairseq sets it to DEBUG
    try:
        main()
    except (PidaError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{Path(sys.argv[0]).name}: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def stage_parser(description: str | None) -> argparse.ArgumentParser:
    """The arguments of an experiment that is tuned on development data, then tested."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--stage", choices=["tune", "test"], default="test")
    parser.add_argument("--only", nargs="+", metavar="NAME", help=f"run these conditions, besides {CLEAN}")
    parser.add_argument("--seeds", type=int, help="default: 1 to tune, 3 to test")
    parser.add_argument("--jobs", type=int, default=2, help="runs at a time, each on one core")
    return parser


def split_of(args: argparse.Namespace) -> str:
    return "dev" if args.stage == "tune" else "test"


def chosen_runs(args: argparse.Namespace, conditions: Iterable[str], variants: Iterable[str]) -> list[tuple[str, int]]:
    """Each condition's name with each seed. The first seed of all comes first, so that a cut run compares something."""
    known = list(dict.fromkeys([*conditions, *variants]))
    for name in set(args.only or ()).difference(known):
        raise PidaError(f"no condition {name!r}; choose from {', '.join(known)}")
    names = dict.fromkeys([CLEAN, *(args.only or (variants if args.stage == "tune" else conditions))])
    return [(name, 1 + seed) for seed in range(args.seeds or (1 if args.stage == "tune" else 3)) for name in names]


def run_all(runs: Sequence[tuple[str, int]], run: Callable[[str, int], Result], jobs: int) -> dict[str, list[Result]]:
    """Each condition's results, by seed."""
    results: dict[str, list[Result]] = {}
    with ThreadPoolExecutor(jobs) as pool:
        each = pool.map if jobs > 1 else map  # in this thread, Ctrl-C stops a run at once
        for (name, _), result in zip(runs, each(lambda one: run(*one), runs), strict=True):
            results.setdefault(name, []).append(result)
    return results


def call(command: Sequence[str | Path], folder: Path) -> None:
    """On one core, with its output in the folder's log. `python -m experiments...` finds these modules."""
    with (folder / "log.txt").open("ab") as log:
        environment = os.environ | _ENVIRONMENT
        if subprocess.run(command, cwd=SCRIPTS, stdout=log, stderr=subprocess.STDOUT, env=environment).returncode:
            raise PidaError(f"{command[0]} failed; see {log.name}")
