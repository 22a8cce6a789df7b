"""Whole numbers in words, in the styles that speakers use."""

from typing import NamedTuple

MAX_DIGITS = 15
# Said briskly before a noun, these are guesses: "bảy tám người" is seven or eight people.
LIKE_A_GUESS = frozenset((23, 34, 56, 67, 78, 89))
_DIGITS = "không một hai ba bốn năm sáu bảy tám chín".split()


class Style(NamedTuple):
    thousand: str
    no_tens: str  # 105 is "một trăm linh năm" or "một trăm lẻ năm"
    four: str  # 24 is "hai mươi tư" or "hai mươi bốn"
    brisk: bool  # 78 is "bảy tám"


STYLES = (
    (0.30, Style("nghìn", "linh", "tư", False)),
    (0.24, Style("ngàn", "lẻ", "bốn", False)),
    (0.13, Style("nghìn", "linh", "bốn", False)),
    (0.12, Style("nghìn", "linh", "tư", True)),
    (0.11, Style("ngàn", "lẻ", "tư", False)),
    (0.10, Style("ngàn", "lẻ", "tư", True)),
)


def _below_hundred(number: int, style: Style, brisk: bool) -> str:
    tens, ones = divmod(number, 10)
    if not tens:
        return _DIGITS[ones]
    if not ones:
        return "mười" if tens == 1 else f"{_DIGITS[tens]} mươi"
    if tens == 1:
        return "mười lăm" if ones == 5 else f"mười {_DIGITS[ones]}"
    last = {1: "mốt", 4: style.four, 5: "lăm"}.get(ones, _DIGITS[ones])
    return f"{_DIGITS[tens]} {last}" if brisk else f"{_DIGITS[tens]} mươi {last}"


def cardinal(number: int, style: Style) -> str:
    """A whole number of at most `MAX_DIGITS` digits, as words joined by spaces."""
    if number < 100:
        return _below_hundred(number, style, style.brisk and number not in LIKE_A_GUESS)
    billions, rest = divmod(number, 10**9)
    words = [cardinal(billions, style._replace(brisk=False)), "tỷ"] if billions else []
    for size, name in ((10**6, "triệu"), (1000, style.thousand), (1, "")):
        group, rest = divmod(rest, size)
        if not group:
            continue
        hundreds, tail = divmod(group, 100)
        if words or hundreds:  # "không trăm" stays: "một nghìn năm" would mean 1500
            words += [_DIGITS[hundreds], "trăm"]
            if 0 < tail < 10:
                words.append(style.no_tens)
        if tail:  # only the last group is brisk: "hai ba nghìn" would mean two or three thousand
            words.append(_below_hundred(tail, style, style.brisk and not name))
        if name:
            words.append(name)
    return " ".join(words)
