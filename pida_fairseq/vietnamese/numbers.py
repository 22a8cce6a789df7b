"""Numbers, dates, times and quantities read aloud.

A chunk first becomes weighted scripts such as "30 tháng tư năm 1975". Each script is then spoken in each style, so
that one reading keeps one dialect. A chunk whose value is in doubt gets no reading.
"""

import re
import sys
import unicodedata

from pida_fairseq.vietnamese.cardinals import MAX_DIGITS, STYLES, cardinal
from pida_fairseq.vietnamese.syllable import parse
from pida_fairseq.vietnamese.units import CURRENCIES, SIGNS, Choices, then, unit_names

MAX_READINGS = 8
MAX_WORDS = 32
_MAX_CHARACTERS = 48
_MAX_PIECES = 8

_NUMBER = r"[0-9]+(?:[.,][0-9]+)*"
_DAY, _MONTH = "(0?[1-9]|[12][0-9]|3[01])", "(0?[1-9]|1[0-2])"
_HAS_DIGIT = re.compile("[0-9]")
_YEAR = re.compile("1[0-9]{3}|20[0-9]{2}")
_DATE = re.compile(rf"{_DAY}([-/.]){_MONTH}\2({_YEAR.pattern}|(?<=/)[0-9]{{2}})")
_ISO_DATE = re.compile(rf"({_YEAR.pattern})-{_MONTH}-{_DAY}")
_DAY_MONTH = re.compile(f"{_DAY}/{_MONTH}")
_MONTH_YEAR = re.compile(f"{_MONTH}/(19[0-9]{{2}}|20[0-9]{{2}})")
_TIME = re.compile("([01]?[0-9]|2[0-4])[:hg]([0-5][0-9])(?::([0-5][0-9])|h|p|ph)?")
_PHONE = re.compile(r"0[0-9](?:[-.]?[0-9]){7,11}|\+[1-9](?:-?[0-9]){8,13}|[0-9]+(?:-[0-9]+)+-[0-9]{3,}")
_GROUPED = re.compile(r"([1-9][0-9]{0,2}([.,])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)([.,])([0-9]+))?")
_DECIMAL = re.compile("([0-9]+)([.,])([0-9]+)")
_AMOUNT = re.compile(f"([^0-9]*)({_NUMBER})-?([^0-9]*[23]?)")
_SIGNED = re.compile(r"(\+/-|[<>]=|[-–−+±<>~≈≤≥#=])(.+)")
_PAIR = re.compile("([^-–~]*[0-9][^-–~]*)[-–~]([^-–~]*[0-9][^-–~]*)")
_ROMAN_RANGE = re.compile("([IVX]+)[-–]([IVX]+)")
_HEIGHT = re.compile("([12])m([1-9][0-9])")
_PIECE = re.compile(rf"({_NUMBER})|([^\W\d_]+)|(.)", re.DOTALL)
# Numbers that would run into each other, or two marks in a row, of which one may be a minus.
_CRAMMED = re.compile(r"[0-9][-–/][0-9]|\W\W")
_POINTS = {",": [(1.0, "phẩy")], ".": [(0.6, "chấm"), (0.4, "phẩy")]}
_TO = [(0.85, "đến"), (0.15, "tới")]
# These are far more often doses and ratios than dates or times.
_FRACTIONS = frozenset("1/2 1/3 2/3 1/4 3/4 1/5 2/5 3/5 4/5 1/6 1/8 1/10 1/2000".split())
_RATIOS = frozenset("1:10 1:16 1:20 1:32 1:40 1:50 16:10 24/7".split())
_ROMAN = {
    "X" * tens + ones: 10 * tens + value
    for tens in range(4)
    for value, ones in enumerate(("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"))
    if tens or ones
}
# How often a numeral or unit is a letter, a word or another abbreviation instead (IV is also "intravenous").
_SHARE_AS_WRITTEN = {"I": 0.4, "V": 0.8, "X": 0.8, "IV": 0.5, "VI": 0.3, "XI": 0.2, "XXX": 0.8}
_SHARE_AS_WRITTEN |= {"m": 0.15, "g": 0.2, "l": 0.4, "h": 0.4, "đ": 0.3, "ha": 0.4, "cc": 0.3, "ms": 0.6, "ng": 0.5}
_SHARE_AS_WRITTEN |= dict.fromkeys(("GB", "KB", "KM", "MB", "IU", "ft"), 0.3)
_UNITS_ONLY_AFTER_DIGITS = frozenset(("L", "W", "TB", "UI", "oF"))


def _either(*options: tuple[float, Choices]) -> Choices:
    return [(weight * share, script) for weight, choices in options for share, script in choices]


def _digit_by_digit(digits: str) -> Choices:
    return [(1.0, " ".join(digits))]


def _whole(digits: str) -> Choices:
    return _digit_by_digit(digits) if digits[0] == "0" or len(digits) > MAX_DIGITS else [(1.0, digits)]


def _year(digits: str) -> Choices:
    if not _YEAR.fullmatch(digits) or digits.endswith("000"):
        return _whole(digits)
    scripts = [(0.82, digits), (0.12, " ".join(digits))]
    if digits >= "19" and digits[2] != "0":
        scripts.append((0.06, f"{digits[0]} {digits[1]} {digits[2:]}"))
    return scripts


def _decimals(point: str, digits: str) -> Choices:
    as_number = _whole(digits) if len(digits) <= 3 else []
    return then(
        _POINTS[point], _either((0.6, as_number), (0.4, _digit_by_digit(digits))) if as_number else " ".join(digits)
    )


def _number(text: str) -> Choices:
    """Digits with their separators."""
    if text.isdigit():
        return _whole(text)
    if grouped := _GROUPED.fullmatch(text):
        whole, separator, point, decimals = grouped.groups()
        digits = whole.replace(separator, "")
        # 1,250 is a decimal by Vietnamese rules, but most who write it mean the English thousands.
        in_doubt = not point and whole.count(",") == 1 and not whole.endswith("000")
        if in_doubt or len(digits) > MAX_DIGITS:
            return []
        return then(digits, _decimals(point, decimals) if point else "")
    if decimal := _DECIMAL.fullmatch(text):
        return then(_whole(decimal[1]), _decimals(decimal[2], decimal[3]))
    return []


def _month(digits: str) -> str:
    return "tư" if int(digits) == 4 else str(int(digits))


def _date(day: str, month: str, year: str = "") -> Choices:
    days = [(0.7, str(int(day))), (0.3, f"mùng {int(day)}")] if int(day) <= 10 else [(1.0, day)]
    return then(days, "tháng", _month(month), then("năm", _year(year)) if year else "")


def _time(hours: str, minutes: str, seconds: str | None) -> Choices:
    start, past = f"{int(hours)} giờ", int(minutes)
    if seconds:
        return then(start, f"{past} phút {int(seconds)} giây")
    if not past:
        return then(start)
    scripts = then(start, [(0.5, f"{past} phút"), (0.5, " ".join(minutes) if past < 10 else minutes)])
    return _either((0.75, scripts), (0.25, then(start, "rưỡi"))) if past == 30 else scripts


def _calendar(text: str) -> Choices:
    """A date or a time of day."""
    if text in _FRACTIONS or text in _RATIOS:
        return []
    if found := _DATE.fullmatch(text):
        return _date(found[1], found[3], found[4])
    if found := _ISO_DATE.fullmatch(text):
        return _date(found[3], found[2], found[1])
    if found := _MONTH_YEAR.fullmatch(text):
        return then(_month(found[1]), "năm", _year(found[2]))
    if found := _DAY_MONTH.fullmatch(text):
        day, month = found.groups()
        if text.startswith("0") or month.startswith("0") or int(day) > int(month):
            return _date(day, month)
        # 2/9 may be two patients in nine, and 7/10 is mostly a score.
        return [] if month == "10" else _either((0.6, _date(day, month)), (0.4, _ratio(text)))
    if found := _TIME.fullmatch(text):
        return _time(*found.groups())
    return []


def _amount(text: str) -> Choices:
    """A number, alone or with a currency before it or a unit after it."""
    found = _AMOUNT.fullmatch(text)
    if not found:
        return []
    currency, number, unit = found.groups()
    if currency:
        return [] if unit else then(_number(number), CURRENCIES.get(currency, []))  # $10m is no length
    if unit == "%" and number.count(".") == 1 and _GROUPED.fullmatch(number):
        return []  # 1.125% is more likely a decimal
    if unit == "h" and number.isdigit():
        return then(str(int(number)), "giờ") if len(number) <= MAX_DIGITS else []
    if unit:
        return then(_number(number), unit_names(unit))
    return _year(number) if number.isdigit() else _number(number)


def _ratio(text: str) -> Choices:
    """1/2, 120/80, 1:1000 or 5mg/5ml. "Trên" only names the stroke, so it is right for any of them."""
    parts = re.split("[/:⁄]", text)
    if len(parts) != 2 or ("⁄" in text and len(parts[0]) > 1):  # NFKC turns 1½ into 11⁄2
        return []
    top, bottom = parts
    over = then(_amount(top), "trên", _amount(bottom) or unit_names(bottom))
    if text in _FRACTIONS or "⁄" in text or re.fullmatch("1/10+", text):
        return _either((0.85, then(_amount(top), "phần", "tư" if bottom == "4" else _amount(bottom))), (0.15, over))
    return over


def _single(text: str) -> Choices:
    if height := _HEIGHT.fullmatch(text):
        return then(f"{height[1]} mét {height[2]}")
    return _calendar(text) or _amount(text) or _ratio(text)


def _pair(left: str, right: str) -> Choices:
    """A range, or a score."""
    if "/" in right and (left in _FRACTIONS) != (right in _FRACTIONS):
        return []  # 1-1/2 is one and a half, and 30/4-1/5 holds no fraction
    if not (left.isdigit() and right.isdigit() and (left + right).isascii()):
        return then(_single(left), _TO, _single(right))
    if (len(left) > 1 and left[0] == "0") or (len(left) == 3 and len(right) == 4 and right[-1] != "0"):
        return []  # 01-05 is a date, and 555-1234 a telephone number
    if int(left) < int(right) or (_YEAR.fullmatch(left) and len(right) == 2 and left[2:] < right):
        return then(_amount(left), _TO, _amount(right))
    # Side by side, 10-6 would be sixteen.
    return then(_whole(left), _whole(right)) if len(left) <= 2 and (left == "0" or left[-1] != "0") else []


def _code(text: str) -> Choices:
    """COVID-19, H5N1, p<0,05 or 1024x768: letters stay, and digits and signs are read."""
    pieces = _PIECE.findall(text)
    if len(pieces) > _MAX_PIECES or not text[0].isalnum() or _CRAMMED.search(text):
        return []
    is_quantity = bool(pieces[0][0] or unit_names(pieces[0][1]))
    parts: list[Choices | str] = []
    edge = ("", "", "")
    for before, (number, letters, mark), after in zip([edge, *pieces], pieces, [*pieces[1:], edge], strict=False):
        if number.isdigit() and len(number) > 2 and before[1].isupper():
            parts.append(_either((0.6, _whole(number)), (0.4, _digit_by_digit(number))))
        elif number:
            parts.append(_number(number))
        elif letters == "x" and before[0] and after[0]:
            parts.append("nhân")
        elif letters.isalpha():
            parts.append((unit_names(letters) if is_quantity and before[0] and not after[0] else []) or letters)
        elif mark == "/":
            parts.append("trên" if is_quantity else "")
        elif mark not in ("-", "–"):
            parts.append(SIGNS.get(mark, []))
    return then(*parts)


def _unsigned(text: str) -> Choices:
    pair = _PAIR.fullmatch(text)
    return _single(text) or (pair and _pair(pair[1], pair[2])) or _code(text)


def _with_digits(text: str) -> Choices:
    if _PHONE.fullmatch(text) and not _calendar(text):
        return then("cộng" if text[0] == "+" else "", " ".join(_HAS_DIGIT.findall(text)))
    if text.isdigit() and text.isascii() and len(text) > 8 and not text.endswith("000"):
        return _either((0.7, _digit_by_digit(text)), (0.3, _whole(text)))
    if signed := _SIGNED.fullmatch(text):
        return then(SIGNS[signed[1]], _unsigned(signed[2]))
    return _unsigned("0" + text if text[0] == "." else text)


def _scripts(word: str) -> Choices:
    numeral = word.upper() if word.islower() and len(word) > 1 and not parse(word) else word
    if numeral in _ROMAN:
        word, scripts = numeral, [(1.0, str(_ROMAN[numeral]))]
    elif (ends := _ROMAN_RANGE.fullmatch(word)) and 0 < _ROMAN.get(ends[1], 0) < _ROMAN.get(ends[2], 0):
        return then(str(_ROMAN[ends[1]]), _TO, str(_ROMAN[ends[2]]))
    elif word in SIGNS and word not in ("-", "–", "#"):
        return SIGNS[word]
    elif word in _UNITS_ONLY_AFTER_DIGITS:
        return []
    elif not (scripts := unit_names(word)):
        return _with_digits(word) if _HAS_DIGIT.search(word) else []
    share = _SHARE_AS_WRITTEN.get(word)
    return [*_either((1 - share, scripts)), (share, word)] if share else scripts


def readings(word: str) -> list[tuple[float, tuple[str, ...]]]:
    """The ways to say a chunk that holds a number, a unit or a sign, likeliest first; none if its value is in doubt."""
    scripts = _scripts(word) if len(word) <= _MAX_CHARACTERS else []
    if not scripts:
        return []
    weights: dict[str, float] = {}
    for weight, script in sorted(scripts, key=lambda choice: -choice[0])[:MAX_READINGS]:
        items = unicodedata.normalize("NFC", script.lower()).split()
        for share, style in STYLES:
            said = " ".join([cardinal(int(item), style) if item.isdecimal() else item for item in items])
            if said.count(" ") < MAX_WORDS:
                weights[said] = weights.get(said, 0.0) + weight * share
    best = sorted(weights, key=lambda said: -weights[said])[:MAX_READINGS]
    total = sum(weights[said] for said in best)
    return [(weights[said] / total, tuple(map(sys.intern, said.split()))) for said in best]
