"""Scores with a paired bootstrap over sentences and seeds."""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from inputs import Input

from pida_fairseq.evaluation import significance
from pida_fairseq.evaluation.fidelity import COUNTS, fidelity_statistics
from pida_fairseq.evaluation.metrics import score_totals, sentence_statistics


class Results:
    def __init__(self, runs: dict[str, Sequence[Path]], scored: dict[str, Input]) -> None:
        self.runs = {name: [json.loads(path.read_bytes()) for path in paths] for name, paths in runs.items()}
        self.scored = scored
        self.score = cache(self._score)

    def _score(self, condition: str, source: str, measure: str) -> np.ndarray:
        """The mean over seeds, then the same for each resample. Every call draws the same sentences and seeds."""
        by_seed = np.stack([self._statistics(run, source, measure) for run in self.runs[condition]], axis=1)
        totals = np.concatenate([by_seed.sum(0)[None], significance.resample_totals(by_seed)])
        if measure == "loss":
            scores = totals[..., 0] / totals[..., 1]
        else:
            scores = totals[..., COUNTS.index(measure)] if measure in COUNTS else score_totals(measure, totals)
        seeds = np.random.default_rng(significance.SEED + 1).integers(scores.shape[1], size=scores.shape)
        seeds[0] = range(scores.shape[1])
        return np.take_along_axis(scores, seeds, 1).mean(1)

    def _statistics(self, run: dict, source: str, measure: str) -> np.ndarray:
        if measure == "loss":
            return np.array(run["loss"][source])
        pairs = self.scored[source].targets, run["translations"][source]
        return fidelity_statistics(*pairs) if measure in COUNTS else sentence_statistics(measure, *pairs)

    def gain(self, condition: str, over: str, source: str, measure: str = "loss") -> np.ndarray:
        """Positive where `condition` is the better."""
        difference = self.score(condition, source, measure) - self.score(over, source, measure)
        return difference if measure in ("bleu", "chrf") else -difference

    def gap_closed(self, condition: str, recogniser: str, measure: str = "loss") -> np.ndarray:
        """The gain on a recogniser's output, over what clean training loses between the clean text and that output."""
        gap = self.score("clean", recogniser, measure) - self.score("clean", f"{recogniser}/reference", measure)
        return self.gain(condition, "clean", recogniser, measure) / np.maximum(np.abs(gap), 1e-9)


def with_interval(scores: np.ndarray, style: str) -> str:
    low, high = significance.interval(scores[1:])
    return re.sub(r"-(?=0(\.0*)?(?![.\d]))", "", f"{scores[0]:{style}} ({low:{style}} to {high:{style}})")  # no -0
