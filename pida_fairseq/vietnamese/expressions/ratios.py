"""Fractions and ratios: 1/2, 120/80, 1:1000 or 5mg/5ml. "Trên" only names the stroke, so it suits any of them."""

import re

from pida_fairseq.expression import Choices
from pida_fairseq.vietnamese.choices import either, then
from pida_fairseq.vietnamese.expressions import amounts, digits
from pida_fairseq.vietnamese.expressions.context import Context

# These are far more often doses and shares than dates.
FRACTIONS = frozenset("1/2 1/3 2/3 1/4 3/4 1/5 2/5 3/5 4/5 1/6 1/8 1/10 1/100 1/1000 1/2000".split())
_RATIO = re.compile(rf"({digits.NUMBER})( ?[^\W\d]+)?([/:⁄])({digits.NUMBER})( ?[^\d ,.:(-][^-:(]*)?")
_PLAIN = Context("word", "measure")


def fraction(top: str, bottom: str) -> Choices:
    return [(1.0, f"{top} phần {'tư' if bottom == '4' else bottom}")]


def read(text: str, context: Context) -> Choices | None:
    found = _RATIO.fullmatch(text)
    if not found:
        return None
    top, top_unit, mark, bottom, unit = found.groups()
    names = amounts.names_of(unit.strip(), context) if unit else ""
    over = then(_side(top + (top_unit or "")), "trên", _side(bottom), names)
    if mark == "⁄":  # NFKC turns 1½ into 11⁄2
        return then(fraction(top, bottom), names) if len(top) == 1 and bottom.isdigit() and len(bottom) < 3 else []
    if mark == ":":
        return over if _is_ratio(top, bottom, context) and not (unit or top_unit) else []
    if top_unit:
        return over
    if f"{top}/{bottom}" in FRACTIONS:
        if bottom in ("5", "10") and (unit or context.is_about("grade")):
            return over  # a muscle grade, a pain score, or the two strengths of one tablet
        if context.before in ("since", "name") and not context.counts and bottom not in ("2", "3", "100", "1000"):
            return []
        return either((0.85, then(fraction(top, bottom), names)), (0.15, over))
    return over if unit or context.is_unknown or not _may_be_a_date(top, bottom, context) else []


def _side(text: str) -> Choices:
    return amounts.read(text, _PLAIN) or []


def _is_ratio(top: str, bottom: str, context: Context) -> bool:
    if context.before in ("day", "month", "year", "ordinal"):
        return False
    if context.before == "label" and len(bottom) > 1 and top != "1":
        return False  # a tokenised "nhóm 2 : 35"
    if context.counts or digits.is_year(top) or bottom[:2] in ("00", "01", "02", "03", "04", "05"):
        return False
    if context.is_about("score") and max(len(top), len(bottom)) == 1:
        return False
    return context.is_unknown or "ratio" in context.topics or (top == "1" and len(bottom) > 2)


def _may_be_a_date(top: str, bottom: str, context: Context) -> bool:
    if not (top.isdigit() and bottom.isdigit()):
        return False
    if len(top) == 4 and digits.is_year(top):
        return not context.counts  # the season 2011/12
    if "0" in (top[0], bottom[0]) and len(top + bottom) <= 4 and top != "0" and not context.counts:
        return True
    if context.before in ("day", "month") or (digits.is_year(bottom) and bottom >= "19" and not context.counts):
        return True
    if int(top) > 31 or int(bottom) > 12:
        return False
    if context.after == "street" or context.is_about("pressure", "address"):
        return context.before == "since" and not context.is_about("pressure")
    if int(top) > int(bottom):
        return not (bottom == "1" and context.is_about("ratio"))
    if context.counts and context.after != "year":
        return False
    is_grade = bottom in ("5", "10") and context.is_about("grade")
    return not is_grade and (context.before == "since" or not context.is_about("share", "ratio"))
