"""Turn a copy of google/fleurs into a manifest and parallel text for each split, Vietnamese to English."""

import argparse
import os
import sys
from pathlib import Path

from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.fleurs import SPLITS, read_fleurs
from pida_fairseq.evaluation.manifest import write_table
from pida_fairseq.files import write_text


def prepare(fleurs: Path, split: str, output: Path) -> None:
    utterances = read_fleurs(fleurs, split, output / "audio")
    columns = {
        "id": [utterance.id for utterance in utterances],
        "audio": [os.path.relpath(os.path.realpath(str(each.audio)), output.resolve()) for each in utterances],
        "reference": [utterance.reference for utterance in utterances],
        "translation": [utterance.translation for utterance in utterances],
    }
    write_table(output / f"{split}.tsv", columns)
    for language, column in {"vi": "reference", "en": "translation"}.items():
        write_text(output / f"{split}.{language}", "".join(f"{line}\n" for line in columns[column]))
    print(f"{split}: {len(utterances)} recordings of {len(set(columns['id']))} sentences")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fleurs", type=Path, help="the folder that holds data/vi_vn and data/en_us")
    parser.add_argument("output", type=Path, help="the folder for SPLIT.tsv, SPLIT.vi, SPLIT.en and the audio")
    parser.add_argument("--splits", nargs="+", choices=SPLITS, default=SPLITS)
    args = parser.parse_args()
    try:
        for split in args.splits:
            prepare(args.fleurs, split, args.output)
    except (PidaError, OSError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
