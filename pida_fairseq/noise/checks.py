"""Checks on the numbers that users give."""

from numbers import Integral, Real

from pida_fairseq.errors import PidaError
from pida_fairseq.neighbours.table import NEIGHBOURS


def check_integer(name: str, value: object, low: int = -(1 << 63), high: int = (1 << 63) - 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise PidaError(f"{name} must be a whole number from {low} to {high}, not {value!r}")
    return int(value)


def check_number(name: str, value: object, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or value < low or not value <= high:
        raise PidaError(f"{name} must be a number from {low} to {high}, not {value!r}")
    return float(value)


def check_sampling(k: int, temperature: float) -> None:
    check_integer("k", k, 1, NEIGHBOURS)
    check_number("the temperature", temperature, 1e-9, 1e9)
