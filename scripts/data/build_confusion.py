"""Rebuild the shipped `confusion` table and the model behind it, or cross-validate their design.

python scripts/data/build_confusion.py DATA [--cross-validate]

DATA/asr holds lsvsc.*.tsv, commonvoice.*.tsv, vietmed-dev.*.tsv and fleurs-dev.*.tsv. No test set is read.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np

from pida_fairseq.analysis.align import Alignment, align
from pida_fairseq.analysis.mishearings import count_mishearings, ranks, recall, substitutions
from pida_fairseq.analysis.pairs import read_pairs
from pida_fairseq.languages.registry import load_language
from pida_fairseq.neighbours.catalogue import load_table, shipped_path
from pida_fairseq.neighbours.confusion import SHIPPED_MODEL, Counts, Model, adapt, build
from pida_fairseq.vietnamese.frequency import zipf_frequencies
from pida_fairseq.vietnamese.syllable import Syllable

Corpus = dict[str, list[Alignment]]  # by recogniser; every recogniser has the same sentences in the same order
FOLDS = 3
LANGUAGE = load_language()
TONE_ONLY = 1 << Syllable._fields.index("tone")  # the weight of that pattern of differences
# Tone errors rank high, so a draw from the top 5 makes too many: 21% of substitutions, where the recognisers of the
# FLEURS and VietMed development sets average 10%. This much off their log odds gives 10%.
TONE_PENALTY = 0.9


def read_corpus(data: Path, name: str) -> Corpus:
    paths = sorted(data.glob(f"asr/{name}.*.tsv"))
    if not paths:
        raise SystemExit(f"no {name}.*.tsv in {data / 'asr'}")
    return {path.stem: [align(pair) for pair in read_pairs(path)] for path in paths}


def part(corpus: Corpus, keep: Callable[[int], bool]) -> Corpus:
    return {name: [row for number, row in enumerate(rows) if keep(number)] for name, rows in corpus.items()}


def counts_of(corpus: Corpus) -> Counts:
    """Character models write syllables that nobody uses, and the shipped table should not offer those."""
    counts = count_mishearings(row for rows in corpus.values() for row in rows)
    return {pair: count for pair, count in counts.items() if pair[1] in zipf_frequencies()}


def fit_lsvsc(corpus: Corpus) -> Model:
    """Plenty of data sets the weights. Its pairs repeat over nine recognisers and follow its topics: smooth hard."""
    return adapt(Model(), counts_of(corpus), LANGUAGE, stiffness=1.5, smoothing=200)


def add_others(model: Model, corpus: Corpus) -> Model:
    """Common Voice and VietMed: many speakers, and recognisers unlike LSVSC's."""
    return adapt(model, counts_of(corpus), LANGUAGE, stiffness=10, smoothing=15)


def with_fewer_tone_errors(model: Model) -> Model:
    weights = np.array(model.weights)
    weights[TONE_ONLY] -= TONE_PENALTY
    return Model(weights, model.bonuses)


def add_fleurs(model: Model, corpus: Corpus) -> Model:
    """Strong recognisers, but few speakers: move only part of the way."""
    return adapt(model, counts_of(corpus), LANGUAGE, stiffness=30, smoothing=15)


def cross_validate(lsvsc: Corpus, others: Corpus, fleurs: Corpus) -> None:
    def is_held_out(number: int) -> bool:
        return number // 100 % 5 == 0  # in runs, since neighbouring utterances share a recording

    base = fit_lsvsc(part(lsvsc, lambda number: not is_held_out(number)))
    held_out = substitutions(row for rows in part(lsvsc, is_held_out).values() for row in rows)
    fixed = {"features": load_table("features"), "LSVSC only": build(base, {}, LANGUAGE)}
    wider = add_others(base, others)
    found: dict[tuple[str, str], list[float]] = defaultdict(list)
    for fold in range(FOLDS):
        training = part(fleurs, lambda number: number % FOLDS != fold)  # noqa: B023
        whole = add_fleurs(wider, training)
        models = {"LSVSC, FLEURS": add_fleurs(base, training), "all": whole, "shipped": with_fewer_tone_errors(whole)}
        tables = fixed | {name: build(model, {}, LANGUAGE) for name, model in models.items()}
        tests = {name: substitutions(rows[fold::FOLDS]) for name, rows in fleurs.items()}
        for corpus, pairs in {**tests, "lsvsc": held_out[fold::FOLDS]}.items():
            for name, table in tables.items():
                found[corpus, name] += ranks(table, pairs)
    for (corpus, name), places in found.items():
        print(corpus, name, len(places), *(f"top {n}: {share:.3f}" for n, share in recall(places).items()), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cross-validate", action="store_true", help="report held-out recall, and write nothing")
    args = parser.parse_args()
    lsvsc, fleurs = read_corpus(args.data, "lsvsc"), read_corpus(args.data, "fleurs-dev")
    medical = part(read_corpus(args.data, "vietmed-dev"), lambda number: number % 2 == 1)  # the rest tunes translators
    others = read_corpus(args.data, "commonvoice") | medical
    if args.cross_validate:
        cross_validate(lsvsc, others, fleurs)
        return
    with_fewer_tone_errors(add_fleurs(add_others(fit_lsvsc(lsvsc), others), fleurs)).save(SHIPPED_MODEL)
    build(Model.shipped(), {"fitted on": [*lsvsc, *others, *fleurs]}, LANGUAGE).save(shipped_path("confusion"))


if __name__ == "__main__":
    main()
