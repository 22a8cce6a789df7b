"""The user's own words: those to protect, and those with readings."""

import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from pida_fairseq.errors import PidaError
from pida_fairseq.files import FilePath, read_lines
from pida_fairseq.files.quotes import unwrap
from pida_fairseq.languages.protocol import Language
from pida_fairseq.writing import split_compound, split_punctuation, visible

Readings = Mapping[str, Sequence[str]]
MAX_READING_WORDS = 40


def load_protected(protect: FilePath | Iterable[str] | None, language: Language) -> tuple[str, ...]:
    """The keys of every word listed, whether one a line, in phrases or between commas, and of compounds' parts."""
    lines = read_lines(protect) if isinstance(protect, str | os.PathLike) else protect or ()
    words = [split_punctuation(visible(chunk))[1] for line in lines for chunk in line.split()]
    parts = [split_punctuation(part)[1] for word in words for part in split_compound(word)[::2]]
    return tuple(sorted({language.key(word) for word in (*words, *parts) if word}))


def load_readings(readings: FilePath | Readings | None) -> dict[str, tuple[str, ...]]:
    """Each written form with its spoken forms. A form that is listed twice has the readings of both."""
    if isinstance(readings, str | os.PathLike):
        lines = enumerate(read_lines(readings), 1)
        rows = [
            (f"{readings}, line {number}", list(map(unwrap, line.split("\t"))))
            for number, line in lines
            if line.strip()[:2] not in ("", "# ")
        ]
    elif isinstance(readings, Mapping | None):
        listed = {written: [said] if isinstance(said, str) else said for written, said in (readings or {}).items()}
        rows = [(f"the reading of {written!r}", [written, *said]) for written, said in listed.items()]
    else:
        raise PidaError("readings must be a file, or a dictionary such as {'THA': ['tăng huyết áp']}")
    found: dict[str, tuple[str, ...]] = {}
    swapped = []
    for origin, fields in rows:
        written, *spoken = (" ".join(unicodedata.normalize("NFC", visible(field)).split()) for field in fields)
        spoken = list(filter(None, spoken))
        if not written or not spoken:
            raise PidaError(f"{origin}: give a written form, then a tab, then how it is said")
        if any(form.count(" ") >= MAX_READING_WORDS for form in (written, *spoken)):
            raise PidaError(f"{origin}: over {MAX_READING_WORDS} words; list abbreviations and terms, not sentences")
        if [written.lower(), spoken[0].lower()] != ["written", "spoken"]:  # a header
            found[written] = tuple(dict.fromkeys([*found.get(written, ()), *spoken]))
        if _looks_swapped(written, spoken):
            swapped.append(f"{origin}: {spoken[0]!r} looks like the written form of {written!r}")
    if 2 * len(swapped) > len(found):
        raise PidaError(f"{swapped[0]}; put written forms first or, if it is really said so, write it in lower case")
    return dict(sorted(found.items()))


def _looks_swapped(written: str, spoken: list[str]) -> bool:
    """Several words that are said as one with capitals inside, such as THA or HbA1c."""
    return " " in written and len(spoken) == 1 and " " not in spoken[0] and any(map(str.isupper, spoken[0][1:]))
