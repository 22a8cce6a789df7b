"""Which words carry a negation, a quantity or the direction of an instruction."""

import re

from pida_fairseq.languages.spaced.description import Description
from pida_fairseq.languages.spaced.lexicon import Lexicon

_SHORTEST_STEM = 4


class MeaningfulWords:
    def __init__(self, description: Description, lexicon: Lexicon) -> None:
        meaning, self._lexicon = description.meaning, lexicon
        self._prefixes, self._suffixes = meaning.reversing_prefixes.split(), meaning.reversing_suffixes.split()
        spoken = ",".join([*description.units.values(), *description.currencies.values()]).split(",")
        one_word = [form.strip() for form in spoken if len(form.split()) == 1]
        self.numbers = frozenset(lexicon.numbers.split())
        self.negators, self.signs = self._listed(meaning.negators), self._listed(meaning.signs)
        self.units = self._listed(meaning.units).union(one_word, filter(str.isalpha, map(str.lower, description.units)))
        others = self._listed(f"{meaning.quantities} {meaning.directions}")
        others |= {affix for affix in self._prefixes + self._suffixes if len(affix) > 2}  # or a split could cut it off
        self.all = self.numbers | self.negators | self.signs | self.units | others | self._reversed_words()
        patterns = [word for listed in vars(meaning).values() for word in listed.split() if "*" in word]
        patterns += [f"{prefix}*" for prefix in self._prefixes] + [f"*{suffix}" for suffix in self._suffixes]
        self._starts = tuple(word[:-1] for word in patterns if word[0] != "*")
        self._ends = tuple(word[1:] for word in patterns if word[-1] != "*")
        self._middles = [word[1:-1] for word in patterns if word[0] == word[-1] == "*"]

    def may_include(self, key: str) -> bool:
        """Also for a word outside the lexicon, such as hypokalaemia, which only its affixes give away."""
        if key in self._lexicon.zipfs or key in self.all:
            return key in self.all
        return key.startswith(self._starts) or key.endswith(self._ends) or any(part in key for part in self._middles)

    def _listed(self, listed: str) -> frozenset[str]:
        words = listed.lower().split()
        starts = [word[:-1] for word in words if word[0] != "*" and word[-1] == "*"]
        found = {word for word in words if "*" not in word}.union(self._starting_with(starts))
        for word in words:
            if word[0] == "*":
                found.update(self._holding(word[1:-1] if word[-1] == "*" else f"{word[1:]}\n"))
        return frozenset(found)

    def _reversed_words(self) -> set[str]:
        """A reversing affix on a word of the lexicon, so unable but not uncle."""
        stems = [(word, word[len(prefix) :]) for prefix in self._prefixes for word in self._starting_with([prefix])]
        stems += [(word, word[: -len(suffix)]) for suffix in self._suffixes for word in self._holding(f"{suffix}\n")]
        return {word for word, stem in stems if len(stem) >= _SHORTEST_STEM and stem in self._lexicon.zipfs}

    # Both search the lexicon as one text, which takes a fraction of the time of a loop over its words.
    def _starting_with(self, starts: list[str]) -> list[str]:
        return re.findall(f"\n((?:{'|'.join(map(re.escape, starts))}).*)", self._lexicon.words) if starts else []

    def _holding(self, part: str) -> list[str]:
        text = self._lexicon.words
        places = [found.start() for found in re.finditer(re.escape(part), text)]
        return [text[text.rfind("\n", 0, at) + 1 : text.find("\n", at)] for at in places]
