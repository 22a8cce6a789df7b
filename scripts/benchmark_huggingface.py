"""What NoisyDataset adds to fetching a batch, beside a training step. Times are CPU time, on one thread."""

import argparse
import time
from typing import Any

import torch
import transformers

from pida_fairseq.files import read_parallel
from pida_fairseq.integrations.huggingface import NoisyDataset


def milliseconds_a_batch(dataset: Any, batch_size: int) -> float:
    loader = torch.utils.data.DataLoader(dataset, batch_size, shuffle=True, collate_fn=list)
    start = time.process_time()
    batches = sum(1 for _ in loader)
    return 1000 * (time.process_time() - start) / batches


def milliseconds_a_step(rows: list[Any], tokenizer: Any) -> float:
    """Forward and backward in a model of Transformer-base's size, a fraction of mBART's."""
    sizes = {"layers": 6, "attention_heads": 8, "ffn_dim": 2048}
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    config = transformers.MBartConfig(vocab_size=len(tokenizer), d_model=512, **sizes)
    model = transformers.MBartForConditionalGeneration(config)
    batch = transformers.DataCollatorForSeq2Seq(tokenizer, model)(rows)
    start = time.process_time()
    model(**batch).loss.backward()
    return 1000 * (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", help="PREFIX.vi and PREFIX.en")
    parser.add_argument("--tokenizer", default="FacebookAI/xlm-roberta-base", help="the default has mBART's pieces")
    parser.add_argument("--sentences", type=int, default=20_000)
    args = parser.parse_args()
    torch.set_num_threads(1)
    tokenizer = transformers.AutoTokenizer.from_pretrained(args.tokenizer)
    pairs = list(zip(*read_parallel(f"{args.prefix}.vi", f"{args.prefix}.en"), strict=True))[: args.sentences]
    rows = [dict(tokenizer(source, text_target=target, truncation=True)) for source, target in pairs]
    for batch_size in (8, 64):
        noisy, clean = NoisyDataset(rows, tokenizer), milliseconds_a_batch(rows, batch_size)
        for epoch in (1, 2, 3):
            noisy.begin_epoch(epoch)
            print(f"{batch_size} sentences, epoch {epoch}: {milliseconds_a_batch(noisy, batch_size) - clean:.2f} ms")
    print(f"a training step on 8 sentences: {milliseconds_a_step(rows[:8], tokenizer):.0f} ms")


if __name__ == "__main__":
    main()
