"""`pida augment` and `pida neighbours`."""

import gzip
import os
import resource
import subprocess
import sys

import pytest
from noise_samples import SENTENCES, profile_file

from pida_fairseq import Noise
from pida_fairseq.neighbours.catalogue import load_table

TEXT = "".join(f"{sentence}\n" for sentence in SENTENCES)


def test_gives_what_noise_gives_whatever_the_hash_seed(pida):
    lines = SENTENCES * 200  # several blocks
    expected = Noise("whisper", 3, 0.7, 0.2, 5, "features")(lines, 4, range(100, 100 + len(lines)))
    flags = "--profile whisper --k 3 --temperature 0.7 --rate 0.2 --seed 5 --table features --epoch 4 --first-id 100"
    for hash_seed in "12":
        result = pida("augment", *flags.split(), stdin=TEXT * 200, env={**os.environ, "PYTHONHASHSEED": hash_seed})
        assert result.stdout.splitlines() == expected
        assert result.stderr == ""


def test_paper_at_rate_0_gives_the_bytes_back(pida):
    data = '\ufeffTôi\u00a0ở  nhà\tnó \r\n\r\n"hai\u2028ba\x85bốn\nhết'.encode()
    assert pida("augment", "--profile", "paper", "--rate", 0, stdin=data).stdout == data


def test_a_byte_order_mark_and_windows_line_ends_change_no_noise(pida):
    def saved_on_windows(data):
        return b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")

    plain = pida("augment", stdin=TEXT.encode()).stdout
    assert pida("augment", stdin=saved_on_windows(TEXT.encode())).stdout == saved_on_windows(plain)


@pytest.mark.parametrize("column", [1, 2, 3])
def test_only_the_chosen_column_changes(pida, tmp_path, column):
    deleting = profile_file(tmp_path, syllable_error=0.5, deletion_share=1)
    rows = [['"tôi ở nhà', "nhà cửa sạch", "ăn cơm"]] * 50
    result = pida(
        "augment", "--profile", deleting, "--column", column, stdin="".join("\t".join(r) + "\n" for r in rows)
    )
    noisy = Noise(deleting)([row[column - 1] for row in rows])
    expected = [[*row[: column - 1], cell, *row[column:]] for row, cell in zip(rows, noisy, strict=True)]
    assert [line.split("\t") for line in result.stdout.splitlines()] == expected != rows


def test_readings_are_said(pida, tmp_path):
    (tmp_path / "readings").write_text("THA\ttăng huyết áp\n", encoding="utf-8")
    result = pida("augment", "--rate", 0, "--readings", tmp_path / "readings", stdin="bà ấy bị THA\n")
    assert "tăng huyết áp" in result.stdout


def test_a_compressed_file_can_be_its_own_output(pida, tmp_path):
    path = tmp_path / "text.gz"
    path.write_bytes(gzip.compress(TEXT.encode()))
    pida("augment", path, "-o", path)
    assert gzip.decompress(path.read_bytes()).decode().splitlines() == Noise()(SENTENCES)


@pytest.mark.parametrize(
    ("data", "flags", "message"),
    [
        (TEXT.encode() * 200 + "nhà".encode("cp1258"), [], f"in.txt, line {200 * len(SENTENCES) + 1}: not UTF-8"),
        (TEXT.encode("utf-16"), [], "line 1: not UTF-8"),
        (b"a\n" + b"a " * 600_000, [], "line 2: longer than 1 MiB"),
        (gzip.compress(TEXT.encode())[:-30], [], "cut short"),
        (TEXT.replace("\n", "\r").encode(), [], "carriage return"),
        ("một\thai\n\nba\n".encode(), ["--column", 2], "line 3: there is no column 2"),
        (b"The doctor is in the house and it is late.\tB\n", [], "is English"),
        (TEXT.encode(), ["--k", 0], "k must be"),
        (TEXT.encode(), ["--rate", "8%"], "--rate"),
    ],
    ids=range(9),
)
def test_bad_input_is_named_and_the_old_output_stays(pida, tmp_path, data, flags, message):
    source, target = tmp_path / "in.txt", tmp_path / "out.txt"
    source.write_bytes(data)
    target.write_text("old")
    assert message in pida("augment", source, "-o", target, *flags, ok=False).stderr
    assert target.read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_full_disk_loses_nothing(pida, tmp_path):
    path = tmp_path / "text"
    path.write_text(TEXT * 50, encoding="utf-8")
    pida(
        "augment", path, "-o", path, ok=False, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))
    )
    assert [(file, file.read_text(encoding="utf-8")) for file in tmp_path.iterdir()] == [(path, TEXT * 50)]


def test_a_killed_run_leaves_the_old_output(tmp_path):
    (tmp_path / "out").write_text("old")
    with subprocess.Popen([sys.executable, "-m", "pida_fairseq", "augment", "-o", tmp_path / "out"], stdin=-1) as run:
        run.stdin.write(TEXT.encode() * 500)  # returns once most of it has been read
        run.kill()
    assert (tmp_path / "out").read_text() == "old"


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "big").write_text(TEXT * 500, encoding="utf-8")
    with subprocess.Popen(
        [sys.executable, "-m", "pida_fairseq", "augment", tmp_path / "big"], stdout=-1, stderr=-1
    ) as run:
        run.stdout.readline()
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)


def test_neighbours(pida):
    rows = [line.split("\t") for line in pida("neighbours", "Sử", "hoà", "--k", 3).stdout.splitlines()]
    table = load_table("confusion")
    assert [row[:2] for row in rows] == [[word, heard] for word in ("Sử", "hoà") for heard, _ in table.ranked(word, 3)]
    assert sum(float(row[2]) for row in rows) == pytest.approx(2, abs=1e-4)
    result = pida("neighbours", "--k", 3, stdin="Sử\r\n\nweb\nhoà")
    assert [line.split("\t") for line in result.stdout.splitlines()] == rows
    assert "'web'" in result.stderr
    assert "no neighbours for 'web'" in pida("neighbours", "web", ok=False).stderr


def test_text_needs_no_heavy_library():
    script = "import sys; from pida_fairseq.cli.main import main; main(['augment']); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], input=TEXT.encode(), capture_output=True).stdout.split()
    assert b"numpy" in modules
    assert {b"torch", b"fairseq", b"wordfreq", b"faiss", b"scipy"}.isdisjoint(modules)
