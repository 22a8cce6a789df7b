"""Marks that stand alone, and are spoken or mere punctuation according to the chunks on both sides."""

from collections.abc import Sequence

from pida_fairseq.expression import Expression
from pida_fairseq.vietnamese.expressions import signs
from pida_fairseq.vietnamese.expressions.context import context_of
from pida_fairseq.vietnamese.expressions.pieces import PIECES, piece_at
from pida_fairseq.vietnamese.expressions.ranges import TO
from pida_fairseq.vietnamese.units import SIGNS, is_divisor, per

LINKS = frozenset(("-", "/", "+", "x"))
_LOOK_BACK = 4


def bracketed_result(chunks: Sequence[str], at: int) -> Expression | None:
    """A tokenised `( - )`."""
    sign, closing = piece_at(chunks, at + 1), piece_at(chunks, at + 2)
    if sign.core not in ("+", "-") or closing.core or not closing.suffix.startswith(")"):
        return None
    scripts = signs.result(f"({sign.core})", context_of(chunks, at, at + 3, "()"))
    return Expression(3, "", closing.suffix[1:], scripts or [])


def link_at(chunks: Sequence[str], at: int) -> Expression | None:
    """The expression that one of `LINKS` at `chunks[at]` starts, if the chunk before it decides its sense."""
    mark, previous, following = PIECES[chunks[at]], piece_at(chunks, at - 1), piece_at(chunks, at + 1)
    if previous.suffix or mark.prefix:
        return None
    if mark.core in signs.POLES and previous.core.lower() in signs.BLOOD_GROUPS and following.role != "number":
        is_blood = "blood" in context_of(chunks, at, at + 1, previous.core + mark.core).topics
        return Expression(1, "", mark.suffix, signs.POLES[mark.core] if is_blood else [])
    if mark.suffix or following.prefix:
        return None
    if mark.core == "/" and is_divisor(following.core):
        follows_a_measure = previous.as_after == "measure" and previous.as_before != "day"
        is_symbol = following.role == "unit" and len(following.core) > 1
        is_rate = follows_a_measure or is_symbol or _follows_a_number(chunks, at)
        return Expression(2, "", following.suffix, per(following.core)) if is_rate else None
    if mark.core == "x" and following.role == "number" and _follows_a_number(chunks, at):
        return Expression(1, "", "", SIGNS["×"])  # "2 viên x 3 lần"
    if mark.core == "-" and "number" in (previous.role, following.role):
        beyond = piece_at(chunks, at + 2)
        two_dates = previous.role == beyond.role == "number" and following.as_before in ("day", "month", "year")
        same_measure = previous.role == "word" and previous.core == beyond.core
        if two_dates or (same_measure and piece_at(chunks, at - 2).role == "number"):  # "20 tuổi - 67 tuổi"
            return Expression(1, "", "", TO)
    return None


def _follows_a_number(chunks: Sequence[str], at: int) -> bool:
    return any(PIECES[chunk].role == "number" for chunk in chunks[max(0, at - _LOOK_BACK) : at])
