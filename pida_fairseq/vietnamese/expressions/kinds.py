"""Hand an expression's text to the kind that knows it.

Each kind takes the text and its context. It returns scripts; none, if the text is of its kind but in doubt; or None, if
the text is not of its kind.
"""

import re

from pida_fairseq.expression import Choices
from pida_fairseq.vietnamese.choices import then
from pida_fairseq.vietnamese.expressions import (
    amounts,
    codes,
    dates,
    exponents,
    money,
    ranges,
    ratios,
    roman,
    signs,
    spaced,
    telephone,
    times,
)
from pida_fairseq.vietnamese.expressions.context import Context
from pida_fairseq.vietnamese.syllable import parse

# Most expressions are this simple, and need not be offered to every kind.
_ONLY_AN_AMOUNT = re.compile("(?:0|[1-9][0-9]*)(?:,[0-9]+)?(?: ?%| ?[kcm][mgl])?")
# A word segmenter's "thứ_4", or a missing space.
_AFTER_A_WORD = re.compile(r"([^\W\d_]+(?:_[^\W\d_]+)*)_?([0-9].*)")
_WITHOUT_DIGITS = (signs.result, roman.read, amounts.unit, signs.lone)
_UNSIGNED = (
    telephone.read,
    dates.read,
    times.read,
    money.read,
    amounts.read,
    spaced.read,
    exponents.read,
    ratios.read,
    roman.read,
    ranges.read,
    amounts.unit,
    codes.read,
)


def read(text: str, context: Context) -> Choices | None:
    """The scripts of `text`, likeliest first, with weights that sum to 1. None if it is no expression."""
    scripts = _with_digits(text, context) if any(map(str.isnumeric, text)) else _without_digits(text, context)
    if not scripts:
        return scripts
    if len(scripts) == 1:
        return [(1.0, scripts[0][1])]
    total = sum([weight for weight, _ in scripts])
    return sorted([(weight / total, script) for weight, script in scripts], reverse=True)


def _without_digits(text: str, context: Context) -> Choices | None:
    for kind in _WITHOUT_DIGITS:
        if (scripts := kind(text, context)) is not None:
            return scripts
    return None


def _with_digits(text: str, context: Context) -> Choices:
    if _ONLY_AN_AMOUNT.fullmatch(text):
        return amounts.read(text, context) or []
    if text[0].isdigit() or telephone.read(text, context):
        return _unsigned(text.replace("_", " "), context)
    if signed := signs.leading(text, context):
        sign, rest, context = signed
        return then(sign, _unsigned(rest, context))
    joined = _AFTER_A_WORD.fullmatch(text)
    if joined and ("_" in text or (not joined[1].isascii() and parse(joined[1].lower()))):
        return then(joined[1].replace("_", " ").lower(), _unsigned(joined[2], context.following(joined[1])))
    return _unsigned(text, context)


def _unsigned(text: str, context: Context) -> Choices:
    for kind in _UNSIGNED:
        if (scripts := kind(text, context)) is not None:
            return scripts
    return []
