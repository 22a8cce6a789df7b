"""Time `pida augment` and `Noise` beside nlpaug's SpellingAug: python scripts/benchmarks/text_files.py CORPUS.vi

Every figure starts cold. In the corpus repeated, each line has an id, and so noise, of its own.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from measuring import PIDA, process_cost

from pida_fairseq import Noise
from pida_fairseq.files import read_lines, write_text


def words_a_second(work: Callable[[int, str], object], lines: list[str]) -> float:
    words, start = sum(len(line.split()) for line in lines), time.process_time()
    for index, line in enumerate(lines):
        work(index, line)
    return words / (time.process_time() - start)


def nlpaug(noise: Noise, folder: Path) -> Callable[[int, str], object]:
    """With our table's top 5 and our rate."""
    from nlpaug.augmenter.word import SpellingAug

    table = noise.settings.table
    rows = ([word, *(heard for heard, _ in table.ranked(word, 5))] for word in table.words)
    write_text(folder / "words.txt", "".join(" ".join(row) + "\n" for row in rows))
    spelling = SpellingAug(str(folder / "words.txt"), aug_p=noise.settings.rate, include_reverse=False)
    return lambda _, line: spelling.augment(line)


def wall_seconds(*arguments: object) -> float:
    start = time.perf_counter()
    process_cost(*arguments)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--language", default="vi", help="of the corpus (default: %(default)s)")
    parser.add_argument("--times", type=int, default=10, help="the length of the long file, in corpora")
    args = parser.parse_args()
    augment = "augment", "--language", args.language
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # The processes come first: a child's peak memory starts at its parent's.
        with args.corpus.open(encoding="utf-8") as lines:
            write_text(folder / "one", "Bác sĩ Johnson dặn uống 500mg.\n" if args.language == "vi" else next(lines))
        for label, command in (("augment on one line", (*augment, folder / "one")), ("--help", ("--help",))):
            print(f"pida {label}: {min(process_cost(*PIDA, *command) for _ in range(5))}")
        with (folder / "long").open("wb") as long:
            long.writelines(args.corpus.read_bytes() for _ in range(args.times))
        files = {1: args.corpus, args.times: folder / "long"}
        costs = {times: process_cost(*PIDA, *augment, path) for times, path in files.items()}
        one, two = (wall_seconds(*PIDA, *augment, folder / "long", "--workers", count) for count in (1, 2))
        print(f"--workers 2 on the long file: {one / two:.2f} times as fast")
        corpus, noise = read_lines(args.corpus), Noise(language=args.language)
        speeds = {"nlpaug": words_a_second(nlpaug(noise, folder), corpus[:: len(corpus) // 30_000 + 1])}
    words = sum(len(line.split()) for line in corpus)
    for times, cost in costs.items():
        speeds[f"`pida augment`, the corpus {times} times ({cost})"] = times * words / cost.seconds
    for epoch in (1, 2):
        label = f"`Noise`, a sentence a call, epoch {epoch}"
        speeds[label] = words_a_second(lambda index, line, epoch=epoch: noise([line], epoch, [index]), corpus)
    print(f"\n{noise.signature}\n\n| | million words a second | times nlpaug |\n|---|---|---|")
    for label, speed in speeds.items():
        print(f"| {label} | {speed / 1e6:.2f} | {speed / speeds['nlpaug']:.1f} |")


if __name__ == "__main__":
    main()
