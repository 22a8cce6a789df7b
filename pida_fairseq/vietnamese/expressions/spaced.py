"""Numbers with spaces inside: 20 000, 0 , 5 mg and 1 ½ viên. Any others that stand side by side stay as written."""

import re

from pida_fairseq.expression import Choices
from pida_fairseq.vietnamese.choices import then
from pida_fairseq.vietnamese.expressions import amounts, ratios
from pida_fairseq.vietnamese.expressions.context import Context

_THOUSANDS = re.compile(r"([1-9][0-9]{0,2}(?: [0-9]{3})+)((?:,[0-9]+)?(?: ?[^\d ,.:(-].*)?)")
_DECIMAL = re.compile(r"0([.,]) ([0-9]+)( ?[^\d ,.:(-].*)?")
_MIXED = re.compile("([1-9][0-9]?) ([1-7][/⁄][2-8])(?: (.+))?")
_SIDE_BY_SIDE = re.compile(r"[0-9][^\w %°]* [$€£]?[0-9]")
_NUMBERED = ("day", "month", "ordinal", "quarter", "label", "numbered", "name")


def read(text: str, context: Context) -> Choices | None:
    if not _SIDE_BY_SIDE.search(text):
        return None
    if found := _THOUSANDS.fullmatch(text):
        groups = found[1].split()
        is_one_number = groups[1][0] == "0" or (groups[-1].endswith("00") and context.before not in _NUMBERED)
        if is_one_number or (len(groups) > 2 and len(groups[0]) < 3):
            return amounts.read("".join(groups) + found[2], context._replace(before="word", after="counted")) or []
    if (found := _DECIMAL.fullmatch(text)) and (
        found[3] or (found[2][0] == "0" and int(found[2])) or context.after == "measure"
    ):
        return amounts.read(f"0{found[1]}{found[2]}{found[3] or ''}", context) or []
    if (found := _MIXED.fullmatch(text)) and context.before not in _NUMBERED[:-1]:
        integer, fraction, symbol = found.groups()
        names = amounts.names_of(symbol, context) if symbol else ""
        if symbol and "/" not in symbol and fraction[::2] == "12":
            return then(integer, names, "rưỡi")
        if "⁄" in fraction:
            return then(integer, "và", ratios.fraction(fraction[0], fraction[2]), names)
    return []
