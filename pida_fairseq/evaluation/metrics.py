"""sacreBLEU's metrics in two steps: counts for each sentence, then a score from any sum of counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import sacrebleu

from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.character_ngrams import chrf_statistics

LABELS = {"bleu": "BLEU", "chrf": "chrF", "ter": "TER", "comet": "COMET"}
MAX_TER_WORDS = 1000  # TER's search for shifts takes tens of seconds on one such sentence
_CHUNK = 50  # sentences whose n-grams are held at one time


def _metric(name: str) -> Any:
    return {"bleu": sacrebleu.BLEU, "chrf": sacrebleu.CHRF, "ter": sacrebleu.TER}[name]()


def sentence_statistics(name: str, references: Sequence[str], hypotheses: Sequence[str]) -> np.ndarray:
    """The sufficient statistics of `bleu`, `chrf` or `ter`: a row a sentence."""
    return systems_statistics(name, references, [hypotheses])[0]


def systems_statistics(name: str, references: Sequence[str], systems: Sequence[Sequence[str]]) -> list[np.ndarray]:
    """`sentence_statistics` for each system. They share the work on the references."""
    for hypotheses in systems:
        if len(references) != len(hypotheses):
            raise PidaError(
                f"{len(references)} references but {len(hypotheses)} translations; they must match one to one"
            )
        if name == "ter":
            _refuse_long_sentences(references, hypotheses)
    chunks = [slice(start, start + _CHUNK) for start in range(0, len(references), _CHUNK)]
    by_chunk = [_chunk_statistics(name, references[chunk], [system[chunk] for system in systems]) for chunk in chunks]
    return [np.concatenate(rows, dtype=float) for rows in zip(*by_chunk, strict=True)]


def _chunk_statistics(name: str, references: Sequence[str], systems: Sequence[Sequence[str]]) -> list[np.ndarray]:
    if name == "chrf":
        return chrf_statistics(references, systems)
    metric = _metric(name)
    # sacreBLEU has no public names for these steps or for the next; its own significance tests use the same.
    metric._ref_cache = metric._cache_references([references])
    return [np.array(metric._extract_corpus_statistics(hypotheses, None)) for hypotheses in systems]


def score_totals(name: str, totals: np.ndarray) -> np.ndarray:
    """Score sums of sentence statistics, which lie along the last axis: `[..., statistic]` gives `[...]`."""
    if name == "comet":  # a sum of sentence scores, and their count
        return totals[..., 0] / totals[..., 1]
    metric = _metric(name)
    rows = totals.reshape(-1, totals.shape[-1]).tolist()
    return np.reshape([metric._compute_score_from_stats(row).score for row in rows], totals.shape[:-1])


def signature(name: str, resamples: int, seed: int) -> str:
    """sacreBLEU's signature for a metric with one reference and a bootstrap."""
    metric = _metric(name)
    metric.num_refs, metric.n_bootstrap, metric.seed = 1, resamples, seed
    return metric.get_signature().format()


def _refuse_long_sentences(references: Sequence[str], hypotheses: Sequence[str]) -> None:
    for number, pair in enumerate(zip(references, hypotheses, strict=True), 1):
        if max(len(text.split()) for text in pair) > MAX_TER_WORDS:
            raise PidaError(f"sentence {number} has over {MAX_TER_WORDS} words, too many for TER; split it or omit TER")
