"""Scores as text tables."""

from collections.abc import Mapping, Sequence
from typing import Any

from tabulate import tabulate

from pida_fairseq.evaluation.metrics import LABELS
from pida_fairseq.evaluation.significance import SIGNIFICANT

Summary = Mapping[str, Any]

_FIDELITY_HEADERS = ["numbers\nlost", "numbers\ninvented", "negations\nlost", "negations\ninvented"]


def format_scores(summaries: Sequence[Summary]) -> str:
    """A row a system."""
    metrics = list(summaries[0]["signatures"])
    headers = ["system", *(title for name in metrics for title in (f"{LABELS[name]}\n(95% interval)", "p"))]
    rows = [
        [summary["system"], *(cell for name in metrics for cell in _score_and_p(summary, name)), *_fidelity(summary)]
        for summary in summaries
    ]
    return f"{_table(headers + _FIDELITY_HEADERS, rows)}\n\n{_footnotes(summaries[0], 'system')}"


def _score_and_p(summary: Summary, metric: str) -> tuple[str, str]:
    low, high = summary[f"{metric}_interval"]
    p = summary[f"p_{metric}"]
    return f"{summary[metric]:.2f} ({low:.2f}-{high:.2f})", "" if p is None else f"{p:.3f}{_star(p)}"


def _star(p: float | None) -> str:
    return "*" if p is not None and p < SIGNIFICANT else ""


def _fidelity(summary: Summary) -> list[str]:
    return [
        cell
        for kind in ("numbers", "negations")
        for cell in (f"{summary[f'{kind}_lost']} of {summary[kind]}", str(summary[f"{kind}_invented"]))
    ]


def _table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return tabulate(rows, headers, disable_numparse=True)


def _footnotes(summary: Summary, row_kind: str) -> str:
    signatures = [f"{LABELS[name]}: {signature}" for name, signature in summary["signatures"].items()]
    return "\n".join([f"* differs from the first {row_kind} (paired bootstrap, p < {SIGNIFICANT})", *signatures])
