"""An SFTTrainer that records what a tiny Llama with SmolLM2's tokenizer is fed. Under torchrun, it streams."""

import json
import sys
from functools import cache
from itertools import pairwise
from pathlib import Path

import datasets
import transformers
import trl
from recording_trainer import SOURCES, TARGETS

from pida_fairseq.integrations.huggingface import add_noise

PROMPT = "Translate into English.\nVietnamese: {}\nEnglish:"


@cache
def smol_tokenizer():
    """Shared between tests, so do not change it."""
    return transformers.AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")


def tiny_llama(tokenizer):
    sizes = {"hidden_size": 4, "intermediate_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1}
    ends = {"bos_token_id": tokenizer.bos_token_id, "eos_token_id": tokenizer.eos_token_id}
    return transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=len(tokenizer), **sizes, **ends))


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def messages(source, target):
    return {"messages": [user(PROMPT.format(source)), assistant(target)]}


def prompt_and_completion(source, target):
    return {"prompt": [user(PROMPT.format(source))], "completion": [assistant(target)]}


def corpus(form, sources=SOURCES, targets=TARGETS):
    return datasets.Dataset.from_list([{"vi": vi, **form(vi, en)} for vi, en in zip(sources, targets, strict=False)])


def record(trainer):
    """The trainer's `fed` gains [tokens, labels] for each row that reaches the model, and `evaluated` likewise."""
    trainer.fed, trainer.evaluated = [], []
    compute_loss = trainer.compute_loss

    def recording(model, batch, *arguments, **options):
        for at, (tokens, labels) in enumerate(zip(batch["input_ids"], batch["labels"], strict=True)):
            if "attention_mask" in batch:
                cuts = [batch["attention_mask"][at] == 1]
            else:
                starts = (batch["position_ids"][at] == 0).nonzero().ravel().tolist()
                cuts = [slice(*bounds) for bounds in pairwise([*starts, None])]
            rows = trainer.fed if model.training else trainer.evaluated
            rows += [[tokens[cut].tolist(), labels[cut].tolist()] for cut in cuts]
        # The loss over 49,000 pieces would take most of the tests' time.
        if trainer.is_quick:
            start = batch["input_ids"][:1, :2]
            batch = {"input_ids": start, "labels": start, "attention_mask": start >= 0}
        return compute_loss(model, batch, *arguments, **options)

    trainer.compute_loss, trainer.is_quick = recording, True
    return trainer


def training_options(**options):
    quiet = {"use_cpu": True, "disable_tqdm": True, "save_strategy": "no", "report_to": "none"}
    return {**quiet, "num_train_epochs": 2, "per_device_train_batch_size": 4, **options}


def sft_trainer(folder, data, *, tokenizer=None, trainer=None, **options):
    """`options` go to SFTConfig, and those in `trainer` to the SFTTrainer."""
    tokenizer = tokenizer or smol_tokenizer()
    options = {"bf16": False, "pad_to_multiple_of": None, **options}
    arguments = trl.SFTConfig(str(folder), **training_options(**options))
    model = tiny_llama(tokenizer)
    return record(trl.SFTTrainer(model, arguments, train_dataset=data, processing_class=tokenizer, **(trainer or {})))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    stream = corpus(messages).to_iterable_dataset(num_shards=2)
    trainer = sft_trainer(folder, stream, max_steps=10, dataloader_num_workers=1, ddp_backend="gloo")
    add_noise(trainer, column="vi")
    trainer.train()
    result = {"fed": trainer.fed, "rate": trainer.state.log_history[-1]["pida_rate"]}
    (folder / f"rank{trainer.args.process_index}.json").write_text(json.dumps(result))
