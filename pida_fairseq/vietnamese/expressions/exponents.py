"""Powers of ten, and products such as 3x4 cm."""

import re

from pida_fairseq.expression import Choices
from pida_fairseq.vietnamese.choices import then
from pida_fairseq.vietnamese.expressions import amounts, digits
from pida_fairseq.vietnamese.expressions.context import Context

_SCIENTIFIC = re.compile(rf"({digits.NUMBER})[eE]([-+])([0-9]{{1,3}})(?: (.+))?")
_TIMES = re.compile("[x×*](?=[0-9])")
_DOTTED_POWER = re.compile("[0-9,]+\\.10-[0-9]")  # 3.10-5 is three times ten to the minus five
# Copying flattens 5 x 10⁹ into 5 x 109, and so does a tokenizer.
_FLATTENED_POWER = re.compile(r"[x×*]10-?[1-9]")


def read(text: str, context: Context) -> Choices | None:
    if found := _SCIENTIFIC.fullmatch(text):
        number, sign, power, symbol = found.groups()
        names = amounts.names_of(symbol, context) if symbol else ""
        return then(digits.number(number), "nhân 10 mũ", "trừ" if sign == "-" else "", str(int(power)), names)
    if _DOTTED_POWER.match(text):
        return []
    factors = _TIMES.split(text)
    if len(factors) == 1 or not text[0].isdigit():
        return None
    if "^" in text or text[0:2] == "0x" or (_FLATTENED_POWER.search(text) and len(factors[-1].split("/")[0]) != 4):
        return []
    plain = Context("word", "measure")
    parts: list[Choices | str] = []
    for factor in factors:
        parts += ["nhân", amounts.read(factor, plain) or []]
    return then(*parts[1:])
