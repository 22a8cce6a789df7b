"""Time TokenNoise beside a decode-edit-encode loop, over successive epochs from a cold start.

    python scripts/benchmarks/token_batches.py CORPUS.vi [--language CODE] [--device cuda]

The corpus is cut with mBART's vocabulary and batched by length, as fairseq does. The first epoch includes building the
neighbour tensor. It also counts the sentences whose tokens are those of the noisy text.
"""

import argparse
import random
import shutil
import tempfile
import time
from collections.abc import Callable
from typing import Any

import sentencepiece
import torch
from huggingface_hub import hf_hub_download
from measuring import resident_mebibytes
from transformers import MBartTokenizer

from pida_fairseq import Noise, TokenNoise
from pida_fairseq.files import read_lines

Batch = tuple[torch.Tensor, torch.Tensor]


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


def decode_edit_encode(model: Any, tokens: torch.Tensor, pad: int, other: str) -> torch.Tensor:
    """The plain way, kept lean: a tenth of the words become `other`. mBART's ids are the model's plus 1."""
    rows = []
    for row in tokens.tolist():
        words = model.decode([token - 1 for token in row[:-2] if token > 3]).split()
        text = " ".join([other if random.random() < 0.1 else word for word in words])
        rows.append([token + 1 for token in model.encode(text)] + row[-2:])
    width = max(map(len, rows))
    return torch.tensor([[pad] * (width - len(row)) + row for row in rows], device=tokens.device)


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    """On the CPU it is this thread's time, so that other programs do not count."""
    clock = time.perf_counter if torch.cuda.is_initialized() else time.thread_time
    start = clock()
    work(*arguments)
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return clock() - start


def agreement(op: TokenNoise, tokenizer: Any, lines: list[str], batches: list[Batch]) -> float:
    equal = []
    for tokens, ids in batches:
        expected = tokenizer(op.noise([lines[index] for index in ids.tolist()], 1, ids.cpu())).input_ids
        heard = (row[row != tokenizer.pad_token_id].tolist() for row in op(tokens, ids, 1)[0])
        equal += map(list.__eq__, heard, expected)
    return sum(equal) / len(equal)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--language", default="vi", help="of the corpus (default: %(default)s)")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--max-tokens", type=int, default=4096)
    parser.add_argument("--epochs", type=int, default=3)
    args = parser.parse_args()
    torch.set_num_threads(1)
    path, lines = sentencepiece_model(), read_lines(args.corpus)
    tokenizer, model = mbart_tokenizer(path), sentencepiece.SentencePieceProcessor(model_file=path)
    rows = [row for at in range(0, len(lines), 1000) for row in tokenizer(lines[at : at + 1000]).input_ids]
    batches = batches_of(rows, args.max_tokens, tokenizer.pad_token_id, args.device)
    other = "nghiêng" if args.language == "vi" else "slanting"
    before, op = (
        resident_mebibytes(),
        TokenNoise.from_tokenizer(Noise(language=args.language), tokenizer, max_growth=1000),
    )
    print(op.noise.signature, "on", torch.cuda.get_device_name() if args.device == "cuda" else "one CPU core")
    print("\n| epoch | loop, ms a batch | TokenNoise, ms | times as fast | MiB added |\n|---|---|---|---|---|")
    for epoch in range(1, args.epochs + 1):
        loop = ours = 0.0
        for start in range(0, len(batches), 100):  # in turns, so that both meet the same machine
            some = batches[start : start + 100]
            loop += sum(seconds(decode_edit_encode, model, tokens, tokenizer.pad_token_id, other) for tokens, _ in some)
            ours += sum(seconds(op, tokens, ids, epoch) for tokens, ids in some)
        times = f"{1000 * loop / len(batches):.2f} | {1000 * ours / len(batches):.2f} | {loop / ours:.2f}"
        print(f"| {epoch} | {times} | {resident_mebibytes() - before:.0f} |", flush=True)
    print(
        f"\nTokens equal the tokenised noisy text in {agreement(op, tokenizer, lines, batches[:700]):.3%} of sentences."
    )


if __name__ == "__main__":
    main()
