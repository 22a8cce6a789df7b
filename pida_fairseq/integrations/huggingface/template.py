"""Tell a source from the prompt's template around it, by what a sample of rows shares."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Prefix

from pida_fairseq.languages.protocol import Language

_LABEL = re.compile(r"\S+:(?!\S)|<[^\s<>]+>")
_PART_OF_FIRST_WORD = re.compile(r"\w+\Z")
_END_OF_SENTENCE = re.compile(r"\A[\w.?!…]+")
_RECURS_IN = 0.05
_MAX_LEFTOVER_ROWS = 0.2
# Short before, where earlier turns differ. Long after, to reach the role of the next turn.
_CONTEXT_BEFORE, _CONTEXT_AFTER = 16, 64


def shared_start(texts: Sequence[str]) -> str:
    return texts[0][: min(Prefix.similarity(texts[0], text) for text in texts)] if texts else ""


def shared_end(texts: Sequence[str]) -> str:
    return shared_start([text[::-1] for text in texts])[::-1]


@dataclass(frozen=True)
class Frame:
    """The text that stands before and after every source."""

    opening: str = ""
    closing: str = ""

    @classmethod
    def around_turns(cls, turns: Sequence[str]) -> "Frame":
        """All that the turns share, less the letters and the full stop that their sources happen to share."""
        opening = _PART_OF_FIRST_WORD.sub("", shared_start(turns))
        closing = shared_end([turn[len(opening) :] for turn in turns])
        return cls(opening, _END_OF_SENTENCE.sub("", closing))

    @classmethod
    def around_sources(cls, texts: Sequence[str]) -> "Frame":
        """In text that is named as the source, only what is plainly a prompt, by its colon or its line break."""
        shared = cls.around_turns(texts)
        opening = shared.opening[: max(shared.opening.rfind(":"), shared.opening.rfind("\n")) + 1]
        if "\n" in shared.closing:
            return cls(opening, shared.closing[shared.closing.index("\n") :])
        return cls(opening, shared.closing if shared.closing.rstrip().endswith(":") else "")

    def fits(self, text: str) -> bool:
        return text.startswith(self.opening) and text.endswith(self.closing)

    def inside(self, text: str) -> tuple[int, str]:
        """Where the source starts, and the source without the spaces around it."""
        start = len(self.opening) if text.startswith(self.opening) else 0
        source = text[start:].removesuffix(self.closing)
        return start + len(source) - len(source.lstrip()), source.strip()


def leftover_template(sources: Iterable[str], language: Language) -> str | None:
    """A label or an instruction that many of the supposed sources hold, as when the template varies between rows."""
    marks = [_template_marks(source, language) for source in set(sources)]
    counts = Counter(mark for row in marks for mark in row)
    recurring = {mark for mark, count in counts.items() if count >= max(2, _RECURS_IN * len(marks))}
    if sum(bool(row & recurring) for row in marks) <= _MAX_LEFTOVER_ROWS * len(marks):
        return None
    return max(sorted(recurring), key=counts.__getitem__)


def _template_marks(source: str, language: Language) -> set[str]:
    words = source.split()
    edges = [" ".join(words[:3]), " ".join(words[-3:])] if len(words) > 3 else []
    return {*_LABEL.findall(source), *(edge for edge in edges if not language.share_of([edge]))}


def occurrences(text: str, part: str) -> list[int]:
    starts, start = [], text.find(part)
    while part and start >= 0:
        starts.append(start)
        start = text.find(part, start + len(part))
    return starts


@dataclass(frozen=True)
class Place:
    """What stands next to a source. It picks the source out where the same words are in the template or the answer."""

    before: str = ""
    after: str = ""

    @classmethod
    def learn(cls, examples: Iterable[tuple[str, str]]) -> "Place":
        """From (text, source) pairs."""
        cuts = [text.partition(source) for text, source in examples if text.count(source) == 1]
        befores = [before[-_CONTEXT_BEFORE:] for before, _, _ in cuts]
        return cls(shared_end(befores), shared_start([after[:_CONTEXT_AFTER] for _, _, after in cuts]))

    def best_first(self, text: str, source: str, starts: Sequence[int]) -> list[int]:
        """Equally good `starts` keep their order."""

        def likeness(start: int) -> tuple[int, bool]:
            end = start + len(source)
            before, after = text[max(0, start - _CONTEXT_BEFORE) : start], text[end : end + _CONTEXT_AFTER]
            is_whole = not before[-1:].isalnum() and not after[:1].isalnum()
            return len(shared_end([before, self.before])) + len(shared_start([after, self.after])), is_whole

        return sorted(starts, key=likeness, reverse=True) if len(starts) > 1 else list(starts)
