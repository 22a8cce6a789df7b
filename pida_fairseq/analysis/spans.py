"""Find the parts of a sentence that can be said in several ways: numbers, signs and abbreviations."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, chain
from typing import Literal

from pida_fairseq.analysis.likeness import kind
from pida_fairseq.analysis.number_words import spelled_numbers
from pida_fairseq.analysis.words import chunk_words
from pida_fairseq.languages.protocol import Language
from pida_fairseq.noise.cache import Cache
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


@dataclass(slots=True)
class Sentence:
    written: list[str]  # the words that WER counts
    keys: list[str]  # of those words
    spans: list[Span]  # in order, without overlaps


@dataclass(frozen=True, slots=True)
class _Chunk:
    """Text between spaces."""

    text: str  # as the language reads it: in NFC, without invisible characters
    words: tuple[str, ...]
    keys: tuple[str, ...]
    may_start_expression: bool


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
        self._chunks = Cache(self._read_chunk, 1 << 17)
        self._as_written = lru_cache(maxsize=1 << 14)(self._split_as_written)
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

    def keys(self, chunk: str) -> tuple[str, ...]:
        """Of the words that WER counts."""
        return self._chunks[chunk].keys

    def words(self, chunks: Iterable[str]) -> list[str]:
        return [key for chunk in chunks for key in self._chunks[chunk].keys]

    def find(self, text: str, with_spelled_numbers: bool) -> Sentence:
        chunks = list(map(self._chunks.__getitem__, text.split()))
        written: list[str] = []
        keys: list[str] = []
        may_hold_expression = False
        for chunk in chunks:
            written += chunk.words
            keys += chunk.keys
            may_hold_expression |= chunk.may_start_expression
        spans = list(self._expressions(chunks)) if may_hold_expression else []
        if not self._first_keys.isdisjoint(keys):
            spans += self._abbreviations_in(keys, chunks)
        if with_spelled_numbers:
            for start, end, value in spelled_numbers(keys, self.language):
                spelled = tuple(keys[start:end])
                spans.append(Span(start, end, " ".join(written[start:end]), (spelled, (value,)), "spelled"))
        return Sentence(written, keys, _without_overlaps(spans) if len(spans) > 1 else spans)

    def _read_chunk(self, chunk: str) -> _Chunk:
        text, words = unicodedata.normalize("NFC", visible(chunk)), chunk_words(chunk, self.language.keeps_apostrophes)
        keys = tuple(map(self.language.key, words))
        is_short = 0 < len(text) <= _LONGEST_EXPRESSION
        may_start = is_short and (_has_digits(text) or self.language.may_start_expression(text))
        return _Chunk(text or chunk, words, words if keys == words else keys, may_start)

    def _parse_scripts(self, reading: str) -> tuple[Script, ...]:
        script = tuple(map(_item, self.words(reading.split())))
        return (script, *self.language.phonology.rewordings(script))

    def _split_as_written(self, text: str) -> Script:
        """Digits, letters and marks apart, so that `500mg` is `500 mg`."""
        return tuple(_item(self.language.key(part)) for part in _WRITTEN_PART.findall(fold(text)))

    def _expressions(self, read: list[_Chunk]) -> Iterator[Span]:
        chunks, starts = [chunk.text for chunk in read], [0, *accumulate([len(chunk.keys) for chunk in read])]
        end = 0
        for at in [at for at, chunk in enumerate(read) if chunk.may_start_expression]:
            if at < end:
                continue
            found = self.language.expression_at(chunks, at)
            if not (found or _has_digits("".join(read[at].keys))):
                continue
            end = at + (found.length if found else 1)
            text = " ".join(chunks[at:end])
            if found:
                text = text.removeprefix(found.prefix).removesuffix(found.suffix).strip()
            if found and found.scripts:
                spoken = (script for _, reading in found.scripts for script in self._scripts(reading))
                scripts = tuple(dict.fromkeys([*spoken, self._as_written(text)]))
                yield Span(starts[at], starts[end], text, scripts, "expression")
            elif _has_digits(words := " ".join(self.words(chunks[at:end]))):
                scripts = (self._as_written(words), self._as_written(text))
                yield Span(starts[at], starts[end], text if found else words, scripts, "doubt")

    def _abbreviations_in(self, keys: list[str], chunks: list[_Chunk]) -> Iterator[Span]:
        text = " ".join([chunk.text for chunk in chunks])
        for start in [at for at, key in enumerate(keys) if key in self._first_keys]:
            for found in self._abbreviations[keys[start]]:
                end = start + len(found.keys)
                if keys[start:end] == found.keys and (not found.needs_case or found.written in text):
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
