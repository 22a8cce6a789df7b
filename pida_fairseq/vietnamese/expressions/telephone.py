"""Telephone and account numbers, which are said digit by digit."""

import re

from pida_fairseq.expression import Choices
from pida_fairseq.vietnamese.expressions.context import Context

_TELEPHONE = re.compile(
    r"0[1-9](?:[-. ]?[0-9]){7,10}|\+[1-9](?:[-. ]?[0-9]){8,13}"
    r"|[0-9]+(?:-[0-9]+)+-[0-9]{3,}|(1[89]00)(?:[. ][0-9]{2,4}){1,3}"
)
_LIKE_A_DATE = re.compile(r"[0-9]{1,4}([-.])[0-9]{1,2}\1[0-9]{4}|[0-9]{4}-[0-9]{4}-[0-9]{4}")


def read(text: str, context: Context) -> Choices | None:
    found = _TELEPHONE.fullmatch(text)
    if not found or _LIKE_A_DATE.fullmatch(text):
        return None
    is_in_doubt = found[1] or (text[0] not in "0+" and not context.is_unknown)  # "năm 1900 1500 người", "10-50-100"
    if is_in_doubt and "telephone" not in context.topics:
        return []
    return [(1.0, " ".join(["cộng"] * (text[0] == "+") + [digit for digit in text if digit.isdigit()]))]
