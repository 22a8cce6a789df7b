"""A sentence as the words, numbers and marks that the rules read."""

import html
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from pida_fairseq.evaluation.english.numbers import find_numbers
from pida_fairseq.evaluation.english.units import PHRASES

BREAKS = frozenset(", ; . ! ? and but while whereas".split())  # end the words that belong with a number or a "not"
FUNCTION_WORDS = frozenset(
    """a an the of in on at to for from by with as is are was were be been being has have had do does did it its this
    that these those there which who than or per should must can may will would you your""".split()
)

_ENTITY = re.compile(r"&#?\w{1,8};")  # Moses writes an apostrophe as &apos;
_CASED_UNIT = re.compile(r"(?<![^\W\d])[mμunp]M\b")
_MOLAR = {"mM": "millimolar", "μM": "micromolar", "uM": "micromolar", "nM": "nanomolar", "pM": "picomolar"}
_POWER_OR_FRACTION = re.compile(r"(?<=\d)(?P<power>[⁻⁰¹²³⁴-⁹]+)|[¼-¾⅐-⅞]")
_MARKS = str.maketrans(
    dict.fromkeys("‐‑‒–−", "-") | {"—": ";", "⁄": "/", "’": "'", "⩽": "≤", "⩾": "≥", "≦": "≤", "≧": "≥"}
)
_REWRITES = {  # a pattern is tried only where its first string occurs
    ("'t", r"(?:\bca|\bwo|\bsha)?n ?'t\b| 't\b"): " not",
    ("'s", r"'s\b"): "",  # or "one's" would be a second
    ("non", r"\bnon ?[- ] ?(?=[a-z])"): "non",
    (",", r"(?<![\d,.])(\d+),(\d\d?)(?![\d]|[,.]\d)"): r"\1.\2",  # a decimal comma
    ("0,", r"(?<![\d,.])0,(?=\d)"): "0.",
    (" 000", r"(?<=\d) (?=000\b)"): ",",
    (":00", r"(?<=\d):00\b"): "",
    (" hundred", r"(thousand|illion),(?= [a-z]+ hundred)"): r"\1",
    ("-", r"\b(o|b|ab|rh|hiv|er|pr|her2|hbsag|hbeag)-(?=[.,;)]|$)"): r"\1 negative",
    ("ought", r"\bnought\b"): "zero",
    ("/", r"(?<![\d./])\b(\d{1,3}) (?:and )?1/2\b(?!/)"): r"\1.5",
    (" - ", r" - "): " ‐ ",  # or "twenty - two thousand" would be one number
}
_REWRITERS = [(sign, re.compile(pattern), written) for (sign, pattern), written in _REWRITES.items()]
# A hyphen next to a letter only joins words. Dots in an abbreviation, as in "b.i.d.", do not end a clause.
_TOKEN = re.compile(r"\b[a-z](?:\.[a-z])+\b\.?|[^\W\d_]+|(?<![a-z])-(?![a-z])|[^\s\w'\"“”-]")
_LONGEST_PHRASES = {phrase[0]: len(phrase) for phrase in sorted(PHRASES, key=len)}


@dataclass(slots=True)
class Token:
    word: str
    start: int
    end: int
    value: Decimal | None = None  # of a number


_EDGE = Token(".", -1, -1)


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    tokens: list[Token]
    had_case: bool  # only case tells mM from mm

    def __getitem__(self, place: int) -> Token:
        """Beyond either end there is a full stop, so that a rule can look around freely."""
        return self.tokens[place] if 0 <= place < len(self.tokens) else _EDGE

    def touches(self, place: int) -> bool:
        """Whether a token follows the one before it with no space."""
        return self[place - 1].end == self[place].start

    def written(self, start: int, end: int) -> str:
        return self.text[self[start].start : self[end - 1].end].strip()


def unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def tokenise(text: str) -> Sentence:
    """Lower-case tokens, in which a number is one token however it is written, and a phrase has one wording."""
    had_case = not (text.islower() or text.isupper())
    text = _normalise(text)
    tokens: list[Token] = []
    done = 0
    for number in find_numbers(text):
        tokens += _words(text, done, number.start)
        tokens.append(Token(text[number.start : number.end], number.start, number.end, number.value))
        done = number.end
    tokens += _words(text, done, len(text))
    return Sentence(text.replace("‐", "-"), _reword(tokens), had_case)


def _normalise(text: str) -> str:
    if not text.isascii():
        # NFKC alone would turn 10⁹ into 109, 1½ into 11/2, and the º that is typed for a degree into o.
        text = _POWER_OR_FRACTION.sub(lambda match: ("^" if match["power"] else " ") + match[0], text)
        text = unicodedata.normalize("NFKC", text.replace("º", "°")).translate(_MARKS)
    if "M" in text:
        text = _CASED_UNIT.sub(lambda unit: _MOLAR[unit[0]], text)
    text = text.lower()
    for sign, pattern, written in _REWRITERS:
        if sign in text:
            text = pattern.sub(written, text)
    return text


def _words(text: str, start: int, end: int) -> list[Token]:
    tokens = [Token(match[0], match.start(), match.end()) for match in _TOKEN.finditer(text, start, end)]
    for token in tokens:
        if token.word == "‐":
            token.word = "-"
        elif "." in token.word and token.word != ".":
            token.word = token.word.replace(".", "")
    return tokens


def _reword(tokens: list[Token]) -> list[Token]:
    words = [token.word for token in tokens]
    reworded: list[Token] = []
    done = 0
    for place in [place for place, word in enumerate(words) if word in _LONGEST_PHRASES]:
        for end in range(min(place + _LONGEST_PHRASES[words[place]], len(words)), place, -1):
            if place >= done and (plain := PHRASES.get(tuple(words[place:end]))):
                span = tokens[place].start, tokens[end - 1].end
                reworded += tokens[done:place]
                reworded += [Token(word, *span, Decimal(word) if word.isdigit() else None) for word in plain]
                done = end
    return reworded + tokens[done:]
