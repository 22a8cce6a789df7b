"""How many planted changes `pida score` catches, and how many harmless rewrites it flags.

The edits are made on the text with patterns and word lists of their own, not with those of the rules that they test.
The rules were tuned on the odd lines of the medical test set, so report the even ones.
"""

import argparse
import random
import re
from collections.abc import Callable, Mapping

from tabulate import tabulate

from pida_fairseq.evaluation.fidelity import compare_sentences
from pida_fairseq.files import read_lines

Edit = Callable[[str, random.Random], str]

NUMBER = r"(?<![\w.,])\d+(?:\.\d+)?(?![.,]?\d)"
FREE_NUMBER = rf"(?<![-/^]){NUMBER}(?!\w)"
UNIT_NAMES = {
    **{"mg": "milligrams", "g": "grammes", "kg": "kilograms", "mcg": "micrograms", "µg": "micrograms"},
    **{"ml": "millilitres", "mL": "milliliters", "mm": "millimetres", "cm": "centimeters", "%": "per cent"},
    **{"mmHg": "millimetres of mercury", "min": "minutes", "h": "hours", "sec": "seconds", "ms": "milliseconds"},
    **{"mg/kg": "milligrams per kilogram", "mg/dL": "milligrams per decilitre", "g/l": "grams per litre"},
    **{"mmol/l": "millimoles per liter", "mmol/L": "millimoles per litre", "Gy": "gray", "kcal": "kilocalories"},
    **{"IU": "international units", "°C": "degrees Celsius", "hours": "hrs", "minutes": "min", "years": "yrs"},
}
WRONG_UNITS = {
    **{"mg": "g mcg ml", "g": "mg kg", "kg": "g lb", "mcg": "mg", "µg": "mg", "ml": "l mg", "mL": "L dL"},
    **{"mm": "cm m", "cm": "mm inches", "%": "‰ mg", "mmHg": "kPa cmH2O", "mg/kg": "mg g/kg", "mg/dL": "mmol/L mg/L"},
    **{"mmol/l": "mol/l", "Gy": "cGy", "IU": "mg", "°C": "°F", "minutes": "hours seconds", "hours": "days minutes"},
    **{"days": "weeks hours", "weeks": "days months", "months": "years weeks", "years": "months days"},
    **{"day": "week", "week": "month", "month": "year", "year": "month", "hour": "day"},
}
OPPOSITE_PAIRS = """positive/negative increase/decrease increased/reduced increases/lowers increasing/falling
    higher/lower high/low highest/lowest more/less above/below before/after with/without left/right benign/malignant
    acute/chronic normal/abnormal present/absent improved/worsened better/worse good/poor male/female men/women
    early/late effective/ineffective safe/unsafe significant/insignificant common/rare mild/severe maximum/minimum
    always/never hypertension/hypotension preoperative/postoperative sensitive/resistant success/failure start/stop
    include/exclude upper/lower larger/smaller invasive/non-invasive symptomatic/asymptomatic"""
OPPOSITES = {word: other for pair in OPPOSITE_PAIRS.split() for word, other in (pair.split("/"), pair.split("/")[::-1])}
SYNONYM_PAIRS = """increased/rose increase/rise decreased/fell reduced/lowered reduce/cut higher/greater before/prior_to
    after/following more_than/over less_than/under at_least/no_fewer_than is_not/isn't was_not/wasn't did_not/didn't
    do_not/don't cannot/can't without/with_no common/frequent men/males women/females stop/discontinue showed/found
    patients/cases about/approximately twice/two_times daily/every_day per_day/a_day is_no/is_not_any high/elevated
    was_no/was_an_absence_of not_significant/insignificant abnormal/not_normal ineffective/not_effective"""
SYNONYMS = dict(pair.replace("_", " ").split("/") for pair in SYNONYM_PAIRS.split())
SYMBOL_NAMES = {"<": "less than", ">": "greater than", "≥": "at least", "≤": "at most", "±": "plus or minus"}
SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()


def any_of(words: Mapping[str, str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def one_of(pattern: str, replacement: Callable[[re.Match[str], random.Random], str]) -> Edit:
    """Edit one place, drawn from those that match."""

    def edit(text: str, draw: random.Random) -> str:
        if not (matches := list(re.finditer(pattern, text))):
            return text
        match = draw.choice(matches)
        return text[: match.start()] + replacement(match, draw) + text[match.end() :]

    return edit


def every(pattern: str, replacement: Callable[[re.Match[str]], str]) -> Edit:
    return lambda text, _: re.sub(pattern, replacement, text)


def in_turn(*edits: Edit) -> Edit:
    def edit(text: str, draw: random.Random) -> str:
        for step in edits:
            text = step(text, draw)
        return text

    return edit


def other_value(match: re.Match[str], draw: random.Random) -> str:
    value = float(match[0])
    return f"{draw.choice([value + 1, value * 10 or 5, value / 10 or 2]):.10g}"


def swap_numbers(text: str, draw: random.Random) -> str:
    matches = list(re.finditer(NUMBER, text))
    pairs = [(a, b) for a in matches for b in matches if a.start() < b.start() and float(a[0]) != float(b[0])]
    if not pairs:
        return text
    a, b = draw.choice(pairs)
    return text[: a.start()] + b[0] + text[a.end() : b.start()] + a[0] + text[b.end() :]


def spell(number: int) -> str:
    if number < 20:
        return SMALL[number]
    if number < 100:
        return TENS[number // 10 - 2] + (f"-{SMALL[number % 10]}" if number % 10 else "")
    size, name = (100, "hundred") if number < 1000 else (1000, "thousand")
    rest = number % size
    return f"{spell(number // size)} {name}" + (f" {'and ' * (rest < 100)}{spell(rest)}" if rest else "")


def in_words(match: re.Match[str]) -> str:
    whole, _, decimals = match[0].partition(".")
    if len(whole) > 6:
        return match[0]
    return " ".join([spell(int(whole)), *["point"] * bool(decimals), *(SMALL[int(digit)] for digit in decimals)])


def reorder_clauses(text: str, draw: random.Random) -> str:
    """Turn round two clauses or list items that each have words of their own, unless their order carries meaning."""
    breaks = list(re.finditer(r"; |(?<!\d), (?:and |but |while )?(?![^(]*\))", text))
    if not breaks or "respectively" in text:
        return text
    match = draw.choice(breaks)
    first, second = text[: match.start()], text[match.end() :].rstrip(".")
    return f"{second}{match[0]}{first}." if re.match(r"[A-Za-z]{2}", second) else text


UNIT = r"(?<=\d)( ?)({})(?![\w/])"
spell_numbers = every(FREE_NUMBER, in_words)
spell_units = every(UNIT.format(any_of(UNIT_NAMES)), lambda match: f" {UNIT_NAMES[match[2]]}")
spell_symbols = every(any_of(SYMBOL_NAMES), lambda match: f" {SYMBOL_NAMES[match[0]]} ")
use_synonyms = every(rf"\b(?:{any_of(SYNONYMS)})\b", lambda match: SYNONYMS[match[0]])
reword = in_turn(use_synonyms, spell_units, spell_symbols, spell_numbers)

HARMFUL: dict[str, Edit] = {
    "unit": one_of(UNIT.format(any_of(WRONG_UNITS)), lambda m, draw: m[1] + draw.choice(WRONG_UNITS[m[2]].split())),
    "sign": one_of(rf"(?<=[ (=])(-?)(?=[\d.]*[1-9])({NUMBER})", lambda m, _: m[2] if m[1] else f"-{m[2]}"),
    "value": one_of(NUMBER, other_value),
    "two numbers swapped": swap_numbers,
    "comparison turned": one_of("[<>≤≥]", lambda m, _: m[0].translate(str.maketrans("<>≤≥", "><≥≤"))),
    "opposite word": one_of(rf"\b(?:{any_of(OPPOSITES)})\b", lambda m, _: OPPOSITES[m[0]]),
    "negation dropped": one_of(r"\b(?:not|no|never) (?!only)", lambda *_: ""),
    "negation added": one_of(r"\b(?:is|are|was|were|should|can|may) (?!not?\b)", lambda m, _: f"{m[0]}not "),
}
HARMLESS: dict[str, Edit] = {
    "numbers in words": spell_numbers,
    "units in words": spell_units,
    "symbols in words": spell_symbols,
    "ranges in words": every(rf"({NUMBER}) ?- ?({NUMBER})", lambda match: f"{match[1]} to {match[2]}"),
    "synonyms": use_synonyms,
    "clauses reordered": reorder_clauses,
    "lower case, marks spaced": every(
        r"[%(),;:](?!\d)|[A-Z]", lambda m: m[0].lower() if m[0].isalpha() else f" {m[0]} "
    ),
    "reordered and reworded": in_turn(reorder_clauses, reword),
}


def flag_rate(name: str, lines: list[str], edited: list[str], show: bool | None) -> tuple[int, str]:
    """The number of sentences, and the share flagged. Print those for which being flagged equals `show`."""
    flagged = 0
    for line, text, (comparison,) in zip(lines, edited, compare_sentences(lines, [edited]), strict=True):
        flagged += bool(comparison.changes)
        if bool(comparison.changes) == show:
            print(f"[{name}] {'; '.join(map(str, comparison.changes))}\n  {line}\n  {text}")
    return len(lines), f"{flagged / max(len(lines), 1):.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", help="English sentences, one a line")
    parser.add_argument("--lines", choices=["odd", "even", "all"], default="even", help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="print each miss and each false alarm")
    args = parser.parse_args()
    lines = read_lines(args.text)[{"odd": slice(0, None, 2), "even": slice(1, None, 2), "all": slice(None)}[args.lines]]
    draw = random.Random(args.seed)

    def edit_all(edit: Edit) -> tuple[list[str], list[str]]:
        pairs = [(line, text) for line in lines if (text := edit(line, draw)) != line]
        return [line for line, _ in pairs], [text for _, text in pairs]

    misses, alarms = (False, True) if args.show else (None, None)
    caught = []
    for name, edit in HARMFUL.items():
        originals, planted = edit_all(edit)
        reworded = [reword(text, draw) for text in planted]
        _, when_reworded = flag_rate(f"{name}, reworded", originals, reworded, misses)
        caught.append([name, *flag_rate(name, originals, planted, misses), when_reworded])
    false = [[name, *flag_rate(name, *edit_all(edit), alarms)] for name, edit in HARMLESS.items()]
    print(
        tabulate(caught, ["planted change", "sentences", "caught", "caught when also reworded"], "github"), end="\n\n"
    )
    print(tabulate(false, ["harmless rewrite", "sentences", "flagged"], "github"))


if __name__ == "__main__":
    main()
