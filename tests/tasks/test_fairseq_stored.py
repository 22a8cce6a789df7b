"""A checkpoint that version 0.1.0 wrote, which every later release must open."""

import shutil
from importlib.metadata import packages_distributions

from fairseq_corpora import generate, train
from paths import ROOT

from pida_fairseq import Noise

STORED = ROOT / "tests" / "formats" / "checkpoint-v1"
CHECKPOINT, RAW = STORED / "checkpoint_last.pt", ("--dataset-impl", "raw")
# fairseq-fixed wrote it, and official fairseq lays out its optimiser in another way.
OTHER_FAIRSEQ = ["--reset-optimizer"] * ("fairseq" in packages_distributions()["fairseq"])


def test_its_task_has_the_same_settings():
    from fairseq import checkpoint_utils

    task = checkpoint_utils.load_model_ensemble_and_task([str(CHECKPOINT)], {"data": str(STORED)})[2]
    assert task.mixed.signature == f"{Noise('whisper', 7, 0.3, 0.2, table='features').signature}|mix:0.75"


def test_it_translates_resumes_and_is_exported(tmp_path, pida):
    assert len(generate(STORED, CHECKPOINT, *RAW, "--gen-subset", "train", folder=tmp_path).lines("D")) == 8
    shutil.copytree(STORED, tmp_path / "checkpoints")
    run = train(STORED, *RAW, "--valid-subset", "train", "--disable-validation", *OTHER_FAIRSEQ, folder=tmp_path)
    assert (len(run.sources(1)), len(run.sources(2))) == (0, 8)
    shutil.copyfile(CHECKPOINT, run.checkpoint)
    pida("export", run.checkpoint, "-o", run.checkpoint)
    assert b"pida_k" not in run.checkpoint.read_bytes()
