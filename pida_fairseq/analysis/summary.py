"""A recogniser's errors, counted."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, TypeVar

from pida_fairseq.analysis.align import Alignment
from pida_fairseq.analysis.classify import CATEGORIES, classify

_Summary = TypeVar("_Summary", bound="Summary")

_LISTED = 10
_EXAMPLES = 2
_EXAMPLE_WORDS = 60


@dataclass
class Summary:
    sentences: int = 0
    runaways: int = 0
    reference_words: int = 0
    deletions: int = 0
    insertions: int = 0
    # (class, said, heard) for each substitution; a number or name heard as several words is one entry.
    confusions: Counter[tuple[str, str, str]] = field(default_factory=Counter, repr=False)
    # For each class, the few sentences that show it most plainly, each with its distance from an ideal example.
    examples: dict[str, list[tuple[float, Alignment]]] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls: type[_Summary], alignments: Iterable[Alignment]) -> _Summary:
        summary = cls()
        for alignment in alignments:
            summary.add(alignment)
        return summary

    def add(self, alignment: Alignment) -> None:
        wrong, free = alignment.errors()
        language, words, deletions = alignment.language, len(alignment.reference), alignment.deletions
        confusions = [(classify(word, heard[0], language), word, " ".join(heard)) for _, word, heard in wrong if heard]
        self.sentences += 1
        self.runaways += bool(free) and alignment.is_runaway
        self.reference_words += words
        self.deletions += deletions
        self.insertions += alignment.insertions
        if confusions:
            self.confusions.update(confusions)
            if max(words, len(alignment.hypothesis)) <= _EXAMPLE_WORDS:
                clutter = abs(words - 16) / 4 + abs(len(confusions) - 2) + deletions + len(free)
                self._offer_example(alignment, clutter, {category for category, _, _ in confusions})

    def _offer_example(self, alignment: Alignment, clutter: float, categories: set[str]) -> None:
        for category in categories:
            kept = self.examples.get(category, [])
            if len(kept) < _EXAMPLES or clutter < kept[-1][0]:
                self.examples[category] = sorted([*kept, (clutter, alignment)], key=itemgetter(0))[:_EXAMPLES]

    @property
    def substitutions(self) -> int:
        return self.confusions.total()

    @property
    def wer(self) -> float:
        return (self.substitutions + self.deletions + self.insertions) / self.reference_words

    @property
    def categories(self) -> dict[str, int]:
        counts = dict.fromkeys(CATEGORIES, 0)
        for (category, _, _), count in self.confusions.items():
            counts[category] += count
        return counts

    def commonest(self) -> dict[str, list[dict[str, Any]]]:
        """Each class's commonest confusions."""
        listed: dict[str, list[dict[str, Any]]] = {category: [] for category in CATEGORIES}
        for (category, said, heard), count in self.confusions.most_common():
            if len(listed[category]) < _LISTED:
                listed[category].append({"reference": said, "hypothesis": heard, "count": count})
        return listed
