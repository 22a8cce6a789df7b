"""Letters and digits together, as in COVID-19, H5N1 or 3D. The letters stay, and the digits are read."""

import re

from pida_fairseq.expression import Choices
from pida_fairseq.vietnamese.choices import either, then
from pida_fairseq.vietnamese.expressions import digits
from pida_fairseq.vietnamese.expressions.context import Context
from pida_fairseq.vietnamese.units import UNITS, UNREAD_UNITS

# Two numbers with only a dash between would run into each other.
_CODE = re.compile(r"(?:[^\W\d_]|[0-9]|(?<![0-9])-(?=\w)|-(?=[^\W\d_])|(?<=[0-9])\.(?=[0-9]))+")
_PART = re.compile(rf"({digits.NUMBER})|([^\W\d_]+)")
_SUBTRACTION = re.compile("[a-z]-[0-9]|[0-9]+-[a-z]")
_MAX_PARTS = 8


def read(text: str, context: Context) -> Choices | None:
    if not _CODE.fullmatch(text) or text[0] == "-":
        return None
    if _SUBTRACTION.fullmatch(text):
        return []
    found = _PART.findall(text)
    if len(found) > _MAX_PARTS or (text[0].isdigit() and _may_be_a_unit(found[1:], text)):
        return []
    parts: list[Choices | str] = []
    for number, letters in found:
        if letters and not letters.isalpha():
            return []
        if number.isdigit() and len(number) > 2 and parts:
            parts.append(either((0.6, digits.whole(number)), (0.4, digits.one_by_one(number))))
        else:
            parts.append(digits.number(number, precise=True) if number else letters.lower())
    return then(*parts)


def _may_be_a_unit(rest: list[tuple[str, str]], text: str) -> bool:
    """Whether the letters after a code's first number could be a unit or a scale that is not known here."""
    letters = rest[0][1] if rest else ""
    if "-" + letters in text:
        return digits.is_year(text.partition("-")[0])  # "1992-nay" is a range
    is_small = letters.islower() and (len(letters) > 1 or letters not in "abce")
    return is_small or letters in UNITS or letters in UNREAD_UNITS or letters in ("M", "V", "H")
