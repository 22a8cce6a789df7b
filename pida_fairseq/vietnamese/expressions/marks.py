"""Marks that stand alone, and are spoken or mere punctuation according to the chunks on both sides."""

from collections.abc import Sequence

from pida_fairseq.expression import Expression
from pida_fairseq.vietnamese.expressions import signs
from pida_fairseq.vietnamese.expressions.context import context_of
from pida_fairseq.vietnamese.expressions.pieces import NOTHING, PIECES
from pida_fairseq.vietnamese.expressions.ranges import TO
from pida_fairseq.vietnamese.units import is_divisor, per

LINKS = frozenset(("", "-", "/", "+"))
_LOOK_BACK = 4
_BLOOD_GROUPS = frozenset(("a", "b", "ab", "o"))


def link_at(chunks: Sequence[str], at: int) -> Expression | None:
    """The expression that the bracket, dash, slash or plus at `chunks[at]` starts, if it is more than a lone mark."""
    mark = PIECES[chunks[at]]
    earlier = [PIECES[chunk] for chunk in reversed(chunks[max(0, at - _LOOK_BACK) : at])] + [NOTHING] * 2
    following, second = ([PIECES[chunk] for chunk in chunks[at + 1 : at + 3]] + [NOTHING] * 2)[:2]
    if chunks[at] == "(" and second.suffix.startswith(")") and not second.core and following.core in ("+", "-", "±"):
        scripts = signs.result(f"({following.core})", context_of(chunks, at, at + 3, ""))
        return Expression(3, "", second.suffix[1:], scripts or [])
    previous = earlier[0]
    if mark.core in ("+", "-") and previous.core.lower() in _BLOOD_GROUPS and following.role != "number":
        is_blood = "blood" in context_of(chunks, at, at + 1, mark.core).topics
        return Expression(1, mark.prefix, mark.suffix, signs.POLES[mark.core] if is_blood else [])
    if mark.prefix or mark.suffix or previous.suffix:
        return None
    if mark.core == "/" and is_divisor(following.core):
        if previous.as_after == "measure" or any(piece.role == "number" for piece in earlier):
            return Expression(2, "", following.suffix, per(following.core))
    elif mark.core == "-":
        same_measure = earlier[1].role == following.role == "number" and previous.core == second.core
        two_dates = previous.role == second.role == "number" and following.core in ("ngày", "tháng", "năm")
        if two_dates or (same_measure and previous.role == "word"):
            return Expression(1, "", "", TO)
    return None
