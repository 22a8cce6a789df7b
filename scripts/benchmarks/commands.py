"""Time each command that reads text, on an input and on ten times as much: commands.py CORPUS.vi CORPUS.en

The recogniser is the default noise, and the translators are copies of the English that lack some words.
"""

import argparse
import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from measuring import PIDA, Cost, process_cost

from pida_fairseq import Noise
from pida_fairseq.evaluation.manifest import write_table
from pida_fairseq.files import read_parallel, write_text

COMMANDS = (
    "augment said.vi -o noisy.vi",
    "neighbours",
    "analyze pairs.tsv",
    "analyze pairs.tsv --html page.html",
    "analyze translated.tsv",
    "fit pairs.tsv -o profile.json --readings-out readings.tsv",
    "compare pairs.tsv",
    "build-table --pairs pairs.tsv -o table.npz",
    "score --reference said.en clean.en heard.en --details flagged.tsv",
    "score --reference said.en clean.en heard.en --ter",
    "evaluate pairs.tsv -o results --html --transcripts asr=heard.vi --translations one clean=clean.en asr=heard.en",
    "fleurs fleurs prepared",
)


def write_inputs(folder: Path, source: str, target: str, size: int) -> None:
    corpus = zip(*read_parallel(source, target), strict=True)
    pairs = random.Random(size).sample([pair for pair in corpus if all(0 < len(text) < 1000 for text in pair)], size)
    said, english = ([" ".join(text.split()) for text in side] for side in zip(*pairs, strict=True))
    draw, heard = random.Random(1), Noise()(said)
    clean, noisy = (
        [" ".join(word for word in line.split() if draw.random() > dropped) for line in english]
        for dropped in (0.1, 0.2)
    )
    files = {"said.vi": said, "heard.vi": heard, "said.en": english, "clean.en": clean, "heard.en": noisy}
    for language, lines in {"vi_vn": said, "en_us": english}.items():
        (folder / "fleurs" / language).mkdir(parents=True)
        rows = [f"{number}\t{number}.wav\t{line}\t{line}\t-\t1\tOTHER" for number, line in enumerate(lines)]
        files[f"fleurs/{language}/test.tsv"] = rows
    for name, lines in files.items():
        write_text(folder / name, "".join(f"{line}\n" for line in lines))
    columns = {"reference": said, "hypothesis": heard, "translation": english}
    write_table(folder / "pairs.tsv", columns)
    write_table(folder / "translated.tsv", {**columns, "clean_translation": clean, "hypothesis_translation": noisy})


def cost_of(command: str, folder: Path) -> Cost:
    with (folder / "said.vi").open("rb") as words:  # `neighbours` reads them from stdin
        return process_cost(*PIDA, *command.split(), folder=folder, stdin=words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", help="Vietnamese sentences, one a line")
    parser.add_argument("target", help="their English translations")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--only", default="", metavar="TEXT", help="the commands that hold it")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folders = [Path(name, str(size)) for size in args.sizes]
        with ProcessPoolExecutor(1) as pool:  # a command's peak memory would start at this process's
            for folder, size in zip(folders, args.sizes, strict=True):
                pool.submit(write_inputs, folder, args.source, args.target, size).result()
        print("command", *(f"{size:,} sentences" for size in args.sizes), sep=" | ")
        for command in (command for command in COMMANDS if args.only in command):
            costs = [cost_of(command, folder) for folder in folders]
            print(command, *costs, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
