"""`pida augment --workers`."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from noise_samples import SENTENCES

MANY = SENTENCES * 200
CORPORA = {
    "text": "".join(f"{sentence}\n" for sentence in MANY),
    "csv": "id,vi\n" + "".join('7,"{}"\n'.format(sentence.replace('"', "")) for sentence in MANY),
    "jsonl": "".join(json.dumps({"vi": sentence}) + "\n" for sentence in MANY),
}


@pytest.mark.parametrize("format", CORPORA)
def test_any_number_gives_the_same_bytes(pida, format):
    one, three = (pida("augment", "--format", format, "--workers", n, stdin=CORPORA[format]).stdout for n in (1, 3))
    assert one == three != CORPORA[format]


def test_a_workers_error_is_the_commands(pida, tmp_path):
    text = CORPORA["jsonl"] + "{\n" + CORPORA["jsonl"]
    result = pida("augment", "--workers", 2, "-o", tmp_path / "out", stdin=text, ok=False)
    assert f"line {len(MANY) + 1}: not valid JSON" in result.stderr
    assert not os.listdir(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")
@pytest.mark.parametrize(
    ("whom", "number", "status"),
    [
        ("parent", signal.SIGTERM, 143),
        ("group", signal.SIGTERM, 143),
        ("group", signal.SIGINT, 130),
        ("worker", signal.SIGKILL, 1),
        ("parent", signal.SIGKILL, -9),
    ],
)
def test_a_signal_ends_every_process(tmp_path, whom, number, status):
    command = [sys.executable, "-m", "pida_fairseq", "augment", "--workers", "2", "-o", tmp_path / "out"]
    options = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with (
        subprocess.Popen(["yes", SENTENCES[0]], stdout=-1) as endless,
        subprocess.Popen(command, stdin=endless.stdout, stderr=-1, **options) as run,
    ):
        try:
            while len(workers := children_of(run.pid)) < 2 and run.poll() is None:
                time.sleep(0.05)
            time.sleep(0.2)
            os.kill({"parent": run.pid, "group": -run.pid, "worker": workers[0]}[whom], number)
            errors = run.communicate(timeout=60)[1]  # the workers hold this pipe too
        finally:
            run.kill()
    assert run.returncode == status
    assert errors.count(b"\n") == errors.count(b"a worker was killed") == (whom == "worker")
    assert status == -9 or not os.listdir(tmp_path)


def children_of(pid):
    children = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            if stat.read_text().rpartition(")")[2].split()[1] == str(pid):
                children.append(int(stat.parent.name))
        except OSError:  # it has just ended
            continue
    return children
