"""Rewrite a reference and a hypothesis as speech, each number and abbreviation in the reading nearest to the other."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice, product

from rapidfuzz.distance import Levenshtein

from pida_fairseq.analysis.align import MAX_WORDS, Alignment, align_words, check_size
from pida_fairseq.analysis.number_words import Words, in_words, spellings
from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.analysis.spans import Script, Sentence, Span, SpanFinder
from pida_fairseq.errors import PidaError
from pida_fairseq.languages.protocol import Language

MAX_SPOKEN_WORDS = 5 * MAX_WORDS
_ROUNDS = 3
_MARGIN = 3  # words on each side of a span that are weighed with it
_WIDEST = 300  # a longer stretch with no right word is not speech misheard, and keeps its likeliest readings
_MAX_SPELLINGS = 16  # of one script


class Speech:
    """A sentence's word keys, with each span in one of its forms."""

    __slots__ = ("forms", "places", "sentence", "spans", "words")

    def __init__(self, sentence: Sentence, forms: list[Words]) -> None:
        self.sentence, self.spans = sentence, sentence.spans
        self.say(forms)

    def say(self, forms: list[Words]) -> None:
        words: list[str] = []
        keys, places, done = self.sentence.keys, [], 0
        for span, form in zip(self.spans, forms, strict=True):
            words += keys[done : span.start]
            places.append(range(len(words), len(words) + len(form)))
            words += form
            done = span.end
        self.forms, self.places, self.words = forms, places, words + keys[done:] if forms else keys

    def spans_in(self, place: range) -> list[tuple[Span, range]]:
        """Those with a word in this part of `words`, and where each stands."""
        first = bisect_right(self.places, place.start, key=lambda own: own.stop)
        last = bisect_left(self.places, place.stop, key=lambda own: own.start)
        return list(zip(self.spans[first:last], self.places[first:last], strict=True))

    def has_digits(self, place: range) -> bool:
        return any(span.has_digits for span, _ in self.spans_in(place))

    def as_written(self) -> list[str]:
        """For each of `words`, how it was written. A span's text stands for its first word alone."""
        written = self.sentence.written.copy()
        for span, form in zip(reversed(self.spans), reversed(self.forms), strict=True):
            written[span.start : span.end] = [span.text, *[""] * len(form)][: len(form)]
        return written


class Matches:
    """The words that two sentences share, in an alignment with the fewest edits."""

    def __init__(self, ours: list[str], theirs: list[str]) -> None:
        self._blocks = Levenshtein.editops(ours, theirs).as_matching_blocks()  # the last is empty, at both ends
        self._starts = [block.a for block in self._blocks]

    def between(self, start: int, stop: int) -> tuple[range, range]:
        """Ours and theirs, from the last match before `start` to the first from `stop` on, without those two."""
        our_start = their_start = 0
        if before := bisect_left(self._starts, start):
            block = self._blocks[before - 1]
            into = min(block.size, start - block.a)
            our_start, their_start = block.a + into, block.b + into
        after = bisect_right(self._starts, stop)
        block = self._blocks[max(after - 1, 0)]
        if not block.a <= stop < block.a + block.size:
            block = self._blocks[min(after, len(self._blocks) - 1)]
        into = min(max(stop - block.a, 0), block.size)
        return range(our_start, block.a + into), range(their_start, block.b + into)


@dataclass(frozen=True, slots=True)
class SpokenPair:
    pair: Pair
    reference: Speech
    hypothesis: Speech
    language: Language

    @property
    def errors(self) -> int:
        return Levenshtein.distance(self.reference.words, self.hypothesis.words)

    def align(self) -> Alignment:
        return align_words(self.reference.words, self.hypothesis.words, self.language)

    def align_as_written(self) -> Alignment:
        """What `align(pair)` gives, without reading the texts again."""
        return align_words(self.reference.sentence.written, self.hypothesis.sentence.written, self.language)


def as_spoken(pair: Pair, finder: SpanFinder) -> SpokenPair:
    check_size(pair)
    language = finder.language
    said = finder.find(pair.reference, with_spelled_numbers=True)
    heard = finder.find(pair.hypothesis, with_spelled_numbers=False)
    reference = Speech(said, _first_forms(said.spans, heard.spans, language))
    hypothesis = Speech(heard, _first_forms(heard.spans, said.spans, language))
    if max(len(reference.words), len(hypothesis.words)) > MAX_SPOKEN_WORDS:
        raise PidaError(f"{pair.origin}: over {MAX_SPOKEN_WORDS:,} words when read aloud; split it into sentences")
    for _ in range(_ROUNDS if said.spans or heard.spans else 0):
        # Both sides take their turn, so `or` would not do.
        if not _move_toward(hypothesis, reference, language) | _move_toward(reference, hypothesis, language):
            break
    return SpokenPair(pair, reference, hypothesis, language)


def _first_forms(spans: list[Span], others: list[Span], language: Language) -> list[Words]:
    """The likeliest reading, unless the other side has a span that may be read alike."""
    if not spans:
        return []
    shared = {script for span in others for script in span.scripts}
    return [
        _say(span.scripts[0], 0, language)
        if span.kind == "spelled"
        else _say(next(filter(shared.__contains__, span.scripts), span.scripts[0]), 0, language)
        for span in spans
    ]


@lru_cache(maxsize=1 << 15)
def _say(script: Script, dialect: int, language: Language) -> Words:
    parts = (in_words(item, dialect, language) if isinstance(item, int) else (item,) for item in script)
    return tuple(chain.from_iterable(parts))


def _move_toward(speech: Speech, other: Speech, language: Language) -> bool:
    """Give each span the form that leaves the fewest edits round it, and say whether any changed."""
    if not speech.spans or speech.words == other.words:
        return False
    matches, forms = Matches(speech.words, other.words), speech.forms.copy()
    for at, (span, place) in enumerate(zip(speech.spans, speech.places, strict=True)):
        opposite = matches.between(place.start, place.stop)[1]
        facing = tuple(other.words[opposite.start : min(opposite.stop, opposite.start + _WIDEST)])
        if facing == forms[at]:
            continue
        ours, theirs = matches.between(place.start - _MARGIN, place.stop + _MARGIN)
        if max(len(ours), len(theirs)) > _WIDEST:
            continue
        before, after = speech.words[ours.start : place.start], speech.words[place.stop : ours.stop]
        target = other.words[theirs.start : theirs.stop]
        in_full = span.has_digits and other.has_digits(opposite)
        edits: dict[Words, int] = {}
        for form in chain([forms[at]], _forms(span, target, in_full, language)):
            if form not in edits:
                edits[form] = Levenshtein.distance([*before, *form, *after], target)
                if form == facing or not edits[form]:
                    break
        forms[at] = min(edits, key=edits.__getitem__)
    if forms == speech.forms:
        return False
    speech.say(forms)
    return True


def _forms(span: Span, target: Sequence[str], in_full: bool, language: Language) -> Iterator[Words]:
    """Each script in each dialect, and with its numbers as `target` spells them.

    With `in_full`, no number is shortened: "hai ba" is a way to say 23, but where digits stand, 2-3 is not 23.
    """
    for script, form in _candidates(span, target, language):
        if not in_full or len(form) >= len(_say(script, 0, language)):
            yield form


def _candidates(span: Span, target: Sequence[str], language: Language) -> Iterator[tuple[Script, Words]]:
    for dialect in range(1 if span.kind == "spelled" else len(language.dialect_weights)):
        for script in span.scripts:
            yield script, _say(script, dialect, language)
    if span.kind != "abbreviation" and (spelled := spellings(target, language)):
        for script in span.scripts:
            if not spelled.keys().isdisjoint(script):
                options = [dict.fromkeys(spelled.get(item) or [_say((item,), 0, language)]) for item in script]
                for parts in islice(product(*options), _MAX_SPELLINGS):
                    yield script, tuple(chain.from_iterable(parts))
