"""Score systems against one reference, and compare them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pida_fairseq.evaluation import significance
from pida_fairseq.evaluation.changes import Flag
from pida_fairseq.evaluation.comet import comet_statistics
from pida_fairseq.evaluation.harm import find_harm
from pida_fairseq.evaluation.metrics import score_totals, signature, systems_statistics
from pida_fairseq.evaluation.terms import Glossary


@dataclass(frozen=True)
class Measure:
    """One system under one metric."""

    score: float
    resampled: np.ndarray
    statistics: np.ndarray
    signature: str

    def p_value(self, baseline: "Measure") -> float:
        differing = int(np.any(self.statistics != baseline.statistics, axis=1).sum())
        return significance.p_value(self.score - baseline.score, self.resampled - baseline.resampled, differing)


@dataclass(frozen=True)
class Scores:
    """One system under every metric."""

    measures: dict[str, Measure]
    counts: dict[str, int | None]  # None where nothing was counted
    flagged: list[Flag]

    @property
    def terms_share(self) -> float | None:
        terms, kept = self.counts["terms"], self.counts["terms_kept"]
        return (kept or 0) / terms if terms else None

    def summary(self, baseline: "Scores | None") -> dict[str, Any]:
        """Plain values for JSON, with p-values against `baseline`."""
        values: dict[str, Any] = {}
        for name, measure in self.measures.items():
            values[name] = measure.score
            values[f"{name}_interval"] = significance.interval(measure.resampled)
            values[f"p_{name}"] = measure.p_value(baseline.measures[name]) if baseline else None
        signatures = {name: measure.signature for name, measure in self.measures.items()}
        return {**values, **self.counts, "terms_share": self.terms_share, "signatures": signatures}


def score_systems(
    references: Sequence[str],
    systems: Sequence[Sequence[str]],
    *,
    ids: Sequence[str] | None = None,
    glossary: Glossary | None = None,
    target_lang: str | None = None,
    ter: bool = False,
    comet_model: str | None = None,
    sources: Sequence[str] = (),
) -> list[Scores]:
    """BLEU and chrF, with TER and COMET on request. Rows that share an id are resampled together."""
    draws = significance.RESAMPLES, significance.SEED
    names = ["ter"] * ter + ["bleu", "chrf"]  # TER may refuse its input, so it goes first
    statistics = {name: systems_statistics(name, references, systems) for name in names}
    signatures = {name: signature(name, *draws) for name in sorted(names)}
    if comet_model:
        statistics["comet"] = comet_statistics(comet_model, sources, references, systems)
        signatures["comet"] = "model:{}|bs:{}|seed:{}".format(comet_model, *draws)

    def measure(name: str, rows: np.ndarray) -> Measure:
        rows = rows if ids is None else significance.sum_by_id(rows, ids)
        resampled = score_totals(name, significance.resample_totals(rows))
        return Measure(float(score_totals(name, rows.sum(axis=0))), resampled, rows, signatures[name])

    return [
        Scores({name: measure(name, statistics[name][place]) for name in signatures}, harm.counts, harm.flagged)
        for place, harm in enumerate(find_harm(references, systems, glossary, target_lang))
    ]
