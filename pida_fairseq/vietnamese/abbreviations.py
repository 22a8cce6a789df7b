"""Abbreviations that have one meaning, and how they are said. The list is model-written.

A line of the list holds the ways to write one abbreviation, with | between, and then its spoken forms, after tabs.
Left out for having two senses: HA, TP, BV, ĐH, NST, THA, TCN, HĐH, bn, dc, hok, and Ko alone, which is also a name.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

_LIST = Path(__file__).parent.parent / "data" / "abbreviations.tsv"


@cache
def abbreviations() -> Mapping[str, Sequence[str]]:
    """Each written form, exactly as cased, and its spoken forms."""
    table = {}
    for line in _LIST.read_text(encoding="utf-8").splitlines():
        written, *spoken = line.split("\t")
        table.update(dict.fromkeys(written.split("|"), tuple(spoken)))
    return table
