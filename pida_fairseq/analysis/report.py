"""Findings as one self-contained HTML page."""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pida_fairseq.analysis.align import Alignment
from pida_fairseq.analysis.classify import CATEGORIES, SOUND_CATEGORIES, classify
from pida_fairseq.analysis.findings import Findings
from pida_fairseq.analysis.impact import PAPER, TERMS, Cost
from pida_fairseq.analysis.summary import Summary
from pida_fairseq.analysis.templates import load_template
from pida_fairseq.analysis.terminal import format_p
from pida_fairseq.languages.protocol import Language
from pida_fairseq.version import VERSION

_EXAMPLES_OF_A_CLASS = 2
_QUANTITIES_SHOWN = 300


class _Cell(NamedTuple):
    category: str  # a class, or right, deletion or insertion
    said: str
    heard: str


def render(findings: Findings) -> str:
    template = load_template(Path(__file__).with_name("report.html.jinja"), thousands="{:,}".format, p_value=format_p)
    cost = findings.cost or Cost()
    shown = [*([("all recognisers", findings.total)] if len(findings.systems) > 1 else []), *findings.systems.items()]
    return template.render(
        total=findings.total,
        systems=findings.systems,
        cost=cost,
        terms=[term for term in TERMS if term in PAPER or term in cost.coefficients],
        paper=PAPER,
        ticks=_ticks(cost),
        heat_maps={name: list(_heat_maps(summary, findings.language)) for name, summary in shown},
        quantities_shown=_QUANTITIES_SHOWN,
        language=findings.language.code,
        examples=list(_examples(findings)),
        version=VERSION,
    )


def _ticks(cost: Cost) -> range:
    """Round numbers that span zero, the paper's coefficients and every interval."""
    ends = [0, *PAPER.values(), *(end for fit in cost.coefficients.values() for end in (fit.low, fit.high))]
    rough = (max(ends) - min(ends)) / 7
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * multiple for multiple in (1, 2, 5, 10) if unit * multiple >= rough)
    return range(math.floor(min(ends) / step) * step, math.ceil(max(ends) / step) * step + 1, step)


def _heat_maps(summary: Summary, language: Language) -> Iterator[dict[str, Any]]:
    """For each kind of sound, how often one was heard as another, among sound-alike substitutions."""
    counts: Counter[tuple[str, str, str]] = Counter()
    for (category, said, heard), count in summary.confusions.items():
        if category in SOUND_CATEGORIES:
            for change in language.phonology.changed_sounds(said, heard.partition(" ")[0]):
                counts[change] += count
    for part, labels in language.phonology.sounds.items():
        rows = [[counts[part, said, heard] for heard in labels] for said in labels]
        yield {"part": part, "labels": labels, "rows": rows, "most": max(map(max, rows)), "total": sum(map(sum, rows))}


def _examples(findings: Findings) -> Iterator[tuple[str, list[_Cell]]]:
    shown = []
    for category in CATEGORIES:
        candidates = [
            (clutter, name, alignment)
            for name, summary in findings.systems.items()
            for clutter, alignment in summary.examples.get(category, ())
        ]
        for _, name, alignment in sorted(candidates, key=lambda candidate: candidate[0])[:_EXAMPLES_OF_A_CLASS]:
            if alignment.reference not in shown:
                shown.append(alignment.reference)
                yield name, _cells(alignment)


def _cells(alignment: Alignment) -> list[_Cell]:
    events, free = alignment.events()
    placed = [(before, _Cell("insertion", "", word)) for before, word in free]
    for position, word, heard in events:
        if heard in ((), (word,)):
            category = "right" if heard else "deletion"
        else:
            category = classify(word, heard[0], alignment.language)
        placed.append((position, _Cell(category, word, " ".join(heard))))
    return [cell for _, cell in sorted(placed, key=lambda item: item[0])]
