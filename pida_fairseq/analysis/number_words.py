"""Numbers in words: where a sentence spells one, and how."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from pida_fairseq.languages.protocol import Language

Words = tuple[str, ...]

_LONGEST_NUMBER = 24  # words


def _runs(words: Sequence[str], language: Language) -> list[range]:
    number_words = language.phonology.number_words
    runs: list[range] = []
    if not number_words.isdisjoint(words):
        for at in [at for at, word in enumerate(words) if word in number_words]:
            goes_on = runs and runs[-1].stop == at and len(runs[-1]) < _LONGEST_NUMBER
            runs.append(range(runs.pop().start if goes_on else at, at + 1))
    return runs


@lru_cache(maxsize=1 << 16)
def _value(words: Words, language: Language) -> int | None:
    return language.phonology.number_value(words)


def _numbers_from(start: int, run: Words, language: Language) -> Iterator[tuple[int, int]]:
    """The end and value of each number that starts there, the longest first."""
    for end in range(len(run), start, -1):
        if (value := _value(run[start:end], language)) is not None:
            yield end, value


@lru_cache(maxsize=1 << 14)
def _longest_numbers(run: Words, language: Language) -> list[tuple[int, int, int]]:
    found, start = [], 0
    while start < len(run):
        end, value = next(_numbers_from(start, run, language), (start + 1, None))
        if value is not None:
            found.append((start, end, value))
        start = end
    return found


def spelled_numbers(words: Sequence[str], language: Language) -> Iterator[tuple[int, int, int]]:
    """(start, end, value) of each number. A word with other senses is one only where what it counts follows."""
    homonyms, unit_words = language.phonology.number_homonyms, language.phonology.unit_words
    for run in _runs(words, language):
        for first, last, value in _longest_numbers(tuple(words[run.start : run.stop]), language):
            start, end = run.start + first, run.start + last
            if end - start == 1 and words[start] in homonyms:
                following = words[end] if end < len(words) else ""
                if not ((value and following in unit_words) or (end in run and following not in homonyms)):
                    continue
            yield start, end, value


def spellings(words: Sequence[str], language: Language) -> dict[int | str, list[Words]]:
    """Each number that some of these words spell, with the words that do."""
    found: dict[int | str, list[Words]] = {}
    for run in _runs(words, language):
        spelled = tuple(words[run.start : run.stop])
        for start in range(len(spelled)):
            for end, value in _numbers_from(start, spelled, language):
                found.setdefault(value, []).append(spelled[start:end])
    return found


@lru_cache(maxsize=1 << 15)
def in_words(number: int, dialect: int, language: Language) -> Words:
    return tuple(map(language.key, language.speak(str(number), dialect).split()))
