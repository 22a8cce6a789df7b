"""The readings of one chunk, with no sentence around it."""

import sys

from pida_fairseq.vietnamese.expressions import DIALECT_WEIGHTS, scripts_without_context, speak

MAX_READINGS = 8
MAX_WORDS = 32


def readings(word: str) -> list[tuple[float, tuple[str, ...]]]:
    """The ways to say `word`, a chunk that holds a number, a unit or a sign.

    Returns (weight, words) pairs, likeliest first, or none if the chunk's value is in doubt.
    """
    weights: dict[str, float] = {}
    for weight, script in scripts_without_context(word):
        for dialect, share in enumerate(DIALECT_WEIGHTS):
            said = speak(script, dialect)
            if said.count(" ") < MAX_WORDS:
                weights[said] = weights.get(said, 0.0) + weight * share
    best = sorted(weights, key=lambda said: -weights[said])[:MAX_READINGS]
    total = sum(weights[said] for said in best)
    return [(weights[said] / total, tuple(map(sys.intern, said.split()))) for said in best]
