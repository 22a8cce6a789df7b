"""What an English translation changes that matters: quantities, negations, and words that reverse an instruction."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pida_fairseq.evaluation.changes import Change
from pida_fairseq.evaluation.english.numbers import read_numbers
from pida_fairseq.evaluation.english.polarity import read_polarity
from pida_fairseq.evaluation.english.polarity_changes import polarity_changes
from pida_fairseq.evaluation.english.quantities import read_quantities
from pida_fairseq.evaluation.english.quantity_changes import quantity_changes
from pida_fairseq.evaluation.english.tokens import tokenise, unescape

COUNTS = (
    *("numbers", "numbers_lost", "numbers_invented", "negations", "negations_lost", "negations_invented"),
    *("quantities", "quantities_changed", "polarity_changed", "sentences_changed"),
)

_NEGATION = re.compile(
    r"\b(?:not|no(?!\.\s?\d)|never|none|nobody|nothing|nowhere|neither|nor|cannot|without)\b|n ?['’]t\b"
)
_SELDOM_A_NUMBER = re.compile(
    r"\b(?:no|the|this|that|which|each|any|every)[ -]one\b(?![ -](?:hundred|thousand|[mb]illion))"
    r"|(?<!ty[ -])\b(?:one(?= of\b| another\b|['’]s\b)|first|second)\b"
)


class Comparison(NamedTuple):
    counts: tuple[int, ...]  # in the order of `COUNTS`
    changes: list[Change]


class _Reading:
    """All that is compared of one sentence."""

    def __init__(self, text: str) -> None:
        text = unescape(text)
        lower = text.lower()
        self.numbers = self.firm_numbers = Counter(read_numbers(lower))
        if "one" in lower or "first" in lower or "second" in lower:
            self.firm_numbers = Counter(read_numbers(_SELDOM_A_NUMBER.sub(";", lower)))
        self.negators = len(_NEGATION.findall(lower))
        self.sentence = tokenise(text)
        self.quantities = read_quantities(self.sentence)
        self.polarity = read_polarity(self.sentence)

    def numbers_not_in(self, other: "_Reading") -> int:
        """A "first", or the "one" of "no one", may stand for a 1 on the other side, but is itself never lost."""
        if self.firm_numbers == other.firm_numbers:
            return 0
        return (self.firm_numbers - other.firm_numbers - (other.numbers - other.firm_numbers)).total()


def compare_sentences(references: Sequence[str], systems: Sequence[Sequence[str]]) -> Iterator[list[Comparison]]:
    """For each reference, how each system's translation compares with it."""
    for reference, *translations in zip(references, *systems, strict=True):
        expected = _Reading(reference)
        compared = {
            text: _compare(expected, expected if text == reference else _Reading(text)) for text in set(translations)
        }
        yield [compared[text] for text in translations]


def fidelity_statistics(references: Sequence[str], translations: Sequence[str]) -> np.ndarray:
    """A row a sentence, with the columns `COUNTS`. `numbers`, `negations` and `quantities` are the reference's."""
    rows = [comparison.counts for (comparison,) in compare_sentences(references, [translations])]
    return np.array(rows, dtype=int).reshape(-1, len(COUNTS))


def _compare(expected: _Reading, found: _Reading) -> Comparison:
    quantities, polarity = [], []
    if found is not expected:
        quantities = quantity_changes(expected.sentence, expected.quantities, found.sentence, found.quantities)
        polarity = polarity_changes(expected.sentence, expected.polarity, found.sentence, found.polarity)
    counts = (
        expected.firm_numbers.total(),
        expected.numbers_not_in(found),
        found.numbers_not_in(expected),
        expected.negators,
        max(0, expected.negators - found.negators),
        max(0, found.negators - expected.negators),
        sum(quantity.firm for quantity in expected.quantities),
        len(quantities),
        len(polarity),
        int(bool(quantities or polarity)),
    )
    return Comparison(counts, quantities + polarity)
