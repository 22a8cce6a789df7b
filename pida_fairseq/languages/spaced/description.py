"""A language's data file: its meaningful words, and how its numbers are written and said."""

import configparser
import io
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pida_fairseq.errors import PidaError
from pida_fairseq.files import read_text
from pida_fairseq.languages.codes import FOLDER


@dataclass(frozen=True)
class Meaning:
    """Each is a list of words, in which * stands for any letters."""

    negators: str = ""
    quantities: str = ""  # besides the numbers that num2words spells
    signs: str = ""
    units: str = ""
    directions: str = ""  # each has an opposite that reverses an instruction or a finding
    reversing_prefixes: str = ""
    reversing_suffixes: str = ""


@dataclass(frozen=True)
class Numbers:
    """Give these only where num2words has been checked: with the defaults, no number is read aloud."""

    largest: str = "-1"
    left_as_written: str = "(?!)"  # a pattern that is searched for in a whole number's digits
    decimal_mark: str = ""
    thousands_mark: str = ""
    point: str = ""  # this and the next two are what is said for a mark
    minus: str = ""
    range: str = ""
    optional_word: str = ""  # that some speakers leave out of a number
    scales: str = ""  # words that come between an amount and its currency: $5 million
    ordinal_endings: str = ""
    year_cues: str = ""  # words after which four digits are a year, said in pairs
    homonyms: str = ""  # number words that usually mean something else


@dataclass(frozen=True)
class Speech:
    stray_words: str = ""


@dataclass(frozen=True)
class Description:
    meaning: Meaning = Meaning()
    speech: Speech = Speech()
    numbers: Numbers = Numbers()
    # Each sign, with what is said after one and, if that differs, after a comma, after any other number.
    currencies: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    spelling: Mapping[str, str] = field(default_factory=dict)  # patterns that undo wordfreq's folding of letters


_SECTIONS: dict[str, type] = {"meaning": Meaning, "speech": Speech, "numbers": Numbers}
_SECTIONS |= dict.fromkeys(("currencies", "units", "spelling"), dict)
_LISTED_WORD = re.compile(r'[^\s,;"“”„]+')  # a comma left on a negator would leave it unprotected


def description_path(code: str) -> Path:
    return FOLDER / f"{code}.ini"


def _section(name: str, values: Mapping[str, str]) -> Any:
    if name not in _SECTIONS:
        raise ValueError(f"[{name}] is none of the sections {', '.join(_SECTIONS)}")
    if (kind := _SECTIONS[name]) is dict:
        return dict(values)
    for key in values.keys() - vars(kind()).keys():
        raise ValueError(f"{key} is none of the keys of [{name}]: {', '.join(vars(kind()))}")
    if kind is Numbers:
        return Numbers(**values)
    return kind(**{key: " ".join(_LISTED_WORD.findall(words.lower())) for key, words in values.items()})


def read_description(code: str) -> Description:
    """An empty one if the language has no file."""
    path = description_path(code)
    if not path.exists():
        return Description()
    # A bare = may be part of a pattern.
    parser = configparser.ConfigParser(delimiters=(" =",), inline_comment_prefixes=("#",), interpolation=None)
    parser.optionxform = str  # type: ignore[assignment]  # mL is not ML
    try:
        parser.read_file(io.StringIO(unicodedata.normalize("NFC", read_text(path)), newline=None), path.name)
        sections = {name: _section(name, parser[name]) for name in parser.sections()}
        description = Description(**sections)
        int(description.numbers.largest)
        for pattern in (description.numbers.left_as_written, *description.spelling):
            re.compile(pattern)
    except (configparser.Error, ValueError, re.error) as error:
        raise PidaError(f"{path}: {' '.join(str(error).split())}; follow en.ini beside it") from error
    return description
