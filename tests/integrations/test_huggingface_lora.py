"""examples/huggingface/lora.py, on a tiny model of SmolLM2's class with its tokenizer."""

import json
import runpy
import sys

import pytest
from chat_trainer import smol_tokenizer, tiny_llama
from recording_trainer import EXAMPLES, SOURCES, TARGETS


@pytest.fixture
def lora(tmp_path, monkeypatch):
    """Run the script in this process, which has torch loaded."""
    monkeypatch.chdir(tmp_path)
    for part in (smol_tokenizer(), tiny_llama(smol_tokenizer())):
        part.save_pretrained("model")

    def run(lines):
        (tmp_path / "pairs.jsonl").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        options = ["--model", "model", "--epochs", "1", "-o", "tuned"]
        monkeypatch.setattr(sys, "argv", ["lora.py", "pairs.jsonl", "pairs.jsonl", *options])
        runpy.run_path(str(EXAMPLES / "huggingface" / "lora.py"), run_name="__main__")

    return run


def test_it_saves_the_adapter_that_did_best_on_noisy_text(lora, tmp_path):
    lora(json.dumps({"vi": vi, "en": en}) for vi, en in zip([None, *SOURCES[1:3]], TARGETS, strict=False))
    assert (tmp_path / "tuned" / "adapter_model.safetensors").exists()
    state = json.loads((tmp_path / "tuned" / "checkpoint-1" / "trainer_state.json").read_bytes())
    assert state["best_metric"] == state["log_history"][-1]["eval_noisy_loss"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [(['{"source": "Xin chào"}'], "needs the fields vi and en"), (["Xin chào\tHello"], "not JSON Lines"), ([], "JSON")],
)
def test_another_kind_of_file_is_refused(lora, lines, message):
    with pytest.raises(SystemExit, match=message):
        lora(lines)
