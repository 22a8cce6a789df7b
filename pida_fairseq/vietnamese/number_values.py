"""The whole number that some words spell, in any of the ways that speakers say it."""

from collections.abc import Sequence

# Number words that usually mean something else: not, a, year, private, father, ripe, odd, and so on.
HOMONYMS = frozenset("không một năm tư ba chín lẻ linh tỷ mốt triệu vạn nửa tá chấm nhất nhì đôi mũ".split())

_DIGITS = {word: value for value, word in enumerate("không một hai ba bốn năm sáu bảy tám chín".split())}
_DIGITS |= {"tư": 4, "bẩy": 7}
# After the tens. "mười năm" is ten years, not 15.
_ONES = {word: value for word, value in _DIGITS.items() if value not in (0, 5)} | {"mốt": 1, "lăm": 5, "nhăm": 5}
_SCALES = {"tỷ": 10**9, "triệu": 10**6, "vạn": 10**4, "nghìn": 1000, "ngàn": 1000, "trăm": 100}


def number_value(keys: Sequence[str]) -> int | None:
    """None unless all of the words together are one number."""
    value = _scaled(keys)
    return _digit_by_digit(keys) if value is None else value


def _scaled(keys: Sequence[str]) -> int | None:
    name = next(filter(keys.__contains__, _SCALES), None)
    if name is None:
        return _below_hundred(keys)
    at, size = keys.index(name), _SCALES[name]
    count, rest = _scaled(keys[:at]), _rest(keys[at + 1 :], size)
    return None if count is None or rest is None or rest >= size else count * size + rest


def _rest(keys: Sequence[str], size: int) -> int | None:
    """What follows the word for `size`. One word alone counts tenths of it: "hai trăm mốt" is 210."""
    match keys:
        case []:
            return 0
        case ["rưỡi" | "rưởi"]:
            return size // 2
        case ["linh" | "lẻ", *rest]:
            return _scaled(rest) or None
        case [word] if word != "mười":
            return (_ONES.get(word) or _DIGITS.get(word, 0)) * size // 10 or None
    return _scaled(keys) or None


def _below_hundred(keys: Sequence[str]) -> int | None:
    match keys:
        case [digit] if digit in _DIGITS:
            return _DIGITS[digit]
        case ["mười", *ones]:
            tens = 1
        case ["hăm", *ones] if ones:
            tens = 2
        case [digit, "chục", *ones] if _DIGITS.get(digit):
            tens = _DIGITS[digit]
        case [digit, "mươi", *ones] | [digit, *ones] if _DIGITS.get(digit, 0) > 1:
            tens = _DIGITS[digit]
        case _:
            return None
    if not ones:
        return 10 * tens
    return 10 * tens + _ONES[ones[0]] if len(ones) == 1 and ones[0] in _ONES else None


def _digit_by_digit(keys: Sequence[str]) -> int | None:
    """As years and codes are said: "một chín bảy năm", "một chín bảy lăm", "hai không mười chín"."""
    digits = [_DIGITS.get(key) for key in keys]
    if len(keys) < 3 or not digits[0] or digits[1] is None:
        return None
    if None not in digits:
        return int("".join(map(str, digits)))
    last_two = _below_hundred(keys[2:])
    return digits[0] * 1000 + digits[1] * 100 + last_two if last_two else None
