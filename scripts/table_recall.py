"""Report the share of a recogniser's syllable-for-syllable substitutions that a table holds in its top 1, 5 and 50.

python scripts/table_recall.py PAIRS.tsv... [--tables confusion features FILE]
"""

import argparse
from collections.abc import Iterable, Sequence

import numpy as np

from pida_fairseq.analysis.align import Alignment, align
from pida_fairseq.analysis.mishearings import is_mishearing
from pida_fairseq.cli.pair_arguments import add_pair_arguments, pairs_from_arguments
from pida_fairseq.neighbours.catalogue import load_table
from pida_fairseq.neighbours.table import Table
from pida_fairseq.vietnamese.spelling import word_key

DEPTHS = (1, 5, 50)


def substitutions(alignments: Iterable[Alignment]) -> list[tuple[str, str]]:
    return [
        pair for alignment in alignments for pair in alignment.substituted if is_mishearing(*pair, alignment.language)
    ]


def ranks(table: Table, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """Where each heard syllable stands among the said one's neighbours, from 1; infinity if it is not there."""
    found = []
    for said, heard in pairs:
        neighbours = [word for word, _ in table.ranked(said)]
        found.append(neighbours.index(word_key(heard)) + 1 if word_key(heard) in neighbours else np.inf)
    return found


def print_header() -> None:
    print("pairs", "table", "substitutions", *(f"top {depth}" for depth in DEPTHS), sep="\t")


def print_recall(corpus: str, table: str, found: Sequence[float]) -> None:
    shares = (f"{np.mean(np.array(found) <= depth):.3f}" if found else "-" for depth in DEPTHS)
    print(corpus, table, len(found), *shares, sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_pair_arguments(parser)
    parser.add_argument("--tables", nargs="+", default=["confusion", "features", "frequent"], metavar="NAME|FILE")
    args = parser.parse_args()
    corpora = {name: substitutions(map(align, pairs)) for name, pairs in pairs_from_arguments(args).items()}
    if len(corpora) > 1:
        corpora["all"] = [pair for pairs in corpora.values() for pair in pairs]
    tables = {name: load_table(name) for name in args.tables}
    print_header()
    for corpus, pairs in corpora.items():
        for name, table in tables.items():
            print_recall(corpus, name, ranks(table, pairs))


if __name__ == "__main__":
    main()
