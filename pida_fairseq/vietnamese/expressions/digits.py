"""Digits and their separators, which every kind of expression is made of."""

import re

from pida_fairseq.expression import Choices
from pida_fairseq.vietnamese.cardinals import MAX_DIGITS

NUMBER = r"[0-9]+(?:[.,][0-9]+)*"
YEAR = "1[0-9]{3}|20[0-9]{2}"
_GROUPED = re.compile(r"([1-9][0-9]{0,2}([.,])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)([.,])([0-9]+))?")
_DECIMAL = re.compile("(0|[1-9][0-9]*)([.,])([0-9]+)")
_POINTS = {",": [(1.0, "phẩy")], ".": [(0.6, "chấm"), (0.4, "phẩy")]}


def is_year(digits: str) -> bool:
    return len(digits) == 4 and digits.isdigit() and "1000" <= digits < "2100"


def one_by_one(digits: str) -> Choices:
    return [(1.0, " ".join(digits))]


def whole(digits: str) -> Choices:
    return one_by_one(digits) if digits[0] == "0" or len(digits) > MAX_DIGITS else [(1.0, digits)]


def ordinal(place: int) -> str:
    """What follows "thứ"."""
    return {1: "nhất", 4: "tư"}.get(place, str(place))


def year(digits: str) -> Choices:
    if not is_year(digits) or digits.endswith("000"):
        return whole(digits)
    scripts = [(0.82, digits), (0.12, " ".join(digits))]
    if digits >= "19" and digits[2] != "0":
        scripts.append((0.06, f"{digits[0]} {digits[1]} {digits[2:]}"))
    return scripts


def _decimal(integer: str, point: str, decimals: str) -> Choices:
    is_also_a_number = decimals[0] != "0" and 1 < len(decimals) <= 3
    endings = [(0.6, decimals), (0.4, " ".join(decimals))] if is_also_a_number else one_by_one(decimals)
    return [(weight * share, f"{integer} {name} {end}") for weight, name in _POINTS[point] for share, end in endings]


def number(text: str, *, precise: bool = False, countable: bool = False) -> Choices:
    """Digits with their separators.

    One separator before three digits can mark thousands or decimals. `precise` says that the quantity often has three
    decimals, and `countable` that it cannot have any.
    """
    if text.isdigit():
        return whole(text)
    if grouped := _GROUPED.fullmatch(text):
        integer, separator, point, decimals = grouped.groups()
        digits = integer.replace(separator, "")
        is_open = not point and integer.count(separator) == 1 and not countable and not integer.endswith("000")
        # 1,250 is a decimal by Vietnamese rules, but most who write it mean the English thousands.
        may_be_decimal = separator == "," or (precise and not integer.endswith("00"))
        if (is_open and may_be_decimal) or len(digits) > MAX_DIGITS:
            return []
        return _decimal(digits, point, decimals) if point else [(1.0, digits)]
    if (decimal := _DECIMAL.fullmatch(text)) and len(decimal[1]) <= MAX_DIGITS:
        return _decimal(*decimal.groups())
    return []


def value(text: str) -> float:
    """The size of a number that `number` reads."""
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[2], "")
    return float(text.replace(",", "."))
