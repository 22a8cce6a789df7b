"""Dates. A day and a month with no year are a date only when the words around them say so."""

import re

from pida_fairseq.expression import Choices
from pida_fairseq.vietnamese.choices import either, then
from pida_fairseq.vietnamese.expressions import digits
from pida_fairseq.vietnamese.expressions.context import Context
from pida_fairseq.vietnamese.expressions.ratios import FRACTIONS

_DAY, _MONTH = "(0?[1-9]|[12][0-9]|3[01])", "(0?[1-9]|1[0-2])"
_DATE = re.compile(rf"{_DAY}([-/.]){_MONTH}(?:\2({digits.YEAR}|[0-9]{{2}}))?")
_ISO_DATE = re.compile(rf"({digits.YEAR})-{_MONTH}-{_DAY}")
_MONTH_YEAR = re.compile(rf"{_MONTH}([-/.]|,? )({digits.YEAR})")
_NAMES_A_DAY = ("day", "first_days", "daypart")
_DOSES = frozenset(("1/2", "1/3", "1/4", "2/3", "3/4"))
_HOLIDAYS = frozenset(("1-5", "1-6", "2-9"))
_LONGEST_RANGE_OF_DAYS = 3


def read(text: str, context: Context) -> Choices | None:
    if found := _DATE.fullmatch(text):
        day, mark, month, year = found.groups()
        if not year and mark == ".":
            return [] if context.before == "day" and not context.counts else None
        if not year:
            return _with_slash(day, month, context) if mark == "/" else _with_dash(day, month, context)
        if len(year) == 4 or context.before == "day" or (mark == "/" and context.before in ("since", "unknown")):
            return date(day, month, year, context)
        return []
    if found := _ISO_DATE.fullmatch(text):
        return date(found[3], found[2], found[1], context)
    if found := _MONTH_YEAR.fullmatch(text):
        return _month_and_year(found[1], found[2], found[3], context)
    return None


def month_name(month: str) -> str:
    return "tư" if int(month) == 4 else str(int(month))


def date(day: str, month: str, year: str | None, context: Context) -> Choices:
    number = str(int(day))
    takes_mung = int(day) <= 10 and context.before != "first_days"
    days = [(0.7, number), (0.3, f"mùng {number}")] if takes_mung else [(1.0, number)]
    return then(days, f"tháng {month_name(month)}", then("năm", digits.year(year)) if year else "")


def _month_and_year(month: str, mark: str, year: str, context: Context) -> Choices | None:
    if context.before == "quarter":
        return then(str(int(month)), "năm", digits.year(year))
    if context.before == "month":
        return then(month_name(month), "năm", digits.year(year))
    if mark != "/" or year < "19":
        return None
    if year == "2000" and month[0] != "0" and context.before != "since":
        return None  # 1/2000 is a dilution or a risk
    if context.before in ("label", "numbered") or (context.after == "counted" and context.before != "since"):
        return []  # "thông tư số 12/2020", "5/2010 ca"
    return then("tháng", month_name(month), "năm", digits.year(year))


def _with_dash(day: str, month: str, context: Context) -> Choices | None:
    """2-9 is also a range or a score."""
    rises = int(day) < int(month)
    if context.before not in _NAMES_A_DAY or (rises and context.counts and context.after != "year"):
        return None
    if context.before == "daypart" and context.is_about("score"):
        return []
    is_far = int(month) - int(day) > _LONGEST_RANGE_OF_DAYS and context.after == "edge"
    is_date = not rises or "0" in (day[0], month[0]) or context.after == "year" or f"{day}-{month}" in _HOLIDAYS
    return date(day, month, None, context) if is_date or (is_far and not context.is_about("dose")) else []


def _with_slash(day: str, month: str, context: Context) -> Choices | None:
    """2/9 is also a share, a dose, a grade or a blood pressure."""
    text, before = f"{day}/{month}", context.before
    said = date(day, month, None, context)
    is_padded, falls = "0" in (day[0], month[0]), int(day) > int(month) and text != "24/7"
    if before in _NAMES_A_DAY:
        if text in FRACTIONS and context.after in ("measure", "hour"):
            return None  # "ngày 1/2 viên"
        may_be_a_dose = text in _DOSES and (before == "daypart" or context.is_about("dose"))
        return [] if may_be_a_dose or (before == "daypart" and context.is_about("pressure", "grade")) else said
    if context.is_unknown:
        if is_padded or falls:
            return said
        if text in FRACTIONS or text == "24/7" or month == "10":
            return None
        return either((0.6, said), (0.4, then(day, "trên", month)))
    if context.after in ("counted", "measure") or context.is_about("pressure", "share", "ratio", "address"):
        return None
    return said if is_padded or (before == "since" and falls and not context.is_about("dose")) else None
