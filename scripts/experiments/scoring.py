"""Scores with a paired bootstrap over sentences and seeds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from experiments.running import CLEAN
from pida_fairseq.evaluation import significance
from pida_fairseq.evaluation.fidelity import COUNTS, fidelity_statistics
from pida_fairseq.evaluation.metrics import score_totals, sentence_statistics

Run = Sequence[Mapping[str, Any]]  # rows of `source`, `target`, `translation`, and perhaps `loss` and `pieces`
POOLED = "pooled"
_NAME = re.compile(r"(?<!^)\b[A-Z][A-Za-z]{3,}\b")


@dataclass(frozen=True)
class Input:
    sources: list[str]
    references: list[str]  # what was said
    targets: list[str]

    def pairs(self, with_references: bool) -> list[tuple[str, str]]:
        sides = [self.sources, self.references] if with_references else [self.sources]
        return [pair for side in sides for pair in zip(side, self.targets, strict=True)]


def misheard_names(source: str, reference: str, target: str) -> set[str]:
    """Names that the reference translation copies from what was said, and that the recogniser did not write."""
    shared = set(_NAME.findall(reference)) & set(re.findall(r"\w+", target))
    return {name.lower() for name in shared} - set(re.findall(r"\w+", source.lower()))


class Results:
    """`runs` has those of each condition, by seed."""

    def __init__(self, runs: Mapping[str, Sequence[Run]], inputs: Mapping[str, Input]) -> None:
        self.runs = {
            name: [{(row["source"], row["target"]): row for row in run} for run in seeds]
            for name, seeds in runs.items()
        }
        self.inputs, self.recognisers = inputs, [name for name in inputs if name != CLEAN]
        # Recordings of one sentence are drawn together, also across recognisers.
        sentences = dict.fromkeys(target for some in inputs.values() for target in some.targets)
        self._sentences = {target: number for number, target in enumerate(sentences)}
        self.has_loss = "loss" in next(iter(self.runs[CLEAN][0].values()))
        self.score = cache(self._score)

    def translations(self, condition: str, seed: int, sources: Sequence[str], targets: Sequence[str]) -> list[str]:
        return [self.runs[condition][seed][pair]["translation"] for pair in zip(sources, targets, strict=True)]

    def _score(self, condition: str, name: str, measure: str, of_references: bool = False) -> np.ndarray:
        """The mean over seeds, then the same for each resample. Every call draws the same sentences and seeds."""
        if name == POOLED:
            return np.mean([self.score(condition, one, measure, of_references) for one in self.recognisers], axis=0)
        scored, seeds = self.inputs[name], range(len(self.runs[condition]))
        by_row = np.stack([self._statistics(condition, seed, scored, measure, of_references) for seed in seeds], axis=1)
        by_sentence = np.zeros((len(self._sentences), *by_row.shape[1:]))
        np.add.at(by_sentence, [self._sentences[target] for target in scored.targets], by_row)
        totals = np.concatenate([by_sentence.sum(0)[None], significance.resample_totals(by_sentence)])
        if measure in ("loss", "names"):
            scores = totals[..., 0] / np.maximum(1, totals[..., 1])
        else:
            scores = totals[..., COUNTS.index(measure)] if measure in COUNTS else score_totals(measure, totals)
        drawn = np.random.default_rng(significance.SEED + 1).integers(len(seeds), size=scores.shape)
        drawn[0] = seeds
        return np.take_along_axis(scores, drawn, 1).mean(1)

    def _statistics(self, condition: str, seed: int, scored: Input, measure: str, of_references: bool) -> np.ndarray:
        sources, targets = scored.references if of_references else scored.sources, scored.targets
        if measure == "loss":
            rows = map(self.runs[condition][seed].__getitem__, zip(sources, targets, strict=True))
            return np.array([(row["loss"], row["pieces"]) for row in rows])
        translations = self.translations(condition, seed, sources, targets)
        if measure == "names":
            wanted = map(misheard_names, sources, scored.references, targets)
            written = (set(re.findall(r"\w+", translation.lower())) for translation in translations)
            return np.array([(len(names & words), len(names)) for names, words in zip(wanted, written, strict=True)])
        if measure in COUNTS:
            return fidelity_statistics(targets, translations)
        return sentence_statistics(measure, targets, translations)

    def gain(self, condition: str, over: str, name: str, measure: str) -> np.ndarray:
        """Positive where `condition` is the better."""
        difference = self.score(condition, name, measure) - self.score(over, name, measure)
        return difference if measure in ("bleu", "chrf", "names") else -difference

    def gap_closed(self, condition: str, name: str, measure: str = "bleu") -> np.ndarray:
        """The gain on a recogniser's output, over what clean training loses between what was said and that output."""
        gap = self.score(CLEAN, name, measure) - self.score(CLEAN, name, measure, True)
        return self.gain(condition, CLEAN, name, measure) / np.maximum(np.abs(gap), 1e-9)


def with_interval(scores: np.ndarray, style: str) -> str:
    low, high = significance.interval(scores[1:])
    return re.sub(r"-(?=0(\.0*)?(?![.\d]))", "", f"{scores[0]:{style}} ({low:{style}} to {high:{style}})")  # no -0
