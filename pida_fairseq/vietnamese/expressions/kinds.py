"""Hand an expression's text to the kind that knows it.

Each kind takes the text and its context. It returns scripts; none, if the text is of its kind but in doubt; or None, if
the text is not of its kind.
"""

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
    if not scripts or len(scripts) == 1:
        return scripts and [(1.0, scripts[0][1])]
    total = sum([weight for weight, _ in scripts])
    return sorted([(weight / total, script) for weight, script in scripts], reverse=True)


def _without_digits(text: str, context: Context) -> Choices | None:
    for kind in _WITHOUT_DIGITS:
        if (scripts := kind(text, context)) is not None:
            return scripts
    return None


def _with_digits(text: str, context: Context) -> Choices:
    if text[0].isdigit() or telephone.read(text, context):
        return _unsigned(text, context)
    if signed := signs.leading(text, context):
        sign, rest, context = signed
        return then(sign, _unsigned(rest, context))
    word, joined, rest = text.rpartition("_")
    if joined and word.replace("_", "").isalpha() and rest[:1].isdigit():  # a word segmenter's "thứ_4"
        return then(word.replace("_", " ").lower(), _unsigned(rest, context.following(word)))
    return _unsigned(text, context)


def _unsigned(text: str, context: Context) -> Choices:
    for kind in _UNSIGNED:
        if (scripts := kind(text, context)) is not None:
            return scripts
    return []
