"""Signs: before a number, after a test or a blood group, or alone."""

import re

from pida_fairseq.expression import Choices
from pida_fairseq.vietnamese.choices import then
from pida_fairseq.vietnamese.expressions.context import Context
from pida_fairseq.vietnamese.expressions.pieces import HYPHEN, PIECES
from pida_fairseq.vietnamese.units import SIGNS

POLES = {"+": [(1.0, "dương")], "-": [(1.0, "âm")]}
_WITH_A_NOUN = {"<": [(0.75, "dưới"), (0.25, "nhỏ hơn")], ">": [(0.75, "trên"), (0.25, "lớn hơn")]}
_RESULT = re.compile(r"([^\W\d][\w-]*?)?(?:\(([-+])\)|([-+]))")
_LEADING = re.compile(rf"([^\W\d_]*?)({HYPHEN}|\+/-|[<>]=|[-+±<>~≈≤≥#=]) ?(-?)([0-9$€£.].*)")
_NAMED = re.compile(r"([^\W\d_]+)([<>]=|[<>=≤≥])")
_MEANINGFUL = re.compile(r"[<>=+±~≈≤≥×÷%‰°$£¥₠-₿^↑↓→]|\(-\)")
BLOOD_GROUPS = frozenset(("a", "b", "ab", "o"))


def result(text: str, context: Context) -> Choices | None:
    """HIV (-), Rh- or AB+."""
    if not (found := _RESULT.fullmatch(text)):
        return None
    name, bracketed, bare = (found[1] or "").lower(), found[2], found[3]
    pole = POLES[bracketed or bare]
    if name == "rh" or (name in BLOOD_GROUPS and "blood" in context.topics):
        return then(name, pole)
    if bracketed:
        if context.before == "symbol" or context.after == "number" or "-" in name or "_" in name:
            return []
        return then(name, pole, "" if context.before == "pole" else "tính")
    if not name:
        return None
    return [] if bare == "+" or PIECES[found[1]].as_before == "name" else None


def leading(text: str, context: Context) -> tuple[Choices | str, str, Context] | None:
    """Split off a sign, as in -5, ≥18 or p<0,05: how it is said, the rest, and the context of the rest."""
    if not (found := _LEADING.fullmatch(text)):
        return None
    name, sign, minus, rest = found.groups()
    if name and sign in "-+#":
        return None
    inner = context._replace(before="value")
    if sign == HYPHEN:
        return "", rest, context._replace(before="name")
    said: Choices | str = SIGNS[sign]
    if sign == "-":
        said = _minus(text, context)
    elif sign == "+" and context.before in ("start", "edge") and (text[1] == " " or context.counts):
        said = []  # an item of a list
    elif sign in "~≈" and context.before == "about":
        said = ""
    elif sign in "<>" and context.counts:
        said = _WITH_A_NOUN[sign]
    elif sign == "#":
        # In a medical record, "# 5 cm" is about 5 cm.
        said = [] if context.counts or not rest.isdigit() else "" if context.before == "label" else said
    if minus:
        said = then(said, "âm") if sign not in "-+=" or (sign == "=" and not context.is_unknown) else []
    return then(name.lower(), said) if name else said, rest, inner


def _minus(text: str, context: Context) -> Choices:
    before = context.before
    if context.counts and context.after not in ("degree", "scale"):
        return []  # nobody takes minus two tablets
    if "-" in text[1:]:
        return []
    if text[1] == " ":
        return SIGNS["-"][:1] if before == "value" else []
    is_cold = "°" in text or context.after == "degree"
    if before in ("number", "unit") or (before in ("name", "start") and not is_cold):
        return []  # SARS-CoV -2, or an item of a list
    return SIGNS["-"]


def lone(text: str, context: Context) -> Choices | None:
    """A sign with no digits."""
    if (named := _NAMED.fullmatch(text)) and context.after == "number":
        return then(named[1].lower(), SIGNS[named[2]][:1])
    if text == "-":
        return [] if context.before == "name" and context.after == "edge" else None
    if text == "=" and (context.before in ("start", "value") or context.after == "edge"):
        return []
    if text in ("=", "&", "v.v", "×", "÷", "±", "+/-", "≤", "≥", "<=", ">="):
        return SIGNS[text]
    if text in ("<", ">", "+", "~", "≈") and context.is_unknown:
        return SIGNS[text]
    return [] if _MEANINGFUL.search(text) else None
