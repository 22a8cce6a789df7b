"""Time and memory of `pida score` beside sacreBLEU's own paired bootstrap, as the test set grows tenfold."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from pida_fairseq.files import read_lines, write_text


def measure(arguments: list[str]) -> str:
    """The CPU time and peak memory of one Python process. Linux gives the memory in KiB."""
    process = subprocess.Popen([sys.executable, "-m", *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: python -m {' '.join(arguments)}")
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1024:.0f} MiB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", help="English sentences, one a line; the systems are copies that lack some words")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000])
    args = parser.parse_args()
    draw = random.Random(1)
    print("| sentences | `pida score` | `sacrebleu --paired-bs` |\n|---|---|---|")
    for size in args.sizes:
        lines = draw.choices(read_lines(args.text), k=size)
        with tempfile.TemporaryDirectory() as folder:
            reference, *systems = paths = [str(Path(folder, name)) for name in ("reference", "first", "second")]
            for path, dropped in zip(paths, (0, 0.3, 0.2), strict=True):
                kept = (" ".join(word for word in line.split() if draw.random() >= dropped) for line in lines)
                write_text(path, "".join(f"{line}\n" for line in kept))
            ours = measure(["pida_fairseq", "score", "--reference", reference, *systems])
            theirs = measure(
                ["sacrebleu", reference, "-i", *systems, "-m", "bleu", "chrf", "--paired-bs", "-f", "text"]
            )
        print(f"| {size:,} | {ours} | {theirs} |")


if __name__ == "__main__":
    main()
