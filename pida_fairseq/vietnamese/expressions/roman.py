"""Roman numerals up to XXXIX, and the letters that look like them."""

import re

from pida_fairseq.expression import Choices
from pida_fairseq.vietnamese.choices import either, then
from pida_fairseq.vietnamese.expressions import digits
from pida_fairseq.vietnamese.expressions.context import Context

_VALUES = {
    "X" * tens + ones: 10 * tens + value
    for tens in range(4)
    for value, ones in enumerate(("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"))
    if tens or ones
}
_NUMERAL = re.compile("([IVX]+|[ivx]+)([ABCabc][12]?)?")
_ALSO_LETTERS = frozenset("I V X IV VI XI XX XXX".split())
_ALSO_WORDS = frozenset(("vi", "xi"))
_LAST_STAGE = 4
_NUMBERING = ("ordinal", "quarter", "series", "label")
_X = [(0.8, "ích"), (0.2, "ích xì")]


def is_numeral(text: str) -> bool:
    """Whether `text` looks like a numeral, perhaps with the letter of a stage."""
    found = _NUMERAL.fullmatch(text)
    return bool(found and found[1].upper() in _VALUES)


def read(text: str, context: Context) -> Choices | None:
    if text[:1] not in "IVXivx":
        return None
    if text.lower() in ("x-quang", "x_quang"):
        return then(_X, "quang")
    if is_numeral(text):
        return _numeral(text, context)
    left, mark, right = text.partition("-" if "-" in text else "/")
    if not is_numeral(left):
        return None
    if context.before == "quarter" and digits.is_year(right):
        return then(_numeral(left, context) or [], "năm", digits.year(right))
    if not is_numeral(right):
        return None
    sure = context._replace(before="ordinal" if context.before == "ordinal" else "series")
    low, high = (_VALUES[side.rstrip("ABCabc12").upper()] for side in (left, right))
    if mark == "/" or low > high or left == right:
        return []
    return then(_numeral(left, sure) or [], "đến", _numeral(right, sure) or [])


def _numeral(text: str, context: Context) -> Choices | None:
    written = text.rstrip("ABCabc12")
    numeral, stage, before = written.upper(), text[len(written) :].lower(), context.before
    value = _VALUES[numeral]
    if text in _ALSO_WORDS and not (before == "series" and context.after == "edge"):
        return None
    if stage and value > _LAST_STAGE:
        return None  # xa, VA, via
    if text in ("X", "x") and (context.after == "ray" or before == "ray"):
        return _X
    is_given = context.is_about("dose") and not context.is_about("numerals") and before not in _NUMBERING
    if text in ("IV", "iv") and (is_given or before in ("route", "unit")):
        return [(0.7, "i vê"), (0.3, "ai vi")]
    said = then(digits.ordinal(value) if before == "ordinal" else str(value), " ".join(stage))
    if before in _NUMBERING:
        is_a_variable = (text == "X" and before == "label") or (text in ("i", "v", "x") and before != "series")
        return [] if is_a_variable else said  # "nhóm X", "phần tử thứ i"
    if numeral not in _ALSO_LETTERS:
        return said
    if stage:
        return [] if text.isupper() else None
    if context.is_unknown:
        return either((0.6, said), (0.4, [(1.0, text.lower())])) if text.isupper() else None
    if before == "name" and (text in ("VI", "XI") or (text.isupper() and context.is_about("royal"))):
        return said
    if text in ("I", "IV", "V") and context.is_about("numerals") and before != "name":
        return said  # "độ II, III và IV"
    if text == "x":
        return [] if before in ("number", "unit") or context.after == "number" else None
    return [] if text.isupper() or len(text) > 1 else None
