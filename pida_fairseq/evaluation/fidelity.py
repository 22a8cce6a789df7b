"""Numbers and negations that an English translation loses or invents, against its reference."""

import html
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from pida_fairseq.evaluation.english_numbers import read_numbers

COUNTS = ("numbers", "numbers_lost", "numbers_invented", "negations", "negations_lost", "negations_invented")

_ENTITY = re.compile(r"&#?\w{1,8};")  # Moses writes an apostrophe as &apos;
_NEGATION = re.compile(
    r"\b(?:not|no(?!\.\s?\d)|never|none|nobody|nothing|nowhere|neither|nor|cannot|without)\b|n ?['’]t\b"
)
_SELDOM_A_NUMBER = re.compile(
    r"\b(?:no|the|this|that|which|each|any|every)[ -]one\b(?![ -](?:hundred|thousand|[mb]illion))"
    r"|(?<!ty[ -])\b(?:one(?= of\b| another\b|['’]s\b)|first|second)\b"
)


def fidelity_statistics(references: Sequence[str], hypotheses: Sequence[str]) -> np.ndarray:
    """A row a sentence, with the columns `COUNTS`. `numbers` and `negations` count those of the reference."""
    rows = [_count(_plain(ref), _plain(hyp)) for ref, hyp in zip(references, hypotheses, strict=True)]
    return np.array(rows, dtype=int).reshape(-1, len(COUNTS))


def _plain(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).lower()


def _count(reference: str, hypothesis: str) -> tuple[int, ...]:
    expected, written = len(_NEGATION.findall(reference)), len(_NEGATION.findall(hypothesis))
    # "first" or the "one" of "no one" may stand for a 1 on the other side, but is itself never lost or invented.
    in_reference, in_hypothesis = (Counter(read_numbers(_SELDOM_A_NUMBER.sub(";", t))) for t in (reference, hypothesis))
    lost = in_reference - in_hypothesis - (Counter(read_numbers(hypothesis)) - in_hypothesis)
    invented = in_hypothesis - in_reference - (Counter(read_numbers(reference)) - in_reference)
    numbers = in_reference.total(), lost.total(), invented.total()
    return *numbers, expected, max(0, expected - written), max(0, written - expected)
