"""The languages that noise can be made in, and how corpora and models name them."""

import re
from pathlib import Path
from typing import NamedTuple

from pida_fairseq.errors import PidaError
from pida_fairseq.files import DATA

FOLDER = DATA / "languages"
OTHER = "other"


class Names(NamedTuple):
    english: str
    other_codes: str  # with spaces between; the first is ISO 639-3
    voice: str = ""  # espeak-ng's, if that is not the code


# All of wordfreq's that espeak-ng speaks and whose words are runs of letters between spaces.
LANGUAGES = {
    "vi": Names("Vietnamese", "vie vn"),  # vn is the country's code, which many corpora use
    "en": Names("English", "eng", "en-us"),
    "ar": Names("Arabic", "ara arb"),
    "bg": Names("Bulgarian", "bul"),
    "ca": Names("Catalan", "cat"),
    "cs": Names("Czech", "ces"),
    "da": Names("Danish", "dan"),
    "de": Names("German", "deu ger"),
    "el": Names("Greek", "ell"),
    "es": Names("Spanish", "spa"),
    "fa": Names("Persian", "fas pes"),
    "fi": Names("Finnish", "fin"),
    "fr": Names("French", "fra fre", "fr-fr"),
    "he": Names("Hebrew", "heb"),
    "hu": Names("Hungarian", "hun"),
    "id": Names("Indonesian", "ind"),
    "it": Names("Italian", "ita"),
    "lt": Names("Lithuanian", "lit"),
    "lv": Names("Latvian", "lav lvs"),
    "mk": Names("Macedonian", "mkd"),
    "ms": Names("Malay", "msa zsm"),
    "nb": Names("Norwegian", "nob nor no"),
    "nl": Names("Dutch", "nld"),
    "pl": Names("Polish", "pol"),
    "pt": Names("Portuguese", "por", "pt-br"),
    "ro": Names("Romanian", "ron"),
    "ru": Names("Russian", "rus"),
    "sk": Names("Slovak", "slk"),
    "sl": Names("Slovenian", "slv"),
    "sv": Names("Swedish", "swe"),
    "tr": Names("Turkish", "tur"),
    "uk": Names("Ukrainian", "ukr"),
    "ur": Names("Urdu", "urd"),
}
WITHOUT_SPACES = {
    "zh": Names("Chinese", "zho cmn yue"),
    "ja": Names("Japanese", "jpn"),
    "th": Names("Thai", "tha"),
    "km": Names("Khmer", "khm"),
    "lo": Names("Lao", "lao"),
    "my": Names("Burmese", "mya"),
}
_CODES = {
    other: code for code, names in (LANGUAGES | WITHOUT_SPACES).items() for other in (code, *names.other_codes.split())
}


def named_by(tag: str | None) -> str | None:
    """The two-letter code that a tag such as `vi_VN`, `deu_Latn` or `en-US` stands for, if it is a known one."""
    return _CODES.get(re.split("[-_]", tag or "")[0].strip().lower())


def name_of_language(code: str) -> str:
    return LANGUAGES[code].english if code in LANGUAGES else repr(code)


def data_folder(code: str) -> Path:
    """Of the fitted files for a language other than Vietnamese. Those with no folder of their own share one."""
    return FOLDER / (code if (FOLDER / code).is_dir() else OTHER)


def checked_code(tag: str) -> str:
    code = named_by(tag) if isinstance(tag, str) else None
    if code in WITHOUT_SPACES:
        raise PidaError(
            f"{WITHOUT_SPACES[code].english} is written without spaces between words, and noise works word by word; "
            "choose a source language that has them"
        )
    if code is None:
        raise PidaError(f"no language {tag!r}: give one of {', '.join(LANGUAGES)}")
    return code
