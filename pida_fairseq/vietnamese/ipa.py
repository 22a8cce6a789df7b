"""Hanoi pronunciation of a syllable, in IPA."""

from typing import NamedTuple

from pida_fairseq.vietnamese.syllable import Syllable

_ONSETS = {
    "": "ʔ", "b": "ɓ", "c": "k", "ch": "t͡ɕ", "tr": "t͡ɕ", "d": "z", "gi": "z", "r": "z", "đ": "ɗ", "g": "ɣ",
    "kh": "x", "ng": "ŋ", "nh": "ɲ", "ph": "f", "th": "tʰ", "x": "s",
}  # fmt: skip
_VOWELS = {
    "a": "aː", "ă": "a", "â": "ə", "e": "ɛ", "ê": "e", "o": "ɔ", "oo": "ɔ", "ô": "o", "ơ": "əː", "ư": "ɨ",
    "iê": "i ə", "uô": "u ə", "ươ": "ɨ ə",
}  # fmt: skip
_CODAS = {"c": "k", "ch": "k̟", "ng": "ŋ", "nh": "ŋ̟"}
_TONES = {"ngang": "˧˧", "huyền": "˨˩", "sắc": "˧˦", "hỏi": "˧˩", "ngã": "˦ˀ˥", "nặng": "˧˨ʔ"}
_BEFORE_PALATAL = {"a": "a j", "ê": "ə j"}
_BEFORE_VELAR = {"o": "a w", "ô": "ə w", "u": "ʊ w"}
_BEFORE_W = {"ư": "i", "ươ": "i ə"}


class Pronunciation(NamedTuple):
    onset: str
    glide: str
    vowel: str  # one segment, or two with a space between
    coda: str
    tone: str

    def __str__(self) -> str:
        return " ".join(filter(None, self))


def pronounce(syllable: Syllable) -> Pronunciation:
    onset, glide, vowel, coda, tone = syllable
    if (glide, vowel) == ("w", "ô"):  # quốc sounds as cuốc
        glide, vowel = "", "uô"
    nucleus, ending = _VOWELS.get(vowel, vowel), _CODAS.get(coda, coda)
    if coda in ("ch", "nh"):
        nucleus = _BEFORE_PALATAL.get(vowel, nucleus)
    elif coda in ("c", "ng") and vowel in _BEFORE_VELAR:
        nucleus, ending = _BEFORE_VELAR[vowel], "k͡p" if coda == "c" else "ŋ͡m"
    elif coda == "w":
        nucleus = _BEFORE_W.get(vowel, nucleus)
    return Pronunciation(_ONSETS.get(onset, onset), glide, nucleus, ending, _TONES[tone])
