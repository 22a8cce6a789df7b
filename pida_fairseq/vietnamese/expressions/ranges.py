"""Two values with a dash between: a range, or a score."""

import re

from pida_fairseq.expression import Choices
from pida_fairseq.vietnamese.choices import then
from pida_fairseq.vietnamese.expressions import amounts, dates, digits, ratios, times
from pida_fairseq.vietnamese.expressions.context import Context

TO = [(0.85, "đến"), (0.15, "tới")]
_PAIR = re.compile("([0-9][^-~]*)[-~]([0-9][^-~]*)")
_DATED = re.compile(r"[0-9]{1,2}(/[0-9]{1,2})?(/[0-9]{4})?")
_HIGHEST_SCORE = 150


def read(text: str, context: Context) -> Choices | None:
    found = _PAIR.fullmatch(text)
    if not found:
        return None
    left, right = found.groups()
    if left.isdigit() and right.isdigit():
        return _whole_numbers(left, right, context)
    if left in ratios.FRACTIONS and right.partition(" ")[0] in ratios.FRACTIONS and context.before != "day":
        return then(ratios.read(left, context._replace(before="word")) or [], TO, ratios.read(right, context) or [])
    if left in ("1/2", "1/3", "1/4") and right in ("1", "2") and context.after == "measure":
        return then(ratios.fraction(left[0], left[2]), TO, right)
    if _DATED.fullmatch(left) and _DATED.fullmatch(right):
        return _dates(left, right, context)
    clock = context._replace(before="clock") if context.before == "since" and ":" in text else context
    if end := times.read(right, clock):
        start = times.read(left, clock._replace(after="daypart")) or amounts.read(left, Context("clock", "word"))
        return then(start or [], TO, end)
    return _amounts(left, right, context)


def _whole_numbers(left: str, right: str, context: Context) -> Choices:
    low, high = int(left), int(right)
    if digits.is_year(left) and context.counts and low < high and context.before == "year":
        return []  # "năm 2010 - 2500 người"
    if digits.is_year(left) and not (context.counts and low < high):
        is_short = len(right) == 2 and left[2:] < right
        if low < high or is_short or (context.after == "month" and high <= 31):  # "1881 - 23 tháng 8"
            return then(digits.year(left), TO, digits.year(right))
    is_score = "score" in context.topics and max(low, high) <= _HIGHEST_SCORE and context.before != "day"
    if is_score and low < high and (context.counts or context.before in ("since", "about")):
        is_score = False
    if is_score or (context.is_unknown and low >= high and len(left) <= 2):
        # Side by side, 10-6 would be sixteen.
        return then(digits.whole(left), digits.whole(right)) if left == "0" or left[-1] != "0" else []
    padded = (left[0] == "0" and len(left) > 1) or right[0] == "0"
    if low >= high or (padded and (len(right) > 2 or not (context.counts or context.before == "month"))):
        return []
    if len(left) == 3 and len(right) == 4 and right[-1] != "0" and not context.counts:
        return []  # 555-1234 is a telephone number
    if context.before == "name" and not context.counts:
        return []  # Boeing 737-800
    if context.before in ("label", "numbered", "name") and context.after in ("counted", "scale"):
        return []  # "nhóm 1 - 20 bệnh nhân"
    counted = context._replace(after="measure") if context.counts and context.before != "month" else context
    return then(amounts.bare(left, counted._replace(after="word")), TO, amounts.bare(right, counted))


def _dates(left: str, right: str, context: Context) -> Choices:
    """1-6/2022, 30/4-1/5 or 1/2013-3/2014."""
    has_year = "/" in right[-5:-4]
    has_day = right.count("/") == 1 + has_year
    if not has_year and context.before not in ("day", "first_days"):
        return []
    sense = context._replace(before="day" if has_day else "since", after="word")
    end = dates.read(right, sense) or []
    if "/" in left:
        start_has_day = left.count("/") == 2 or len(left.partition("/")[2]) < 4
        first = sense._replace(before="day") if start_has_day else context._replace(after="word")
        return then(dates.read(left, first) or [], TO, end)
    if context.before != ("day" if has_day else "month") or (has_day and int(left) >= int(right.partition("/")[0])):
        return []
    return then(amounts.bare(left, context._replace(after="word")), TO, end)


def _amounts(left: str, right: str, context: Context) -> Choices:
    start, end = amounts.AMOUNT.fullmatch(left), amounts.AMOUNT.fullmatch(right)
    if not start or not end:
        return []
    low = amounts.read(left, context) if start[2] else amounts.quantity(left, end[2] or "")
    high = amounts.read(right, context._replace(before="word"))
    if context.counts and not (start[2] or end[2]):
        low = amounts.bare(left, context)
    if not low or not high or (start[2] and not end[2] and not context.counts):
        return []
    same_unit = not start[2] or start[2] == end[2]
    return [] if same_unit and digits.value(start[1]) >= digits.value(end[1]) else then(low, TO, high)
