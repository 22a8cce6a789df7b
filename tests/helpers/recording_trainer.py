"""A Seq2SeqTrainer that records what its tiny mBART is fed. Run by torchrun, it writes that to a file a rank."""

import json
import sys
import unicodedata
from pathlib import Path

import datasets
import numpy as np
import transformers
from paths import ROOT

from pida_fairseq import Noise
from pida_fairseq.files import read_lines
from pida_fairseq.integrations.huggingface import add_noise
from pida_fairseq.noise.draws import chosen_sentences

EXAMPLES = ROOT / "examples"
SAMPLE = [line.split("\t") for line in read_lines(EXAMPLES / "quickstart" / "sample.tsv")]
SOURCES, TARGETS = map(list, zip(*SAMPLE, strict=True))
TWO_RANKS = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--local-addr=127.0.0.1"]
TWO_RANKS += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]
VOWELS = [vowel + tone for vowel in "aăâeêioôơuưy" for tone in ["", *"\u0300\u0301\u0303\u0309\u0323"]]
LETTERS = unicodedata.normalize("NFC", " ".join([*VOWELS, *"bcdđfghjklmnpqrstvwxz"]))
LINES = [*SOURCES, *TARGETS, LETTERS, "1987 2456"]  # to spell whatever the noise writes


def noisy_text(epoch, share=0.5):
    chosen = chosen_sentences(np.arange(len(SOURCES)), share, 1, epoch)
    return np.where(chosen, Noise()(SOURCES, epoch), SOURCES).tolist()


def pairs(tokenizer, sources, is_training=True):
    batch = tokenizer(sources, text_target=TARGETS)
    return sorted([is_training, *pair] for pair in zip(batch["input_ids"], batch["labels"], strict=True))


def tokenised(tokenizer, sources=SOURCES, targets=TARGETS, **options):
    """As users have it: the text columns are still there, for the Trainer to remove."""
    data = datasets.Dataset.from_dict({"vi": sources, "en": targets})
    return data.map(lambda rows: tokenizer(rows["vi"], text_target=rows["en"], **options), batched=True)


def tiny_mbart(tokenizer, positions=128):
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 8}
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    config = transformers.MBartConfig(vocab_size=len(tokenizer), d_model=8, max_position_embeddings=positions, **sizes)
    return transformers.MBartForConditionalGeneration(config)


def recording_trainer(tokenizer, folder, data=None, model=None, collator=None, **options):
    """The trainer's `fed` gains [is training, source, target] for each row that reaches the model."""
    model = model or tiny_mbart(tokenizer)
    options = {"num_train_epochs": 2, "per_device_train_batch_size": 4, "save_strategy": "no", **options}
    arguments = transformers.Seq2SeqTrainingArguments(str(folder), use_cpu=True, disable_tqdm=True, **options)
    data = tokenised(tokenizer) if data is None else data
    collator = collator or transformers.DataCollatorForSeq2Seq(tokenizer, model)
    trainer = transformers.Seq2SeqTrainer(model, arguments, collator, data, data)
    trainer.fed = []

    def record(module, _, batch):
        for source, mask, target in zip(batch["input_ids"], batch["attention_mask"], batch["labels"], strict=True):
            trainer.fed.append([module.training, source[mask == 1].tolist(), target[target != -100].tolist()])

    model.register_forward_pre_hook(record, with_kwargs=True)
    return trainer


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    options = {"dataloader_num_workers": 2, "dataloader_persistent_workers": True, "ddp_backend": "gloo"}
    trainer = recording_trainer(transformers.AutoTokenizer.from_pretrained(sys.argv[2]), folder, **options)
    add_noise(trainer)
    trainer.train()
    (folder / f"rank{trainer.args.process_index}.json").write_text(json.dumps(trainer.fed))
