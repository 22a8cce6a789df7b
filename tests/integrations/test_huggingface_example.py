"""examples/huggingface/finetune.py, on tiny models of mBART's class."""

import json
import runpy
import subprocess
import sys

import pytest
import transformers
from mbart_tokenizer import mbart_tokenizer
from recording_trainer import EXAMPLES, SOURCES, TARGETS, TWO_RANKS, tiny_mbart
from tiny_models import save_mbart

from pida_fairseq import Noise

SCRIPT = EXAMPLES / "huggingface" / "finetune.py"
FILES = ["--train", "train", "--valid", "valid", "--model", "model"]
SIZES = ["--update-size", "8", "--batch-size", "4", "--learning-rate", "1e-2"]


def write_pairs(folder, name, sources, targets):
    for language, lines in {"vi": sources, "en": targets}.items():
        (folder / f"{name}.{language}").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


@pytest.fixture
def finetune(tmp_path, monkeypatch):
    """Run the script in this process, which has torch loaded."""
    monkeypatch.chdir(tmp_path)
    write_pairs(tmp_path, "train", SOURCES[:16], TARGETS[:16])
    write_pairs(tmp_path, "valid", SOURCES[:4], TARGETS[:4])
    save_mbart(tmp_path / "model", list(zip(SOURCES, TARGETS, strict=True)), steps=0)

    def run(output, *options):
        monkeypatch.setattr(sys, "argv", ["finetune.py", *FILES, *SIZES, "-o", output, *options])
        runpy.run_path(str(SCRIPT), run_name="__main__")
        return (tmp_path / output / "model.safetensors").read_bytes()

    return run


def losses(folder):
    history = json.loads((folder / "trainer_state.json").read_bytes())["log_history"]
    return [entry["eval_loss"] for entry in history if "eval_loss" in entry]


def test_it_trains_with_mbarts_real_vocabulary(tmp_path):
    write_pairs(tmp_path, "train", SOURCES[:8], TARGETS[:8])
    write_pairs(tmp_path, "valid", SOURCES[:2], TARGETS[:2])
    mbart_tokenizer().save_pretrained(tmp_path / "model")
    tiny_mbart(mbart_tokenizer()).save_pretrained(tmp_path / "model")
    command = [sys.executable, SCRIPT, *FILES, *SIZES, "-o", "tuned", "--profile", "paper", "--mix", "concat"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert f"{Noise('paper').signature}|mix:concat" in result.stderr
    first, second, third = losses(tmp_path / "tuned")
    assert first > second > third
    assert not (tmp_path / "tuned" / "checkpoints").exists()
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path / "tuned")
    batch = tokenizer(SOURCES[0], text_target=TARGETS[0])
    assert tokenizer.convert_ids_to_tokens([batch["input_ids"][-1], batch["labels"][-1]]) == ["vi_VN", "en_XX"]


def test_a_run_stopped_in_a_save_resumes_to_the_same_weights(finetune, tmp_path, monkeypatch):
    whole = finetune("whole")
    save = transformers.TrainerState.save_to_json

    def stop_in_epoch_two(state, path):
        if state.epoch == 2:
            raise KeyboardInterrupt
        save(state, path)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(transformers.TrainerState, "save_to_json", stop_in_epoch_two)
        finetune("stopped")
    with pytest.raises(SystemExit, match="holds a run with other noise; name a new folder"):
        finetune("stopped", "--k", "3")
    assert finetune("stopped") == whole != finetune("clean", "--mix", "0")


def test_two_ranks_share_each_update(finetune, tmp_path):
    command = [*TWO_RANKS, SCRIPT, *FILES, "--update-size", "8", "--batch-size", "2", "--workers", "1", "-o", "two"]
    subprocess.run(command, check=True, timeout=300)
    assert json.loads((tmp_path / "two" / "trainer_state.json").read_bytes())["max_steps"] == 3 * 16 // 8
    assert (tmp_path / "two" / "model.safetensors").exists()


def test_it_stops_when_the_validation_loss_rises(finetune, tmp_path):
    write_pairs(tmp_path, "valid", SOURCES[:1], ["ữ ệ ẳ ộ ừ ữ ệ ẳ ộ ừ"])
    finetune("out", "--epochs", "20")
    history = losses(tmp_path / "out")
    assert len(history) < 20 and history[-1] >= history[-2]


def test_mistakes_are_named_and_lose_nothing(finetune, tmp_path):
    write_pairs(tmp_path, "reversed", TARGETS, SOURCES)
    write_pairs(tmp_path, "unequal", SOURCES[:3], TARGETS[:2])
    for output, options, message in [
        ("out", ["--train", "reversed"], "not Vietnamese"),
        ("out", ["--train", "unequal"], "has 3 lines but unequal.en has 2"),
        ("out", ["--batch-size", "3"], "multiple of 3"),
        ("short", ["--max-length", "5"], "16 of 16 pairs have over 5 tokens"),
        ("model", [], "name a new folder"),
    ]:
        with pytest.raises(SystemExit, match=message):
            finetune(output, *options)
