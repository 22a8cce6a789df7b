"""Which syllable was heard as which: the counted pairs that a table is fitted to."""

from collections import defaultdict
from collections.abc import Iterable

from pida_fairseq.analysis.align import Alignment
from pida_fairseq.analysis.likeness import kind
from pida_fairseq.languages.protocol import Language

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
