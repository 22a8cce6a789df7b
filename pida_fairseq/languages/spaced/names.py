"""What a recogniser writes for a word that it does not know: a word that sounds like it, a misspelling, or pieces."""

import re
import zlib
from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import islice

from pida_fairseq.languages.sounds import outline, sounds_by_letters
from pida_fairseq.languages.spaced.lexicon import Lexicon
from pida_fairseq.languages.spaced.meaning import MeaningfulWords
from pida_fairseq.writing import Manner

_LETTERS = re.compile(r"[^\W\d_]+")
_ODD_DOUBLING = re.compile(r"(.)\1\1|(?<![aeiouy])([^aeiouy])\2")
_SOUND_ALIKES = 2  # the later ranks of "respelled" are two words
_LEAST_LIKENESS = 0.6
_SHORTEST_PIECE, _LEAST_PIECE_ZIPF = 3, 3.3
# Spellings of one sound or of close ones.
_SWAPS = """a:e a:o a:u e:a e:i i:e i:y i:ee y:i y:ie o:a o:u u:o u:oo ou:u ee:i ei:ai ie:y au:o c:k k:c ck:k s:z z:s
    ph:f f:ph v:b b:v w:v t:d d:t th:t m:n n:m p:b g:k j:y h: l:ll ll:l n:nn nn:n t:tt tt:t s:ss ss:s r:rr rr:r mm:m"""
_SWAPPED = [swap.split(":") for swap in _SWAPS.split()]
_RHYMING_LETTERS = dict(zip("bcdefgjkmnpstvz", "dzbisjgqnmbfdbc", strict=True))


def is_acronym(word: str) -> bool:
    letters = word.lower()
    return (
        word.isalpha() and len(word) <= 5 and (word.isupper() or (word.isascii() and not set("aeiouy") & set(letters)))
    )


class NameHearer:
    def __init__(self, lexicon: Lexicon, meaningful: MeaningfulWords) -> None:
        self._zipfs, self._meaningful = lexicon.zipfs, meaningful
        self._ways = lru_cache(maxsize=1 << 14)(self._ways_of)

    def attempt(self, word: str, manner: Manner, rank: int) -> tuple[str, ...]:
        """Only the longest run of letters is misheard, so the rest of l'ibuprofène or Kroes's stays."""
        parts = list(_LETTERS.finditer(word))
        if not parts or any(self._meaningful.may_include(part[0]) for part in parts if len(part[0]) > 1):
            return ()
        longest = max(parts, key=lambda part: len(part[0]))
        name = longest[0]
        if manner == "respelled" and rank >= _SOUND_ALIKES:
            manner, rank = "split", rank - _SOUND_ALIKES
        ways = self._ways(name, manner) or self._ways(name, "near") or self._ways(name, "respelled")
        if not ways or self._meaningful.may_include(word):
            return ()
        return tuple(f"{word[: longest.start()]}{ways[rank % len(ways)]}{word[longest.end() :]}".split())

    def _ways_of(self, name: str, manner: Manner) -> list[str]:
        find = {"spelled": _spelled, "respelled": self._sound_alikes, "near": _near_misses, "split": self._splits}
        ways = (way for way in find[manner](name) if way != name and not self._writes_meaning(way))
        return list(islice(ways, 3))

    def _writes_meaning(self, way: str) -> bool:
        """A lone letter is the letter's name, whatever unit it also stands for."""
        return any(len(word) > 1 and self._meaningful.may_include(word) for word in way.split())

    def _sound_alikes(self, name: str) -> list[str]:
        from rapidfuzz import process
        from rapidfuzz.distance import Levenshtein

        found = process.extract(
            name,
            self._by_start.get(_start(name[:3]), ()),
            scorer=Levenshtein.normalized_similarity,
            score_cutoff=_LEAST_LIKENESS,
        )
        return [word for word, _, _ in found]

    @cached_property
    def _by_start(self) -> dict[str, list[str]]:
        """Commonest first, which settles ties."""
        words = defaultdict(list)
        for word in self._zipfs:
            words[_start(word[:3])].append(word)
        return words

    def _splits(self, name: str) -> list[str]:
        """Into two words if it can be, and else into a word and the rest."""
        scored = []
        for at in range(_SHORTEST_PIECE, len(name) - _SHORTEST_PIECE + 1):
            pieces = name[:at], name[at:]
            if known := [piece for piece in pieces if self._zipfs.get(piece, 0) >= _LEAST_PIECE_ZIPF]:
                scored.append((len("".join(known)), " ".join(pieces)))
        return [split for _, split in sorted(scored, reverse=True)]


@lru_cache(maxsize=1 << 14)
def _start(letters: str) -> str:
    return outline(sounds_by_letters(letters))[:2]


def _spelled(name: str) -> list[str]:
    return [" ".join(name)] if len(name) > 1 else []


def _near_misses(name: str) -> list[str]:
    """In an order that is the name's own."""
    if is_acronym(name):
        misses = {name.replace(letter, _RHYMING_LETTERS[letter], 1) for letter in name if letter in _RHYMING_LETTERS}
    else:
        places = ((name.rfind(old), old, new) for old, new in _SWAPPED)
        misses = {
            name[:at] + new + name[at + len(old) :] for at, old, new in places if at > 0 or (not at and new[1:2] == "")
        }
    plausible = (miss for miss in misses if len(miss) > 1 and not _ODD_DOUBLING.search(miss))
    return sorted(plausible, key=lambda miss: (zlib.crc32(miss.encode(errors="replace")), miss))
