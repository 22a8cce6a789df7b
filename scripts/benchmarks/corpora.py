"""Time `pida augment` on one corpus in each format, with one worker and with two.

Elapsed time shows what workers gain only where the cores are idle.
"""

import argparse
import csv
import json
import tempfile
import time
from pathlib import Path

from measuring import PIDA, process_cost

from pida_fairseq.errors import require
from pida_fairseq.files import read_parallel


def write_corpus(path: Path, pairs: list[tuple[str, str]], copies: int) -> None:
    if path.suffix == ".parquet":
        table = require("pyarrow", "parquet").table({"translation": [{"vi": vi, "en": en} for vi, en in pairs]})
        with require("pyarrow.parquet", "parquet").ParquetWriter(path, table.schema) as writer:
            for _ in range(copies):
                writer.write_table(table)
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = (pair for _ in range(copies) for pair in pairs)
        if path.suffix == ".csv":
            csv.writer(file).writerows(rows)
        elif path.suffix == ".jsonl":
            file.writelines(json.dumps({"translation": {"vi": vi, "en": en}}) + "\n" for vi, en in rows)
        else:
            file.writelines(f"{vi}\t{en}\n" if path.suffix == ".tsv" else f"{vi}\n" for vi, en in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="Vietnamese sentences, one a line")
    parser.add_argument("target", help="their translations")
    parser.add_argument("--copies", type=int, default=10, help="of the corpus in each file (default: %(default)s)")
    parser.add_argument("--suffixes", nargs="+", default=["txt", "tsv", "csv", "jsonl", "parquet"])
    parser.add_argument("--workers", nargs="+", type=int, default=[1, 2])
    args = parser.parse_args()
    pairs = list(zip(*read_parallel(args.source, args.target), strict=True))
    print(f"{len(pairs) * args.copies:,} rows")
    for suffix in args.suffixes:
        with tempfile.TemporaryDirectory() as folder:
            write_corpus(path := Path(folder, f"corpus.{suffix}"), pairs, args.copies)
            for workers in args.workers:
                start = time.perf_counter()
                cost = process_cost(*PIDA, "augment", path, "--workers", workers)
                elapsed = time.perf_counter() - start
                print(f"{suffix}, --workers {workers}: {elapsed:.1f} s elapsed, {cost.seconds:.1f} s CPU")


if __name__ == "__main__":
    main()
