"""Tell Vietnamese from a sample of text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from pida_fairseq.errors import PidaError
from pida_fairseq.vietnamese.syllable import compose, legal_syllables, parse
from pida_fairseq.writing import split_compound, split_punctuation

# Prose is full of these, and a list of names has next to none.
_FUNCTION_WORDS = {
    "English": "the of and to in is a that it was for i you are with this we he she they have my not at be has will",
    "French": "le la les un une des du de et est à je il elle nous vous dans pour pas que qui au en suis ne ce très",
    "German": "der die das und ist ich nicht ein eine zu mit den dem von im sie es wir auf für hat sind bin in sehr",
    "Spanish": "el la los las un una de del y es en que por para con no se su al está muy",
    "Portuguese": "o os as um uma de do da e é em que para com não se no na eu está",
    "Italian": "il la gli un una di del della e è che per con non si sono ha",
    "Dutch": "de het een en van is ik niet dat op te met voor zijn",
    "Indonesian": "yang dan di ini itu dengan untuk tidak dari saya ke ada akan",
}
_OWN_LETTERS = re.compile("[ăđơưẠ-ỹ]", re.IGNORECASE)  # à, é and ô are French too
_LATIN_END = "\u02af"
_SENTENCE_WORDS = 6


def sample_words(sentences: Iterable[str]) -> list[str]:
    """The syllables and other words of letters."""
    words = (split_punctuation(chunk)[1] for sentence in sentences for chunk in sentence.split())
    return [part for word in words for part in split_compound(word)[::2] if part[:1].isalpha()]


def _without_names(words: list[str]) -> list[str]:
    """`Hà Nội` does not make an English sentence Vietnamese. Text in capitals is taken whole."""
    lower_case = [word for word in words if word.islower()]
    return lower_case if 3 * len(lower_case) > len(words) else words


def vietnamese_share(sentences: Iterable[str]) -> float:
    """Four words in five are syllables with a diacritic in Vietnamese, and next to none in other languages."""
    words = _without_names(sample_words(sentences))
    return sum(not word.isascii() and parse(word) is not None for word in words) / max(1, len(words))


def require_vietnamese(sentences: Iterable[str], what: str, cure: str) -> None:
    if (share := vietnamese_share(sentences)) < 0.25:
        raise PidaError(
            f"{what} is not Vietnamese: {share:.0%} of a sample's words are syllables with diacritics, "
            f"against about 80% in Vietnamese; {cure}"
        )


def refuse_other_prose(sentences: Iterable[str], what: str, cure: str) -> None:
    """For text that need not be prose: a list of drug names or of numbers passes."""
    sample = [unicodedata.normalize("NFC", sentence) for sentence in sentences]
    words = sample_words(sample)
    if not words or _may_be_vietnamese(words):
        return
    language = _by_function_words(words)
    if language or _is_in_another_script(words) or _is_mostly_sentences(sample):
        raise PidaError(f"{what} is {language or 'in another language'}, not Vietnamese; {cure}")


def _may_be_vietnamese(words: list[str]) -> bool:
    """Also if it is thick with foreign terms, or typed without diacritics."""
    common = _without_names(words)
    if sum(bool(_OWN_LETTERS.search(word) and parse(word)) for word in common) >= len(common) / 20:
        return True
    syllables = _bare_syllables()
    return sum(_bare(word) in syllables for word in words) >= 0.8 * len(words)


def _bare(word: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.lower())).replace("đ", "d")


@cache
def _bare_syllables() -> frozenset[str]:
    # Every syllable can take this tone.
    return frozenset(_bare(compose(syllable)) for syllable in legal_syllables() if syllable.tone == "sắc")


def _by_function_words(words: list[str]) -> str | None:
    is_list_of_names = 2 * sum(map(str.istitle, words)) > len(words)  # The Hague, La Paz
    folded = [word.lower() for word in words if not (is_list_of_names and word.istitle())]
    found = {}
    for language, listed in _FUNCTION_WORDS.items():
        hits = list(filter(set(listed.split()).__contains__, folded))
        if len(hits) > len(words) / 8 and len({hit for hit in hits if len(hit) > 1}) > 1:  # not `vitamin a, vitamin e`
            found[language] = len(hits)
    return max(found, key=found.__getitem__, default=None)


def _is_in_another_script(words: list[str]) -> bool:
    letters = [letter for word in words for letter in word if letter.isalpha()]
    foreign = sum(letter > _LATIN_END and not _OWN_LETTERS.match(letter) for letter in letters)
    return foreign >= 5 and foreign > len(letters) / 2


def _is_mostly_sentences(sample: list[str]) -> bool:
    """In any language: long lines with a short word and a full stop, and without a list's commas and doses."""
    lines = [line for line in sample if line.strip()]
    return 2 * sum(map(_is_sentence, lines)) >= len(lines)


def _is_sentence(line: str) -> bool:
    chunks = line.split()
    return (
        len(chunks) >= _SENTENCE_WORDS
        and line.rstrip("\"'”’» \r").endswith((".", "?", "!"))
        and sum(chunk.endswith((",", ";")) or not chunk[0].isalpha() for chunk in chunks) <= len(chunks) / 4
        and any(len(chunk) <= 3 and chunk.isalpha() and chunk.islower() for chunk in chunks)
    )
