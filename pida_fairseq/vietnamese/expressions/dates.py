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
_HOLIDAYS = frozenset(("1-5", "1-6", "2-9"))
_LONGEST_RANGE_OF_DAYS = 3


def read(text: str, context: Context) -> Choices | None:
    if found := _DATE.fullmatch(text):
        day, mark, month, year = found.groups()
        if not year:
            return _day_and_month(day, mark, month, context)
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
    if context.before == "label" or (context.after == "counted" and context.before != "since"):
        return []  # "thông tư số 12/2020", "5/2010 ca"
    return then("tháng", month_name(month), "năm", digits.year(year))


def _day_and_month(day: str, mark: str, month: str, context: Context) -> Choices | None:
    text, before = day + mark + month, context.before
    said = date(day, month, None, context)
    after_day = before in ("day", "first_days")
    padded = day[0] == "0" or month[0] == "0"
    rises = int(day) < int(month)
    if mark == ".":
        return [] if after_day and not context.counts else None
    if mark == "-":
        if not (after_day or before == "daypart") or (rises and context.after in ("measure", "month", "hour")):
            return None
        if "score" in context.topics and not after_day:
            return []
        is_range = int(month) - int(day) <= _LONGEST_RANGE_OF_DAYS or "dose" in context.topics
        return [] if rises and is_range and not padded and text not in _HOLIDAYS else said
    if after_day or before == "daypart":
        if text in FRACTIONS and context.after == "measure":
            return None  # "ngày 1/2 viên"
        return (
            [] if text in ("1/2", "1/3", "1/4", "2/3", "3/4") and (not after_day or "dose" in context.topics) else said
        )
    if context.is_unknown:
        if padded or (not rises and text != "24/7"):
            return said
        if text in FRACTIONS or text == "24/7" or month == "10":
            return None
        return either((0.6, said), (0.4, then(day, "trên", month)))
    if context.after in ("counted", "measure") or not context.topics.isdisjoint(("measure", "address")):
        return None
    is_date = padded or (before == "since" and int(day) > int(month) and text != "24/7")
    return said if is_date else None
