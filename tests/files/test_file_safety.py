"""No command harms a file that it was given, however it is called or stopped."""

import gzip
import os
import random
import shlex
import shutil
import signal
import subprocess
import sys
import time

import pytest
from noise_samples import SENTENCES

from pida_fairseq import Noise, PidaError
from pida_fairseq.files import DATA, guarding_inputs, read_lines, read_text, reading, write_text, written_aside

TEXT = "".join(f"{sentence}\n" for sentence in SENTENCES)
PIDA = [sys.executable, "-m", "pida_fairseq"]
MANIFEST = "reference\ttranslation\nTôi ở nhà.\tI am at home.\n"


@pytest.fixture
def shell(tmp_path):
    """Run a line of bash, in a folder of inputs, where `pida` is the real command."""
    files = {
        "a": TEXT,
        "p.txt": "nhà\n",
        "log": "earlier\n",
        "test.tsv": MANIFEST,
        "test.txt": "tôi ở nhá\n",
        "ours.tsv": "hypothesis\tnotes\ntôi ở nhá\tkeep me\n",
        "pairs.tsv": "reference\thypothesis\n" + "tôi ở nhà\ttôi ở nhá\n" * 50,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    (tmp_path / "link").symlink_to("p.txt")
    shutil.copy(DATA / "profiles" / "whisper.json", tmp_path / "mine.json")
    shutil.copy(DATA / "features.npz", tmp_path / "mine.npz")

    def run(line):
        script = f'pida() {{ {shlex.join(PIDA)} "$@"; }}; {line}'
        return subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=120)

    return run


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pida evaluate test.tsv -o . --transcripts ours.tsv", "ours.tsv is also an input"),
        ("pida evaluate test.tsv -o . --transcripts test.txt", "test.tsv is also an input"),
        ("pida augment a --protect p.txt -o p.txt", "p.txt is also an input"),
        ("pida augment a --protect p.txt -o link", "link is also an input"),
        ("pida augment p.txt --protect p.txt -o p.txt", "p.txt is also an input"),
        ("pida augment a --profile mine.json -o ./mine.json", "is also an input"),
        ("pida augment a --table mine.npz -o mine.npz", "is also an input"),
        ("pida fit pairs.tsv -o pairs.tsv", "is also an input"),
        ("pida analyze pairs.tsv --html pairs.tsv", "is also an input"),
        ("pida build-table --pairs pairs.tsv -o pairs.tsv", "is also an input"),
        ("pida augment a >> a", "input"),
        ("pida augment < a >> a", "input"),
        ("pida augment a -o /dev/fd/3 3>> a", "input"),
        ("pida score a --reference a >> a", "both an input and standard output"),
        ("pida augment <&-", "standard input is closed"),
        ("pida neighbours <&-", "standard input is closed"),
        ("pida augment a >&-", "standard output is closed"),
        ("pida neighbours nhà >&-", "standard output is closed"),
        ("pida neighbours nhà > /dev/full", "No space left"),
        ("yes | pida neighbours", "more than 20,000,000 lines"),
        ("yes | pida score - --reference a", "more than 20,000,000 lines"),
        ("pida score a --reference <(yes $(printf %0999d 0))", "more than 256 MiB"),
        ("pida augment /dev/zero", "longer than 1 MiB"),
    ],
)
def test_is_refused_in_one_line_and_no_file_changes(shell, tmp_path, line, message):
    before = contents(tmp_path)
    result = shell(line)
    assert result.returncode == 1
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert contents(tmp_path) == before


def test_evaluate_runs_again_over_its_own_results(shell, tmp_path):
    line = "pida evaluate test.tsv -o . --transcripts mine=ours.tsv"
    assert shell(f"{line} && {line}").returncode == 0
    assert "tôi ở nhá" in read_text(tmp_path / "mine.tsv")


def test_a_log_is_appended_to(shell, tmp_path):
    result = shell("pida augment a -o /dev/stdout >> log && pida analyze pairs.tsv --html /dev/stderr 2>> log")
    assert result.returncode == 0
    lines = read_lines(tmp_path / "log")
    assert lines[: len(SENTENCES) + 1] == ["earlier", *Noise()(SENTENCES)]
    assert "</html>" in lines[-1]


def test_closed_streams_that_are_not_needed_do_not_matter(shell, tmp_path):
    assert shell("pida augment a -o b <&- >&- 2>&-").returncode == 0
    assert read_lines(tmp_path / "b") == Noise()(SENTENCES)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_run_leaves_no_partial_file(tmp_path, number):
    (tmp_path / "out").write_text("old")
    options = {"stdin": -1, "stderr": -1, "preexec_fn": lambda: signal.signal(number, signal.SIG_DFL)}
    with subprocess.Popen([*PIDA, "augment", "-o", tmp_path / "out"], **options) as run:
        while len(os.listdir(tmp_path)) < 2 and run.poll() is None:
            time.sleep(0.02)
        run.send_signal(number)
        assert (run.stderr.read(), run.wait()) == (b"", 128 + number)
    assert contents(tmp_path) == {"out": b"old"}


def test_damage_anywhere_in_a_compressed_file_is_called_damage(tmp_path):
    generator = random.Random(1)
    whole = gzip.compress("\n".join(generator.choices(SENTENCES, k=6000)).encode())
    for place in range(20, len(whole), len(whole) // 40):
        (tmp_path / "a.gz").write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        with pytest.raises(PidaError, match="damaged"):
            read_text(tmp_path / "a.gz")


def test_a_file_read_after_its_replacement_was_begun_is_kept(tmp_path):
    write_text(path := tmp_path / "a", "old")
    with pytest.raises(PidaError, match="also an input"), guarding_inputs(), written_aside(path):
        read_text(path)
    assert contents(tmp_path) == {"a": b"old"}


def test_a_program_may_rewrite_what_it_has_read(tmp_path):
    write_text(path := tmp_path / "a", "old")
    with guarding_inputs():
        read_text(path)
    write_text(path, read_text(path) + " and new")
    assert read_text(path) == "old and new"


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 1 << 20)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"some text\n" * 200_000))
    with pytest.raises(PidaError, match="more than 1 MiB"):
        read_lines(tmp_path / "a.gz")
