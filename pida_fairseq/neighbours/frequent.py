"""The `frequent` table, the paper's baseline: substitutes drawn by how common they are, whatever they sound like."""

import numpy as np

from pida_fairseq.neighbours.inventory import syllable_inventory
from pida_fairseq.neighbours.table import NEIGHBOURS, Table
from pida_fairseq.vietnamese.frequency import zipf

_SEED = 1
_DRAWS = 2 * NEIGHBOURS  # enough that every row still holds NEIGHBOURS syllables once repeats are dropped


def build() -> Table:
    """Each row is a sample without replacement, in the order drawn, so its first k are a sample too."""
    words, in_use = syllable_inventory()
    frequencies = 10 ** np.array([zipf(word) for word in words[:in_use]])
    # RandomState, unlike default_rng, promises the same stream in every numpy release.
    draws = np.random.RandomState(_SEED).choice(in_use, (len(words), _DRAWS), p=frequencies / frequencies.sum())
    neighbours = np.array(
        [
            [other for other in dict.fromkeys(drawn.tolist()) if other != row][:NEIGHBOURS]
            for row, drawn in enumerate(draws)
        ]
    )
    provenance = {"encoder": "frequent", "inventory": "wordfreq 3.1.1", "seed": _SEED}
    return Table("frequent", words, neighbours, np.zeros(neighbours.shape, np.float32), provenance)
