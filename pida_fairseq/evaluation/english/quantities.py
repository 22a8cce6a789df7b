"""The quantities of a sentence: each number with its sign and unit, and each "how often"."""

from decimal import Decimal

from pida_fairseq.evaluation.english.numbers import ORDINALS
from pida_fairseq.evaluation.english.quantity import LONE_UNIT, MONTH, NO_UNIT, PARTS, PERIOD, Quantity
from pida_fairseq.evaluation.english.quantity_context import read_together
from pida_fairseq.evaluation.english.tokens import BREAKS, FUNCTION_WORDS, Sentence
from pida_fairseq.evaluation.english.units import COUNTED, TIME, UNITS, Unit

_ONE = Decimal(1)
_MONTHS = "january february march april may june july august september october november december".split()
_MONTH_NUMBERS = {name: place for place, month in enumerate(_MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}
_ROMAN = {name: place for place, name in enumerate("i ii iii iv v vi vii viii ix x xi xii".split(), 1)}
_GRADED = frozenset("type types grade grades stage stages class phase level degree group factor category".split())
_MULTIPLES = {"once": 1, "double": 2, "doubled": 2, "twofold": 2, "triple": 3, "tripled": 3, "threefold": 3}
_MULTIPLES |= {"fourfold": 4, "fivefold": 5, "tenfold": 10}
_COUNTS = {"single": 1, "both": 2, "couple": 2, "pair": 2}
_VAGUE = frozenset("few several many some".split())
_TIMES_OF_DAY = frozenset("morning afternoon evening night".split())
_FILLERS = frozenset("- consecutive successive straight more full whole further additional extra divided".split())
_POWERS = {"square": 2, "sq": 2, "squared": 2, "cubic": 3, "cubed": 3}
_BEFORE_A_SIGN = frozenset("= < > ≤ ≥ ( [ is was were of to from at".split())
_LONE_UNITS = frozenset(
    word
    for word, unit in UNITS.items()
    if (unit.dimension in ("mass", "volume", "length", "substance", "mercury") and len(word) > 1)
    or word in ("seconds", "minutes", "hours", "days", "weeks", "months", "years")
)
_STARTERS = frozenset(["a", "an", "per", "half", *_VAGUE, *_MONTH_NUMBERS, *_ROMAN, *PARTS, *_MULTIPLES, *_COUNTS])


def read_quantities(sentence: Sentence) -> list[Quantity]:
    quantities: list[Quantity] = []
    for place, token in enumerate(sentence.tokens):
        if token.value is not None or token.word in _STARTERS or token.word in _LONE_UNITS:
            last = quantities[-1] if quantities else None
            if last and place < last.end:
                continue
            if token.value is not None:
                quantities.append(_number(sentence, place, token.value, last))
            elif quantity := _implied(sentence, place, last.end if last else None):
                quantities.append(quantity)
    read_together(sentence, quantities)
    return quantities


def _number(sentence: Sentence, place: int, value: Decimal, last: Quantity | None) -> Quantity:
    last_end = last.end if last else None
    word, before = sentence[place].word, sentence[place - 1].word
    suffixed = sentence[place + 1].word in ("st", "nd", "rd", "th")
    quantity = Quantity(value, NO_UNIT, place, place + 1 + suffixed)
    if place != last_end and _has_minus(sentence, place, last):
        quantity.value, quantity.start = value.copy_negate(), place - 1
    if suffixed or word in ORDINALS:
        quantity.firm, quantity.family = word not in ("first", "second"), "ordinal"
        _take_unit(sentence, quantity, only=TIME)
        quantity.other_units.append(NO_UNIT)
    elif not _take_unit(sentence, quantity):
        quantity.firm = word != "one" or quantity.value < 0
        if before in ("day", "week", "month") and place != last_end:  # "on day 3"
            quantity.unit, quantity.start = UNITS[before], place - 1
            quantity.other_units.append(NO_UNIT)
    if before == "point" and value < 10:  # "point five milligrams", or "at that point five men left"
        quantity.other_units.append(Unit(quantity.unit.dimension, quantity.unit.scale / 10))
    if quantity.unit.dimension == "times" and value == 1:  # "once daily" is "daily"
        quantity.firm = False
    if quantity.unit.dimension == TIME:
        is_fraction = last is not None and last.unit is NO_UNIT and sentence.written(last.end, place) == "/"
        if (before in ("per", "q") and not is_fraction) or sentence[quantity.end].word in (
            "interval",
            "intervals",
            "apart",
        ):
            _make_period(sentence, quantity)
        elif before in ("in", "within", "any"):  # "4 g in 24 hours"
            quantity.other_units.append(Unit(PERIOD, quantity.unit.scale))
    elif sentence.written(quantity.end, quantity.end + 1) == "hourly" and quantity.unit is NO_UNIT:  # "8-hourly"
        quantity.unit, quantity.end = Unit(PERIOD, UNITS["hour"].scale), quantity.end + 2
    return quantity


def _has_minus(sentence: Sentence, place: int, last: Quantity | None) -> bool:
    mark = sentence[place - 1].word
    if mark != "-":
        return mark in ("minus", "negative")
    if last and last.end == place - 1 and last.firm:  # "5 -10" is a range, but "10 -5" is not
        descends = last.value > (sentence[place].value or 0)
        return descends and sentence.touches(place) and not sentence.touches(place - 1)
    return sentence.touches(place) or sentence[place - 2].word in _BEFORE_A_SIGN


def _make_period(sentence: Sentence, quantity: Quantity) -> None:
    quantity.unit = Unit(PERIOD, quantity.unit.scale)
    quantity.start -= sentence[quantity.start - 1].word in ("per", "q")


def _implied(sentence: Sentence, place: int, last_end: int | None) -> Quantity | None:
    """A quantity that starts with another word than a number."""
    word, before, after = sentence[place].word, sentence[place - 1], sentence[place + 1]

    def loose(value: int, family: str = "", unit: Unit = NO_UNIT) -> Quantity:
        return Quantity(Decimal(value), unit, place, place + 1, firm=False, family=family)

    if word in _LONE_UNITS:
        return loose(1, LONE_UNIT, Unit(f"lone {UNITS[word].dimension}", UNITS[word].scale))
    if word == "per":
        return _period(sentence, place)
    if word in ("a", "an") or word in _VAGUE:
        return _one_unit(sentence, place, last_end)
    if word in _MONTH_NUMBERS:
        dated = word != "may" or after.value is not None or before.word in ("in", "of")
        return loose(_MONTH_NUMBERS[word], MONTH) if dated else None
    if word in _MULTIPLES:
        multiple = loose(_MULTIPLES[word], "" if word == "once" else "multiple", UNITS["times"])
        multiple.other_units.append(NO_UNIT)
        return multiple
    if word in _ROMAN:
        numeral = loose(_ROMAN[word])
        numeral.firm = before.word in _GRADED or word not in ("i", "iv", "v", "vi", "x", "xi")
        return numeral
    if word in _COUNTS:
        quantity = loose(_COUNTS[word])
    else:
        quantity = Quantity(Decimal(PARTS.get(word, "0.5")), NO_UNIT, place, place + 1)
        if word == "half" and after.word in ("life", "lives"):
            return None
    _take_unit(sentence, quantity)
    return quantity


def _period(sentence: Sentence, place: int) -> Quantity | None:
    """Read "per day" as a quantity of its own, so that "a daily dose of 5 mg" is "5 mg/day"."""
    after = sentence[place + 1].word
    if after in _TIMES_OF_DAY:  # "every morning" may be "in the morning"
        return Quantity(_ONE, Unit(PERIOD, UNITS["day"].scale), place, place + 2, firm=False, family=PERIOD)
    if after in UNITS and UNITS[after].dimension == TIME:
        return Quantity(_ONE, Unit(PERIOD, UNITS[after].scale), place, place + 2, family=PERIOD)
    return None


def _one_unit(sentence: Sentence, place: int, last_end: int | None) -> Quantity | None:
    """As in "a week", "a teaspoon" or "several days"."""
    after = sentence[place + 1].word
    if after in ("third", "fifth", "tenth", "quarter"):
        return Quantity(_ONE, NO_UNIT, place, place + 1, firm=False)
    if len(after) < 3 or after not in UNITS or after == "second":
        return None
    unit = UNITS[after]
    quantity = Quantity(_ONE, unit, place, place + 2, firm=False, family=unit.dimension)
    _take_half(sentence, quantity)
    if unit.dimension == TIME and sentence[place].word not in _VAGUE:
        quantity.other_units.append(Unit(PERIOD, unit.scale))
        follows_closely = last_end is not None and place - last_end <= 3
        joined = sentence[place - 1].word not in FUNCTION_WORDS | BREAKS | {"after", "within", "about", "over"}
        if follows_closely and joined and sentence[place + 2].word not in ("later", "ago", "earlier"):  # "twice a day"
            return Quantity(_ONE, Unit(PERIOD, unit.scale), place, place + 2, family=PERIOD, other_units=[unit])
    return quantity


def _take_unit(sentence: Sentence, quantity: Quantity, only: str | None = None) -> bool:
    """Extend a quantity over the unit that follows it, with what that is divided by."""
    place = quantity.end + (sentence[quantity.end].word in _FILLERS)
    if sentence[place].word == "of" and sentence[place + 1].word in ("a", "an"):  # "half of a tablet"
        place += 2
    elif sentence[place].word in ("a", "an") and (quantity.value < 1 or sentence[quantity.start].word in PARTS):
        place += 1
    elif sentence[place].word == "(" and len(sentence[place + 1].word) > 1 and sentence[place + 2].word in (")", "per"):
        place += 1  # "5 (mg)"
    unit, end = _unit_at(sentence, place)
    if only and (not unit or unit.dimension != only):
        return False
    if not unit:  # "200 cells/mm3" has only a divisor
        counted = sentence[quantity.end].word.isalpha() and sentence[quantity.end + 1].word == "per"
        end = quantity.end + counted
    while sentence[end].word == "per":
        divisor, after = _unit_at(sentence, end + 1)
        if not divisor or divisor.dimension == TIME or divisor.dimension in COUNTED:
            break
        above = unit or NO_UNIT
        unit, end = Unit(f"{above.dimension}/{divisor.dimension}", above.scale / divisor.scale), after
        if unit.dimension.count("/") == 3:
            break
    if not unit:
        return False
    quantity.unit, quantity.end = unit, end
    _take_half(sentence, quantity)
    if sentence[place].word == "mm" and not sentence.had_case:
        quantity.other_units.append(UNITS["millimolar"])
    elif unit.dimension in COUNTED:
        quantity.other_units.append(NO_UNIT)
    elif unit.dimension in ("celsius", "fahrenheit"):
        quantity.other_units.append(UNITS["degrees"])
    return True


def _take_half(sentence: Sentence, quantity: Quantity) -> None:
    """As in "an hour and a half"."""
    if [token.word for token in sentence.tokens[quantity.end : quantity.end + 3]] == ["and", "a", "half"]:
        quantity.value, quantity.end, quantity.firm = quantity.value + Decimal("0.5"), quantity.end + 3, True


def _unit_at(sentence: Sentence, place: int) -> tuple[Unit | None, int]:
    """The unit that starts here, if one does, and the place after it."""
    power = _POWERS.get(sentence[place].word, 0)
    place += bool(power)
    unit = UNITS.get(sentence[place].word)
    end = place + 1
    if unit and unit.dimension == "length":
        exponent = end + (sentence[end].word == "^")
        if sentence[exponent].word in ("2", "3") and sentence.touches(exponent):
            power, end = int(sentence[exponent].word), exponent + 1
        elif sentence[end].word in ("squared", "cubed"):
            power, end = _POWERS[sentence[end].word], end + 1
        if power:
            unit = Unit("area", unit.scale**2) if power == 2 else Unit("volume", unit.scale**3 * 1000)
    return unit, end
