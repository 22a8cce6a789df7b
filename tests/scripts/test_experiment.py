"""The experiment, end to end on a few sentences."""

import lzma
import subprocess
import sys

from noise_samples import SAMPLE
from paths import ROOT

from pida_fairseq import Noise
from pida_fairseq.analysis.pairs import read_pairs

EXPERIMENT = ROOT / "scripts/experiment"


def test_from_a_data_folder_to_a_table_and_again_with_the_base_given(tmp_path):
    pairs = [line.split("\t") for line in SAMPLE.read_text(encoding="utf-8").splitlines()]
    for folder in ("mt", "asr"):
        (tmp_path / folder).mkdir()
    for name, rows in (("train", pairs), ("more", pairs[:5]), ("fleurs-train", pairs[:4]), ("fleurs-test", pairs[:3])):
        for side, language in enumerate(("vi", "en")):
            text, is_packed = "".join(f"{row[side]}\n" for row in rows).encode(), name == "more"
            (tmp_path / f"mt/{name}.{language}{'.xz' * is_packed}").write_bytes(
                lzma.compress(text) if is_packed else text
            )
    heard = Noise("wav2vec2")([vi for vi, _ in pairs[:3]])
    rows = "".join(f"{at}\t{vi}\t{heard[at]}\t{en}\n" for at, (vi, en) in enumerate(pairs[:3]))
    (tmp_path / "asr/fleurs-test.ctc.tsv").write_text("id\treference\thypothesis\ttranslation\n" + rows, "utf-8")
    command = [sys.executable, EXPERIMENT, tmp_path, tmp_path / "work", "--only", "default", "--seeds", "1"]
    command += "--pieces 300 --base-updates 1 --pairs 16".split()

    first, again = (
        subprocess.run([*command, *base], capture_output=True, text=True, check=True).stdout
        for base in ([], ["--base", tmp_path / "work/base-300-1"])
    )
    report = (tmp_path / "work/test.md").read_text(encoding="utf-8")
    assert "| clean " in report and "| default " in report and "BLEU gap closed" in report
    assert report in first and report in again
    assert ("finished default" in first, "finished" in again) == (True, False)
    assert (tmp_path / "work/test.png").read_bytes().startswith(b"\x89PNG")
    assert [pair.hypothesis for pair in read_pairs(tmp_path / "work/test.ctc.tsv")] == heard


def test_the_english_experiment_from_a_data_folder_to_a_table_and_again(tmp_path):
    english, german = ["The doctor will see you now.", "My head hurts a lot today."], ["Der Arzt kommt.", "Es tut weh."]
    for folder in ("mt", "languages"):
        (tmp_path / folder).mkdir()
    (tmp_path / "mt/train.en").write_text("".join(f"{line}\n" for line in english))
    rows = "".join(f"{said}\t{said.lower()}\t{target}\n" for said, target in zip(english, german, strict=True))
    (tmp_path / "languages/en.talks-dev.ctc.tsv").write_text("reference\thypothesis\ttranslation\n" + rows)
    command = [sys.executable, ROOT / "scripts/english_experiment.py", tmp_path, tmp_path / "work"]
    command += "--stage tune --only default --jobs 1".split()

    first, again = (subprocess.run(command, capture_output=True, text=True, check=True).stdout for _ in range(2))
    report = (tmp_path / "work/talks-dev.md").read_text(encoding="utf-8")
    assert "| clean " in report and "| default " in report and report in again
    assert ("finished default" in first, "finished" in again) == (True, False)
    (log,) = tmp_path.glob("work/t5-small/default-*/log.txt")
    assert "language:en" in log.read_text(encoding="utf-8")
