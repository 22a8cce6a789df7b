"""The `confusion` encoder: the probability of each substitute, fitted to what recognisers really wrote."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from tqdm import tqdm

from pida_fairseq.errors import require
from pida_fairseq.files import DATA, FilePath, written_aside
from pida_fairseq.languages.protocol import Language
from pida_fairseq.neighbours.confusion_features import Features
from pida_fairseq.neighbours.table import NEIGHBOURS, Table

# How often each (said, heard) pair of syllable keys was seen. Counts may be fractions.
Counts = Mapping[tuple[str, str], float]

SHIPPED_MODEL = DATA / "confusion-model.npz"
_TEMPERATURE = 0.5
_ROWS_AT_ONCE = 128
_ITERATIONS = 50
# A syllable that was wrong n times counts n ** 0.6 times, so that a few common words do not set every weight.
_DAMPING = 0.6
# Taken off each pair's count: a pair seen once is often a chance of the alignment.
_DISCOUNT = 0.7
_SMALLEST_BONUS = 0.05


@dataclass(frozen=True)
class Model:
    """log P(heard | said) is, up to a constant, the score under `weights` plus the pair's own bonus."""

    weights: np.ndarray | None = None  # None before any fitting
    bonuses: Mapping[tuple[str, str], float] = field(default_factory=dict)

    def save(self, path: FilePath) -> None:
        pairs = "\n".join(map(" ".join, self.bonuses)).encode()
        with written_aside(path) as aside, aside.open("wb") as stream:
            np.savez_compressed(
                stream,
                weights=np.asarray(self.weights, np.float16),
                pairs=np.frombuffer(pairs, np.uint8),
                bonuses=np.array(list(self.bonuses.values()), np.float16),
            )

    @classmethod
    def shipped(cls, path: FilePath = SHIPPED_MODEL) -> "Model":
        with np.load(path) as arrays:
            keys = arrays["pairs"].tobytes().decode().split()
            pairs = zip(keys[::2], keys[1::2], strict=True)
            return cls(arrays["weights"].astype(float), dict(zip(pairs, arrays["bonuses"].tolist(), strict=True)))


def adapt(model: Model, counts: Counts, language: Language, stiffness: float = 8.0, smoothing: float = 10.0) -> Model:
    """Move `model` toward `counts`.

    `stiffness` is the precision of a Gaussian prior that holds each weight near its old value. `smoothing` is how many
    errors on one syllable it takes for its own counts to weigh as much as the model.
    """
    grid = _Grid(model, language, heard=(heard for _, heard in counts))
    by_row = grid.by_row(counts)
    blocks = [(block, block.place(by_row)) for block in grid.blocks(sorted(by_row))]
    weights = _fit_weights(grid, blocks, stiffness)
    bonuses = defaultdict(float, model.bonuses)
    for block, (places, seen) in blocks:
        kept = np.maximum(seen - _DISCOUNT, 0)
        left_to_model = smoothing + np.bincount(places[0], seen - kept)[places[0]]
        gains = np.log1p(kept / (left_to_model * block.probabilities(weights)[places]))
        for row, column, gain in zip(*places, gains.tolist(), strict=True):
            if gain >= _SMALLEST_BONUS:
                bonuses[grid.words[block.rows[row]], grid.words[grid.candidates[column]]] += gain
    return Model(weights, dict(bonuses))


def build(model: Model, provenance: Mapping[str, Any], language: Language) -> Table:
    """A row for every legal syllable. softmax(score / 0.5) gives the model's probabilities."""
    grid = _Grid(model, language)
    neighbours, scores = [], []
    for block in grid.blocks(range(len(grid.words))):
        probabilities = block.probabilities(grid.weights)
        best = np.argpartition(probabilities, -NEIGHBOURS)[:, -NEIGHBOURS:]
        best = np.take_along_axis(best, np.lexsort((best, -np.take_along_axis(probabilities, best, 1))), 1)
        neighbours.append(grid.candidates[best])
        # Steps of 1/64 change a probability by under 2%, and make the file smaller and quicker to load.
        scores.append(np.round(_TEMPERATURE * np.log(np.take_along_axis(probabilities, best, 1)) * 64) / 64)
    provenance = {"encoder": "confusion", "inventory": "wordfreq 3.1.1", **provenance}
    return Table("confusion", grid.words, np.concatenate(neighbours), np.concatenate(scores), provenance, language.code)


_ByRow = dict[int, list[tuple[int, float]]]
_Sparse = tuple[tuple[np.ndarray, np.ndarray], np.ndarray]


class _Grid:
    """Every legal syllable against those that may be written: the ones in use, and any that were really heard."""

    def __init__(self, model: Model, language: Language, heard: Iterable[str] = ()) -> None:
        self.words, in_use = language.phonology.inventory()
        self._rows = {word: row for row, word in enumerate(self.words)}
        heard = {*heard, *(word for _, word in model.bonuses)}
        self.candidates = np.array(sorted({*range(in_use), *map(self._rows.__getitem__, heard)}))
        self.features = Features(self.words, self.candidates, language)
        self.weights = np.zeros(self.features.size) if model.weights is None else model.weights
        self._bonuses = self.by_row(model.bonuses)

    def by_row(self, values: Counts) -> _ByRow:
        columns = {self.words[row]: column for column, row in enumerate(self.candidates)}
        by_row = defaultdict(list)
        for (said, heard), value in sorted(values.items()):
            by_row[self._rows[said]].append((columns[heard], value))
        return by_row

    def blocks(self, rows: Sequence[int]) -> Iterator["_Block"]:
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            yield _Block(self.features, np.array(rows[start : start + _ROWS_AT_ONCE]), self._bonuses)


class _Block:
    """A few rows of the grid, small enough to stay in the processor's cache."""

    def __init__(self, features: Features, rows: np.ndarray, bonuses: _ByRow) -> None:
        self.rows = rows
        self._features = features
        self._patterns = features.patterns(rows)
        self._bonuses = self.place(bonuses)

    def place(self, values: _ByRow) -> _Sparse:
        cells = [(at, column, value) for at, row in enumerate(self.rows) for column, value in values.get(row, ())]
        rows, columns, amounts = np.array(cells).reshape(-1, 3).T
        return (rows.astype(int), columns.astype(int)), amounts

    def probabilities(self, weights: np.ndarray) -> np.ndarray:
        scores = self._features.scores(weights, self.rows, self._patterns)
        scores[self._bonuses[0]] += self._bonuses[1]
        scores -= scores.max(axis=1, keepdims=True)
        odds = np.exp(np.maximum(scores, -50, out=scores), out=scores)  # the floor keeps logarithms finite
        return np.divide(odds, odds.sum(axis=1, keepdims=True), out=odds)

    def totals(self, counts: np.ndarray) -> np.ndarray:
        return self._features.totals(counts, self.rows, self._patterns)


def _fit_weights(grid: _Grid, blocks: list[tuple[_Block, _Sparse]], stiffness: float) -> np.ndarray:
    """The most probable weights, given the counts and a prior round the old ones."""
    minimize = require("scipy.optimize", "tables").minimize
    observed = np.zeros(grid.features.size)
    damped = []
    for block, (places, seen) in blocks:
        errors = np.bincount(places[0], seen)
        share = np.maximum(errors, 1) ** (_DAMPING - 1)
        counts = np.zeros((len(block.rows), len(grid.candidates)), np.float32)
        counts[places] = seen * share[places[0]]
        observed += block.totals(counts)
        damped.append((block, places, counts[places].astype(float), counts.sum(axis=1, keepdims=True)))
    step = (np.abs(observed) + stiffness) ** -0.5  # evens out the curvature, so that few iterations are enough

    def loss_and_gradient(steps: np.ndarray) -> tuple[float, np.ndarray]:
        change = steps * step
        loss, gradient = stiffness * (change @ change) / 2, stiffness * change - observed
        for block, places, seen, errors in damped:
            probabilities = block.probabilities(grid.weights + change)
            loss -= seen @ np.log(probabilities[places])
            gradient += block.totals(probabilities * errors)
        return loss, gradient * step

    with tqdm(total=_ITERATIONS, desc="fitting", disable=None, leave=False) as progress:
        result = minimize(
            loss_and_gradient,
            np.zeros_like(observed),
            jac=True,
            method="L-BFGS-B",
            callback=lambda _: progress.update(),
            options={"maxiter": _ITERATIONS, "ftol": 1e-6},
        )
    return grid.weights + result.x * step
