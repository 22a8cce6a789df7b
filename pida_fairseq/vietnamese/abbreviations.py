"""Abbreviations that have one meaning, and how they are said."""

from collections.abc import Mapping, Sequence


def abbreviations() -> Mapping[str, Sequence[str]]:
    return {"UBND": ["ủy ban nhân dân"], "BN": ["bệnh nhân"], "TP.HCM": ["thành phố hồ chí minh"]}
