"""A number, alone or with its unit, and a unit alone."""

import re

from pida_fairseq.expression import Choices
from pida_fairseq.vietnamese.cardinals import LIKE_A_GUESS
from pida_fairseq.vietnamese.choices import either, then
from pida_fairseq.vietnamese.expressions import digits
from pida_fairseq.vietnamese.expressions.context import Context
from pida_fairseq.vietnamese.units import (
    MEASURES,
    NEED_A_NUMBER,
    SCALES,
    UNITS,
    is_divisor,
    per,
    rate_names,
    unit_names,
)

AMOUNT = re.compile(rf"({digits.NUMBER})[- ]?((?:[^\W\d]|[%‰°$€£₫/])(?:[^\d ]|(?<=[ms])[23]|(?<=[Hh])2|(?<=/)24)*)?")
_HEIGHT = re.compile("([12])m([1-9][0-9]?|0[1-9])")
# 1.250 of these is no dose or laboratory value with three decimals.
_COARSE = frozenset("m km km2 m2 m3 ha ft feet foot kg đ ₫ $ € £ USD usd VND VNĐ EUR IU UI kcal MW lb".split())
_NEVER_THOUSANDS = ("%", "mmol", "mEq", "meq")
_ONE_GROUP = re.compile("[1-9][0-9]{0,2}[.,][0-9]{3}")
_POINTS = re.compile("[0-9]{1,2}(?:[.,][0-9]{1,2})? ?đ")  # too few to be a price
_LONGEST_QUANTITY = 8


def read(text: str, context: Context) -> Choices | None:
    if (height := _HEIGHT.fullmatch(text)) and (scripts := _height(height[1], height[2], context)) is not None:
        return scripts
    found = AMOUNT.fullmatch("0" + text if text[0] == "." else text)
    if not found:
        return None
    number, symbol = found.groups()
    if not symbol:
        return bare(number, context) if text[-1].isdigit() else []
    if symbol == "g" and number in ("2", "3", "4", "5") and context.is_about("network"):
        return [] if context.is_about("dose") else then(number, "g")
    if _means_something_else(symbol, text, context):
        return []
    names = names_of(symbol, context)
    return then(quantity(number, symbol), names) if names else None


def _means_something_else(symbol: str, text: str, context: Context) -> bool:
    """Whether a unit's symbol may be an English million, a chat's "người", or "tế bào", "trung bình" or "điểm"."""
    if symbol == "m":
        return context.after in ("counted", "currency")
    return symbol == "ng" or text.endswith((" TB", " U")) or bool(_POINTS.fullmatch(text))


def bare(number: str, context: Context) -> Choices:
    """A number with no unit."""
    before = context.before
    if not number.isdigit():
        names_nothing = context.after in ("edge", "number") or (before in ("value", "name") and not context.counts)
        precise = context.after == "scale" or names_nothing  # "tỷ trọng 1.025"
        return digits.number(number, precise=precise, countable=context.after == "counted")
    if len(number) <= 2:
        return _small(number, context)
    if len(number) > _LONGEST_QUANTITY and not number.endswith("000"):
        return either((0.7, digits.one_by_one(number)), (0.3, digits.whole(number)))
    is_year = before in ("year", "unknown") or (number >= "19" and not context.counts)
    return digits.year(number) if is_year else digits.whole(number)


def _small(number: str, context: Context) -> Choices:
    before, plain = context.before, str(int(number))
    if before == "ordinal":
        return [(1.0, digits.ordinal(int(number)))]
    if (
        before == "month" and plain == "4" and context.after not in ("measure", "hour", "minute")
    ):  # not "mỗi tháng 4 lần"
        return [(1.0, "tư")]
    is_quantity = context.counts or (context.after == "word" and before not in ("name", "numbered"))
    if is_quantity or before in ("day", "first_days", "month", "quarter", "clock"):
        return [(1.0, plain)]  # forms write "02 viên"
    if int(number) in LIKE_A_GUESS and context.after in ("edge", "unknown"):
        return [(0.78, number), (0.22, " ".join(number))]
    return digits.whole(number)


def quantity(number: str, symbol: str) -> Choices:
    """The number before the unit `symbol`."""
    if len(number) == 2 and number.isdigit():
        return [(1.0, str(int(number)))]
    if symbol.startswith(_NEVER_THOUSANDS) and _ONE_GROUP.fullmatch(number):
        return []
    return digits.number(number, precise=symbol not in _COARSE)


def names_of(symbol: str, context: Context) -> Choices:
    """How the unit after a number is said."""
    if rate := rate_names(symbol):
        if "oxygen" in context.topics and symbol[0] == "l":
            return [] if "pulse" in context.topics else [(1.0, "lít trên phút")]
        return rate if "pulse" in context.topics else []
    if symbol in MEASURES or symbol in SCALES:
        return [(1.0, symbol)]
    if symbol[0] == "/":
        return then(*map(per, symbol[1:].split("/")))
    if symbol == "l/phút" and "oxygen" not in context.topics:
        return [(1.0, "lần trên phút")] if "pulse" in context.topics else []
    return unit_names(symbol)


def _height(metres: str, rest: str, context: Context) -> Choices | None:
    """1m75. But 1m2 is also a square metre."""
    if rest in ("2", "3"):
        is_height, is_area = "height" in context.topics, "area" in context.topics or context.is_unknown
        if is_height == is_area:
            return []
        if is_area:
            return None
    return then(metres, "mét", digits.whole(rest))


def unit(text: str, context: Context) -> Choices | None:
    """A unit with no digits before it."""
    if text in NEED_A_NUMBER and context.before != "scale":
        if context.is_unknown and text.islower():
            return either((0.7, UNITS[text]), (0.3, [(1.0, text)]))
        return None if len(text) == 1 or text in ("ha", "ui", "gram", "feet", "foot") else []
    if text in ("mM", "μM"):
        return []
    top, slash, bottom = text.partition("/")
    if not slash:
        return UNITS.get(text)
    if top and not rate_names(text) and (names := unit_names(text)):
        is_rate = top in UNITS or context.before in ("number", "scale", "unknown") or top == "lần"
        return names if is_rate else None  # "ngày/tháng/năm" is a date's layout
    is_unit = top in UNITS or bottom in UNITS or (context.before == "number" and is_divisor(bottom))
    return [] if is_unit else None
