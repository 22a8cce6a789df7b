"""Time `pida augment` and `Noise` beside nlpaug's SpellingAug and OpusTrainer's typo modifier.

    pip install --no-deps opustrainer typo==0.1.5    # its pins conflict with ours
    python scripts/benchmark_text.py CORPUS.vi

The long file is the corpus repeated, so it has fewer distinct words than a real one of its length.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

from measuring import PIDA, Cost, process_cost

from pida_fairseq import Noise
from pida_fairseq.files import read_lines, write_text

SENTENCES = 20_000


def words_a_second(work: Callable[[int, str], object], lines: list[str]) -> float:
    words, start = sum(len(line.split()) for line in lines), time.process_time()
    for index, line in enumerate(lines):
        work(index, line)
    return words / (time.process_time() - start)


def peers(noise: Noise, folder: Path) -> dict[str, Callable[[int, str], object]]:
    """nlpaug gets our table's top 5 and our rate."""
    from nlpaug.augmenter.word import SpellingAug
    from opustrainer.modifiers.typos import TypoModifier

    table = noise.settings.table
    rows = ([word, *(heard for heard, _ in table.ranked(word, 5))] for word in table.words)
    write_text(folder / "words.txt", "".join(" ".join(row) + "\n" for row in rows))
    spelling = SpellingAug(str(folder / "words.txt"), aug_p=noise.settings.rate, include_reverse=False)
    typos = TypoModifier(1.0)
    return {"nlpaug": lambda _, line: spelling.augment(line), "OpusTrainer": lambda _, line: typos.apply(line)}


def quickest(*arguments: object) -> Cost:
    return min(process_cost(*arguments) for _ in range(10))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--lines", type=int, default=1_000_000)
    args = parser.parse_args()
    corpus, noise = read_lines(args.corpus), Noise()
    with tempfile.TemporaryDirectory() as name:
        folder, costs = Path(name), {}
        # The processes come first: a child's peak memory starts at its parent's.
        write_text(folder / "one", corpus[0])
        numpy = quickest("-c", "import numpy")
        for label, command in (("augment on one line", ("augment", folder / "one")), ("--help", ("--help",))):
            cost = quickest(*PIDA, *command)
            print(f"pida {label}: {cost}; {cost.seconds / numpy.seconds:.1f} times importing numpy")
        for count in (len(corpus), args.lines):
            with (folder / "long").open("w", encoding="utf-8") as long:
                long.writelines(f"{line}\n" for line in islice(cycle(corpus), count))
            costs[count] = process_cost(*PIDA, "augment", folder / "long")
        sample = corpus[:: max(1, len(corpus) // SENTENCES)]
        speeds = {peer: words_a_second(work, sample) for peer, work in peers(noise, folder).items()}
    for count, cost in costs.items():
        words = sum(len(line.split()) for line in islice(cycle(corpus), count))
        speeds[f"`pida augment`, {count:,} lines ({cost})"] = words / cost.seconds
    for epoch in (1, 2):
        label = f"`Noise`, a sentence a call, epoch {epoch}"
        speeds[label] = words_a_second(lambda index, line, epoch=epoch: noise([line], epoch, [index]), sample)
    noise(sample, 3)
    speeds["`Noise`, a list of known words"] = words_a_second(lambda *_: noise(sample, 3), [" ".join(sample)])
    print(f"\n{noise.signature}\n\n| | million words a second | times nlpaug |\n|---|---|---|")
    for label, speed in speeds.items():
        print(f"| {label} | {speed / 1e6:.2f} | {speed / speeds['nlpaug']:.1f} |")


if __name__ == "__main__":
    main()
