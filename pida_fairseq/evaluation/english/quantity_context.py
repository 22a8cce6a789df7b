"""What else a quantity may mean, given the others in its sentence."""

from itertools import pairwise

from pida_fairseq.evaluation.english.numbers import ORDINALS
from pida_fairseq.evaluation.english.quantity import NO_UNIT, PARTS, PERIOD, Amount, Quantity
from pida_fairseq.evaluation.english.tokens import Sentence
from pida_fairseq.evaluation.english.units import PLAIN, TIME, UNITS, Unit

_LARGE = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_LINKS = frozenset("- ~ to upto and or , ± x × by per vs versus through".split())
_AGE = frozenset("age aged ages old older olds younger".split())


def read_together(sentence: Sentence, quantities: list[Quantity]) -> None:
    """Fill in each quantity's `other_units` and `with_next`."""
    if quantities:
        _share_units(sentence, quantities)
        _allow_ages(sentence, quantities)
        _excuse_repeated_periods(quantities)
        for first, second in pairwise(quantities):
            first.with_next = _joined(sentence, first, second)


def _between(sentence: Sentence, first: Quantity, second: Quantity) -> list[str]:
    return [token.word for token in sentence.tokens[first.end : second.start]]


def _share_units(sentence: Sentence, quantities: list[Quantity]) -> None:
    """In a range or a list, the unit may be written once: "5 to 10 mg", "every 4 or 6 hours", "5 mg ± 1"."""
    linked = [pair for pair in pairwise(quantities) if _LINKS.issuperset(_between(sentence, *pair))]
    for first, second in reversed(linked):
        if first.unit is NO_UNIT:
            first.other_units += [second.unit] if second.unit is not NO_UNIT else second.other_units[:1]
            first.shares_unit = True
            if scale := _LARGE.get(sentence[second.start].word.split()[-1]):  # "2 to 3 million"
                first.other_units.append(Unit(second.unit.dimension, second.unit.scale * scale))
            if second.unit.dimension == TIME and sentence[first.start - 1].word in ("per", "q"):
                second.unit = first.unit = Unit(PERIOD, second.unit.scale)
    for first, second in linked:
        if second.unit is NO_UNIT and first.unit is not NO_UNIT:
            second.other_units.append(first.unit)


def _allow_ages(sentence: Sentence, quantities: list[Quantity]) -> None:
    """An age needs no unit: "aged 60" is "60 years old"."""
    if not _AGE.isdisjoint(token.word for token in sentence.tokens):
        for quantity in quantities:
            if quantity.unit is NO_UNIT:
                quantity.other_units.append(UNITS["year"])
            elif quantity.unit == UNITS["year"]:
                quantity.other_units.append(NO_UNIT)


def _excuse_repeated_periods(quantities: list[Quantity]) -> None:
    """Once is enough: "5 mg/day or 10 mg/day" is "5 or 10 mg/day"."""
    seen = set()
    for quantity in quantities:
        if quantity.unit.dimension == PERIOD:
            quantity.firm &= quantity.amount() not in seen
            quantity.family = PERIOD
            seen.add(quantity.amount())


def _joined(sentence: Sentence, first: Quantity, second: Quantity) -> Amount | None:
    """The one amount that two quantities side by side may stand for."""
    link = " ".join(_between(sentence, first, second))
    size, dimension = second.amount()
    if not link and first.unit.dimension == "times" and dimension == PERIOD and first.value:
        return Amount(size / first.value, PERIOD)  # "twice daily" is "every 12 hours"
    if link in ("", "and") and first.unit.dimension == dimension and first.unit.scale > second.unit.scale:
        return Amount(first.amount().size + size, dimension)  # "1 hour 30 minutes"
    if first.unit is not NO_UNIT:
        return None
    written = sentence[second.start].word
    named_part = not link and (written in PARTS or written in ORDINALS)
    if second.value and (named_part or link in ("per", "of", "out of", "in")):
        return Amount(first.value / second.value * second.unit.scale, dimension)  # "1/2", "three quarters"
    if not link and written == "half":
        return Amount(first.value * size, dimension)
    if not link and first.value in (19, 20) and 10 <= second.value < 100:
        return Amount(first.value * 100 + second.value, PLAIN)  # "nineteen ninety"
    if link in (",", "point") and 0 <= second.value < 1000:  # "24, 5%" is a decimal comma that was spaced out
        decimals = second.value.scaleb(-len(written if written.isdigit() else str(second.value)))
        return Amount((first.value + decimals.copy_sign(first.value)) * second.unit.scale, dimension)
    return None
