"""Sums of money. The currency is written before the number, but said after it and after its scale."""

import re

from pida_fairseq.expression import Choices
from pida_fairseq.vietnamese.choices import then
from pida_fairseq.vietnamese.expressions import digits
from pida_fairseq.vietnamese.expressions.context import Context
from pida_fairseq.vietnamese.expressions.ranges import TO
from pida_fairseq.vietnamese.units import CURRENCIES, SCALES, per

_SUM = re.compile(rf"([A-Za-z]*[$€£]|USD|EUR|GBP)({digits.NUMBER})(?:-\1?({digits.NUMBER}))?(?: (\w+))?(?:/(\w+))?")
_SHORT = re.compile(rf"({digits.NUMBER})(tr|[kK])([0-9]{{1,3}})?(?:/(\w+))?")


def read(text: str, context: Context) -> Choices | None:
    if found := _SUM.fullmatch(text):
        return _sum(found, context)
    if not (found := _SHORT.fullmatch(text)):
        return None
    number, scale, rest, divisor = found.groups()
    if scale == "tr":
        return then(digits.number(number), "triệu", _after_millions(rest), per(divisor) if divisor else "")
    if "money" in context.topics and not rest:  # 4K is also a screen
        return then(digits.number(number), [(0.6, "nghìn"), (0.4, "ngàn")], per(divisor) if divisor else "")
    return None


def _sum(found: re.Match[str], context: Context) -> Choices:
    symbol, low, high, scale, divisor = found.groups()
    if scale and scale not in SCALES:
        return then(digits.number(low), CURRENCIES[scale]) if scale in CURRENCIES and not high else []
    currency: Choices | str = CURRENCIES.get(symbol, [])
    if context.after == "currency":  # "$5 đô la" says it once
        currency = "" if symbol in ("$", "US$", "€", "£") else []
    countable = not scale and context.after != "scale"
    amount = digits.number(low, precise=not countable, countable=countable)
    if high:
        amount = then(amount, TO, digits.number(high, precise=not countable, countable=countable))
    return then(amount, scale or "", currency, per(divisor) if divisor else "") if scale or countable else []


def _after_millions(rest: str | None) -> Choices | str:
    if not rest:
        return ""
    if rest == "5":
        return [(0.7, "rưỡi"), (0.3, "500 nghìn")]
    return [(1.0, f"{int(rest.ljust(3, '0'))} nghìn")] if int(rest) else []
