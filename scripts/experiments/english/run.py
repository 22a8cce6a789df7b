"""One run, from the order that main.py writes: python -m experiments.english.run JOB RESULT"""

import json
import sys
from pathlib import Path
from typing import Any

import torch
import transformers

from pida_fairseq import Noise
from pida_fairseq.evaluation.translator import max_output_tokens
from pida_fairseq.files import write_text, written_aside
from pida_fairseq.integrations.huggingface import add_noise
from pida_fairseq.noise.options import DEFAULT_MIX

PREFIX = "translate English to German: "
_BATCH = 64


def fine_tune(model: Any, tokenizer: Any, folder: Path, training: dict[str, Any]) -> None:
    """One epoch. The weights are kept, so that the other stage does not train again."""
    weights = folder / "weights.pt"
    if weights.exists():
        model.load_state_dict(torch.load(weights))
        return
    pairs = json.loads(Path(training["pairs"]).read_bytes())
    rows = [dict(tokenizer(PREFIX + pair["source"], text_target=pair["translation"])) for pair in pairs]
    arguments = transformers.Seq2SeqTrainingArguments(
        str(folder), num_train_epochs=1, per_device_train_batch_size=training["batch_size"], seed=training["seed"],
        learning_rate=training["learning_rate"], warmup_steps=len(rows) // training["batch_size"] // 10, bf16=True,
        train_sampling_strategy="group_by_length", use_cpu=True, save_strategy="no", logging_steps=20, report_to=[],
    )  # fmt: skip
    collator = transformers.DataCollatorForSeq2Seq(tokenizer, model)
    trainer = transformers.Seq2SeqTrainer(model, arguments, collator, rows, processing_class=tokenizer)
    options = dict(training["noise"])
    mix = options.pop("mix", DEFAULT_MIX)
    add_noise(trainer, Noise(language="en", seed=training["seed"], **options), mix)
    trainer.train()
    with written_aside(weights) as aside:
        torch.save(model.state_dict(), aside)


@torch.no_grad()
def measure(model: Any, tokenizer: Any, pairs: list[list[str]]) -> list[dict[str, Any]]:
    """Greedy translations, and each target's negative log-likelihood in nats, as `scoring.Results` reads them."""
    ordered, rows = sorted(pairs, key=lambda pair: len(tokenizer.tokenize(pair[0]))), []
    for start in range(0, len(ordered), _BATCH):
        sources, targets = zip(*ordered[start : start + _BATCH], strict=True)
        batch = tokenizer([PREFIX + text for text in sources], text_target=targets, padding=True, return_tensors="pt")
        labels, limit = batch.pop("labels"), max_output_tokens(batch["input_ids"].shape[1])
        with torch.autocast("cpu", torch.bfloat16):
            outputs = model.generate(**batch, num_beams=1, do_sample=False, max_new_tokens=limit)
            logits = model(**batch, labels=labels).logits
        is_text = labels != tokenizer.pad_token_id
        by_piece = torch.nn.functional.cross_entropy(logits.flatten(0, 1).float(), labels.flatten(), reduction="none")
        columns = {
            "source": sources,
            "target": targets,
            "translation": tokenizer.batch_decode(outputs, skip_special_tokens=True),
            "loss": (by_piece.view_as(labels) * is_text).sum(1).tolist(),
            "pieces": is_text.sum(1).tolist(),
        }
        rows += [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return rows


def main(order: Path, result: Path) -> None:
    job = json.loads(order.read_bytes())
    tokenizer = transformers.AutoTokenizer.from_pretrained(job["model"])
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(job["model"])
    if job.get("training"):
        fine_tune(model, tokenizer, result.parent, job["training"])
    write_text(result, json.dumps(measure(model.eval(), tokenizer, job["scored"])))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
