"""Time `pida analyze` beside jiwer's WER, then each command on pairs at one size and at ten times it.

python scripts/benchmarks/analysis.py DATA [--beside-jiwer-only]

DATA holds asr/lsvsc.*.tsv, whose numbers are words, and mt/medical.vi.xz, which is full of digits and is paired with
its own noise. Each figure is a whole process: its CPU time and its peak memory.
"""

import argparse
import tempfile
from pathlib import Path

from measuring import PIDA, process_cost

from pida_fairseq import Noise
from pida_fairseq.analysis.impact import TRANSLATIONS
from pida_fairseq.analysis.pairs import Pair, read_pairs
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


def write_pairs(path: Path, pairs: list[Pair], translated: bool = False) -> Path:
    """The translator here copies its input, which gives TER and the model realistic work to do."""
    rows = [["id", "reference", "hypothesis", *TRANSLATIONS]]
    rows += (
        [str(number), pair.reference, pair.hypothesis, pair.reference, pair.reference, pair.hypothesis]
        for number, pair in enumerate(pairs)
    )
    path.write_text("".join("\t".join(row if translated else row[:3]) + "\n" for row in rows), encoding="utf-8")
    return path


def beside_jiwer(label: str, *files: Path) -> None:
    theirs = measure(f"jiwer's WER, {label}", "-c", JIWER, *files)
    ours = measure(f"analyze, {label}", *PIDA, "analyze", *files)
    print(f"analyze takes {ours / theirs:.1f} times jiwer's time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--beside-jiwer-only", action="store_true")
    args = parser.parse_args()
    files = sorted(args.data.glob("asr/lsvsc.*.tsv"))
    if not files:
        raise SystemExit("no asr/lsvsc.*.tsv in that folder")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        medical = [" ".join(line.split()) for line in read_lines(args.data / "mt/medical.vi.xz")]
        beside_jiwer(f"{len(files)} files", *files)
        beside_jiwer("medical text", write_pairs(folder / "medical.tsv", simulate(Noise(), medical, 1)[0]))
        if args.beside_jiwer_only:
            return
        systems = [read_pairs(path) for path in files[:2]]
        for scale in (1, 10):
            pairs = write_pairs(folder / "pairs.tsv", systems[1][: 500 * scale])
            two = [write_pairs(folder / f"{at}.tsv", rows[: 500 * scale], True) for at, rows in enumerate(systems)]
            size = f"{500 * scale:,} pairs"
            measure(f"analyze --html, {size}", *PIDA, "analyze", pairs, "--html", folder / "page.html")
            measure(f"analyze with the cost model, 2 x {size}", *PIDA, "analyze", *two)
            measure(f"fit, {size}", *PIDA, "fit", pairs, "-o", folder / "profile.json")
            measure(f"compare, {size}", *PIDA, "compare", pairs)
            measure(f"build-table --pairs, {size}", *PIDA, "build-table", "--pairs", pairs, "-o", folder / "t.npz")
        measure(
            f"build-table --pairs, {len(files)} files", *PIDA, "build-table", "--pairs", *files, "-o", folder / "t.npz"
        )
        measure("build-table --encoder features", *PIDA, "build-table", "--encoder", "features", "-o", folder / "t.npz")


if __name__ == "__main__":
    main()
