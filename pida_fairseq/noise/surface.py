"""Case and punctuation, as each recogniser writes them."""

from functools import lru_cache
from typing import NamedTuple

from pida_fairseq.noise.hear import Role
from pida_fairseq.vietnamese.spelling import kind_of
from pida_fairseq.writing import copy_case, fold, split_compound

# Units, their role, and whether saying the word so is already a mishearing.
Way = tuple[tuple[str, ...], Role, bool]


class Surface(NamedTuple):
    prefix: str
    suffix: str
    lowers: bool
    splits: bool  # Mỹ-Trung is written as two words

    def dress(self, word: str, way: Way, is_as_written: bool) -> Way:
        """`way` is for the bare `word`, and in lower case unless it is the word as written."""
        prefix, suffix, lowers, splits = self
        units, role, is_misheard = way
        if is_as_written:
            if lowers:
                units = (fold(word),)
            if splits and role is Role.WORD and kind_of(word) == "syllable":
                parts = enumerate(split_compound(units[0]))
                units = tuple("".join(" " if at % 2 and part != "_" else part for at, part in parts).split())
                role = Role.WORD if len(units) == 1 else Role.PART
        elif not lowers and role is not Role.PART and word[0].isupper():
            units = tuple([copy_case(word, unit) for unit in units])
        if prefix:
            units = (prefix + units[0], *units[1:])
        if suffix:
            units = (*units[:-1], units[-1] + suffix)
        return units, role, is_misheard


@lru_cache(maxsize=1 << 10)
def surfaces(
    styles: tuple[tuple[str, str], ...], prefix: str, suffix: str, takes_stop: bool, has_case: bool, has_joiners: bool
) -> tuple[Surface, ...]:
    """The surface of one word for each recogniser's (case, punctuation)."""
    return tuple(
        Surface(prefix, suffix, has_case and case == "dropped", False)
        if punctuation == "kept"
        else Surface(
            "", "." * (takes_stop and punctuation == "final_stop"), has_case and case == "dropped", has_joiners
        )
        for case, punctuation in styles
    )
