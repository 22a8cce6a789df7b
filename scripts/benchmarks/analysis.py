"""Time `pida analyze` beside jiwer's WER: python scripts/benchmarks/analysis.py DATA

DATA holds asr/lsvsc.*.tsv, whose numbers are words, and mt/medical.vi.xz, which is full of digits and is paired with
its own noise. Each figure is a whole process: its CPU time and its peak memory.
"""

import argparse
import tempfile
from pathlib import Path

from measuring import PIDA, process_cost

from pida_fairseq import Noise
from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.analysis.realism import simulate
from pida_fairseq.files import read_lines

JIWER = """
import sys, jiwer
rows = [line.rstrip("\\n").split("\\t") for path in sys.argv[1:] for line in list(open(path, encoding="utf-8"))[1:]]
print(jiwer.wer([row[1] for row in rows], [row[2] for row in rows]))
"""


def measure(label: str, *arguments: object) -> float:
    cost = process_cost(*arguments)
    print(f"{label:52}{cost}", flush=True)
    return cost.seconds


def write_pairs(path: Path, pairs: list[Pair]) -> Path:
    rows = (f"{number}\t{pair.reference}\t{pair.hypothesis}\n" for number, pair in enumerate(pairs))
    path.write_text("".join(["id\treference\thypothesis\n", *rows]), encoding="utf-8")
    return path


def beside_jiwer(label: str, *files: Path) -> None:
    theirs = measure(f"jiwer's WER, {label}", "-c", JIWER, *files)
    ours = measure(f"analyze, {label}", *PIDA, "analyze", *files)
    print(f"analyze takes {ours / theirs:.1f} times jiwer's time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    args = parser.parse_args()
    files = sorted(args.data.glob("asr/lsvsc.*.tsv"))
    if not files:
        raise SystemExit("no asr/lsvsc.*.tsv in that folder")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        medical = [" ".join(line.split()) for line in read_lines(args.data / "mt/medical.vi.xz")]
        beside_jiwer(f"{len(files)} files", *files)
        beside_jiwer("medical text", write_pairs(folder / "medical.tsv", simulate(Noise(), medical, 1)[0]))


if __name__ == "__main__":
    main()
