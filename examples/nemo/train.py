"""Fine-tune a T5 on batches from NeMo's Lhotse loader, with noisy sources.

NeMo 3 has no translation model of its own, so the model comes from transformers.
"""

import argparse
import sys
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from nemo.collections.common.data.lhotse import get_lhotse_dataloader_from_config
from nemo.collections.common.tokenizers import AutoTokenizer
from omegaconf import OmegaConf
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM

import pida_fairseq.integrations.nemo  # the one line that a script of your own needs


class Collate(torch.utils.data.Dataset):
    """In Lhotse, a dataset turns the sampler's examples into tensors."""

    def __init__(self, pad: int, end: int) -> None:
        self.pad, self.end = pad, torch.tensor([end])

    def __getitem__(self, examples: Any) -> dict[str, torch.Tensor]:
        sources = self.padded([example.context_ids for example in examples], self.pad)
        labels = self.padded([example.answer_ids for example in examples], -100)
        return {"input_ids": sources, "attention_mask": sources != self.pad, "labels": labels}

    def padded(self, rows: list[torch.Tensor], filler: int) -> torch.Tensor:
        return pad_sequence([torch.cat([row, self.end]) for row in rows], batch_first=True, padding_value=filler)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="such as input_cfg.0.pida_k=10")
    parser.add_argument("--config", default=Path(__file__).with_name("train_ds.yaml"))
    parser.add_argument("--model", required=True, help="a T5 that knows Vietnamese, by hub name or folder")
    parser.add_argument("--steps", type=int, default=1000, help="default: %(default)s")
    parser.add_argument("--learning-rate", type=float, default=1e-4, help="default: %(default)s")
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER")
    args = parser.parse_args()
    config = OmegaConf.load(args.config)
    config.merge_with_dotlist(args.overrides)

    tokenizer = AutoTokenizer(args.model)
    collate = Collate(tokenizer.pad_id, tokenizer.eos_id)
    loader = get_lhotse_dataloader_from_config(
        config, global_rank=0, world_size=1, dataset=collate, tokenizer=tokenizer
    )
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = AutoModelForSeq2SeqLM.from_pretrained(args.model).to(device).train()
    optimizer = torch.optim.AdamW(model.parameters(), args.learning_rate)
    for step, batch in enumerate(islice(loader, args.steps), 1):
        loss = model(**{name: values.to(device) for name, values in batch.items()}).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        print(f"step {step}: loss {loss.item():.3f}")
    model.save_pretrained(args.output)
    tokenizer.save_pretrained(args.output)


if __name__ == "__main__":
    try:
        main()
    except (pida_fairseq.PidaError, OSError) as error:
        sys.exit(f"train.py: {error}")
