"""Does the noise help a translator? From a data folder to a table and a plot, through fairseq-train.

    python scripts/experiment DATA WORK --stage tune    # variants of the default, scored on the development set
    python scripts/experiment DATA WORK --stage test    # the conditions, scored on the test set

DATA holds mt/{train,fleurs-train,fleurs-dev,fleurs-test}.{vi,en} and asr/fleurs-{dev,test}.RECOGNISER.tsv.
Run it again to resume. docs/results.md gives the method.
"""

import argparse
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from conditions import CONDITIONS, VARIANTS
from corpus import prepare
from report import write_report
from training import Budget, Trainer

from pida_fairseq import PidaError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--stage", choices=["tune", "test"], default="test")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="run these conditions, besides clean")
    parser.add_argument("--seeds", type=int, help="default: 1 to tune, 3 to test")
    parser.add_argument("--jobs", type=int, default=2, help="runs at a time, each on one core")
    parser.add_argument("--pieces", type=int, default=5000)
    for name, default in Budget._field_defaults.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=int, default=default)
    args = parser.parse_args()
    split, known = ("dev", VARIANTS) if args.stage == "tune" else ("test", CONDITIONS)
    for name in set(args.only or ()) - known.keys():
        parser.error(f"no condition {name!r}; choose from {', '.join(known)}")
    conditions = {name: known[name] for name in known if name in ("clean", *(args.only or known))}
    seeds = range(1, 1 + (args.seeds or (1 if split == "dev" else 3)))

    prepare(args.data, args.work, args.pieces)
    trainer = Trainer(args.work, Budget(*(getattr(args, name) for name in Budget._fields)))

    def measured(name: str, seed: int) -> Path:
        result = trainer.run_folder(name, conditions[name], seed) / f"{split}.json"
        if not result.exists():
            bases[conditions[name].from_the_start].result()
            checkpoint = trainer.fine_tune(name, conditions[name], seed)
            trainer.call(
                [sys.executable, Path(__file__).with_name("measure.py"), args.data, split, checkpoint], result.parent
            )
            print(f"finished {name}, seed {seed}", flush=True)
        return result

    with ThreadPoolExecutor(args.jobs) as pool:
        starts = {condition.from_the_start for condition in conditions.values()}
        bases = {is_noisy: pool.submit(trainer.base, is_noisy) for is_noisy in starts}
        runs = {name: [pool.submit(measured, name, seed) for seed in seeds] for name in conditions}
        results = {name: [run.result() for run in some] for name, some in runs.items()}
    write_report(args.data, split, results, args.work)


if __name__ == "__main__":
    try:
        main()
    except (PidaError, subprocess.CalledProcessError) as error:
        raise SystemExit(error) from None
