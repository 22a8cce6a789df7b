"""Findings as plain text."""

from collections.abc import Iterable, Iterator

from pida_fairseq.analysis.findings import Findings
from pida_fairseq.analysis.impact import PAPER, Cost
from pida_fairseq.analysis.summary import Summary

_SHOWN = 3
_QUANTITIES_SHOWN = 10
_LONGEST = 60


def render(findings: Findings) -> str:
    lines = [*_rates(findings), "", *_classes(findings.total)]
    if findings.total.changed_quantities:
        lines += ["", *_quantities(findings)]
    if findings.cost:
        lines += ["", *_cost(findings.cost)]
    return printable(lines)


def printable(lines: Iterable[str]) -> str:
    """A control character in a transcript must not reach the terminal as a command."""
    return "\n".join("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line).rstrip() for line in lines)


def _rates(findings: Findings) -> Iterator[str]:
    rows = [*findings.systems.items(), *([("all", findings.total)] if len(findings.systems) > 1 else [])]
    width = max(len(name) for name, _ in rows)
    yield f"{'':{width}}      WER  spoken WER      words  substitutions  deletions  insertions  quantities changed"
    for name, row in rows:
        counts = f"{row.reference_words:11,}{row.substitutions:15,}{row.deletions:11,}{row.insertions:12,}"
        changed = f"{row.quantities_changed:,} of {row.quantities:,}"
        yield f"{name:{width}}{row.wer:9.2%}{row.spoken_wer:12.2%}{counts}{changed:>20}"
    if findings.total.runaways:
        yield f"Hypotheses that loop or run on, counted above: {findings.total.runaways:,}"


def _quantities(findings: Findings) -> Iterator[str]:
    yield "Quantities changed"
    for system in findings.systems.values():
        for change in system.changed_quantities[:_QUANTITIES_SHOWN]:
            yield f"{change.origin}: {change.reference[:_LONGEST]} → {change.hypothesis[:_LONGEST] or '∅'}"
        if system.quantities_changed > _QUANTITIES_SHOWN:
            yield f"and {system.quantities_changed - _QUANTITIES_SHOWN:,} more, which --json lists"


def _classes(summary: Summary) -> Iterator[str]:
    yield "substitution     count  share  commonest"
    commonest, substitutions = summary.commonest(), max(summary.substitutions, 1)
    for category, count in summary.categories.items():
        listed = (
            f"{row['reference'][:_LONGEST]} → {row['hypothesis'][:_LONGEST]} ({row['count']:,})"
            for row in commonest[category][:_SHOWN]
        )
        yield f"{category:12}{count:10,}{count / substitutions:7.0%}  {', '.join(listed)}"


def _cost(cost: Cost) -> Iterator[str]:
    if cost.model:
        yield f"Cost in TER points if every word had the error ({cost.model}; {cost.rows:,} rows)"
        yield f"{'':12}  estimate        95% interval       p    paper"
        for term, fit in cost.coefficients.items():
            interval, paper = f"{fit.low:.1f} to {fit.high:.1f}", f"{PAPER[term]:9.1f}" if term in PAPER else ""
            yield f"{term:12}{fit.estimate:10.1f}{interval:>20}{format_p(fit.p):>8}{paper}"
        for name, fit in cost.systems.items():
            yield f"{name} adds {fit.estimate:.1f} ({fit.low:.1f} to {fit.high:.1f}) to the first recogniser's ΔTER"
    for note in cost.notes:
        yield f"Cost model: {note}"


def format_p(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"
