"""Read numbers, ranges, money and units. Whatever could be read with two values is not read at all."""

import re

from pida_fairseq.expression import Choices
from pida_fairseq.languages.spaced.description import Description
from pida_fairseq.languages.spaced.numbers import spelled

_YEARS = range(1100, 2100)
_LONGEST = 60  # characters


def _any_of(words: list[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"


class AmountReader:
    def __init__(self, code: str, description: Description) -> None:
        self._code, self._numbers = code, description.numbers
        numbers, self._names = description.numbers, {**description.units, **description.currencies}
        self.year_cues = frozenset(numbers.year_cues.split())
        self.followers = frozenset([*self._names, *numbers.scales.split()])  # that join the number before them
        self._left_as_written = re.compile(numbers.left_as_written)
        whole = rf"[1-9][0-9]{{0,2}}(?:(?:{_any_of(numbers.thousands_mark.split())})[0-9]{{3}})+|0|[1-9][0-9]*"
        number = rf"(?:{whole})(?:(?:{_any_of(numbers.decimal_mark.split())})[0-9]+)?"
        self._amount = re.compile(
            rf"(?P<minus>[-−])?(?:(?P<currency>{_any_of(list(description.currencies))}) ?)?"
            rf"(?P<first>{number})(?:[-–](?P<second>{number}))?"
            rf"(?: (?P<scale>{_any_of(numbers.scales.split())}))?(?: ?(?P<unit>{_any_of(list(self._names))}))?"
        )
        self._ordinal = re.compile(rf"([1-9][0-9]{{0,2}})(?:{_any_of(numbers.ordinal_endings.split())})")

    def may_be_ordinal(self, text: str) -> bool:
        """Whether a full stop after it may belong to it, as in the German 3. Mai."""
        return not self._numbers.ordinal_endings and text[-1].isdigit()

    def scripts(self, text: str, follows_year_cue: bool) -> Choices:
        if ordinal := self._ordinal.fullmatch(text):
            return [(1.0, " ".join(spelled(int(ordinal[1]), self._code, "ordinal")))]
        amount = self._amount.fullmatch(text) if len(text) <= _LONGEST else None
        if not amount or not (script := self._script(amount)):
            return []
        if self.year_cues and text.isdigit() and int(text) in _YEARS and (year := _in_pairs(int(text))):
            # Said in pairs or in full, it has one value.
            return [(1.0, year), (0.0, script)] if follows_year_cue else [(0.5, script), (0.5, year)]
        return [(1.0, script)]

    def _script(self, amount: re.Match[str]) -> str:
        """Empty if it is in doubt."""
        minus, currency, first, second, scale, unit = amount.groups()
        numbers = [self._number(digits) for digits in (first, second) if digits]
        is_score_or_date = second and not (unit or currency)
        if not all(numbers) or is_score_or_date or (currency and unit) or (minus and second):
            return ""
        words = [self._numbers.minus if minus else "", f" {self._numbers.range} ".join(numbers), scale]
        if sign := currency or unit:
            forms = self._names[sign].split(",")
            words.append(forms[0 if numbers == ["1"] and not scale else -1].strip())
        return " ".join(filter(None, words))

    def _number(self, digits: str) -> str:
        conventions = self._numbers
        whole, _, decimals = digits.partition(conventions.decimal_mark or " ")
        whole = whole.replace(conventions.thousands_mark, "")
        if int(whole) > int(conventions.largest) or self._left_as_written.search(whole):
            return ""
        if conventions.decimal_mark == "," and len(decimals) == 3 and whole != "0":  # an English thousand, perhaps
            return ""
        return f"{whole} {conventions.point} {' '.join(decimals)}" if decimals else whole


def _in_pairs(year: int) -> str:
    """As English says it; empty for 2000 to 2009, which are said in full."""
    century, rest = divmod(year, 100)
    if century == 20 and rest < 10:
        return ""
    return f"{century} {rest}" if rest >= 10 else f"{century} oh {rest}" if rest else f"{century} hundred"
