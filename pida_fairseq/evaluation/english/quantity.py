"""A number with its sign and unit, or a "how often"."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from pida_fairseq.evaluation.english.units import PLAIN, Unit

PERIOD = "period"  # the dimension of "daily" and of "every 8 hours"
MONTH = "month"  # the family of "March"
LONE_UNIT = "lone unit"  # the family of a unit with no number, as in "measured in mg"
NO_UNIT = Unit(PLAIN, Decimal(1))
PARTS = {"thirds": 3, "quarter": 4, "quarters": 4, "fourths": 4, "fifths": 5, "sixths": 6, "eighths": 8, "tenths": 10}


class Amount(NamedTuple):
    size: Decimal  # in the base unit
    dimension: str


@dataclass(slots=True, eq=False)
class Quantity:
    """Tokens `start` to `end` of a sentence.

    A quantity that is not `firm`, such as the "one" of "no one" or "a week", may be a mere turn of phrase. It can
    stand for a firm one, but is never lost or invented: it has changed only if another of its `family` took its place.
    """

    value: Decimal
    unit: Unit
    start: int
    end: int
    firm: bool = True
    family: str = ""
    other_units: list[Unit] = field(default_factory=list)  # that it may be meant in: the 5 of "5 to 10 mg"
    shares_unit: bool = False  # the first of them is a neighbour's
    with_next: Amount | None = None  # what it may mean together with the next quantity: the 1 of "1/2"

    def amount(self, unit: Unit | None = None) -> Amount:
        unit = unit or self.unit
        return Amount(self.value if unit.scale == 1 else self.value * unit.scale, unit.dimension)
