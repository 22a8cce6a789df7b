"""A written syllable as onset, glide, vowel, coda and tone, and back."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

TONES = ("ngang", "huyền", "sắc", "hỏi", "ngã", "nặng")
TONE_MARKS = ("", "\u0300", "\u0301", "\u0309", "\u0303", "\u0323")
_MARK_OF_TONE = dict(zip(TONES, TONE_MARKS, strict=True))
_TONE_OF_MARK = {mark: tone for tone, mark in _MARK_OF_TONE.items()}
_TONE_MARK = re.compile("[\u0300\u0301\u0309\u0303\u0323]")

# Letters that only spell one sound by context are one onset: c/k/q, g/gh, ng/ngh.
ONSETS = ("", *"b c ch d đ g gi h kh l m n ng nh p ph r s t th tr v x".split())
STOPS = ("c", "ch", "p", "t")

# The codas that each vowel takes, without and with the glide. "-" is none; j and w are the semivowels.
_CODAS = {
    "a": ("- c ch m n ng nh p t j w", "- c ch m n ng nh p t j w"),
    "ă": ("c m n ng p t j w", "c m n ng p t j w"),
    "â": ("c m n ng p t j w", "c n ng t j"),
    "e": ("- c m n ng p t w", "- n m t w"),
    "ê": ("- ch m n nh p t w", "- ch n nh t w"),
    "i": ("- ch m n nh p t w", "- ch n nh p t w"),
    "o": ("- c m n ng p t j", ""),
    "oo": ("c ng", ""),
    "ô": ("- c m n ng p t j", "c"),
    "ơ": ("- m n p t j", "- n t j"),
    "u": ("- c m n ng p t j", ""),
    "ư": ("- c m n ng t j w", ""),
    "iê": ("- c m n ng p t w", "- n t"),
    "uô": ("- c m n ng t j", ""),
    "ươ": ("- c m n ng p t j w", ""),
}
_OPEN_DIPHTHONGS = {"iê": "ia", "uô": "ua", "ươ": "ưa"}
# A bare /i/ may be written i or y. These syllables usually take y; the others, i.
_USUALLY_Y = frozenset("y ý ỷ hy hỷ kỳ ký kỷ kỹ kỵ ly lý lỵ mỹ ty tỷ tỵ".split())


class Syllable(NamedTuple):
    onset: str  # one of ONSETS
    glide: str  # "w" or ""
    vowel: str  # a key of _CODAS; "ay" and "au" hold the short ă
    coda: str  # as in _CODAS, but empty for none
    tone: str  # one of TONES


def _letters(onset: str, glide: str, vowel: str, coda: str) -> tuple[str, str, str, str]:
    """Each part as it is written beside the others."""
    if coda == "j":
        coda = "y" if vowel in ("ă", "â") else "i"
    elif coda == "w":
        coda = "o" if vowel in ("a", "e") else "u"
    if vowel == "ă" and coda in ("y", "u"):
        vowel = "a"
    if not coda:
        vowel = _OPEN_DIPHTHONGS.get(vowel, vowel)
    if vowel[0] == "i" and (glide or (vowel == "iê" and not onset)):
        vowel = "y" + vowel[1:]
    if glide:
        onset = "q" if onset == "c" else onset
        glide = "o" if vowel in ("a", "ă", "e") and onset != "q" else "u"
    elif vowel[0] in "ieê":
        onset = {"c": "k", "g": "gh", "ng": "ngh", "gi": "g" if vowel[0] == "i" else "gi"}.get(onset, onset)
    return onset, glide, vowel, coda


def compose(syllable: Syllable, tone_marks: str = "hòa", final_i: str = "usual") -> str:
    """Spell a syllable in lower-case NFC. `tone_marks` is "hòa" or "hoà"; `final_i` is "usual", "i" or "y"."""
    onset, glide, vowel, coda = _letters(*syllable[:4])
    mark = _MARK_OF_TONE[syllable.tone]
    if glide and not coda and len(vowel) == 1 and onset != "q" and vowel in "aey" and tone_marks == "hòa":
        glide += mark
    elif len(vowel) == 2 and not coda:
        vowel = vowel[0] + mark + vowel[1]
    else:
        vowel += mark
    spelled = unicodedata.normalize("NFC", onset + glide + vowel + coda)
    if syllable[1:4] == ("", "i", "") and final_i != "i" and onset in ("", "h", "k", "l", "m", "s", "t"):
        with_y = unicodedata.normalize("NFC", f"{onset}y{mark}")
        return with_y if final_i == "y" or with_y in _USUALLY_Y else spelled
    return spelled


def _toneless_syllables() -> dict[str, tuple[str, str, str, str]]:
    spellings: dict[str, tuple[str, str, str, str]] = {}
    for vowel, codas_by_glide in _CODAS.items():
        for glide, codas in zip(("", "w"), codas_by_glide, strict=True):
            for coda in codas.split():
                for onset in ("c",) if glide and vowel == "ô" else ONSETS:  # only "quốc" has /wo/
                    parts = (onset, glide, vowel, coda.strip("-"))
                    spelled = "".join(_letters(*parts))
                    # gi swallows a following i: "gia" is gi + a and "giu" gi + u, but "giết" is gi + iê + t.
                    if spelled not in spellings or vowel == "u" or (vowel == "iê" and parts[3]):
                        spellings[spelled] = parts
    for onset in ("", "h", "k", "l", "m", "s", "t", "v"):
        spellings[onset + "y"] = spellings[onset + "i"]
    for coda in ("", "t", "nh", "ch"):
        spellings["qui" + coda] = spellings["quy" + coda]
    return spellings


_TONELESS = _toneless_syllables()
_LONGEST_DECOMPOSED = 12


def parse(word: str) -> Syllable | None:
    """The syllable that `word` spells, in any case, Unicode form or tone placement; None if it is not a legal one."""
    is_possible = word.lower() in _TONELESS if word.isascii() else len(word) <= _LONGEST_DECOMPOSED
    return _parse(word) if is_possible else None  # names never reach the cache, which they would flood


@lru_cache(maxsize=1 << 15)
def _parse(word: str) -> Syllable | None:
    letters = unicodedata.normalize("NFKD", word).lower().replace("ð", "đ")
    marks = _TONE_MARK.findall(letters)
    parts = _TONELESS.get(unicodedata.normalize("NFC", _TONE_MARK.sub("", letters)))
    if parts is None or len(marks) > 1:
        return None
    tone = _TONE_OF_MARK[marks[0] if marks else ""]
    return Syllable(*parts, tone) if tone in _tones_with(parts[3]) else None


def _tones_with(coda: str) -> tuple[str, ...]:
    return ("sắc", "nặng") if coda in STOPS else TONES


def legal_syllables() -> Iterator[Syllable]:
    """Every syllable that the spelling rules allow, in use or not, in a fixed order."""
    for parts in dict.fromkeys(_TONELESS.values()):
        for tone in _tones_with(parts[3]):
            yield Syllable(*parts, tone)
