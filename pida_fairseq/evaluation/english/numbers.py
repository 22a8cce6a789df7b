"""The values of the numbers in English text, written in digits, in words or in both."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety""".split()
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth
    seventieth eightieth ninetieth""".split()
_VALUES = [*range(20), *range(20, 100, 10)]
_SMALL = dict(zip(_CARDINALS + _ORDINALS, _VALUES * 2, strict=True))
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_DIGIT_WORD = rf"(?:{'|'.join(_CARDINALS[:10])})\b"
_PART = re.compile(
    rf"""(?P<digits>\d{{1,3}}(?:,\d{{3}}){{1,32}}(?!\d)(?:\.\d+)?|\d{{1,99}}(?:\.\d+)?|(?<![\w.])\.\d+)
    |(?P<decimals>point(?:\s{_DIGIT_WORD})+)
    |(?P<half>and[\s-]a[\s-]half\b)
    |[^\W\d]+|[^\s-]""",
    re.VERBOSE,
)
_WORD_OR_DIGIT = re.compile(r"[a-z]+|\d")

ORDINALS = frozenset(_ORDINALS)
NUMBER_WORDS = frozenset([*_SMALL, *_SCALES])


class Number(NamedTuple):
    value: Decimal
    start: int
    end: int


class _Part(NamedTuple):
    value: Decimal
    room: int  # only a smaller value may follow it in the same number
    start: int
    end: int


class _Reader:
    """Builds numbers from their parts."""

    def __init__(self) -> None:
        self.numbers: list[Number] = []
        self.parts: list[_Part] = []

    def end_number(self) -> None:
        if self.parts:
            first, *rest = self.parts
            value = sum((part.value for part in rest), start=first.value)
            self.numbers.append(Number(value, first.start, self.parts[-1].end))
            self.parts = []

    def add(self, part: _Part) -> None:
        if self.parts and part.value >= self.parts[-1].room:
            self.end_number()
        self.parts.append(part)

    def multiply(self, scale: int, start: int, end: int) -> None:
        multiplied = []
        while self.parts and self.parts[-1].value < scale:
            multiplied.append(self.parts.pop())
        count = sum(part.value for part in multiplied) if multiplied else 1
        self.add(_Part(Decimal(count) * scale, scale, multiplied[-1].start if multiplied else start, end))

    def read(self, match: re.Match[str], previous: str) -> None:
        word = match[0]
        if match["digits"]:
            self.end_number()
            self.add(_Part(Decimal(word.replace(",", "")), 0, *match.span()))
        elif match["decimals"] and self.parts:
            digits = "".join(str(_SMALL[digit]) for digit in word.split()[1:])
            self.parts.append(_Part(Decimal(f"0.{digits}"), 0, *match.span()))
        elif match["decimals"]:  # "at that point two men left"
            for digit in _PART.finditer(match.string, match.start() + len("point"), match.end()):
                self.read(digit, "point")
            self.end_number()
        elif match["half"] and self.parts:
            self.parts.append(_Part(Decimal(_SCALES.get(previous, 1)) / 2, 0, *match.span()))
        elif word in _SMALL:
            self.add(_Part(Decimal(_SMALL[word]), 10 if _SMALL[word] >= 20 else 0, *match.span()))
        elif word in _SCALES:
            self.multiply(_SCALES[word], *match.span())
        elif not (word == "and" and previous in _SCALES):
            self.end_number()


@lru_cache(maxsize=4)  # one sentence is read for its counts and then for its quantities
def find_numbers(text: str) -> tuple[Number, ...]:
    """The numbers in lower-case text, without their signs."""
    if not any(word in NUMBER_WORDS or word.isdigit() for word in _WORD_OR_DIGIT.findall(text)):
        return ()
    reader = _Reader()
    previous = ""
    for match in _PART.finditer(text):
        word = match[0]
        if reader.parts or match.lastgroup or word in NUMBER_WORDS:
            reader.read(match, previous)
        previous = word
    reader.end_number()
    return tuple(reader.numbers)


def read_numbers(text: str) -> list[Decimal]:
    """`2.5 million`, `2,500,000` and `two and a half million` all give 2500000. Signs are ignored."""
    return [number.value for number in find_numbers(text.lower())]
