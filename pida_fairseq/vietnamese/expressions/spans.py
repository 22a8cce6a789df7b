"""Join the chunks of one expression into one string, however the corpus spaces them.

`5 mg / kg` gives "5 mg/kg", and `3 @-@ 5 %` gives "3-5 %". Numbers that would run into each other when spoken are
joined too, so that they are read together or not at all.
"""

import re
from collections.abc import Sequence

from pida_fairseq.vietnamese.expressions.pieces import HYPHEN, NOTHING, PIECES, Piece, piece_at
from pida_fairseq.vietnamese.expressions.roman import is_numeral
from pida_fairseq.vietnamese.units import CURRENCIES, LENGTHS, MEASURES, SCALES, is_divisor

_BETWEEN_NUMBERS = frozenset(("-", HYPHEN, "/", "⁄", "^", "x", "×", "*", "~"))
_LEADING = frozenset(("-", "+", "<", ">", "=", "<=", ">=", "≤", "≥", "~", "≈", "±", "+/-", "/-", "#", HYPHEN))
_POWERS = frozenset(("2", "3", "^2", "^3"))
_MAX_MARKS_BETWEEN = 3
_STARTS_A_NUMBER = re.compile("[$€£]?([0-9]+)")
# A whole number that no further word can extend: after "hai mươi hai", "bốn mươi" starts a new one.
_COMPLETE = re.compile("(?<![0-9.,])[1-9][0-9]*[1-9]$")

Step = tuple[int, str]  # how many more chunks belong to the expression, and their text


def span_at(chunks: Sequence[str], at: int) -> tuple[int, str, str]:
    """Where the expression that starts at `at` ends, its text, and the sentence's punctuation that closes it."""
    last = PIECES[chunks[at]]
    parts, end = [last.core], at + 1
    while end < len(chunks) and (step := _step(chunks, end, parts, last)):
        taken, text = step
        end += taken
        last = PIECES[chunks[end - 1]]
        parts.append(text)
    text = "".join(parts)
    if "(" in text and text.count("(") > text.count(")"):  # a bracket that opens inside also closes inside
        if last.suffix.startswith(")"):
            return end, text + ")", last.suffix[1:]
        if end < len(chunks) and chunks[end] == ")":
            return end + 1, text + ")", ""
    return end, text, last.suffix


def _step(chunks: Sequence[str], at: int, parts: list[str], last: Piece) -> Step | None:
    """How the expression, so far `parts` and last taken from the piece `last`, goes on at `chunks[at]`."""
    piece, tail = PIECES[chunks[at]], parts[-1]
    if not piece.may_continue or not tail:
        return None
    if not last.suffix and not piece.prefix and piece.core:
        beyond = NOTHING if piece.suffix else piece_at(chunks, at + 1)
        beyond = NOTHING if beyond.prefix else beyond
        if tail[-1].isdigit() or last.role in ("number", "unit"):
            step = _after_amount(parts, last, piece, beyond)
        else:
            step = _after_sign(tail, piece, beyond) or _after_numeral(last.core, piece.core, beyond)
        if step:
            return step
    if not _ends_in_number(tail):
        return None
    if chunks[at] in ("'", "&apos;", "’") and at > 1 and PIECES[chunks[at - 2]].as_before == "duration":
        return 1, "'"
    if (last.suffix or piece.role != "number" or piece.prefix) and _is_money(parts):
        return None  # the currency is said between the two
    return _next_number(chunks, at, tail, last.suffix)


def _ends_in_number(tail: str) -> bool:
    return tail[-1].isdigit() and not tail.endswith(("m2", "m3"))


def _after_sign(tail: str, piece: Piece, beyond: Piece) -> Step | None:
    """A number or a second sign after a sign, and a sign after the letters that belong to it."""
    core = piece.core
    if tail + core in CURRENCIES or (tail in ("<", ">") and core == "="):
        return 1, core
    if (tail, core, beyond.core) == ("+", "/", "-"):
        return 2, "/-"
    if tail in _LEADING or tail in CURRENCIES:
        if tail in ("-", "+"):
            return (1, " " + core) if piece.role == "number" else None
        if _STARTS_A_NUMBER.match(core.removeprefix("-")) or (core in CURRENCIES and beyond.role == "number"):
            return 1, core
    return (1, core) if tail.lower() == "rh" and core in ("+", "-", "(+)", "(-)") else None


def _after_numeral(numeral: str, core: str, beyond: Piece) -> Step | None:
    """I - II, III / 2026 or X - quang."""
    if core not in ("-", HYPHEN, "/") or not beyond.core or not is_numeral(numeral):
        return None
    is_linked = core == HYPHEN or beyond.as_after == "ray" or is_numeral(beyond.core)
    return (2, core.strip("@") + beyond.core) if is_linked or (core == "/" and beyond.role == "number") else None


def _after_amount(parts: list[str], last: Piece, piece: Piece, beyond: Piece) -> Step | None:
    """A unit, or a mark and what it links to."""
    core, tail = piece.core, parts[-1]
    if piece.role == "unit" and _ends_in_number(tail):
        # A currency before a number belongs to that number, and "L 4" is a vertebra.
        opens_next = beyond.role == "number" and (core in CURRENCIES or (len(core) == 1 and core.isupper()))
        return None if opens_next else (1, " " + core)
    if piece.role == "number" and (tail in CURRENCIES or tail[-1] in "-/$€£"):
        return 1, core
    if tail[-1] == "°" and core in ("C", "c", "F", "f"):
        return 1, core
    if (tail[-1] == "/" and is_divisor(core)) or (tail.endswith("mm") and core in ("Hg", "hg")):
        return 1, core
    if tail + core in CURRENCIES or (last.core in LENGTHS and core in _POWERS and beyond.as_after in ("edge", "word")):
        return 1, core.lstrip("^")
    if core in SCALES:
        return (1, " " + core) if _ends_in_number(tail) and _is_money(parts) else None
    if core in MEASURES:
        return (1, " " + core) if tail in (" 1/2", " 1⁄2") else None
    return _link(tail, core, beyond)


def _is_money(parts: list[str]) -> bool:
    start = "".join(parts[:3])
    return "$" in start or "€" in start or "£" in start or start.startswith(("USD", "EUR", "GBP"))


def _link(tail: str, core: str, beyond: Piece) -> Step | None:
    if core in _BETWEEN_NUMBERS and (core != "x" or _ends_in_number(tail)):
        is_number = _STARTS_A_NUMBER.match(beyond.core.lstrip("-")) or beyond.core in ("$", "€", "£")
        if is_number or (core == HYPHEN and beyond.role in ("word", "unit")):
            return 2, core.strip("@") + beyond.core
    if core == "/" and is_divisor(beyond.core):
        return 2, "/" + beyond.core
    is_attached = core[0] in "-/" and (core[1:2].isdigit() or (core[0] == "/" and is_divisor(core[1:])))
    return (1, core) if is_attached or (core[0] == "^" and core[1:]) else None


def _next_number(chunks: Sequence[str], at: int, tail: str, between: str) -> Step | None:
    """A number that follows with only punctuation between, unless a listener could not confuse the two."""
    for place in range(at, min(at + _MAX_MARKS_BETWEEN + 1, len(chunks))):
        piece = PIECES[chunks[place]]
        between += piece.prefix
        if piece.role != "punctuation":
            break
        between += piece.suffix
    else:
        return None
    number = _STARTS_A_NUMBER.match(piece.core)
    if not number:
        return None
    if between == ":":
        return place - at + 1, (":" if place > at else ": ") + piece.core
    if between and len(number[1]) > 1 and number[1][0] != "0" and _COMPLETE.search(tail[-20:]):
        is_month_and_year = len(number[1]) == 4 and len(tail) <= 2
        may_be_a_decimal = between == "," and len(tail) <= 3 and piece_at(chunks, place + 1).role == "unit"
        if not is_month_and_year and not may_be_a_decimal:
            return None
    return place - at + 1, f"{between} {piece.core}"
