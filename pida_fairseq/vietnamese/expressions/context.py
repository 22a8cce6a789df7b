"""Sum up the neighbours of an expression, in so few values that readings can be remembered by them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pida_fairseq.vietnamese.expressions.cues import COUNTING, TOPICS
from pida_fairseq.vietnamese.expressions.pieces import MAX_CHARACTERS, PIECES

_WORDS_BEFORE, _WORDS_AFTER = 8, 4
_NO_TOPICS: frozenset[str] = frozenset()
_SENSE_IN_DOUBT = re.compile(r"[-/:+'IVXivx]|[0-9] ?[gkKpwW]$|[0-9]m[0-9]|[0-9] [0-9]")


class Context(NamedTuple):
    before: str  # the cue of the word before it, or "edge" after punctuation
    after: str
    topics: frozenset[str] = _NO_TOPICS

    @property
    def counts(self) -> bool:
        """Whether what follows is counted or measured."""
        return self.after in COUNTING

    @property
    def is_unknown(self) -> bool:
        return self.before == "unknown"

    def following(self, word: str) -> "Context":
        """The context of what comes straight after `word`, inside the same expression."""
        return self._replace(before=PIECES[word].as_before)


NO_CONTEXT = Context("unknown", "unknown")


def context_of(chunks: Sequence[str], at: int, end: int, text: str) -> Context:
    """The context of `chunks[at:end]`, which spell `text`."""
    before = PIECES[chunks[at - 1]].as_before if at and not PIECES[chunks[at]].prefix else "edge"
    after = PIECES[chunks[end]].as_after if end < len(chunks) and not PIECES[chunks[end - 1]].suffix else "edge"
    if not _SENSE_IN_DOUBT.search(text):
        return Context(before, after)
    return Context(before, after, _topics(chunks, at, end))


def _topics(chunks: Sequence[str], at: int, end: int) -> frozenset[str]:
    near = [*chunks[max(0, at - _WORDS_BEFORE) : at], *chunks[end : end + _WORDS_AFTER]]
    cores = [PIECES[chunk].core for chunk in near if len(chunk) <= MAX_CHARACTERS]
    words = " ".join(cores).lower().replace("_", " ").split()
    return frozenset([TOPICS[found] for found in TOPICS.keys() & (*words, *map(" ".join, pairwise(words)))])
