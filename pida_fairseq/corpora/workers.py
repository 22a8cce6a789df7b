"""Run jobs in several processes, and give their results in order.

Each worker has a pipe of its own and one job at a time. So memory is bounded, and the death of either side is seen at
once, whereas the standard pools can wait for ever on the queue that they share.
"""

import signal
import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from pida_fairseq.corpora.job import Job, Result, RowNoise
from pida_fairseq.errors import PidaError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection


def run_jobs(jobs: Iterable[Job[Result]], noise: RowNoise, workers: int) -> Generator[Result, None, None]:
    """The result of each job. Closing the generator ends the workers."""
    jobs = iter(jobs)
    # The first job runs here: a short file then starts no process, and the workers inherit what it has loaded.
    for job in islice(jobs, None if workers == 1 else 1):
        yield job(noise)
    if workers > 1:
        yield from _in_processes(jobs, noise, workers)


def _in_processes(jobs: Iterator[Job[Result]], noise: RowNoise, workers: int) -> Iterator[Result]:
    import multiprocessing

    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    processes = []
    busy: deque[Connection] = deque()
    try:
        for job in islice(jobs, workers):
            ours, theirs = context.Pipe()
            busy.append(ours)
            process = context.Process(target=_serve, args=(theirs, list(busy), noise), daemon=True)
            process.start()
            processes.append(process)
            theirs.close()
            _send(ours, job)
        for job in jobs:
            result = _receive(busy[0])
            _send(busy[0], job)
            busy.rotate(-1)
            yield result
        for connection in busy:
            yield _receive(connection)
    finally:
        for process in processes:
            process.kill()
            process.join()


def _worker_died() -> PidaError:
    return PidaError("a worker was killed, perhaps for lack of memory; give fewer --workers")


def _send(connection: "Connection", job: Job[Result]) -> None:
    try:
        connection.send(job)
    except OSError as error:  # a broken pipe would otherwise pass for the quiet end of `| head`
        raise _worker_died() from error


def _receive(connection: "Connection") -> Any:
    try:
        result = connection.recv()
    except (EOFError, OSError) as error:
        raise _worker_died() from error
    if isinstance(result, Exception):
        raise result
    return result


def _serve(connection: "Connection", parents_ends: list["Connection"], noise: RowNoise) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which ends its workers
    for end in parents_ends:  # while a copy is open, a parent's death goes unseen
        end.close()
    try:
        while True:
            job = connection.recv()
            try:
                result = job(noise)
            except (PidaError, MemoryError) as error:
                result = error
            connection.send(result)
    except (EOFError, OSError):
        return
