"""What add_noise adds to a training step, in CPU time on one thread: the start, then three new epochs.

`chat` is SmolLM2-135M-Instruct with LoRA under SFTTrainer. `encoder` has Transformer-base's size and mBART's pieces.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from typing import Any

import datasets
import peft
import torch
import transformers
import trl

from pida_fairseq.files import read_parallel
from pida_fairseq.integrations.huggingface import add_noise

CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MBART_PIECES = "FacebookAI/xlm-roberta-base"


def as_chat(row: dict[str, str]) -> dict[str, Any]:
    prompt = [{"role": "user", "content": f"Translate into English:\n{row['vi']}"}]
    return {"prompt": prompt, "completion": [{"role": "assistant", "content": row["en"]}]}


def chat_trainer(data: Any, options: dict[str, Any]) -> Any:
    """Without what would make a step on a CPU slower, and so the noise's share smaller."""
    plain = {"bf16": False, "gradient_checkpointing": False, "pad_to_multiple_of": None}
    model = transformers.AutoModelForCausalLM.from_pretrained(CHAT_MODEL).float()
    lora = peft.LoraConfig(task_type="CAUSAL_LM")
    return trl.SFTTrainer(model, trl.SFTConfig(**plain, **options), train_dataset=data.map(as_chat), peft_config=lora)


def encoder_trainer(data: Any, options: dict[str, Any]) -> Any:
    tokenizer = transformers.AutoTokenizer.from_pretrained(MBART_PIECES)
    sizes = {"layers": 6, "attention_heads": 8, "ffn_dim": 2048}
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    config = transformers.MBartConfig(vocab_size=len(tokenizer), d_model=512, **sizes)
    model = transformers.MBartForConditionalGeneration(config)
    data = data.map(lambda rows: tokenizer(rows["vi"], text_target=rows["en"], truncation=True), batched=True)
    collator = transformers.DataCollatorForSeq2Seq(tokenizer, model)
    return transformers.Seq2SeqTrainer(model, transformers.Seq2SeqTrainingArguments(**options), collator, data)


def milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def milliseconds_a_batch(trainer: Any) -> float:
    loader = trainer.get_train_dataloader()
    return milliseconds(lambda: sum(1 for _ in loader)) / len(loader)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", help="PREFIX.vi and PREFIX.en")
    parser.add_argument("--model", choices=["chat", "encoder"], default="chat")
    parser.add_argument("--sentences", type=int, default=4000)
    parser.add_argument("--batch-size", type=int, default=8)
    parser.add_argument("--steps", type=int, default=2, help="of real training, to time")
    args = parser.parse_args()
    torch.set_num_threads(1)
    datasets.disable_progress_bars()
    sources, targets = read_parallel(f"{args.prefix}.vi", f"{args.prefix}.en")
    data = datasets.Dataset.from_dict({"vi": sources[: args.sentences], "en": targets[: args.sentences]})
    with tempfile.TemporaryDirectory() as folder:
        options = {"output_dir": folder, "max_steps": args.steps, "per_device_train_batch_size": args.batch_size}
        options |= {"use_cpu": True, "save_strategy": "no", "report_to": "none", "disable_tqdm": True}
        trainer = (chat_trainer if args.model == "chat" else encoder_trainer)(data, options)
        step = milliseconds(trainer.train) / args.steps
    print(f"a step on {args.batch_size} sentences, without noise: {step:.0f} ms")

    clean = milliseconds_a_batch(trainer)
    start = milliseconds(lambda: add_noise(trainer, column="vi" if args.model == "chat" else "input_ids"))
    print(f"add_noise: {start:.0f} ms, which epoch 1 includes")
    for epoch in (1, 2, 3):
        trainer.train_dataset.begin_epoch(epoch)
        added = milliseconds_a_batch(trainer) - clean + (epoch == 1) * start * args.batch_size / len(data)
        print(f"epoch {epoch}: {added:.1f} ms a step, {added / step:.3%}")


if __name__ == "__main__":
    main()
