"""A word in Latin letters as Vietnamese syllables.

The word is cut at its vowel groups. Each group, seen with the letters around it, gets an onset and a rhyme from the
narrowest context that the model knows. `scripts/data/fit_respelling.py` fits the model.
"""

import json
import re
import unicodedata
from functools import cache, lru_cache

from pida_fairseq.files import DATA
from pida_fairseq.vietnamese.frequency import zipf, zipf_frequencies
from pida_fairseq.vietnamese.meaning import MEANINGFUL
from pida_fairseq.vietnamese.syllable import STOPS, Syllable, compose, parse

MODEL = DATA / "respelling.json"

# Consonants before, vowels, consonants after, next vowels. "^" marks the start of the word and "$" its end.
# After a final e, the next vowels are "<" and the vowels before it.
Window = tuple[str, str, str, str]
# "onsets" or "rhymes", then context, then the likely answers, best first, with "|" between.
Model = dict[str, dict[str, str]]
Words = tuple[str, ...]

# The best guess, letter for letter, the second guess, and a common word near the best.
WAYS = BEST, LITERAL, SECOND, COMMON = range(4)

_VOWEL_GROUP = re.compile("(w?(?:[aeiou]|y(?![aeiou]))+(?:[wy](?![aeiou]))?)")
_NOT_A_LETTER = re.compile("[^a-z]+")
_WITHOUT_DECOMPOSITION = str.maketrans(
    {"đ": "d", "ð": "d", "ø": "o", "ł": "l", "ı": "i", "ß": "ss", "æ": "ae", "œ": "oe", "þ": "th", "'": "", "’": ""}
)
_MARKS = re.compile("[\u0300-\u036f]")

# Reading letter for letter, as one who knows no English would.
_CONSONANT = re.compile("sch|[cgknpst]h|ng|tr|ck|.")
_LETTER_ONSETS = dict(pair.split(":") for pair in "sch:s sh:s gh:g ck:c k:c q:c d:đ f:ph j:gi z:d y:d w:v p:b".split())
_LETTER_CODAS = {letter: pair[-1] for pair in "bfpv:p cgkqx:c dstz:t ln:n m:m".split() for letter in pair[:-2]}
_LETTER_VOWELS = dict(
    pair.split(":") for pair in "e:ê o:ô y:i ee:i oo:u ou:u ey:ây ei:ây oy:oi ua:oa ue:uê ui:uy".split()
)
_LETTER_VOWEL = re.compile("ee|oo|ou|u[aei]|[aeo][iy]|a[uo]|[aeiouy]")
_NEAREST_VOWEL = {"ă": "a", "â": "ơ", "oo": "o", "iê": "i", "uô": "u", "ươ": "ơ", "ư": "ơ"}
# For the onset, glide, vowel and coda: sounds that may stand for one foreign sound. "-" is none.
_CLOSE_SOUNDS = (
    "b:p p:b x:s s:x d:gi gi:d g:gi r:g v:ph c:kh t:th th:t tr:ch ch:tr",
    "w:-",
    "a:ă ă:a â:ă â:a â:ơ e:ê ê:e ê:i o:ô ô:o ơ:a u:ô oo:o",
    "n:ng n:nh ng:n nh:n t:c c:t ch:t ch:c p:t",
)


def latin_parts(word: str) -> list[str]:
    """The runs of plain lower-case letters in a word: `Müller-Lyer` gives `muller` and `lyer`."""
    word = word.lower()
    if word.isascii() and word.isalpha():
        return [word]
    plain = _MARKS.sub("", unicodedata.normalize("NFD", word)).translate(_WITHOUT_DECOMPOSITION)
    return [part for part in _NOT_A_LETTER.split(plain) if part]


def windows(letters: str) -> list[Window]:
    """Each vowel group with its surroundings."""
    cut = _VOWEL_GROUP.split(f"^{letters}$")
    if len(cut) == 1:
        return []
    following = [*cut[3::2], ""]
    if len(following) > 1 and cut[-1] in ("$", "s$"):  # a final e and the vowel before it depend on each other
        following[-2:] = following[-2] + "$", "<" + cut[-4]
    return list(zip(cut[:-1:2], cut[1::2], cut[2::2], following, strict=True))


def onset_contexts(window: Window) -> Words:
    """From narrow to wide."""
    before, vowels, after, _ = window
    return (
        f"{before} {vowels} {after}",
        f"{before} {vowels}",
        f"{before} {vowels[0]}_",
        before,
        f"_{before[-2:]}",
        f"_{before[-1:]}",
    )


def rhyme_contexts(window: Window) -> Words:
    """From narrow to wide."""
    before, vowels, after, following = window
    return (
        f"{before[-2:]} {vowels} {after} {following}",
        f"{vowels} {after} {following}",
        f"{before[-1:]}_ {vowels} {after}",
        f"{vowels} {after}",
        f"{vowels} {after[:2]}_",
        f"{vowels} {after[:1]}_",
        vowels,
        vowels[-2:],
        vowels[-1],
    )


def look_up(table: dict[str, str], contexts: Words) -> str:
    for context in contexts:
        if context in table:
            return table[context]
    return ""


@lru_cache(maxsize=1 << 14)
def _syllable(onset: str, rhyme: str) -> str:
    """Join an onset to a rhyme, and give up as little as it takes to make a legal syllable."""
    parts = parse(rhyme) or parse("h" + rhyme) or Syllable("", "", "ơ", "", "ngang")
    _, glide, vowel, coda, tone = parts
    for attempt in ((glide, vowel), ("", vowel), ("", _NEAREST_VOWEL.get(vowel, "a"))):
        spelled = compose(Syllable(onset, *attempt, coda, tone))
        if legal := parse(spelled):
            return compose(legal)
    return compose(parts)


@lru_cache(maxsize=1 << 14)
def join(onsets: str, rhymes: str) -> Words:
    """A cluster is broken up with ờ. An empty rhyme is a silent vowel, and takes its onset with it."""
    if not rhymes:
        return ()
    *cluster, onset = onsets.split(" ")
    rhyme, *further = rhymes.split(" ")
    return *(_syllable(extra, "ờ") for extra in cluster), _syllable(onset, rhyme), *further


@lru_cache(maxsize=1 << 12)
def _letter_onset(before: str) -> str:
    consonants = _CONSONANT.findall(before.lstrip("^")) or [""]
    last = consonants[-2] if len(consonants) > 1 and consonants[-1] in "hwy" else consonants[-1]
    return _LETTER_ONSETS.get(last, last)


@lru_cache(maxsize=1 << 12)
def _letter_rhymes(vowels: str, after: str) -> str:
    rhymes = [_LETTER_VOWELS.get(vowel, vowel) for vowel in _LETTER_VOWEL.findall(vowels)]
    consonants = _CONSONANT.findall(after.lstrip("r"))
    if len(consonants) > 1:
        coda = "ng" if consonants[0] == "ng" else _LETTER_CODAS.get(consonants[0][0], "")
        closed = {"ê": "e", "ô": "o" if coda in STOPS else "ô"}.get(rhymes[-1], rhymes[-1]) + coda
        closed = {"ic": "ich", "ing": "inh"}.get(closed, closed)
        if coda and (syllable := parse(closed + "\u0301" * (coda in STOPS))):
            rhymes[-1] = compose(syllable)
    return " ".join(rhymes)


@lru_cache(maxsize=1 << 13)
def _common_neighbours(word: str) -> Words:
    """The words in use that are one close sound away, commonest first."""
    syllable = parse(word)
    if not syllable:
        return ()
    found = []
    for field, pairs, sound in zip(Syllable._fields, _CLOSE_SOUNDS, syllable, strict=False):
        for pair in pairs.split():
            if pair.startswith(sound + ":"):
                found.append(compose(syllable._replace(**{field: pair.partition(":")[2].strip("-")})))
    in_use = [other for other in found if other in zipf_frequencies() and parse(other) and other not in MEANINGFUL]
    return tuple(sorted(in_use, key=zipf, reverse=True))


def _fresh(words: Words, taken: Words) -> Words:
    """Move the first syllable to a neighbour if it is no word, or another guess has it already."""
    if words and (words[0] in taken or words[0] not in zipf_frequencies()):
        for other in _common_neighbours(words[0]):
            if other not in taken:
                return other, *words[1:]
    return words


def say(window: Window, way: int, model: Model) -> Words:
    """One vowel group, in one of WAYS."""
    before, vowels, after, _ = window
    if way == LITERAL:
        return join(_letter_onset(before + "w" * (vowels[0] == "w")), _letter_rhymes(vowels, after))
    onsets = look_up(model["onsets"], onset_contexts(window)).split("|")
    rhyme, *other_rhymes = look_up(model["rhymes"], rhyme_contexts(window)).split("|")
    if way == BEST:
        return join(onsets[0], rhyme)
    if way == SECOND:
        second_rhyme = next((other for other in other_rhymes if other != _letter_rhymes(vowels, after)), rhyme)
        return _fresh(join(onsets[0].rpartition(" ")[2], second_rhyme), ())
    return _fresh(join(onsets[-1].rpartition(" ")[2], rhyme), join(onsets[0], rhyme) + say(window, LITERAL, model))


@cache
def _shipped_model() -> Model:
    return json.loads(MODEL.read_bytes())


@lru_cache(maxsize=1 << 16)
def _say_as_shipped(window: Window, way: int) -> Words:
    return say(window, way, _shipped_model())


def respell(letters: str, way: int) -> Words:
    """Plain lower-case letters, in one of WAYS. Empty if there is no vowel."""
    words: Words = ()
    for window in windows(letters):
        words += _say_as_shipped(window, way)
    return words or (respell(letters, BEST) if way != BEST else ())
