"""The quantities of a reference, each a number or sign with its unit, and which of them the recogniser changed."""

from collections.abc import Iterator
from dataclasses import dataclass

from pida_fairseq.analysis.number_words import Words
from pida_fairseq.analysis.spans import Span
from pida_fairseq.analysis.spoken import Matches, Speech, SpokenPair
from pida_fairseq.languages.phonology import Phonology
from pida_fairseq.languages.protocol import Language

_MAX_EXTRA_WORDS = 30  # by which what was heard may outgrow the quantity


@dataclass(frozen=True, slots=True)
class ChangedQuantity:
    reference: str
    hypothesis: str  # what stands in its place; empty if nothing does
    origin: str  # the file and line


def quantities(speech: Speech, language: Language) -> list[range]:
    """Where each stands among the words. It takes in a sign in words before it, and the unit that follows."""
    words, phonology = speech.words, language.phonology
    cores = [
        (span, _without_code_letters(span, place, form, phonology))
        for span, place, form in zip(speech.spans, speech.places, speech.forms, strict=True)
        if span.kind != "abbreviation" and (span.has_number or not language.meaningful.isdisjoint(form))
    ]
    found: list[range] = []
    done = 0
    for at, (span, place) in enumerate(cores):
        start, stop = place.start, place.stop
        limit = cores[at + 1][1].start if at + 1 < len(cores) else len(words)
        while stop < limit and (words[stop] in phonology.unit_words or _is_numeric(words[stop], phonology)):
            stop += 1
        if start > done:
            start -= words[start - 1] in phonology.sign_words
        elif found and (not span.has_number or words[start - 1] in phonology.sign_words):
            start = found.pop().start  # the unit of the number before it, or its decimals
        found.append(range(start, stop))
        done = stop
    return found


def _without_code_letters(span: Span, place: range, form: Words, phonology: Phonology) -> range:
    """In B12 or COVID-19 only the number counts: the letters are a name, which has no one right reading."""
    numeric = [at for at, word in zip(place, form, strict=True) if word in phonology.number_words]
    is_code = span.has_number and span.text[0].isalpha() and numeric and numeric[0] > place.start
    return range(numeric[0], numeric[-1] + 1) if is_code else place


def _is_numeric(word: str, phonology: Phonology) -> bool:
    return word in phonology.number_words and word not in phonology.number_homonyms


def changed_quantities(spoken: SpokenPair, places: list[range]) -> Iterator[ChangedQuantity]:
    """Those of the reference's `places` that lost or changed a word, or gained a number word at an end."""
    reference, hypothesis, phonology = spoken.reference, spoken.hypothesis, spoken.language.phonology
    if not places or reference.words == hypothesis.words:
        return
    matches = Matches(reference.words, hypothesis.words)
    changed = []
    for place in places:
        around, opposite = matches.between(place.start, place.stop)
        opposite = opposite[: len(around) + _MAX_EXTRA_WORDS]
        said = reference.words[place.start : place.stop]
        if len(around) > len(place) + _MAX_EXTRA_WORDS:
            opposite = opposite[place.start - around.start :][: len(place)]
            around = place
        if not _is_among(said, hypothesis.words[opposite.start : opposite.stop], phonology):
            extra = place.start - around.start, around.stop - place.stop
            heard = _trimmed(opposite, *extra, hypothesis.words, phonology)
            changed.append((place, heard))
    if changed:
        texts = reference.as_written(), hypothesis.as_written()
        for place, heard in changed:
            said_text, heard_text = _quoted(reference, texts[0], place), _quoted(hypothesis, texts[1], heard)
            yield ChangedQuantity(said_text, heard_text, spoken.pair.origin)


def _quoted(speech: Speech, as_written: list[str], place: range) -> str:
    """With the whole of a span that it starts in."""
    if not place:
        return ""
    start = min([place.start, *(own.start for _, own in speech.spans_in(place))])
    return " ".join(filter(None, as_written[start : place.stop]))


def _is_among(said: list[str], heard: list[str], phonology: Phonology) -> bool:
    """Whether `heard`, which is otherwise wrong words, holds `said` with no further number word beside it."""
    for at in range(len(heard) - len(said) + 1):
        end = at + len(said)
        before, after = heard[max(at - 1, 0) : at], heard[end : end + 1]
        if heard[at:end] != said or not phonology.sign_words.isdisjoint(before):
            continue
        # A unit before a number counts for nothing: "năm", year, is also five, and is often added to a date.
        if phonology.number_words.isdisjoint([*(word for word in before if word not in phonology.unit_words), *after]):
            return True
    return False


def _trimmed(heard: range, before: int, after: int, words: list[str], phonology: Phonology) -> range:
    """Without the words that stand for the quantity's wrong neighbours, `before` and `after` it."""

    def is_other(at: int) -> bool:
        return not any(
            words[at] in kind for kind in (phonology.number_words, phonology.sign_words, phonology.unit_words)
        )

    while before and len(heard) > 1 and is_other(heard[0]):
        heard, before = heard[1:], before - 1
    while after and len(heard) > 1 and is_other(heard[-1]):
        heard, after = heard[:-1], after - 1
    return heard
