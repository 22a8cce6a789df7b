"""Does the noise help a translator? From a data folder to tables and a plot, through fairseq-train.

    python scripts/experiment DATA WORK --base BASE --stage tune    # variants of the default, on the development sets
    python scripts/experiment DATA WORK --base BASE --stage test    # the conditions, on the test set

DATA holds mt/{train,more,fleurs-train,fleurs-dev,fleurs-test}.{vi,en} and asr/CORPUS-{dev,test}.RECOGNISER.tsv.
Run it again to resume. docs/results.md gives the method.
"""

import argparse
import json
import sys
from pathlib import Path

from experiments.report import write_report
from experiments.running import call, chosen_runs, run_all, split_of, stage_parser
from experiments.scoring import CLEAN, Results, Run
from experiments.vietnamese import measure
from experiments.vietnamese.conditions import CONDITIONS, VARIANTS
from experiments.vietnamese.inputs import inputs
from experiments.vietnamese.training import Budget, Tuner, train_base


def parse_arguments() -> argparse.Namespace:
    parser = stage_parser(__doc__)
    add = parser.add_argument
    add("--base", type=Path, help="a folder with one checkpoint, spm.model and dict.{vi,en}.txt (default: train one)")
    add("--pairs", type=int, default=15_000, help="to fine-tune on (default: %(default)s)")
    add("--epochs", type=int, default=1)
    add("--batch-size", type=int, default=48)
    add("--learning-rate", type=float, default=5e-4)
    add("--beam", type=int, default=1)
    add("--pieces", type=int, default=8192, help="of a base model that is trained here")
    add("--base-updates", type=int, default=11_000)
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    split, conditions, runs = split_of(args), CONDITIONS | VARIANTS, chosen_runs(args, CONDITIONS, VARIANTS)
    scored, work = inputs(args.data, split), args.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    base = args.base.resolve() if args.base else train_base(args.data, work, args.pieces, args.base_updates)
    tuner = Tuner(args.data, work, base, Budget(args.pairs, args.epochs, args.batch_size, args.learning_rate))

    def measured(name: str, seed: int) -> Run:
        result = tuner.folder(name, conditions[name], seed) / f"{split}-beam{args.beam}.json"
        if not result.exists():
            checkpoint = tuner.fine_tune(name, conditions[name], seed)
            command = [sys.executable, "-m", measure.__name__, args.data.resolve(), split, checkpoint, result]
            call([*command, f"--beam={args.beam}", *["--references"] * (name == CLEAN)], result.parent)
            print(f"finished {name}, seed {seed}", flush=True)
        return json.loads(result.read_bytes())

    write_report(Results(run_all(runs, measured, args.jobs), scored), work / split)
