"""chrF's sentence statistics as array operations. sacreBLEU's own take most of the time of a comparison."""

from collections.abc import Sequence

import numpy as np

_ORDERS = 6
_CODE_POINTS = 0x110000


def chrf_statistics(references: Sequence[str], systems: Sequence[Sequence[str]]) -> list[np.ndarray]:
    """For each system, a row a sentence: for each order, the n-grams of the translation, the reference and both."""
    count, sides = len(references), len(systems) + 1
    texts = ["".join(text.split()) for side in (references, *systems) for text in side]
    lengths = np.array([len(text) for text in texts], dtype=np.int64)
    characters = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), dtype="<u4")

    # An n-gram is named by its sentence and its characters, so that equal names are matches.
    side, sentence = np.divmod(np.repeat(np.arange(len(texts)), lengths), count)
    place, end, name = np.arange(len(characters)), np.repeat(np.cumsum(lengths), lengths), sentence
    statistics = np.zeros((len(systems), count, _ORDERS, 3))
    for order in range(_ORDERS):
        fits = place + order < end
        side, sentence, place, end, name = (values[fits] for values in (side, sentence, place, end, name))
        distinct, name = np.unique(name * _CODE_POINTS + characters[place + order], return_inverse=True)
        owner = np.zeros(len(distinct), dtype=np.int64)
        owner[name] = sentence
        expected, *found = np.bincount(side * len(distinct) + name, minlength=sides * len(distinct)).reshape(sides, -1)
        in_reference, *in_systems = np.maximum(lengths - order, 0).reshape(sides, count)
        for rows, counts, in_system in zip(statistics, found, in_systems, strict=True):
            matches = np.bincount(owner, np.minimum(expected, counts), minlength=count)
            rows[:, order] = np.column_stack([in_system * (in_reference > 0), in_reference, matches])
    return list(statistics.reshape(len(systems), count, -1))
