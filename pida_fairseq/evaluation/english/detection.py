"""Whether references are English, and so whether the rules apply."""

import re
from collections.abc import Sequence

from pida_fairseq.evaluation.english.numbers import NUMBER_WORDS
from pida_fairseq.evaluation.english.opposites import LISTED

_SAMPLE = 500  # sentences
_ENOUGH_WORDS = 30
_LEAST_SHARE = 0.06
_WORD = re.compile(r"[^\W\d_]{2,}")
_ENGLISH_TAG = re.compile(r"(?<![a-z])en(?:g|glish)?(?![a-z])", re.IGNORECASE)
# Words that another language shares, such as "in", "is" and "was", are in neither list.
_SHARED = "post late fast fall male minimum maximum normal total oral long ten".split()
_ENGLISH = frozenset(
    """the and of with that this these those from were are been have has not it its you your he she they their his which
    who what when there should would could can must if or by at for to day days daily twice week weeks hour hours month
    months year years every each tablets patients""".split()
).union(NUMBER_WORDS, (word for word in LISTED if len(word) > 3)) - set(_SHARED)
_FOREIGN = frozenset(
    """der die das den dem und ist sind nicht kein keine ein eine einen sie ich wir mit von zu zum auf bei nach vor aus
    nehmen einnehmen zweimal tabletten het een niet en zijn voor op te dat le la les des du un une est et pas ne pour
    dans avec vous je il par de el los las una es que por con del al se cada tome dos veces em um uma com os ao di che
    della sono gli och att inte og ikke ikke er det av ja ei nie jest na je za ve bir bu yang dan tidak ini itu untuk
    dengan kali sehari ang mga sa kwa wa ya khong cua va cac nhung duoc mot ngay lan uong""".split()
)


def is_english(references: Sequence[str], language: str | None = None) -> bool:
    """By the tag `language` if there is one, such as en, en_XX or eng_Latn; else by a sample's commonest words."""
    if language:
        return bool(_ENGLISH_TAG.search(language))
    sample = references[:: len(references) // _SAMPLE + 1]
    words = [word for sentence in sample for word in _WORD.findall(sentence[:1000])]
    english = sum(word.lower() in _ENGLISH for word in words)
    foreign = sum(_is_foreign(word, place) for place, word in enumerate(words))
    # A few words, such as "Aspirin 5 mg", pass unless they show another language.
    return english >= foreign and (len(words) < _ENOUGH_WORDS or english >= _LEAST_SHARE * len(words))


def _is_foreign(word: str, place: int) -> bool:
    if word.isascii() or word[0] in "μµ":
        return word.lower() in _FOREIGN and not word.isupper()
    return place == 0 or not word[0].isupper()  # English text has names with accents
