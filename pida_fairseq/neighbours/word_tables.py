"""Tables of whole words: `confusion` by sound, spelling and frequency, and `features` by sound alone."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from tqdm import tqdm

from pida_fairseq.languages.codes import data_folder
from pida_fairseq.languages.protocol import Language
from pida_fairseq.neighbours.confusion import Counts, Model
from pida_fairseq.neighbours.table import NEIGHBOURS, Table
from pida_fairseq.neighbours.word_features import BAND_ZIPFS, FEATURES, SHORTLIST, WordPairs

_ROWS_AT_ONCE = 64
_NEWTON_STEPS = 12
_SYMMETRY = 0.5  # hearing x as y is evidence for hearing y as x, at this discount
# As for syllables, in confusion.py.
_TEMPERATURE, _DAMPING, _DISCOUNT, _SMALLEST_BONUS = 0.5, 0.6, 0.7, 0.05

_ByRow = dict[int, dict[int, float]]


def shipped_model(language: Language) -> Model:
    return Model.shipped(data_folder(language.code) / "confusion-model.npz")


def adapt(model: Model, counts: Counts, language: Language, stiffness: float = 8.0, smoothing: float = 10.0) -> Model:
    """Move `model` toward `counts`, as `confusion.adapt` does."""
    pairs = WordPairs(language)
    both_ways = defaultdict(float, counts)
    for (said, heard), count in counts.items():
        both_ways[heard, said] += _SYMMETRY * count
    seen, bonuses = _by_row(both_ways, pairs), _by_row(model.bonuses, pairs)
    if not seen:
        return model
    rows = np.array(sorted(seen))
    # A pair seen once, and far apart, is more likely a rewording or a chance of the alignment.
    repeated = {row: [heard for heard, count in by_heard.items() if count > 1] for row, by_heard in seen.items()}
    required = {row: [*repeated[row], *bonuses.get(row, ())] for row in seen}
    candidates = np.concatenate([pairs.shortlist(block, required) for block in _blocks(rows)])
    observed, offsets = _placed(seen, rows, candidates), _placed(bonuses, rows, candidates)
    features, bands = pairs.features(rows, candidates), pairs.bands(rows)
    damped = observed * np.maximum(observed.sum(1, keepdims=True), 1) ** (_DAMPING - 1)
    prior = np.zeros(len(BAND_ZIPFS) * FEATURES) if model.weights is None else model.weights
    weights = _fit_weights(features, bands, offsets, damped, prior, stiffness)

    kept = np.maximum(observed - _DISCOUNT, 0)
    left_to_model = smoothing + (observed - kept).sum(1, keepdims=True)
    gains = np.log1p(kept / (left_to_model * _probabilities(features, bands, offsets, weights)))
    adapted = defaultdict(float, model.bonuses)
    for at, column in np.argwhere(gains >= _SMALLEST_BONUS):
        adapted[pairs.words[rows[at]], pairs.words[candidates[at, column]]] += gains[at, column]
    return Model(weights, dict(adapted))


def build(model: Model, provenance: Mapping[str, Any], language: Language) -> Table:
    """softmax(score / 0.5) gives the model's probabilities."""
    pairs = WordPairs(language)
    bonuses = _by_row(model.bonuses, pairs)

    def scores(rows: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        assert model.weights is not None
        features, offsets = pairs.features(rows, candidates), _placed(bonuses, rows, candidates)
        return _TEMPERATURE * np.log(_probabilities(features, pairs.bands(rows), offsets, model.weights))

    return _table("confusion", pairs, bonuses, scores, provenance, language)


def build_by_sound(language: Language) -> Table:
    pairs = WordPairs(language)
    return _table("features", pairs, {}, pairs.closeness, {}, language)


def _table(
    name: str,
    pairs: WordPairs,
    bonuses: _ByRow,
    score: Callable[[np.ndarray, np.ndarray], np.ndarray],
    provenance: Mapping[str, Any],
    language: Language,
) -> Table:
    neighbours, scores, required = [], [], {row: list(heard) for row, heard in bonuses.items()}
    for rows in tqdm(_blocks(np.arange(len(pairs.words))), desc="finding neighbours", disable=None, leave=False):
        candidates = pairs.shortlist(rows, required)
        # Steps of 1/32 change a probability by 3% at most, and make the file smaller and quicker to load.
        found = np.round(score(rows, candidates) * 32) / 32
        best = np.lexsort((candidates, -found))[:, :NEIGHBOURS]
        neighbours.append(np.take_along_axis(candidates, best, 1))
        scores.append(np.take_along_axis(found, best, 1).astype(np.float32))
    provenance = {"encoder": name, "inventory": "wordfreq 3.1.1", **provenance}
    return Table(name, pairs.words, np.concatenate(neighbours), np.concatenate(scores), provenance, language.code)


def _blocks(rows: np.ndarray) -> list[np.ndarray]:
    return [rows[start : start + _ROWS_AT_ONCE] for start in range(0, len(rows), _ROWS_AT_ONCE)]


def _by_row(values: Counts, pairs: WordPairs) -> _ByRow:
    """The largest first. A compound, which has no row, is left out."""
    by_row: _ByRow = defaultdict(dict)
    for (said, heard), value in sorted(values.items(), key=lambda item: (-item[1], item[0])):
        if said in pairs.rows and heard in pairs.rows:
            by_row[pairs.rows[said]][pairs.rows[heard]] = value
    return dict(by_row)


def _placed(values: _ByRow, rows: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    placed = np.zeros((len(rows), SHORTLIST))
    for at, row in enumerate(rows.tolist()):
        if row in values:
            placed[at] = [values[row].get(candidate, 0) for candidate in candidates[at].tolist()]
    return placed


def _probabilities(features: np.ndarray, bands: np.ndarray, offsets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    by_row = (bands @ weights.reshape(len(BAND_ZIPFS), FEATURES)).astype(np.float32)
    scores = (features @ by_row[:, :, None])[..., 0] + offsets
    odds = np.exp(np.maximum(scores - scores.max(1, keepdims=True), -50))
    return odds / odds.sum(1, keepdims=True)


def _fit_weights(
    features: np.ndarray, bands: np.ndarray, offsets: np.ndarray, seen: np.ndarray, prior: np.ndarray, stiffness: float
) -> np.ndarray:
    """The most probable weights, by Newton's method with short steps."""
    weights, errors = prior.copy(), seen.sum(1)
    for _ in range(_NEWTON_STEPS):
        chances = _probabilities(features, bands, offsets, weights).astype(np.float32)
        centred = features - chances[:, None] @ features
        gradient = (bands.T @ (seen[:, None] @ centred)[:, 0]).ravel() - stiffness * (weights - prior)
        spread = (centred * chances[..., None]).transpose(0, 2, 1) @ centred
        curvature = np.einsum("r,ra,rb,rfg->afbg", errors, bands, bands, spread, optimize=True)
        step = np.linalg.solve(curvature.reshape(len(weights), -1) + stiffness * np.eye(len(weights)), gradient)
        weights += step / max(1, np.abs(step).max())
    return weights
