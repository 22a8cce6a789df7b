"""For each system, the changes that BLEU hardly sees: how many there are, and in which sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

from pida_fairseq.evaluation.changes import Change, Flag
from pida_fairseq.evaluation.english.detection import is_english
from pida_fairseq.evaluation.fidelity import COUNTS, Comparison, compare_sentences
from pida_fairseq.evaluation.terms import Glossary


@dataclass(frozen=True)
class Harm:
    counts: dict[str, int | None]  # None where nothing was counted
    flagged: list[Flag]


def find_harm(
    references: Sequence[str], systems: Sequence[Sequence[str]], glossary: Glossary | None, target_lang: str | None
) -> list[Harm]:
    counted = is_english(references, target_lang)
    compared: Iterator[list[Comparison]] = (
        compare_sentences(references, systems) if counted else repeat([Comparison((), [])] * len(systems))
    )
    totals: list[Counter[str]] = [Counter() for _ in systems]
    flagged: list[list[Flag]] = [[] for _ in systems]
    for place, (reference, comparisons) in enumerate(zip(references, compared, strict=False)):
        terms = glossary.find(reference) if glossary else None
        for system, (counts, changes), total, flags in zip(systems, comparisons, totals, flagged, strict=True):
            total.update(dict(zip(COUNTS, counts, strict=False)))
            if glossary and terms:
                # A term counts once in a sentence, since a right translation may put "it" for the second.
                lost = sorted(terms - glossary.find(system[place]))
                total.update(terms=len(terms), terms_kept=len(terms) - len(lost))
                changes = changes + [Change("term", term, "") for term in lost]
            if changes:
                flags.append(Flag(place + 1, reference, system[place], tuple(changes)))
    return [
        Harm(
            {name: total[name] if counted else None for name in COUNTS}
            | {name: total[name] if glossary else None for name in ("terms", "terms_kept")},
            flags,
        )
        for total, flags in zip(totals, flagged, strict=True)
    ]
