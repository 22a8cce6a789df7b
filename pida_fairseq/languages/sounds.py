"""Pronunciations as strings with an IPA letter for each sound, so that edit distance compares them."""

import re
import unicodedata

# Sounds that are easily taken for one another. The first stands for them all.
VOWELS = ("iɪɨᵻy", "eɛæøœ", "aɑɐ", "əɜɚɝʌɤɵɘ", "oɔɒ", "uʊʉʏɯ")
CONSONANTS = (
    *("pb", "tdʈɖ", "kɡgqcɟ", "fvβɸθð", "sz", "ʃʒɕʑʂʐç", "hxχɣɦħʕʔ"),
    *("m", "nŋɲɳ", "lɫʎɭɬ", "rɹɾʁʀɻɽ", "wʋɥʍ", "jʝ"),
)
ALL_VOWELS = frozenset("".join(VOWELS))

_TO_GROUP = str.maketrans({sound: group[0] for group in VOWELS + CONSONANTS for sound in group})
_NO_VOWELS = str.maketrans(dict.fromkeys(ALL_VOWELS))
_ONE_VOWEL = str.maketrans(dict.fromkeys(ALL_VOWELS, "a"))
_SPELLINGS = {"ph": "f", "ck": "k", "sch": "ʃ", "sh": "ʃ", "qu": "kw", "ce": "se", "ci": "si", "c": "k", "x": "ks"}
_SPELLING = re.compile("|".join(_SPELLINGS))
_DOUBLED = re.compile(r"(.)\1+")


def bare_sounds(ipa: str) -> str:
    """Without stress, length and other marks."""
    letters = unicodedata.normalize("NFD", ipa.replace("ç", "x"))
    return "".join(letter for letter in letters if unicodedata.category(letter) in ("Ll", "Lo"))


def sounds_by_letters(word: str) -> str:
    """A rough guess, for a word that no dictionary has."""
    letters = word if word.isascii() and word.isalpha() else bare_sounds(word)
    return _DOUBLED.sub(r"\1", _SPELLING.sub(lambda found: _SPELLINGS[found[0]], letters)) or word


def grouped(sounds: str) -> str:
    return sounds.translate(_TO_GROUP)


def consonants(sounds: str) -> str:
    return sounds.translate(_NO_VOWELS)


def outline(sounds: str) -> str:
    """With alike consonants as one, and all vowels."""
    return grouped(sounds).translate(_ONE_VOWEL)
