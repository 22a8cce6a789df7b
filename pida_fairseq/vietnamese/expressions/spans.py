"""Join the chunks of one expression into one string, however the corpus spaces them.

`5 mg / kg` gives "5 mg/kg", and `3 @-@ 5 %` gives "3-5 %". Numbers that would run into each other when spoken are
joined too, so that they are read together or not at all.
"""

import re
from collections.abc import Sequence

from pida_fairseq.vietnamese.expressions.pieces import HYPHEN, NOTHING, PIECES, Piece
from pida_fairseq.vietnamese.expressions.roman import is_numeral
from pida_fairseq.vietnamese.units import CURRENCIES, LENGTHS, MEASURES, SCALES, is_divisor

_BETWEEN_NUMBERS = frozenset(("-", HYPHEN, "/", "⁄", "^", "x", "×", "*", "~"))
_LEADING = frozenset(("-", "+", "<", ">", "=", "<=", ">=", "≤", "≥", "~", "≈", "±", "+/-", "#", HYPHEN))
_MAX_MARKS_BETWEEN = 3
_STARTS_A_NUMBER = re.compile("[$€£]?([0-9]+)")
# A whole number that no further word can extend: after "hai mươi hai", "bốn mươi" starts a new one.
_COMPLETE = re.compile("(?<![0-9.,])[1-9][0-9]*[1-9]$")
_MONEY = re.compile("[<>~]?[A-Z]{0,3}[$€£]|(?:US|us|AUD?|CA|NZ|HK)$")
_UNIT_WITH_POWER = re.compile("m[23]$")

Step = tuple[int, str]  # how many more chunks belong to the expression, and their text


def span_at(chunks: Sequence[str], at: int) -> tuple[int, str, str]:
    """Where the expression that starts at `at` ends, its text, and the sentence's punctuation that closes it."""
    last = PIECES[chunks[at]]
    parts, end = [last.core], at + 1
    while end < len(chunks) and (step := _step(chunks, end, parts[0], parts[-1], last)):
        taken, text = step
        end += taken
        last = PIECES[chunks[end - 1]]
        parts.append(text)
    text = "".join(parts)
    if text.count("(") > text.count(")"):  # the bracket that was opened inside also closes inside
        if last.suffix.startswith(")"):
            return end, text + ")", last.suffix[1:]
        if end < len(chunks) and chunks[end] == ")":
            return end + 1, text + ")", ""
    return end, text, last.suffix


def _piece(chunks: Sequence[str], at: int) -> Piece:
    return PIECES[chunks[at]] if at < len(chunks) else NOTHING


def _step(chunks: Sequence[str], at: int, head: str, tail: str, last: Piece) -> Step | None:
    """How the expression goes on at `chunks[at]`. It starts with `head`, and so far ends with `tail`, from `last`."""
    if not tail:
        return None
    piece = PIECES[chunks[at]]
    if not last.suffix and not piece.prefix and piece.core:
        then = NOTHING if piece.suffix else _piece(chunks, at + 1)
        step = _after_sign(tail, piece) or _after_amount(head, tail, piece, NOTHING if then.prefix else then)
        if step:
            return step
    if not tail[-1].isdigit() or _UNIT_WITH_POWER.search(tail):
        return None
    if chunks[at] in ("'", "&apos;", "’") and at > 1 and PIECES[chunks[at - 2]].as_before == "duration":
        return 1, "'"
    return _next_number(chunks, at, tail, last.suffix)


def _after_sign(tail: str, piece: Piece) -> Step | None:
    """A number or a second sign after a sign, and a sign after the letters that belong to it."""
    core = piece.core
    if tail + core in CURRENCIES or (tail in ("<", ">") and core == "=") or (tail[-1] == "°" and core in "CcFf"):
        return 1, core
    if piece.role == "number" and (tail in _LEADING or tail in CURRENCIES):
        return 1, " " + core if tail == "-" else core
    if tail[-1] in "-/" and tail[-2:-1].isdigit() and piece.role == "number":
        return 1, core
    if tail[-1] == "/" and is_divisor(core):
        return 1, core
    return (1, core) if tail.lower() == "rh" and core in ("+", "-", "(+)", "(-)") else None


def _after_amount(head: str, tail: str, piece: Piece, then: Piece) -> Step | None:
    """A unit, or a mark and what it links to."""
    core, word = piece.core, tail.lstrip()
    ends_in_digit = tail[-1].isdigit()
    is_amount = ends_in_digit or tail[-1] == "%" or word[0].isdigit() or PIECES[word.lstrip("/-")].role == "unit"
    if is_numeral(word):
        links = core in ("-", HYPHEN, "/") and (is_numeral(then.core) or then.role == "number" or core == HYPHEN)
        return (2, core.strip("@") + then.core) if links and then.core else None
    if not is_amount and not (tail[0] == "/" and core == "/"):
        return None
    if core in _BETWEEN_NUMBERS and (then.role == "number" or (core == HYPHEN and then.role in ("word", "unit"))):
        return (2, core.strip("@") + then.core) if ends_in_digit or core != "x" else None
    if core == "/" and is_divisor(then.core):
        return 2, "/" + then.core
    if core[0] in "-/" and (core[1:2].isdigit() or (core[0] == "/" and is_divisor(core[1:]))):
        return 1, core
    if (
        word.lstrip("/") in LENGTHS
        and core in ("2", "3", "^2", "^3")
        and then.as_after in ("edge", "word")
        and then.role != "number"
    ):
        return 1, core[-1]
    if not ends_in_digit or _UNIT_WITH_POWER.search(tail):
        return None
    if piece.role == "unit" and not (core in ("$", "£", "€") and then.role == "number"):
        return 1, " " + core
    if core in SCALES and _MONEY.match(head):
        return 1, " " + core
    return (1, " " + core) if core in MEASURES and tail in (" 1/2", " 1⁄2") else None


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
    is_colon = between == ":" and place > at
    starts_anew = len(number[1]) > 1 and number[1][0] != "0"
    if between and not is_colon and starts_anew and _COMPLETE.search(tail[-20:]):
        is_year = len(number[1]) == 4 and len(tail) <= 2  # "tháng 12, 2008"
        is_split_decimal = between == "," and len(tail) <= 3 and _piece(chunks, place + 1).role == "unit"
        if not is_year and not is_split_decimal:
            return None
    return place - at + 1, (":" if is_colon else between + " ") + piece.core
