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


def format_cascade(summaries: Sequence[Summary], wer: Mapping[str, float]) -> str:
    """For each metric, a row a translator with the inputs across. Then numbers and negations."""
    if not summaries:
        return _table(["recogniser", "WER"], [[name, f"{rate:.2%}"] for name, rate in wer.items()])
    fidelity = [[summary["translator"], summary["input"], *_fidelity(summary)] for summary in summaries]
    return "\n\n".join(
        [
            *(_metric_table(summaries, wer, metric) for metric in summaries[0]["signatures"]),
            _table(["translator", "input", *_FIDELITY_HEADERS], fidelity),
            "gap: what a translator loses against clean input; closed: its gain over the first one, as a share of "
            f"that one's gap\n{_footnotes(summaries[0], 'translator')}",
        ]
    )


def _metric_table(summaries: Sequence[Summary], wer: Mapping[str, float], metric: str) -> str:
    headers = [LABELS[metric], summaries[0]["input"]]
    for name, rate in wer.items():
        headers += [f"{name}\nWER {rate:.2%}", "gap", "closed"]
    rows: dict[str, list[str]] = {}
    for summary in summaries:
        row = rows.setdefault(summary["translator"], [summary["translator"]])
        row.append(f"{summary[metric]:.2f}{_star(summary[f'p_{metric}'])}")
        if summary["input"] in wer:
            closed = summary[f"{metric}_gap_closed"]
            row += [f"{summary[f'{metric}_gap']:.2f}", "" if closed is None else f"{closed:.0%}"]
    return _table(headers, list(rows.values()))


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
