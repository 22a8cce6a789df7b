"""Two steps that a corpus may have gone through before its dictionary was made, redone from that dictionary."""

from collections.abc import Mapping

from pida_fairseq.writing import split_punctuation

# Words that often open a sentence. A truecased corpus hardly ever has them with a capital.
_OPENERS = ("tôi", "nhưng", "chúng", "những", "các", "nếu")
_MAX_SHARE_CAPITALISED = 0.02
_MIN_SHARE_OF_COMPOUNDS = 0.05
_MAX_SYLLABLES = 4


class Truecaser:
    """Gives a sentence's first word its commoner case, as Moses does, if `counts` show that the corpus had it so."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts = counts
        lower = sum(counts.get(word, 0) for word in _OPENERS)
        capitalised = sum(counts.get(word.capitalize(), 0) for word in _OPENERS)
        self.is_needed = lower >= 1 / _MAX_SHARE_CAPITALISED and capitalised < _MAX_SHARE_CAPITALISED * lower

    def __call__(self, text: str) -> str:
        first, space, rest = text.partition(" ")
        is_lower_commoner = self.counts.get(first.lower(), 0) > self.counts.get(first, 0)
        return first.lower() + space + rest if is_lower_commoner else text


class CompoundJoiner:
    """Writes `huyết áp` as `huyết_áp`, taking the longest compound that a word-segmented corpus's dictionary has."""

    def __init__(self, words: list[str]) -> None:
        whole = (word.removeprefix("▁").lower() for word in words if not word.isascii())
        self.compounds = {word for word in whole if "_" in word.strip("_")}
        self.is_needed = len(self.compounds) > _MIN_SHARE_OF_COMPOUNDS * len(words)

    def __call__(self, text: str) -> str:
        syllables, words, start = text.split(), [], 0
        while start < len(syllables):
            candidates = (syllables[start : start + size] for size in range(_MAX_SYLLABLES, 1, -1))
            word = next(filter(self._is_compound, candidates), syllables[start : start + 1])
            words.append("_".join(word))
            start += len(word)
        return " ".join(words)

    def _is_compound(self, syllables: list[str]) -> bool:
        _, word, _ = split_punctuation(" ".join(syllables))
        return word.lower().replace(" ", "_") in self.compounds
