"""What noise costs a fairseq run in each epoch, from a cold start.

    python scripts/benchmarks/fairseq_epochs.py DATA-BIN            # the task's own batches, with no model
    python scripts/benchmarks/fairseq_epochs.py DATA-BIN --train    # the real fairseq-train, beside --task translation

DATA-BIN is binarised Vietnamese to English, with its SentencePiece model in or beside it. --train wants a GPU.
"""

import argparse
import json
import logging
import re
import subprocess
import time

import torch
from measuring import resident_mebibytes

from pida_fairseq.noise.options import DEFAULT_MIX

_OPTIONS = "--arch transformer --max-tokens 4096 --optimizer adam --lr 1e-4 --disable-validation --no-save"


def time_batches(data: list[str], epochs: int) -> None:
    from fairseq import options, tasks
    from fairseq.dataclass.utils import convert_namespace_to_omegaconf

    logging.disable(logging.INFO)
    torch.set_num_threads(1)  # as in a loader worker
    print("| mix | epoch | batches | source, million | largest | loader, ms | training process, ms | MiB added |")
    print("|---" * 8 + "|")
    for mix in ("0", str(DEFAULT_MIX)):
        flags = [*data, "--task", "noisy_translation", "--pida-mix", mix, *_OPTIONS.split()]
        config = convert_namespace_to_omegaconf(options.parse_args_and_arch(options.get_training_parser(), flags))
        before, start, task = resident_mebibytes(), time.process_time(), tasks.setup_task(config.task)
        task.load_dataset("train")
        print(f"| {mix} | start-up: {time.process_time() - start:.1f} s |")
        for epoch in range(1, epochs + 1):
            iterator = task.get_batch_iterator(
                task.dataset("train"), max_tokens=4096, max_positions=(1024, 1024), ignore_invalid_inputs=True,
                required_batch_size_multiple=8, epoch=epoch,
            )  # fmt: skip
            sizes, hearing, start = [], 0.0, time.process_time()
            for sample in iterator.next_epoch_itr():
                reached = time.process_time()
                sizes.append(task.heard(sample)["net_input"]["src_tokens"].numel())
                hearing += time.process_time() - reached
            times = [f"{1000 * spent / len(sizes):.2f}" for spent in (time.process_time() - start - hearing, hearing)]
            cells = (
                mix,
                epoch,
                len(sizes),
                f"{sum(sizes) / 1e6:.2f}",
                max(sizes),
                *times,
                round(resident_mebibytes() - before),
            )
            print(f"| {' | '.join(map(str, cells))} |", flush=True)


def time_training(data: list[str], epochs: int) -> None:
    print("| task | epoch | seconds | updates | GB free at the peak |\n|---|---|---|---|---|")
    for task in ("translation", "noisy_translation"):
        flags = [
            *_OPTIONS.split(),
            "--max-epoch",
            str(epochs),
            "--log-format",
            "json",
            *["--fp16"] * torch.cuda.is_available(),
        ]
        log = subprocess.run(
            ["fairseq-train", *data, "--task", task, *flags], capture_output=True, text=True, check=True
        )
        for line in map(json.loads, re.findall(r"\| train \| (\{.*\})", log.stdout + log.stderr)):
            cells = task, line["epoch"], line["train_train_wall"], line["train_num_updates"], line.get("train_gb_free")
            print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--direction", default="vi-en", help="default: %(default)s")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--train", action="store_true")
    args = parser.parse_args()
    source, _, target = args.direction.partition("-")
    (time_training if args.train else time_batches)([args.data, "-s", source, "-t", target], args.epochs)
