"""What each model is scored on: clean text, and each recogniser's output."""

from pathlib import Path

from experiments.scoring import CLEAN, Input
from experiments.vietnamese.corpus import read_corpus
from pida_fairseq.analysis.pairs import read_pairs
from pida_fairseq.evaluation.manifest import tidy


def inputs(data: Path, split: str) -> dict[str, Input]:
    """Keyed CLEAN, then by recogniser."""
    sources, targets = map(list, zip(*read_corpus(data, f"fleurs-{split}"), strict=True))
    found = {CLEAN: Input(sources, sources, targets)}
    for path in sorted(data.glob(f"asr/*-{split}.*.tsv")):
        pairs, (corpus, recogniser, _) = read_pairs(path, ["translation"]), path.name.split(".")
        if corpus == "vietmed-dev":  # the shipped noise is fitted on the other half
            pairs = pairs[::2]
        if split == "dev":  # on so few sentences, one that loops would decide a comparison
            pairs = [pair for pair in pairs if len(pair.hypothesis.split()) < 1.5 * len(pair.reference.split()) + 5]
        found[recogniser if corpus.startswith("fleurs") else corpus.removesuffix(f"-{split}")] = Input(
            [tidy(pair.hypothesis) for pair in pairs],
            [tidy(pair.reference) for pair in pairs],
            [tidy(pair.columns["translation"]) for pair in pairs],
        )
    return found
