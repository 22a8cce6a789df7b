"""Sum up the neighbours of an expression, in so few values that readings can be remembered by them."""

from collections.abc import Sequence
from typing import NamedTuple

from pida_fairseq.vietnamese.expressions.cues import COUNTING, PERIODS, TOPICS, needs_topics
from pida_fairseq.vietnamese.expressions.pieces import PIECES

_CHUNKS_BEFORE, _CHUNKS_AFTER = 8, 4


class Context(NamedTuple):
    before: str  # the cue of the word before it; "edge" after punctuation, and "start" if there is none
    after: str
    topics: frozenset[str] = frozenset()

    @property
    def counts(self) -> bool:
        """Whether what follows is counted or measured."""
        return self.after in COUNTING

    @property
    def is_unknown(self) -> bool:
        return self.before == "unknown"

    def is_about(self, *topics: str) -> bool:
        return not self.topics.isdisjoint(topics)

    def following(self, word: str) -> "Context":
        """The context of what comes straight after `word`, inside the same expression."""
        return self._replace(before=PIECES[word].as_before)


NO_CONTEXT = Context("unknown", "unknown")


def cue_before(chunks: Sequence[str], at: int) -> str:
    """What the chunk before `chunks[at]` says of it, were there no punctuation at the start of `chunks[at]`."""
    if not at:
        return "start"
    cue = PIECES[chunks[at - 1]].as_before
    if cue in PERIODS and at > 1 and PIECES[chunks[at - 2]].as_before == "every":
        return "word"  # "mỗi ngày 5-10 ca" names no date
    return cue


def context_of(chunks: Sequence[str], at: int, end: int, text: str) -> Context:
    """The context of `chunks[at:end]`, which spell `text`."""
    before = "edge" if PIECES[chunks[at]].prefix else cue_before(chunks, at)
    after = PIECES[chunks[end]].as_after if end < len(chunks) and not PIECES[chunks[end - 1]].suffix else "edge"
    if not needs_topics(text):
        return Context(before, after)
    near = [*chunks[max(0, at - _CHUNKS_BEFORE) : at], *chunks[end : end + _CHUNKS_AFTER]]
    return Context(before, after, _topics(near))


def _topics(chunks: list[str]) -> frozenset[str]:
    found: list[str] = []
    previous = ""
    for chunk in chunks:
        for word in PIECES[chunk].syllables:
            if entry := TOPICS.get(word):
                found += entry.get(previous, entry[""])
            previous = word
    return frozenset(found)
