"""The `features` encoder: neighbours by the articulatory features of their pronunciation."""

from typing import cast

from pida_fairseq.languages.phonology import SyllablePhonology
from pida_fairseq.languages.protocol import Language
from pida_fairseq.neighbours.search import nearest, unit_length
from pida_fairseq.neighbours.table import Table


def build(language: Language) -> Table:
    words, in_use = language.phonology.inventory()
    vectors = unit_length(cast(SyllablePhonology, language.phonology).articulation(words))
    provenance = {"encoder": "features", "inventory": "wordfreq 3.1.1", "features": "panphon"}
    return Table("features", words, *nearest(vectors, vectors[:in_use]), provenance, language.code)
