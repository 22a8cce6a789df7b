"""A recogniser's errors, counted."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from pida_fairseq.analysis.align import Alignment
from pida_fairseq.analysis.classify import CATEGORIES, classify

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
    def of(cls, alignments: Iterable[Alignment]) -> "Summary":
        summary = cls()
        for alignment in alignments:
            summary.add(alignment)
        return summary

    def add(self, alignment: Alignment) -> None:
        events, free = alignment.events()
        confusions = [
            (classify(word, heard[0], alignment.language), word, " ".join(heard))
            for _, word, heard in events
            if heard and heard[0] != word
        ]
        self.sentences += 1
        self.runaways += alignment.is_runaway
        self.reference_words += len(events)
        self.deletions += alignment.deletions
        self.insertions += alignment.insertions
        self.confusions.update(confusions)
        if max(len(events), len(alignment.hypothesis)) <= _EXAMPLE_WORDS:
            clutter = abs(len(events) - 16) / 4 + abs(len(confusions) - 2) + alignment.deletions + len(free)
            for category in dict.fromkeys(category for category, _, _ in confusions):
                kept = [*self.examples.get(category, ()), (clutter, alignment)]
                self.examples[category] = sorted(kept, key=lambda example: example[0])[:_EXAMPLES]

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
