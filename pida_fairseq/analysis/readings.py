"""Propose readings: abbreviations and terms that a recogniser keeps writing as other words."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from pida_fairseq.analysis.likeness import kind
from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.analysis.spans import SpanFinder
from pida_fairseq.analysis.spoken import Matches, as_spoken
from pida_fairseq.analysis.words import normalised_words
from pida_fairseq.languages.protocol import Language
from pida_fairseq.writing import Manner, split_punctuation

_FEWEST_SENTENCES = 2  # different ones, for each reading
_LEAST_SHARE, _LEAST_SHARE_TOGETHER = 0.2, 0.5  # of the times that the term is said
_STEADY_SENTENCES, _STEADY_SHARE = 3, 0.75
_MOST_LETTERS = 40
_ATTEMPTS, _LEAST_LIKENESS = 4, 0.8


@dataclass(frozen=True, slots=True)
class _Occurrence:
    written: str
    heard: str
    sentence: str


def propose_readings(pairs: Iterable[Pair], finder: SpanFinder) -> dict[str, list[str]]:
    """Each written form, commonest first, with its spoken forms. Those that `finder` knows are not proposed again."""
    by_term: dict[tuple[str, ...], list[_Occurrence]] = defaultdict(list)
    for pair in pairs:
        for occurrence in _occurrences(pair, finder):
            by_term[finder.keys(occurrence.written)].append(occurrence)
    proposals = {}
    for occurrences in sorted(by_term.values(), key=len, reverse=True):
        spellings = Counter(occurrence.written for occurrence in occurrences)
        # A reading for the lower-case form also holds at the start of a sentence.
        written = next(filter(str.islower, spellings), spellings.most_common(1)[0][0])
        counts = _readings(written, occurrences, finder)
        if sum(counts.values()) >= _LEAST_SHARE_TOGETHER * len(occurrences):
            proposals[written] = list(counts)
    return proposals


def _occurrences(pair: Pair, finder: SpanFinder) -> Iterator[_Occurrence]:
    """Only between two right words, since elsewhere it is not clear which words stand for the term."""
    words = (split_punctuation(chunk)[1] for chunk in unicodedata.normalize("NFC", pair.reference).split())
    terms = {finder.keys(word): word for word in words if _is_term(word, pair.reference, finder.language)}
    if not terms:
        return
    spoken = as_spoken(pair, finder)
    said, matches = spoken.reference.words, Matches(spoken.reference.words, spoken.hypothesis.words)
    written, lengths = spoken.hypothesis.as_written(), {len(keys) for keys in terms}
    for place in (range(start, start + length) for length in lengths for start in range(len(said) - length + 1)):
        term = terms.get(tuple(said[place.start : place.stop]))
        if term and not spoken.reference.spans_in(place):
            around, opposite = matches.between(place.start, place.stop)
            if around == place:
                heard = " ".join(filter(None, written[opposite.start : opposite.stop]))
                yield _Occurrence(term, heard, " ".join(said))


def _is_term(word: str, sentence: str, language: Language) -> bool:
    """A foreign word, or an abbreviation such as THA that also spells a syllable."""
    if not (1 < len(word) <= _MOST_LETTERS and word[0].isalpha()):
        return False
    word_kind = kind(word, language)
    return word_kind == "foreign" or (word_kind == "syllable" and word.isupper() and not sentence.isupper())


def _readings(written: str, occurrences: list[_Occurrence], finder: SpanFinder) -> dict[str, int]:
    """Those ways of hearing a term that are no mishearing, commonest first, with their counts."""
    language, counts = finder.language, {}
    sentences = Counter(heard for heard, _ in {(one.heard, one.sentence) for one in occurrences})
    for heard, count in Counter(occurrence.heard for occurrence in occurrences).most_common():
        words, share = finder.words(heard.split()), count / len(occurrences)
        if sentences[heard] < _FEWEST_SENTENCES or share < _LEAST_SHARE or not _is_harmless(written, words, language):
            continue
        # Only its steadiness shows that ICU is said as "hồi sức tích cực".
        is_steady = sentences[heard] >= _STEADY_SENTENCES and share >= _STEADY_SHARE
        is_translated = is_steady and sum(map(str.isupper, written)) > 1
        # Units such as "mi", "ca" and "la" are also common syllables of names. A word such as "stop" is not.
        is_plain = language.phonology.unit_words.issuperset(language.meaningful.intersection(words))
        if _has_initials(written, words, language) or (
            is_plain and (is_translated or _sounds_like(written, words, language))
        ):
            counts[heard] = count
    return counts


def _is_harmless(written: str, heard: list[str], language: Language) -> bool:
    """Several words of the language, which neither replace nor bring in a negator, a number or a unit."""
    phonology = language.phonology
    keys = {language.key(word) for word in normalised_words(written, language.keeps_apostrophes)}
    if len(heard) < 2 or not keys.isdisjoint(language.meaningful) or keys.issuperset(heard):
        return False
    if phonology.unit_words.issuperset(heard) or not phonology.negators.isdisjoint(heard):
        return False
    # "triệu" in triệu chứng counts nothing.
    numeric = [word for word in heard if word in phonology.number_words]
    if any(word not in phonology.number_homonyms or phonology.number_value([word]) for word in numeric):
        return False
    return all(kind(word, language) == "syllable" or (len(word) == 1 and word.isalpha()) for word in heard)


def _has_initials(written: str, heard: list[str], language: Language) -> bool:
    letters, initials = "".join(filter(str.isalpha, written.lower())), "".join(word[0] for word in heard)
    return language.phonology.bare_letters(letters) == language.phonology.bare_letters(initials)


def _sounds_like(written: str, heard: list[str], language: Language) -> bool:
    """Like one of the ways in which the language spells or respells the term."""
    manners: tuple[Manner, ...] = ("spelled", "respelled") if written.isupper() else ("respelled",)
    attempts = [language.attempt(written, manner, rank) for manner in manners for rank in range(_ATTEMPTS)]
    sounds = language.phonology.bare_letters("".join(heard))
    return any(
        Indel.normalized_similarity(sounds, language.phonology.bare_letters("".join(attempt))) >= _LEAST_LIKENESS
        for attempt in [(written.lower(),), *attempts]
    )
