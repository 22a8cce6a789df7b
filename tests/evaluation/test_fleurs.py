"""Reading FLEURS, and the scripts round it, on a small folder with its layout."""

import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
import soundfile
from evaluating import column
from paths import ROOT
from tiny_models import PAIRS, save_mbart, save_wav2vec2, speak

from pida_fairseq.cli.main import main
from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.fleurs import read_fleurs
from pida_fairseq.evaluation.manifest import read_manifest

SCRIPTS = ROOT / "scripts"
# Sentence 1 has three Vietnamese and two English recordings. Sentence 3 has no English.
VIETNAMESE = [(1, PAIRS[0][0]), (2, '"Cảm ơn các bạn.'), (1, PAIRS[0][0]), (3, PAIRS[2][0]), (1, PAIRS[0][0])]
ENGLISH = [(2, '"""Thank you all."""'), (1, PAIRS[0][1]), (1, PAIRS[0][1])]


@pytest.fixture
def fleurs(tmp_path):
    data = tmp_path / "fleurs" / "data"
    for language, rows in {"vi_vn": VIETNAMESE, "en_us": ENGLISH}.items():
        (data / language / "audio").mkdir(parents=True)
        lines = [f"{key}\t{n}.wav\t{text}\t{text.lower()}\ta |\t16000\tMALE\n" for n, (key, text) in enumerate(rows)]
        (data / language / "test.tsv").write_text("".join(lines), encoding="utf-8")
    with tarfile.open(data / "vi_vn" / "audio" / "test.tar.gz", "w:gz", compresslevel=1) as archive:
        for number, (_, text) in enumerate(VIETNAMESE):
            path = speak(text, tmp_path / "speech.wav")
            soundfile.write(path, *soundfile.read(path), subtype="FLOAT")
            archive.add(path, f"test/{number}.wav")
    return data.parent


def test_each_vietnamese_recording_is_one_pair(fleurs, tmp_path, capsys):
    utterances = read_fleurs(fleurs, "test", tmp_path / "audio")
    assert [(each.id, each.audio.name) for each in utterances] == [
        ("1", "0.wav"),
        ("2", "1.wav"),
        ("1", "2.wav"),
        ("1", "4.wav"),
    ]
    assert [(each.reference, each.translation) for each in utterances if each.id == "1"] == [PAIRS[0]] * 3
    assert (utterances[1].reference, utterances[1].translation) == ('"Cảm ơn các bạn.', '"Thank you all."')
    assert all(each.audio.is_file() for each in utterances)
    assert "left out 1 of 5" in capsys.readouterr().err


def test_a_download_that_was_cut_short_is_named(fleurs, tmp_path):
    archive = fleurs / "data/vi_vn/audio/test.tar.gz"
    archive.write_bytes(archive.read_bytes()[:200_000])
    with pytest.raises(PidaError, match=r"test\.tar\.gz is cut short"):
        read_fleurs(fleurs, "test", tmp_path / "audio")
    assert not list((tmp_path / "audio").iterdir())
    (fleurs / "data/en_us/test.tsv").write_text("1\t0.wav\tThe wea")
    with pytest.raises(PidaError, match="line 1: 3 columns"):
        read_fleurs(fleurs, "test", None)


def test_preparation_writes_a_manifest_and_parallel_text(pida, fleurs, tmp_path):
    out = tmp_path / "prepared"
    assert pida("fleurs", fleurs, out).stdout == "test: 4 recordings of 2 sentences\n"
    assert read_manifest(out / "test.tsv") == read_fleurs(fleurs, "test", out / "audio")
    assert (out / "test.vi").read_text().splitlines() == column(out / "test.tsv", "reference")
    assert (out / "test.en").read_text().splitlines() == column(out / "test.tsv", "translation")


def test_preparation_names_what_is_missing_and_keeps_its_input(pida, fleurs, tmp_path):
    assert "name a copy of google/fleurs" in pida("fleurs", tmp_path, tmp_path / "out", ok=False).stderr
    assert "dev.tsv" in pida("fleurs", fleurs, tmp_path / "out", "--splits", "dev", ok=False).stderr
    table = fleurs / "data/en_us/test.tsv"
    before = table.read_bytes()
    assert main(["fleurs", str(fleurs), str(table.parent)]) == 1
    assert table.read_bytes() == before


def test_the_cascade_script_runs_on_fleurs(fleurs, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "RECOGNISERS": f"ctc={save_wav2vec2(tmp_path / 'ctc')}"}
    translator = save_mbart(tmp_path / "my model", steps=0)
    subprocess.run([SCRIPTS / "cascade.sh", tmp_path, translator], env=environment, check=True)
    assert column(tmp_path / "results" / "my-model" / "ctc.tsv", "id") == ["1", "2", "1", "1"]
