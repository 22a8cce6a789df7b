"""How much longer each sentence may get with noise, estimated from its pieces before any batch is made."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from pida_fairseq.noise.tokens import TokenNoise
from pida_fairseq.tasks.binarised import sum_by_sentence

_TRIALS, _TRIALS_AT_ONCE = 4000, 250
_OUTGROWING = 0.001  # the share of noisy sentences that may outgrow their room, and take a shorter way
_DEVIATIONS = 2.3
_COMMON_WORD = 5.0


@dataclass(frozen=True)
class Trials:
    """Sampled sentences, each said once."""

    sentences: list[list[int]]
    recognisers: np.ndarray
    growth: np.ndarray
    changed: int
    words: int


def run_trials(token_noise: TokenNoise, sample: list[list[int]]) -> Trials:
    sentences = [sample[trial % len(sample)] for trial in range(min(_TRIALS, 20 * len(sample)))]
    growth, changed, words, pad = [], 0, 0, token_noise.vocabulary.pad
    for first in range(0, len(sentences), _TRIALS_AT_ONCE):
        rows = [[token for token in row if token != pad] for row in sentences[first : first + _TRIALS_AT_ONCE]]
        batch = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), True, pad)
        noisy = token_noise.corrupt(batch, np.arange(len(rows)) + first, 0)
        heard = [row[row != pad].tolist() for row in noisy.tokens.numpy()]
        growth += [len(after) - len(before) for before, after in zip(rows, heard, strict=True)]
        changed += sum(before != after for before, after in zip(rows, heard, strict=True))
        words += noisy.spoken_words
    recognisers = token_noise.noise.channel.recognisers(np.arange(len(sentences)), 0)
    return Trials(sentences, recognisers, np.array(growth), changed, words)


def piece_features(token_noise: TokenNoise) -> np.ndarray:
    """`[piece, feature]`: what tells how much a piece grows when it is spoken."""
    vocabulary, settings = token_noise.vocabulary, token_noise.noise.settings

    def features(piece: int) -> list[float]:
        text = vocabulary.spell([piece]) if vocabulary.is_text[piece] else ""
        is_word = text.lower() in settings.table.rows and (
            not text.isascii() or settings.language.zipf(text.lower()) > _COMMON_WORD
        )
        digits, letters = sum(map(str.isdigit, text)), 0 if is_word else sum(map(str.isalpha, text))
        is_stop, is_mark = text in (",", "."), bool(text) and not (is_word or digits or letters)
        capitals = letters * text.isupper()
        return [
            digits,
            digits > 0,
            is_word,
            is_word and text[0].isupper(),
            letters,
            letters > 0,
            capitals,
            is_stop,
            is_mark,
        ]

    return np.array(list(map(features, range(len(vocabulary.pieces)))), np.float32)


def allowances(sources: Any, features: np.ndarray, trials: Trials, recogniser_count: int) -> np.ndarray:
    """`[sentence, recogniser]`: the pieces to allow for, beyond the clean length."""
    design = np.array([[*features[sentence].sum(0), 1] for sentence in trials.sentences])
    means, variances = np.zeros((2, design.shape[1], recogniser_count))
    slack = np.zeros(recogniser_count)
    for recogniser in np.unique(trials.recognisers):
        own, growth = design[trials.recognisers == recogniser], trials.growth[trials.recognisers == recogniser]
        least_squares = np.linalg.solve(own.T @ own + np.eye(own.shape[1]), own.T)
        means[:, recogniser] = mean = least_squares @ growth
        variances[:, recogniser] = variance = np.maximum(0, least_squares @ (growth - own @ mean) ** 2)
        excess = growth - _upper_estimate(own @ mean, own @ variance)
        slack[recogniser] = max(np.quantile(excess, 1 - _OUTGROWING), growth.any())
    weights = np.hstack([means, variances])
    sums = sum_by_sentence(sources, (features @ weights[:-1]).astype(np.float32)) + weights[-1]
    return np.ceil(_upper_estimate(*np.hsplit(sums, 2)) + slack).clip(0, np.iinfo(np.int16).max).astype(np.int16)


def _upper_estimate(mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    return mean + _DEVIATIONS * np.sqrt(variance.clip(0))
