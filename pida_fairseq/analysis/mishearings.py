"""Which syllable was heard as which: the counted pairs that a table is fitted to."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from pida_fairseq.analysis.align import Alignment
from pida_fairseq.analysis.likeness import kind
from pida_fairseq.languages.protocol import Language
from pida_fairseq.languages.registry import load_language
from pida_fairseq.neighbours.table import Table

DEPTHS = (1, 5, 50)
# By how many of its two neighbours were heard right. Inside a run of errors, the pairing is often chance.
_TRUST = (0.1, 0.4, 1.0)


def is_mishearing(said: str, heard: str, language: Language) -> bool:
    """Whether these are two different syllables, however each is spelled."""
    return kind(said, language) == kind(heard, language) == "syllable" and language.key(said) != language.key(heard)


def count_mishearings(alignments: Iterable[Alignment]) -> dict[tuple[str, str], float]:
    """Weighted counts of (said, heard) syllable keys. Runaway hypotheses are left out."""
    counts: dict[tuple[str, str], float] = defaultdict(float)
    for alignment in alignments:
        if alignment.is_runaway:
            continue
        language = alignment.language
        events, _ = alignment.events()
        right = [True, *(event.heard == (event.word,) for event in events), True]
        for position, word, heard in events:
            if not right[position + 1] and heard and is_mishearing(word, heard[0], language):
                counts[language.key(word), language.key(heard[0])] += _TRUST[right[position] + right[position + 2]]
    return dict(counts)


def substitutions(alignments: Iterable[Alignment]) -> list[tuple[str, str]]:
    """Each (said, heard) pair of syllables."""
    return [pair for one in alignments for pair in one.substituted if is_mishearing(*pair, one.language)]


def ranks(table: Table, pairs: Iterable[tuple[str, str]]) -> list[float]:
    """Where each heard syllable stands among the said one's neighbours, from 1; infinity if it is not there."""
    key = load_language(table.language).key

    @cache
    def places(said: str) -> dict[str, int]:
        return {word: rank for rank, (word, _) in enumerate(table.ranked(said), 1)}

    return [places(said).get(key(heard), math.inf) for said, heard in pairs]


def recall(found: Sequence[float]) -> dict[int, float]:
    """The share of these ranks that lie within each of `DEPTHS`."""
    return {depth: sum(rank <= depth for rank in found) / len(found) for depth in DEPTHS}
