"""The values of the numbers in English text, written in digits, in words or in both."""

import re
from decimal import Decimal

_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety""".split()
_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth
    seventieth eightieth ninetieth""".split()
_VALUES = [*range(20), *range(20, 100, 10)]
_SMALL = dict(zip(_CARDINALS + _ORDINALS, _VALUES * 2, strict=True))
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_DIGIT_WORD = rf"(?:{'|'.join(_CARDINALS[:10])})\b"
_TOKEN = re.compile(
    rf"""(?P<digits>\d{{1,3}}(?:,\d{{3}}){{1,32}}(?!\d)(?:\.\d+)?|\d{{1,99}}(?:\.\d+)?|(?<![\w.])\.\d+)
    |(?P<decimals>point(?:\s{_DIGIT_WORD})+)
    |(?P<half>and[\s-]a[\s-]half\b)
    |[^\W\d]+|[^\s-]""",
    re.VERBOSE,
)


class _Reader:
    """Builds numbers from their parts. Each part has a value, and room: only a smaller value may follow it."""

    def __init__(self) -> None:
        self.values: list[Decimal] = []
        self.parts: list[tuple[Decimal, int]] = []

    def end_number(self) -> None:
        if self.parts:
            self.values.append(sum((value for value, _ in self.parts[1:]), start=self.parts[0][0]))
            self.parts = []

    def add(self, value: Decimal, room: int) -> None:
        if self.parts and value >= self.parts[-1][1]:
            self.end_number()
        self.parts.append((value, room))

    def add_fraction(self, fraction: Decimal) -> None:
        self.parts.append((fraction, 0))

    def multiply(self, scale: int) -> None:
        multiplied = []
        while self.parts and self.parts[-1][0] < scale:
            multiplied.append(self.parts.pop()[0])
        self.add(Decimal(sum(multiplied) if multiplied else 1) * scale, scale)


def read_numbers(text: str) -> list[Decimal]:
    """`2.5 million`, `2,500,000` and `two and a half million` all give 2500000. Signs are ignored."""
    reader = _Reader()
    previous = ""
    for match in _TOKEN.finditer(text.lower()):
        token = match[0]
        if match["digits"]:
            reader.end_number()
            reader.add(Decimal(token.replace(",", "")), 0)
        elif match["decimals"]:
            if reader.parts:
                reader.add_fraction(Decimal("0." + "".join(str(_SMALL[word]) for word in token.split()[1:])))
            else:  # "at that point two men left"
                reader.values += read_numbers(token.removeprefix("point"))
        elif match["half"] and reader.parts:
            reader.add_fraction(Decimal(_SCALES.get(previous, 1)) / 2)
        elif token in _SMALL:
            reader.add(Decimal(_SMALL[token]), 10 if _SMALL[token] >= 20 else 0)
        elif token in _SCALES:
            reader.multiply(_SCALES[token])
        elif not (token == "and" and previous in _SCALES):
            reader.end_number()
        previous = token
    reader.end_number()
    return reader.values
