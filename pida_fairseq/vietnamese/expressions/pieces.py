"""What one chunk is, without context: its own punctuation, its text in one spelling, and its role."""

import re
import unicodedata
from collections.abc import Sequence

from pida_fairseq.vietnamese.expressions import cues
from pida_fairseq.vietnamese.units import CURRENCIES, SCALES, UNITS, UNREAD_UNITS, is_divisor

MAX_CHARACTERS = 64
_MAX_REMEMBERED = 2**15
HYPHEN = "@-@"  # Moses writes this for a hyphen that had no spaces round it

_OPENING = r"""[(\[{"'“‘„«‹「（]|&quot;|&apos;|&#91;|\.\.+|…"""
_CLOSING = r"""[)\]}"'”’»›」）.,;:!?…。，]|&quot;|&apos;|&#93;"""
# The semicolon of an entity is no punctuation, and an apostrophe after a digit may be minutes.
_PARTS = re.compile(rf"((?:{_OPENING})*)((?:&lt;|&gt;|&amp;|&#124;|.)*?)((?:{_CLOSING})*)", re.DOTALL)
_RESULT = re.compile(r"\((?:[-–−]|\++|±|\+/-)\)")
_QUOTE = re.compile("['‘’]|&apos;")
_ENTITIES = {
    "&lt;": "<",
    "&gt;": ">",
    "&apos;": "'",
    "&quot;": '"',
    "&#91;": "[",
    "&#93;": "]",
    "&#124;": "|",
    "&amp;": "&",
}
_POWER = re.compile(r"(?<![^\W\d])(?=[⁰¹²³⁴-⁹⁺⁻])")
_ONE_SPELLING = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("’′", "'") | {"⩽": "≤", "⩾": "≥"})
_SIGN = re.compile(r"[\d<>=+±~≈≤≥×÷%‰°$£¥₠-₿/&#^↑↓→⩽⩾]|[-‐-—−]\W*$|^\W*[Xx][-_–]|v\.v")
_ROMAN = re.compile(r"(?:[IVX]+[ABCabc]?|[ivx]+[abc]?)(?:[-–](?:[IVX]+[ABCabc]?|[ivx]+[abc]?))?")
_PUNCTUATION = "()[]{}\"'“”‘’«».,;:!?…"
_STARTERS = frozenset((*UNITS, "mM", "μM", HYPHEN, "Rh", "rh"))
_STARTERS |= {symbol[:-1] for symbol in CURRENCIES if len(symbol) > 2 and symbol.endswith("$")}
_CONTINUING = SCALES | {"x", "C", "c", "F", "f", "Hg", "hg"}


class Piece:
    __slots__ = ("as_after", "as_before", "core", "is_plain", "may_continue", "prefix", "role", "suffix", "syllables")

    def __init__(self, chunk: str) -> None:
        self.prefix, core, self.suffix = _split(chunk)
        self.core = core = _one_spelling(core)
        self.role = role = _role(core)
        self.syllables = core.lower().split("_")
        # What it says of an expression that follows it, and of one that it follows.
        self.as_before = cues.as_before(core, role, self.suffix)
        self.as_after = cues.as_after(core, role, self.prefix)
        # The common case: a number that the two chunks beside it settle, when the next one cannot continue it.
        self.is_plain = role == "number" and len(core) <= MAX_CHARACTERS and not cues.needs_topics(core)
        self.may_continue = role != "word" or core in _CONTINUING or is_divisor(core)


def may_start_expression(chunk: str) -> bool:
    """Whether an expression can start with `chunk`. It needs no context, so the answer can be remembered."""
    if len(chunk) > MAX_CHARACTERS:
        return any(map(str.isnumeric, chunk))
    word = chunk.strip(_PUNCTUATION)
    if "&" in chunk or not unicodedata.is_normalized("NFKC", word):
        word = PIECES[chunk].core
    if word in _STARTERS:
        return True
    if word.isalpha():
        return word[0] in "IVXivx" and bool(_ROMAN.fullmatch(word))
    return bool(_SIGN.search(word) or _ROMAN.fullmatch(word)) or chunk == "("


def _one_spelling(text: str) -> str:
    """Unescaped, in NFKC, and with one kind of dash."""
    if "&" in text:
        for entity, character in _ENTITIES.items():
            text = text.replace(entity, character)
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", _POWER.sub("^", text)).translate(_ONE_SPELLING)  # 10² is not 102


def _split(chunk: str) -> tuple[str, str, str]:
    parts = None if chunk.isalnum() or len(chunk) > MAX_CHARACTERS else _PARTS.fullmatch(chunk)
    if not parts:
        return "", chunk, ""
    start, end = parts.span(2)
    if (result := _RESULT.search(chunk)) and result.end() == end + 1:
        start, end = min(start, result.start()), result.end()
    elif chunk[end - 1 : end].isdigit() and not _QUOTE.search(parts[1]) and (minutes := _QUOTE.match(chunk, end)):
        end = minutes.end()
    return chunk[:start], chunk[start:end], chunk[end:]


def _role(core: str) -> str:
    """One of "punctuation", "number" (it starts with a digit), "unit", "word" and "mark"."""
    if not core:
        return "punctuation"
    if core[0].isdigit():
        return "number"
    head = core.partition("/")[0]
    if head in UNITS or head in UNREAD_UNITS:
        return "unit"
    return "word" if core[0].isalpha() else "mark"


class _Pieces(dict[str, Piece]):
    """A bounded cache that costs one dictionary look-up, and keeps no long chunk."""

    def __missing__(self, chunk: str) -> Piece:
        piece = Piece(chunk)
        if len(self) >= _MAX_REMEMBERED:
            self.clear()
        if len(chunk) <= MAX_CHARACTERS:
            self[chunk] = piece
        return piece


PIECES = _Pieces()
NOTHING = PIECES[""]


def piece_at(chunks: Sequence[str], at: int) -> Piece:
    """The piece of `chunks[at]`; an empty one beyond either end of the sentence."""
    return PIECES[chunks[at]] if 0 <= at < len(chunks) else NOTHING
