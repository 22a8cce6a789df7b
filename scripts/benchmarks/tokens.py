"""Time TokenNoise beside a decode-edit-encode loop, and a training step with and without it.

    python scripts/benchmark_tokens.py CORPUS.vi [--device cuda] [--step]

The corpus is cut with mBART's vocabulary and batched by length, as fairseq does. "First epoch" is a new renderer's
mean over the whole corpus, so it includes learning every word; "warm" is the next epoch.
"""

import argparse
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable
from typing import Any

import sentencepiece
import torch
from huggingface_hub import hf_hub_download
from transformers import MBartConfig, MBartForConditionalGeneration, MBartTokenizer

from pida_fairseq import Noise, TokenNoise
from pida_fairseq.files import read_lines
from pida_fairseq.integrations.fairseq_compat import without_cudnn_attention
from pida_fairseq.noise.draws import chosen_sentences
from pida_fairseq.noise.options import DEFAULT_MIX

Batch = tuple[torch.Tensor, torch.Tensor]
TIMED_TOKENS = 500_000


def sentencepiece_model() -> str:
    """XLM-R's, which mBART shares."""
    return hf_hub_download("FacebookAI/xlm-roberta-base", "sentencepiece.bpe.model")


def mbart_tokenizer(model: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(model, f"{folder}/sentencepiece.bpe.model")
        return MBartTokenizer.from_pretrained(folder, src_lang="vi_VN")


def batches_of(rows: list[list[int]], max_tokens: int, pad: int, device: str) -> list[Batch]:
    groups: list[list[int]] = [[]]
    for index in sorted(range(len(rows)), key=lambda index: len(rows[index])):
        if (len(groups[-1]) + 1) * len(rows[index]) > max_tokens:
            groups.append([])
        groups[-1].append(index)
    random.Random(1).shuffle(groups)
    padded = ([[pad] * (len(rows[group[-1]]) - len(rows[i])) + rows[i] for i in group] for group in groups if group)
    ids = (group for group in groups if group)
    return [(torch.tensor(a, device=device), torch.tensor(b, device=device)) for a, b in zip(padded, ids, strict=True)]


def decode_edit_encode(model: Any, tokens: torch.Tensor, pad: int) -> torch.Tensor:
    """The plain way, kept lean: a tenth of the words become a fixed one. mBART's ids are the model's plus 1."""
    rows = []
    for row in tokens.tolist():
        words = model.decode([token - 1 for token in row[:-2] if token > 3]).split()
        text = " ".join(["nghiêng" if random.random() < 0.1 else word for word in words])
        rows.append([token + 1 for token in model.encode(text)] + row[-2:])
    width = max(map(len, rows))
    return torch.tensor([[pad] * (width - len(row)) + row for row in rows], device=tokens.device)


def milliseconds(work: Callable[..., object], batches: Iterable[Batch], device: str) -> float:
    """The mean time of a batch. On the CPU it is this thread's time, so that other programs do not count."""
    clock, times = time.thread_time if device == "cpu" else time.perf_counter, []
    for batch in batches:
        start = clock()
        work(*batch)
        if device != "cpu":
            torch.cuda.synchronize()
        times.append(clock() - start)
    return 1000 * statistics.mean(times)


def time_renderer(tokenizer: Any, model: Any, rows: list[list[int]], size: int, device: str) -> None:
    pad = tokenizer.pad_token_id
    batches, op = batches_of(rows, size, pad, device), TokenNoise.from_tokenizer(Noise(), tokenizer)
    op(batches[0][0][:1], [0], 1)  # moves the vocabulary to the device, which is start-up
    cold = milliseconds(lambda tokens, ids: op(tokens, ids, 1), batches, device)
    timed = batches[: TIMED_TOKENS // size]
    warm = min(milliseconds(lambda tokens, ids: op(tokens, ids, 2), timed, device) for _ in range(3))
    loop = min(milliseconds(lambda tokens, _: decode_edit_encode(model, tokens, pad), timed, device) for _ in range(3))
    print(f"| {size:,} | {loop:.2f} | {cold:.2f} | {warm:.3f} | {loop / warm:.1f} |", flush=True)


def training_step(device: str, pad: int) -> Callable[[torch.Tensor, torch.Tensor], None]:
    """mBART-large under bfloat16 on a GPU; transformer-base with 32,000 pieces on the CPU. Weights are random."""
    layers, width, pieces = (6, 512, 32_000) if device == "cpu" else (12, 1024, 250_027)
    sizes = {"layers": layers, "ffn_dim": 4 * width, "attention_heads": width // 64}
    sides = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    with torch.device(device):
        model = MBartForConditionalGeneration(MBartConfig(vocab_size=pieces, d_model=width, **sides)).train()
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)

    def step(source: torch.Tensor, target: torch.Tensor) -> None:
        with torch.autocast(device, torch.bfloat16, enabled=device != "cpu"), without_cudnn_attention():
            loss = model(source % pieces, source != pad, labels=target % pieces).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()

    return step


def time_step(tokenizer: Any, rows: list[list[int]], device: str) -> None:
    pad = tokenizer.pad_token_id
    batches, op = batches_of(rows, 4096, pad, device), TokenNoise.from_tokenizer(Noise(), tokenizer)
    chosen = {id(ids): chosen_sentences(ids.cpu().numpy(), DEFAULT_MIX, 1, 1) for _, ids in batches}

    def corrupt(tokens: torch.Tensor, ids: torch.Tensor) -> torch.Tensor:
        return op.corrupt(tokens, ids, 1, chosen[id(ids)], count=True).tokens

    cold, warm = (milliseconds(corrupt, batches, device) for _ in range(2))
    noisy = {id(ids): corrupt(tokens, ids) for tokens, ids in batches}
    growth = sum(tokens.numel() for tokens in noisy.values()) / sum(tokens.numel() for tokens, _ in batches)
    step, timed = training_step(device, pad), batches[: 3 if device == "cpu" else 20]
    ways = {
        "clean batches": lambda tokens, _: step(tokens, tokens),
        "noisy batches made beforehand": lambda tokens, ids: step(noisy[id(ids)], tokens),
        "noise made in the step": lambda tokens, ids: step(corrupt(tokens, ids), tokens),
    }
    times = {name: min(milliseconds(way, timed, device) for _ in range(2)) for name, way in ways.items()}
    print(f"\nA training step of 4,096 tokens, at the default mix; padded sources grow {growth:.2f} times.")
    print(*(f"{name}: {duration:.1f} ms" for name, duration in times.items()), sep="\n")
    for name, duration in (("first epoch", cold), ("warm", warm)):
        print(f"noise alone, {name}: {duration:.2f} ms, {duration / times['noisy batches made beforehand']:.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--sentencepiece-model", help="mBART's (default: download XLM-R's, which is the same)")
    parser.add_argument("--sizes", type=int, nargs="*", default=[1024, 4096, 32768])
    parser.add_argument("--step", action="store_true", help="also time a training step")
    args = parser.parse_args()
    torch.set_num_threads(1)
    path = args.sentencepiece_model or sentencepiece_model()
    tokenizer = mbart_tokenizer(path)
    rows = tokenizer(read_lines(args.corpus), truncation=True, max_length=256)["input_ids"]
    print(Noise().signature, "on", torch.cuda.get_device_name() if args.device == "cuda" else "one CPU core")
    print("\n| tokens a batch | loop, ms | first epoch, ms | warm, ms | warm, times faster |\n|---|---|---|---|---|")
    for size in args.sizes:
        time_renderer(tokenizer, sentencepiece.SentencePieceProcessor(model_file=path), rows, size, args.device)
    if args.step:
        time_step(tokenizer, rows, args.device)


if __name__ == "__main__":
    main()
