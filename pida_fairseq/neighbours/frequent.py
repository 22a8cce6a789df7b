"""The `frequent` table, the paper's baseline: substitutes drawn by how common they are, whatever they sound like."""

import numpy as np

from pida_fairseq.languages.protocol import Language
from pida_fairseq.neighbours.table import NEIGHBOURS, Table

_SEED = 1
_DRAWS = 2 * NEIGHBOURS  # enough that every row still holds NEIGHBOURS syllables once repeats are dropped


def build(language: Language) -> Table:
    """Each row is a sample without replacement, in the order drawn, so its first k are a sample too."""
    words, in_use = language.phonology.inventory()
    frequencies = 10 ** np.array([language.zipf(word) for word in words[:in_use]])
    # RandomState, unlike default_rng, promises the same stream in every numpy release.
    draws = np.random.RandomState(_SEED).choice(in_use, (len(words), _DRAWS), p=frequencies / frequencies.sum())
    neighbours = np.array(
        [
            [other for other in dict.fromkeys(drawn.tolist()) if other != row][:NEIGHBOURS]
            for row, drawn in enumerate(draws)
        ]
    )
    provenance = {"encoder": "frequent", "inventory": "wordfreq 3.1.1", "seed": _SEED}
    return Table("frequent", words, neighbours, np.zeros(neighbours.shape, np.float32), provenance, language.code)
