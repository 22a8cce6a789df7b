"""What a recogniser writes for a foreign word or an acronym. Each function gives weighted choices, likeliest first."""

import re
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from pida_fairseq.vietnamese.frequency import zipf_frequencies
from pida_fairseq.vietnamese.respelling import Words, latin_parts, respell
from pida_fairseq.vietnamese.syllable import parse
from pida_fairseq.writing import Manner, fold

Alternatives = list[tuple[float, Words]]

MAX_CHARACTERS = 48
MAX_SPELLED_LETTERS = 10


def _letter_names(names: str) -> dict[str, Words]:
    letters = "abcdefghijklmnopqrstuvwxyzđ"
    return {letter: tuple(name.split()) for letter, name in zip(letters, names.split(","), strict=True)}


_VIETNAMESE_NAMES = _letter_names("a,bê,xê,đê,e,ép,gờ,hát,i,gi,ca,lờ,mờ,nờ,ô,pê,quy,rờ,ét,tê,u,vê,vê kép,ích,y,dét,đê")
_ENGLISH_NAMES = _letter_names(
    "ây,bi,xi,đi,i,ép,gi,ếch,ai,giây,cây,eo,em,en,âu,pi,kiu,a,ét,ti,diu,vi,đắp liu,ích,oai,dét,đê"
)
_VIETNAMESE_LETTER = re.compile("[ăâêôơưạ-ỹ]")
_ALWAYS_SPELLED = re.compile("[^aeiouy]+|..?[jqv]")
_DOTTED = re.compile(r"[^\W\d](?:[.&][^\W\d])+|\w\w&\w")
# Consonants that can open a word, then vowels, then consonants that can close one.
_SAYABLE = re.compile(
    "(?:[^aeiou]|[bcfgkps]l|[bcdfgkptw]r|[cgkprstwz]h|s[cfkmnpqtvw]|[dkt]w|kn|n[gh]|sch|s[cpt]r|[cpt]hr)?[aeiouy]"
    "(?:.*[aeiouy])?(?:[hlrw]?[^aeiouy]?|n[cdgkt]|m[bp]|[cfps]t|[cgpst]h|[cs]k|sp|ff|ss|tt|zz|[nt]ch|ght|[tz]z)s?"
)

# Spellings that sound the same to a Vietnamese ear, where r and most consonants cannot end a syllable.
_PLAINER = {"ph": "f", "ck": "k", "sch": "s", "sh": "s", "th": "t", "kh": "k", "gh": "g", "y": "i", "ou": "u"}
_PLAINER |= {"ee": "i", "oo": "u", "ie": "i", "r": "", "h": "", "e": ""}
_HARD_SPELLING = re.compile(
    r"ph|ck|sch|[stkg]h|ou|ee|oo|ie$|(?<=[^aeiou])y(?![aeiou])|([^aeiou])\1|(?<=[aeiou])[rh](?![aeiouyr])"
    r"|(?<=[aeiou][^aeiou])e$"
)
_ALIKE = dict(zip("abcdefgijklmnopqstuvwxyz", "epktipkezcnnmabkzdobvsis", strict=True))
_SOUND_CLASSES = str.maketrans("pftkqgzxjeyouw", "bvdcccsssiiooo", "h")
_UNHEARD = re.compile(r"(?<=[aio])r(?![aio])|(?<=(\w))\1")
_SHARED_LETTERS, _SHARED_SOUNDS, _LENGTH_SLACK = 3, 4, 3
_SYLLABLE_START = re.compile("[aeiouy][^aeiouy]*?(?=(?:[cpst]h|[bcfgp][lr]|[dt]r|[^aeiouy])[aeiouy])")


def _parts(word: str) -> list[str]:
    """Nothing for a word with a digit, which would be lost."""
    if len(word) > MAX_CHARACTERS or (not word.isalpha() and any(map(str.isnumeric, word))):
        return []
    return latin_parts(word)


def _weighted(word: str, way: Callable[[str, int], Words], weights: Sequence[float]) -> Alternatives:
    """Drop empty options and merge equal ones."""
    merged: dict[Words, float] = {}
    for rank, weight in enumerate(weights):
        if words := way(word, rank):
            merged[words] = merged.get(words, 0.0) + weight
    if len(merged) < 2:
        return [(1.0, words) for words in merged]
    total = sum(merged.values())
    return sorted([(weight / total, words) for words, weight in merged.items()], reverse=True)


def _spell(letters: str, names: dict[str, Words]) -> Words:
    return tuple(word for letter in letters for word in names[letter])


def is_acronym(word: str) -> bool:
    """Whether a word is said letter by letter: BBC, dna and U.S are, NASA and web are not."""
    letters = "".join(_parts(word))
    if not 0 < len(letters) <= MAX_SPELLED_LETTERS:
        return False
    if _ALWAYS_SPELLED.fullmatch(letters) or _DOTTED.fullmatch(word):
        return True
    if word.isupper() and len(letters) <= 3:
        return True
    return len(letters) <= (6 if word.isupper() else 4) and not word.istitle() and not _SAYABLE.fullmatch(letters)


def _spelled(word: str, rank: int) -> Words:
    if not 0 < len("".join(_parts(word))) <= MAX_SPELLED_LETTERS:
        return ()
    letters = "đ".join("".join(latin_parts(part)) for part in fold(word).split("đ"))
    return tuple(letters) if rank == 2 else _spell(letters, _ENGLISH_NAMES if rank else _VIETNAMESE_NAMES)


def spellings(word: str) -> Alternatives:
    """Letter by letter: with Vietnamese letter names, with English ones, and as bare letters."""
    return _weighted(word, _spelled, (0.4, 0.35, 0.25))


def _respelled(word: str, rank: int) -> Words:
    words: Words = ()
    for part in _parts(word):
        words += respell(part, rank) or _spell(part, _VIETNAMESE_NAMES if rank % 2 else _ENGLISH_NAMES)
    return words


def respellings(word: str) -> Alternatives:
    """As legal Vietnamese syllables: feet is phít. A part with no vowel, as in Super-G, is spelled."""
    return _weighted(word, _respelled, (0.4, 0.25, 0.2, 0.15))


def _sounds(text: str) -> str:
    return _UNHEARD.sub("", text.translate(_SOUND_CLASSES))


@cache
def _familiar_words() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """The foreign words of Vietnamese text, commonest first, by their first letters and by their first sounds."""
    words = [word for word in zipf_frequencies() if len(word) > 3 and word.isascii() and word.isalpha()]
    by_letters: dict[str, list[str]] = {}
    by_sounds: dict[str, list[str]] = {}
    for word, sounds in zip(words, _sounds(" ".join(words)).split(" "), strict=True):
        by_letters.setdefault(word[:_SHARED_LETTERS], []).append(word)
        by_sounds.setdefault(sounds[:_SHARED_SOUNDS], []).append(word)
    return by_letters, by_sounds


def _familiar(letters: str, candidates: Iterable[str], taken: str = "") -> str:
    for word in candidates:
        if abs(len(word) - len(letters)) <= _LENGTH_SLACK and word not in (letters, taken) and not parse(word):
            return word
    return ""


def _plainer(letters: str) -> str:
    return _HARD_SPELLING.sub(lambda found: found[1] or _PLAINER[found[0]], letters)


def _one_sound_off(letters: str) -> str:
    place = zlib.crc32(letters.encode()) % len(letters)
    place -= place > 0 and letters[place] not in _ALIKE
    return letters[:place] + _ALIKE.get(letters[place], "g") + letters[place + 1 :]


def _near(word: str, rank: int) -> Words:
    letters = "".join(_parts(word))
    if len(letters) < 2:
        return ()
    if rank:
        by_letters, by_sounds = _familiar_words()
        look_alikes = by_letters.get(letters[:_SHARED_LETTERS], ())
        miss = first = _familiar(letters, look_alikes)
        if rank > 1:
            miss = _familiar(letters, by_sounds.get(_sounds(letters)[:_SHARED_SOUNDS], ()), first)
            miss = miss or _familiar(letters, look_alikes, first)
        if miss:
            return (miss,)
    misspelled = _plainer(letters)
    return (_one_sound_off(letters) if misspelled == word.lower() else misspelled,)


def near_misses(word: str) -> Alternatives:
    """One other word in Latin letters: a plainer spelling, or a familiar word that starts alike."""
    return _weighted(word, _near, (0.5, 0.3, 0.2))


def _halves(letters: str) -> Words:
    cuts = [found.end() for found in _SYLLABLE_START.finditer(letters, 0, len(letters) - letters.endswith("e"))]
    if not cuts:
        return ()
    cut = cuts[len(cuts) // 2]
    return letters[:cut], letters[cut:]


def _split(word: str, rank: int) -> Words:
    parts = _parts(word)
    pieces = _halves(parts[0]) if len(parts) == 1 else tuple(parts)
    return tuple(map(_plainer, pieces)) if rank else pieces


def split_misses(word: str) -> Alternatives:
    """In pieces: cut at its hyphens or near its middle, as written and in a plainer spelling."""
    return _weighted(word, _split, (0.6, 0.4))


_MANNERS = {"spelled": _spelled, "respelled": _respelled, "near": _near, "split": _split}


def attempt(word: str, manner: Manner, rank: int) -> Words:
    word = word.lower()
    # A word with these letters is mistyped Vietnamese, which may be a negator, and no name.
    return () if not word.isascii() and _VIETNAMESE_LETTER.search(word) else _MANNERS[manner](word, rank)
