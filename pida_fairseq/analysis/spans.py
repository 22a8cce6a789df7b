"""Find the parts of a sentence that can be said in several ways: numbers, signs and abbreviations."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, chain
from typing import Literal

from pida_fairseq.analysis.likeness import kind
from pida_fairseq.analysis.number_words import spelled_numbers
from pida_fairseq.analysis.words import chunk_words
from pida_fairseq.languages.protocol import Language
from pida_fairseq.writing import fold, visible

# Word keys, and whole numbers that are still to be put into words.
Script = tuple[str | int, ...]

_LONGEST_EXPRESSION = 200  # characters
_WHOLE_NUMBER = re.compile("0|[1-9][0-9]{0,14}")
# A hyphen beside a letter only joins, as in COVID-19. Any other mark may change the value.
_WRITTEN_PART = re.compile(r"\d+|[^\W\d_]+|(?<![^\W\d])-(?![^\W\d])|[^\w\s-]")


@dataclass(frozen=True, slots=True)
class Span:
    start: int  # among the sentence's words
    end: int
    text: str
    scripts: tuple[Script, ...]  # likeliest first
    # An "expression" holds digits or signs. So does a "doubt", whose reading the language cannot tell.
    kind: Literal["expression", "doubt", "spelled", "abbreviation"]

    @property
    def has_number(self) -> bool:
        return self.kind in ("doubt", "spelled") or any(isinstance(item, int) for item in self.scripts[0])

    @property
    def has_digits(self) -> bool:
        return self.kind in ("expression", "doubt")


@dataclass(frozen=True, slots=True)
class _Abbreviation:
    written: str
    keys: list[str]
    scripts: tuple[Script, ...]
    needs_case: bool  # in lower case it is an ordinary word


class SpanFinder:
    """`readings` adds the user's written forms, each with its spoken forms, to the language's abbreviations."""

    def __init__(self, language: Language, readings: Mapping[str, Sequence[str]]) -> None:
        self.language, self.readings = language, readings
        self.keys = lru_cache(maxsize=1 << 16)(self._keys)
        self._may_start = lru_cache(maxsize=1 << 16)(self._may_start_expression)
        self._scripts = lru_cache(maxsize=1 << 14)(self._parse_scripts)
        self._abbreviations: dict[str, list[_Abbreviation]] = defaultdict(list)
        for written, spoken in chain(language.abbreviations().items(), readings.items()):
            if keys := self.words(written.split()):
                scripts = (self._as_written(" ".join(keys)), *chain.from_iterable(map(self._scripts, spoken)))
                needs_case = not written.islower() and all(kind(key, language) == "syllable" for key in keys)
                self._abbreviations[keys[0]].append(_Abbreviation(written, keys, scripts, needs_case))
        for word in language.phonology.number_words:
            if len(scripts := self._scripts(word)) > 1:
                self._abbreviations[word].append(_Abbreviation(word, [word], scripts, needs_case=False))
        self._first_keys = frozenset(self._abbreviations)

    def words(self, chunks: Sequence[str]) -> list[str]:
        """The keys of the words that WER counts."""
        return list(chain.from_iterable(map(self.keys, chunks)))

    def find(self, text: str, with_spelled_numbers: bool) -> tuple[list[str], list[Span]]:
        """A sentence's words, and its spans, in order and without overlaps."""
        text = unicodedata.normalize("NFC", visible(text))
        chunks = text.split()
        words = self.words(chunks)
        spans: list[Span] = []
        if any(map(self._may_start, chunks)):
            spans += self._expressions(chunks)
        if not self._first_keys.isdisjoint(words):
            spans += self._abbreviations_in(words, text)
        if with_spelled_numbers:
            for start, end, value in spelled_numbers(words, self.language):
                spelled = tuple(words[start:end])
                spans.append(Span(start, end, " ".join(spelled), (spelled, (value,)), "spelled"))
        return words, _without_overlaps(spans) if len(spans) > 1 else spans

    def _keys(self, chunk: str) -> tuple[str, ...]:
        return tuple(map(self.language.key, chunk_words(chunk)))

    def _may_start_expression(self, chunk: str) -> bool:
        return len(chunk) <= _LONGEST_EXPRESSION and (_has_digits(chunk) or self.language.may_start_expression(chunk))

    def _parse_scripts(self, reading: str) -> tuple[Script, ...]:
        script = tuple(map(_item, self.words(reading.split())))
        return (script, *self.language.phonology.rewordings(script))

    def _as_written(self, text: str) -> Script:
        """Digits, letters and marks apart, so that `500mg` is `500 mg`."""
        return tuple(_item(self.language.key(part)) for part in _WRITTEN_PART.findall(fold(text)))

    def _expressions(self, chunks: list[str]) -> Iterator[Span]:
        starts = [0, *accumulate(map(len, map(self.keys, chunks)))]
        end = 0
        for at in [at for at, chunk in enumerate(chunks) if self._may_start(chunk)]:
            if at < end:
                continue
            found = self.language.expression_at(chunks, at)
            if not (found or _has_digits("".join(self.keys(chunks[at])))):
                continue
            end = at + (found.length if found else 1)
            text = " ".join(chunks[at:end])
            if found:
                text = text.removeprefix(found.prefix).removesuffix(found.suffix).strip()
            if found and found.scripts:
                read = (script for _, reading in found.scripts for script in self._scripts(reading))
                scripts = tuple(dict.fromkeys([*read, self._as_written(text)]))
                yield Span(starts[at], starts[end], text, scripts, "expression")
            elif _has_digits(words := " ".join(self.words(chunks[at:end]))):
                scripts = (self._as_written(words), self._as_written(text))
                yield Span(starts[at], starts[end], text if found else words, scripts, "doubt")

    def _abbreviations_in(self, words: list[str], text: str) -> Iterator[Span]:
        for start, word in enumerate(words):
            for found in self._abbreviations.get(word, ()):
                end = start + len(found.keys)
                if words[start:end] == found.keys and (not found.needs_case or found.written in text):
                    yield Span(start, end, found.written, found.scripts, "abbreviation")


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def _item(key: str) -> str | int:
    return int(key) if _WHOLE_NUMBER.fullmatch(key) else key


def _without_overlaps(spans: list[Span]) -> list[Span]:
    """The first and longest wins. Spans of the same words pool their scripts."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, span.end > span.start, -span.end)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
        elif (span.start, span.end) == (kept[-1].start, kept[-1].end):
            kept[-1] = replace(kept[-1], scripts=kept[-1].scripts + span.scripts)
    return kept
