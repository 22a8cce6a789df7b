"""Teach a chat model to translate speech transcripts, with LoRA. Each line of a corpus is {"vi": ..., "en": ...}."""

import argparse
import shlex
import sys
from typing import Any

import datasets
import peft
import torch
import trl

from pida_fairseq import PidaError
from pida_fairseq.integrations.huggingface import add_noise

PROMPT = "Translate into English:\n{source}"


def as_chat(row: dict[str, str]) -> dict[str, Any]:
    prompt = [{"role": "user", "content": PROMPT.format(source=row["vi"])}]
    return {"prompt": prompt, "completion": [{"role": "assistant", "content": row["en"]}]}


def read_corpus(path: str) -> datasets.Dataset:
    try:
        rows = datasets.load_dataset("json", data_files=path, split="train")
    except (datasets.exceptions.DatasetGenerationError, ValueError, StopIteration) as error:
        raise PidaError(f"{path} is not JSON Lines in UTF-8: {error.__cause__ or error!r}") from error
    if not {"vi", "en"} <= set(rows.column_names):
        raise PidaError(f"each line of {path} needs the fields vi and en, not {', '.join(rows.column_names)}")
    return rows.filter(lambda row: bool(row["vi"] and row["en"])).map(as_chat)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", metavar="TRAIN.jsonl")
    parser.add_argument("valid", metavar="VALID.jsonl")
    parser.add_argument("--model", required=True, help="a model with a chat template, by hub name or folder")
    parser.add_argument("--epochs", type=float, default=3, help="default: %(default)s")
    parser.add_argument("--batch-size", type=int, default=8, help="default: %(default)s")
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER")
    args = parser.parse_args()

    training = trl.SFTConfig(
        args.output,
        num_train_epochs=args.epochs,
        learning_rate=2e-4,
        per_device_train_batch_size=args.batch_size,
        per_device_eval_batch_size=args.batch_size,
        eval_strategy="epoch",
        save_strategy="epoch",
        save_total_limit=1,
        load_best_model_at_end=True,
        metric_for_best_model="noisy_loss",  # on a noisy copy of the validation set
        use_cpu=not torch.accelerator.is_available(),
        bf16=torch.cuda.is_available() and torch.cuda.is_bf16_supported(),
        report_to="none",
    )
    trainer = trl.SFTTrainer(
        args.model,
        training,
        train_dataset=read_corpus(args.train),
        eval_dataset=read_corpus(args.valid),
        peft_config=peft.LoraConfig(r=16, lora_alpha=32, target_modules="all-linear", task_type="CAUSAL_LM"),
    )
    add_noise(trainer, column="vi")  # the one line that a recipe of your own needs
    trainer.train()
    trainer.save_model(args.output)

    score = ["pida", "evaluate", "test.tsv", "-o", "results", "--transcripts", "asr=heard.txt"]
    score += ["--translator", f"base={args.model}", "--translator", f"tuned={args.output}"]
    print("To score it:", shlex.join([*score, "--prompt", PROMPT.replace("\n", r"\n")]))


if __name__ == "__main__":
    try:
        main()
    except (PidaError, OSError) as error:
        sys.exit(f"lora.py: {error}")
