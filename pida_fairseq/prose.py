"""What tells prose from a list, and one language's prose from another's."""

from collections.abc import Iterable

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
_SENTENCE_WORDS = 6


def sample_words(sentences: Iterable[str]) -> list[str]:
    """The syllables and other words of letters."""
    words = (split_punctuation(chunk)[1] for sentence in sentences for chunk in sentence.split())
    return [part for word in words for part in split_compound(word)[::2] if part[:1].isalpha()]


def without_names(words: list[str]) -> list[str]:
    """`Hà Nội` does not make an English sentence Vietnamese. Text in capitals is taken whole."""
    lower_case = [word for word in words if word.islower()]
    return lower_case if 3 * len(lower_case) > len(words) else words


def by_function_words(words: list[str]) -> str | None:
    is_list_of_names = 2 * sum(map(str.istitle, words)) > len(words)  # The Hague, La Paz
    folded = [word.lower() for word in words if not (is_list_of_names and word.istitle())]
    found = {}
    for language, listed in _FUNCTION_WORDS.items():
        hits = list(filter(set(listed.split()).__contains__, folded))
        if len(hits) > len(words) / 8 and len({hit for hit in hits if len(hit) > 1}) > 1:  # not `vitamin a, vitamin e`
            found[language] = len(hits)
    return max(found, key=found.__getitem__, default=None)


def is_mostly_sentences(sample: list[str]) -> bool:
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
