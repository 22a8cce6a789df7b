"""Units in symbols and in words, British and American, and the other ways in which a prescription says things."""

from decimal import Decimal
from typing import NamedTuple


class Unit(NamedTuple):
    """Quantities compare in the base unit of their dimension, so 0.5 g is 500 mg."""

    dimension: str
    scale: Decimal


TIME = "time"
PLAIN = ""  # the dimension of a bare number, and of a percentage

_DAY = 86_400
_PREFIXES = {
    "giga": ("g", "1e9"),
    "mega": ("m", "1e6"),
    "kilo": ("k", "1e3"),
    "deci": ("d", "1e-1"),
    "centi": ("c", "1e-2"),
    "milli": ("m", "1e-3"),
    "micro": ("μ u mc", "1e-6"),
    "nano": ("n", "1e-9"),
    "pico": ("p", "1e-12"),
    "femto": ("f", "1e-15"),
}
# dimension: its symbols, its names, and the prefixes that it takes. Case is lost, so none takes both mega and milli.
_METRIC = {
    "mass": ("g", "gram gramme", "kilo milli micro nano pico"),
    "volume": ("l", "litre liter", "deci centi milli micro nano pico femto"),
    "length": ("m", "metre meter", "kilo deci centi milli micro nano"),
    "substance": ("mol", "mole", "milli micro nano pico femto"),
    "equivalents": ("eq", "equivalent", "milli micro"),
    "osmoles": ("osm osmol", "osmole", "milli"),
    "activity": ("iu u ui", "unit", "kilo milli micro"),
    "enzyme activity": ("kat", "katal", "micro nano"),
    "absorbed dose": ("gy", "gray grey", "centi milli"),
    "equivalent dose": ("sv", "sievert", "milli micro"),
    "becquerels": ("bq", "becquerel", "kilo mega giga"),
    "curies": ("", "curie", "milli micro"),
    "calories": ("cal", "calorie", "kilo"),
    "joules": ("j", "joule", "kilo milli"),
    "pascals": ("pa", "pascal", "kilo mega"),
    "hertz": ("hz", "hertz", "kilo mega giga"),
    "volts": ("v", "volt", "kilo milli micro"),
    "amperes": ("", "ampere amp", "milli micro"),
    "watts": ("w", "watt", "kilo milli"),
    "substance/volume": ("", "molar", "milli micro nano pico"),
    TIME: ("s sec", "second", "milli micro"),
}
# dimension: {spellings: scale}. A plural in -s is added to each spelling of over one letter.
_OTHER: dict[str, dict[str, int | str]] = {
    PLAIN: {"% percent pct": "0.01", "‰ permille": "0.001", "ppm": "1e-6"},
    TIME: {
        "min minute": 60,
        "h hr hour": 3600,
        "d day night": _DAY,
        "wk week": 7 * _DAY,
        "fortnight": 14 * _DAY,
        "mo mth month": 30 * _DAY,
        "y yr yo year": 360 * _DAY,  # twelve months
        "decade": 3600 * _DAY,
    },
    "mass": {"gm gr": 1, "kilo": 1000, "ton tonne": 10**6},
    "volume": {"cc": "0.001", "tsp teaspoon teaspoonful": "0.005", "tbsp tablespoon tablespoonful": "0.015"},
    "length": {"micron": "1e-6"},
    "curies": {"mci": "1e-3", "μci uci": "1e-6"},  # a bare "CI" is a confidence interval
    "amperes": {"ma": "1e-3"},
    "ounces": {"oz ounce": 1, "lb pound": 16},
    "inches": {"inch inches": 1, "ft foot feet": 12, "yard": 36, "mile": 63_360},
    "pints": {"pint": 1, "quart": 2, "gallon": 8},
    "mercury": {"mmhg torr": 1, "cmhg": 10},
    "water": {"cmh2o": 1, "mmh2o": "0.1"},
    "atmospheres": {"atm atmosphere": 1},
    "decibels": {"db decibel": 1},
    "dioptres": {"dioptre diopter": 1},
    "teslas": {"tesla": 1},
    "daltons": {"dalton": 1, "kda kilodalton": 1000},
    "french": {"fr": 1},
    "degrees": {"° degree deg": 1},
    "celsius": {"c celsius centigrade oc": 1},
    "fahrenheit": {"f fahrenheit": 1},
    "times": {"time x × fold": 1},
}
# What is counted out. A word may come between the number and these, so a bare number can stand for one.
_DOSE_FORMS = """tablet,pill,tab,caplet capsule,cap drop,gtt puff,inhalation spray vial ampoule,ampule,ampul
    sachet,packet patch,patches suppository,suppositories lozenge injection,shot bottle cup glass,glasses
    spoon,spoonful dose""".split()
COUNTED = frozenset(["times", *(form.split(",")[0] for form in _DOSE_FORMS)])


def _metric_units() -> dict[str, Unit]:
    units: dict[str, Unit] = {}
    for dimension, (symbols, names, prefixes) in _METRIC.items():
        for prefix in ["", *prefixes.split()]:
            letters, scale = _PREFIXES.get(prefix, ("", "1"))
            spellings = [letter + symbol for letter in letters.split() or [""] for symbol in symbols.split()]
            spellings += [prefix + name for name in names.split()]
            units |= dict.fromkeys(spellings, Unit(dimension, Decimal(scale)))
    return units


def _all_units() -> dict[str, Unit]:
    units = _metric_units()
    for dimension, scales in _OTHER.items():
        for spellings, scale in scales.items():
            units |= dict.fromkeys(spellings.split(), Unit(dimension, Decimal(scale)))
    for form in _DOSE_FORMS:
        units |= dict.fromkeys(form.split(","), Unit(form.split(",")[0], Decimal(1)))
    plurals = {f"{spelling}s": unit for spelling, unit in units.items() if len(spelling) > 1}
    return {spelling: unit for spelling, unit in (plurals | units).items() if spelling not in ("us", "pm", "pas")}


UNITS = _all_units()

_SAME = {
    "%": "per cent",
    "‰": "per mille, per mil",
    "ppm": "parts per million",
    "iu": "international unit, international units",
    "miu": "milli international units, milliinternational units",
    "mmhg": "mm hg, mm of hg, mm of mercury, mm mercury",
    "cmh2o": "cmh 2 o, cm h 2 o, cm of h 2 o, cm of water, cm water",
    "mmh2o": "mmh 2 o, mm h 2 o, mm of water",
    "oz": "fl oz, fluid ounce, fluid ounces",
    "celsius": "° c, ° celsius, degree c, degrees c, deg c, degree celsius, degrees celsius, degrees centigrade, o c",
    "fahrenheit": "° f, ° fahrenheit, degree f, degrees f, deg f, degree fahrenheit, degrees fahrenheit",
    "beats per minute": "bpm",
    "miles per hour": "mph",
    "km per hour": "kph, kmh",
    "per": "/, every, each",
    "per hour": "hourly, qh",
    "per day": "daily, qd, q d",
    "per week": "weekly",
    "per 2 weeks": "fortnightly, every other week, every second week, alternate weeks",
    "per month": "monthly",
    "per 3 months": "quarterly",
    "per year": "yearly, annual, annually, per annum",
    "per night": "nightly",
    "per 2 days": "qod, every other day, every second day, alternate days",
    "2 times": "twice",
    "3 times": "thrice",
    "2 times per day": "bid, bd",
    "3 times per day": "tid, tds",
    "4 times per day": "qid, qds",
    "everyday life": "daily life, daily lives, daily living, daily activities, daily activity, daily routine",
    "±": "+ / -, + -, plus or minus, plus minus, plus / minus",
    "≥": "> =, > or =, at least, greater than or equal to, more than or equal to, equal to or greater than",
    "≤": "< =, < or =, at most, less than or equal to, equal to or less than",
    "upto": "up to",
    "than": "than or equal to",
    "positive": "( + )",
    "negative": "( - )",
    "also": "not only, not just",
    "whether": "whether or not, no matter",
    "before": "prior to, ahead of",
    "stop": "give up, gave up, giving up, given up",
    "exclude": "rule out, ruled out, rules out",
    "increase": "go up, goes up, went up, gone up, step up",
    "decrease": "go down, goes down, went down, gone down, cut down, cut back, step down",
    "avoid": "stay away, keep away",
    "without": "free of, free from",
    "not": "fail to, fails to, failed to, failing to",
    "prn": "as needed, as required, when needed, when required, if needed, when necessary, if necessary",
    "immediately": "right away, right now",
    "leave the": "left the",
    "mcg": "micro gram, micro grams",
    "mg": "milli gram, milli grams",
    "orally": "by mouth, per os",
    "fasting": "empty stomach",
    "fed": "full stomach, with food, with meals, with a meal",
}


def _phrases() -> dict[tuple[str, ...], list[str]]:
    same = dict(_SAME)
    for length in ("millimetre", "millimeter", "millimetres", "millimeters"):
        same["mmhg"] += f", {length} of mercury, {length} mercury, {length} hg"
        same["cmh2o"] += ", {0} of water, {0} of h 2 o, {0} h 2 o".format(length.replace("milli", "centi"))
    return {tuple(phrase.split()): plain.split() for plain, phrases in same.items() for phrase in phrases.split(", ")}


PHRASES = _phrases()  # words as written: the words that the rules know them by
