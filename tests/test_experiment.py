"""The experiment, end to end on a few sentences, and the inputs that it mends."""

import subprocess
import sys
from pathlib import Path

import pytest
from noise_samples import SAMPLE

from pida_fairseq import Noise
from pida_fairseq.analysis.pairs import Pair, read_pairs

EXPERIMENT = Path(__file__).parents[1] / "scripts/experiment"


def test_from_a_data_folder_to_a_table_and_again(tmp_path):
    pairs = [line.split("\t") for line in SAMPLE.read_text(encoding="utf-8").splitlines()]
    for folder in ("mt", "asr"):
        (tmp_path / folder).mkdir()
    for name, rows in (("train", pairs), ("fleurs-train", pairs[:4]), ("fleurs-test", pairs[:3])):
        for side, language in enumerate(("vi", "en")):
            (tmp_path / f"mt/{name}.{language}").write_text("".join(f"{row[side]}\n" for row in rows), encoding="utf-8")
    heard = Noise("wav2vec2")([vi for vi, _ in pairs[:3]])
    rows = "".join(f"{at}\t{vi}\t{heard[at]}\t{en}\n" for at, (vi, en) in enumerate(pairs[:3]))
    (tmp_path / "asr/fleurs-test.ctc.tsv").write_text("id\treference\thypothesis\ttranslation\n" + rows, "utf-8")
    command = [sys.executable, EXPERIMENT, tmp_path, tmp_path / "work", "--only", "default", "--seeds", "1"]
    command += "--pieces 300 --base-updates 2 --updates 2 --max-tokens 300".split()

    first, again = (subprocess.run(command, capture_output=True, text=True, check=True).stdout for _ in range(2))
    report = (tmp_path / "work/test.md").read_text(encoding="utf-8")
    assert "| clean |" in report and "| default |" in report and "loss gap closed, ctc" in report
    assert report in first and report in again
    assert ("finished default" in first, "finished" in again) == (True, False)
    assert (tmp_path / "work/test.png").read_bytes().startswith(b"\x89PNG")
    assert [pair.hypothesis for pair in read_pairs(tmp_path / "work/test.ctc.tsv")] == heard


@pytest.mark.parametrize(
    ("repair", "mended"),
    [
        ("surface", "Ông Giôn xơn, hai mươi tuổi, ở nha."),
        ("number", "ông giôn xơn 20 tuổi ở nha."),
        ("foreign", "ông johnson hai mươi tuổi ở nha."),
        ("syllable", "ông giôn xơn hai mươi tuổi ở nhà."),
    ],
)
def test_one_kind_of_error_is_mended(monkeypatch, repair, mended):
    monkeypatch.syspath_prepend(EXPERIMENT)
    from inputs import repaired

    assert repaired(Pair("Ông Johnson, 20 tuổi, ở nhà.", "ông giôn xơn hai mươi tuổi ở nha."), repair) == mended
