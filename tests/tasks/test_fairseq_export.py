"""`pida export`, judged by a Python that cannot import this package."""

import io
import json
import sys

import pytest
import torch
from fairseq_commands import program
from fairseq_corpora import (
    GENERATION,
    LSTM,
    MBART,
    MBART25,
    MULTILINGUAL,
    NOISY,
    SAMPLE_VI,
    TRANSFORMER,
    generate,
    plain,
    train,
)
from paths import ROOT

from pida_fairseq.cli.main import main
from pida_fairseq.integrations.fairseq_compat import allow_checkpoint_types

pytest_plugins = ["fairseq_corpora"]

# fairseq alone cannot open any of its checkpoints under torch 2.6 without the variable.
WITHOUT_US = {"PIDA_AUTOLOAD": 0, "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": 1}
LOAD = """
import json, sys
sys.modules["pida_fairseq"] = None
from fairseq import checkpoint_utils
from fairseq_cli import generate

results = {}
for name, (checkpoint, options) in json.loads(sys.argv[1]).items():
    try:
        results[name] = type(checkpoint_utils.load_model_ensemble_and_task([checkpoint])[2]).__name__
    except (AssertionError, KeyError) as error:
        results[name] = f"refused: {error}"
    if options:
        sys.argv = ["fairseq-generate", *options, "--path", checkpoint, "--results-path", name]
        generate.cli_main()
json.dump(results, open("results.json", "w"))
"""
DIRECTION = ["-s", "vi_VN", "-t", "en_XX"]
# Official fairseq's post-norm encoder needs this package to generate under torch 2.
CASES = {
    "transformer": (NOISY, [*TRANSFORMER, "--encoder-normalize-before"], "TranslationTask"),
    "lstm": (NOISY, LSTM, "TranslationTask"),
    "mbart25": (MBART25, MBART, "TranslationFromPretrainedBARTTask"),
    "multilingual": (MULTILINGUAL, MBART, "TranslationMultiSimpleEpochTask"),
}


def load(path):
    allow_checkpoint_types()
    return torch.load(path, weights_only=True)


@pytest.fixture(scope="module")
def runs(binarised, binarised_for_mbart, tmp_path_factory):
    """Name -> data, the task's options for generation, and a checkpoint with plain.pt beside it."""
    runs = {}
    for name, (task, model, _) in CASES.items():
        data, folder = binarised if task is NOISY else binarised_for_mbart, tmp_path_factory.mktemp(name)
        options = "--sentencepiece-model", data.parent / "spm.model", "--user-dir", ROOT / "pida_fairseq"
        run = train(data, *options, "--max-epoch", 1, task=task, model=model, folder=folder)
        assert main(["export", str(run.checkpoint), "-o", str(run.checkpoint.with_name("plain.pt"))]) == 0
        runs[name] = data, task + DIRECTION if task is MULTILINGUAL else task, run.checkpoint
    return runs


@pytest.fixture(scope="module")
def without_us(runs, tmp_path_factory):
    jobs = {"unexported": (str(runs["transformer"][2]), [])}
    for name, (data, task, checkpoint) in runs.items():
        options = [str(data), *plain(task), *GENERATION, "--gen-subset", "valid"]
        jobs[name] = str(checkpoint.with_name("plain.pt")), [] if name == "mbart25" else options
    folder = tmp_path_factory.mktemp("plain")
    program(sys.executable, "-c", LOAD, json.dumps(jobs), folder=folder, **WITHOUT_US)
    return folder


def test_only_exported_checkpoints_load_without_this_package(without_us):
    results = json.loads((without_us / "results.json").read_text())
    assert "Could not infer task type" in results.pop("unexported")
    assert results == {name: task for name, (_, _, task) in CASES.items()}


@pytest.mark.parametrize("name", ["transformer", "lstm", "multilingual"])
def test_translations_are_the_same(name, runs, without_us, tmp_path):
    data, task, checkpoint = runs[name]
    ours = generate(data, checkpoint, "--gen-subset", "valid", task=task, folder=tmp_path).log
    theirs = (without_us / name / "generate-valid.txt").read_text(encoding="utf-8")
    ours, theirs = ([line for line in log.splitlines() if line.startswith("H-")] for log in (ours, theirs))
    assert len(ours) == len(SAMPLE_VI) and ours == theirs


@pytest.mark.parametrize("name", CASES)
def test_weights_stay_and_our_options_go(name, runs):
    checkpoint = runs[name][2]
    before, after = load(checkpoint), load(checkpoint.with_name("plain.pt"))
    assert before.keys() == after.keys() and before["model"].keys() == after["model"].keys()
    assert all(torch.equal(weight, after["model"][key]) for key, weight in before["model"].items())
    for trace in ("pida_k", "noisy_translation", "sentencepiece_model", "/pida_fairseq'"):
        assert trace in repr(before["cfg"]) and trace not in repr(after["cfg"])


def test_the_model_of_bpe_sentencepiece_stays(binarised, tmp_path):
    model = str(binarised.parent / "spm.model")
    run = train(binarised, "--bpe", "sentencepiece", "--sentencepiece-model", model, "--max-update", 1, folder=tmp_path)
    assert main(["export", str(run.checkpoint), "-o", str(run.checkpoint)]) == 0
    config = load(run.checkpoint)["cfg"]
    assert config["bpe"]["sentencepiece_model"] == model
    assert config["task"]["_name"] == "translation" and not {"seed", "sentencepiece_model"} & set(config["task"])


def test_exporting_twice_changes_nothing(runs, tmp_path):
    once = runs["mbart25"][2].with_name("plain.pt")
    assert main(["export", str(once), "-o", str(tmp_path / "twice.pt")]) == 0
    assert load(tmp_path / "twice.pt")["cfg"] == load(once)["cfg"]


@pytest.mark.parametrize("kind", ["absent", "folder", "empty", "text", "cut", "weights", "code"])
def test_a_bad_checkpoint_is_refused_and_the_output_survives(kind, runs, tmp_path, capsys):
    source, output = tmp_path / "in.pt", tmp_path / "out.pt"
    output.write_text("kept")
    if kind == "folder":
        source.mkdir()
    elif kind in ("weights", "code"):
        torch.save({"weight": torch.zeros(1)} if kind == "weights" else {"cfg": {}, "model": io.StringIO}, source)
    elif kind != "absent":
        source.write_bytes({"empty": b"", "text": b"words", "cut": runs["lstm"][2].read_bytes()[:20000]}[kind])
    assert main(["export", str(source), "-o", str(output)]) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert "in.pt" in message
    assert output.read_text() == "kept" and not list(tmp_path.glob(".partial*"))
