"""Does the noise help a translator? From a data folder to tables and a plot, through fairseq-train.

    python scripts/experiment DATA WORK --base BASE --stage tune    # variants of the default, on the development sets
    python scripts/experiment DATA WORK --base BASE --stage test    # the conditions, on the test set

DATA holds mt/{train,more,fleurs-train,fleurs-dev,fleurs-test}.{vi,en} and asr/CORPUS-{dev,test}.RECOGNISER.tsv.
Run it again to resume. docs/results.md gives the method.
"""

import argparse
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from conditions import CONDITIONS, VARIANTS
from inputs import inputs
from report import write_report
from scoring import CLEAN, Results
from training import Budget, Tuner, call, train_base

from pida_fairseq import PidaError


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("data", type=Path)
    add("work", type=Path)
    add("--base", type=Path, help="a folder with one checkpoint, spm.model and dict.{vi,en}.txt (default: train one)")
    add("--stage", choices=["tune", "test"], default="test")
    add("--only", nargs="+", metavar="NAME", help="run these conditions, besides clean")
    add("--seeds", type=int, help="default: 1 to tune, 3 to test")
    add("--jobs", type=int, default=2, help="runs at a time, each on one core")
    add("--pairs", type=int, default=15_000, help="to fine-tune on (default: %(default)s)")
    add("--epochs", type=int, default=1)
    add("--batch-size", type=int, default=32)
    add("--learning-rate", type=float, default=3e-4)
    add("--beam", type=int, default=1)
    add("--pieces", type=int, default=8192, help="of a base model that is trained here")
    add("--base-updates", type=int, default=11_000)
    return parser.parse_args()


def main(args: argparse.Namespace) -> None:
    split, known = ("dev", VARIANTS) if args.stage == "tune" else ("test", CONDITIONS)
    for name in set(args.only or ()) - known.keys():
        raise PidaError(f"no condition {name!r}; choose from {', '.join(known)}")
    conditions = {name: known[name] for name in known if name in (CLEAN, *(args.only or known))}
    seeds = range(1, 1 + (args.seeds or (1 if split == "dev" else 3)))
    scored, work = inputs(args.data, split), args.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    base = args.base.resolve() if args.base else train_base(args.data, work, args.pieces, args.base_updates)
    tuner = Tuner(args.data, work, base, Budget(args.pairs, args.epochs, args.batch_size, args.learning_rate))

    def measured(name: str, seed: int) -> Path:
        result = tuner.folder(name, conditions[name], seed) / f"{split}-beam{args.beam}.json"
        if not result.exists():
            checkpoint = tuner.fine_tune(name, conditions[name], seed)
            command = [sys.executable, Path(__file__).with_name("measure.py"), args.data, split, checkpoint, result]
            call([*command, f"--beam={args.beam}", *["--references"] * (name == CLEAN)], result.parent)
            print(f"finished {name}, seed {seed}", flush=True)
        return result

    with ThreadPoolExecutor(args.jobs) as pool:
        runs = {(name, seed): pool.submit(measured, name, seed) for seed in seeds for name in conditions}
        results = {name: [runs[name, seed].result() for seed in seeds] for name in conditions}
    write_report(Results(results, scored), work / split)


if __name__ == "__main__":
    try:
        main(parse_arguments())
    except (PidaError, subprocess.CalledProcessError) as error:
        raise SystemExit(error) from None
