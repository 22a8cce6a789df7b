"""Time and memory of `pida score` beside sacreBLEU's own paired bootstrap, as the test set grows tenfold."""

import argparse
import random
import tempfile
from pathlib import Path

from measuring import PIDA, process_cost

from pida_fairseq.files import read_lines, write_text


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
            ours = process_cost(*PIDA, "score", "--reference", reference, *systems)
            theirs = process_cost(
                "-m", "sacrebleu", reference, "-i", *systems, "-m", "bleu", "chrf", "--paired-bs", "-f", "text"
            )
        print(f"| {size:,} | {ours} | {theirs} |")


if __name__ == "__main__":
    main()
