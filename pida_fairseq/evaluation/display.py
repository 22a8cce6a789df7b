"""Scores as tables, for the terminal and for the page."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tabulate import tabulate

from pida_fairseq.evaluation.metrics import LABELS
from pida_fairseq.evaluation.significance import SIGNIFICANT

Summary = Mapping[str, Any]

NOT_COUNTED = "not counted"
_SPOKEN_NOTE = "spoken WER: a number or abbreviation that was read out rightly is no error"
_GAP_NOTE = (
    "gap: what a translator loses against clean input; "
    "closed: its gain over the first one, as a share of that one's gap"
)
_NO_RULES_NOTE = (
    f"{NOT_COUNTED}: there are rules for English only, and the references seem to be in another language; "
    "if they are English, add --target-lang en"
)


class ErrorRates(NamedTuple):
    """Of one recogniser."""

    wer: float
    spoken_wer: float


class Table(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    names: int = 1  # how many columns name the row

    def __str__(self) -> str:
        return tabulate(self.rows, self.headers, disable_numparse=True)


def format_scores(summaries: Sequence[Summary]) -> str:
    """A row a system."""
    metrics = list(summaries[0]["signatures"])
    headers = ["system", *(title for name in metrics for title in (f"{LABELS[name]}\n(95% interval)", "p"))]
    rows = [
        [summary["system"], *(cell for name in metrics for cell in _score_and_p(summary, name))]
        for summary in summaries
    ]
    notes = "\n".join(_footnotes(summaries[0], "system"))
    return f"{Table(headers, rows)}\n\n{_harm_table(summaries, ['system'])}\n\n{notes}"


def format_cascade(summaries: Sequence[Summary], rates: Mapping[str, ErrorRates]) -> str:
    return "\n\n".join([*map(str, cascade_tables(summaries, rates)), "\n".join(cascade_notes(summaries))])


def cascade_tables(summaries: Sequence[Summary], rates: Mapping[str, ErrorRates]) -> list[Table]:
    """For each metric, a row a translator with the inputs across. Then the changes that matter."""
    if not summaries:
        rows = [[name, f"{rate.wer:.2%}", f"{rate.spoken_wer:.2%}"] for name, rate in rates.items()]
        return [Table(["recogniser", "WER", "spoken WER"], rows)]
    metrics = [_metric_table(summaries, rates, metric) for metric in summaries[0]["signatures"]]
    return [*metrics, _harm_table(summaries, ["translator", "input"])]


def cascade_notes(summaries: Sequence[Summary]) -> list[str]:
    return [_SPOKEN_NOTE, *([_GAP_NOTE, *_footnotes(summaries[0], "translator")] if summaries else [])]


def _harm_table(summaries: Sequence[Summary], names: Sequence[str]) -> Table:
    """A row a summary, which its values for `names` identify."""
    cells = [_harm_cells(summary) for summary in summaries]
    rows = [[*(summary[name] for name in names), *row.values()] for summary, row in zip(summaries, cells, strict=True)]
    return Table([*names, *cells[0]], rows, len(names))


def _footnotes(summary: Summary, row_kind: str) -> list[str]:
    return [
        *([_NO_RULES_NOTE] if summary["sentences_changed"] is None else []),
        f"* differs from the first {row_kind} (paired bootstrap, p < {SIGNIFICANT})",
        *(f"{LABELS[name]}: {signature}" for name, signature in summary["signatures"].items()),
    ]


def _metric_table(summaries: Sequence[Summary], rates: Mapping[str, ErrorRates], metric: str) -> Table:
    headers = [LABELS[metric], summaries[0]["input"]]
    for name, rate in rates.items():
        headers += [f"{name}\nWER {rate.wer:.2%}\nspoken {rate.spoken_wer:.2%}", "gap", "closed"]
    rows: dict[str, list[str]] = {}
    for summary in summaries:
        row = rows.setdefault(summary["translator"], [summary["translator"]])
        row.append(f"{summary[metric]:.2f}{_star(summary[f'p_{metric}'])}")
        if summary["input"] in rates:
            closed = summary[f"{metric}_gap_closed"]
            row += [f"{summary[f'{metric}_gap']:.2f}", "" if closed is None else f"{closed:.0%}"]
    return Table(headers, list(rows.values()))


def _score_and_p(summary: Summary, metric: str) -> tuple[str, str]:
    low, high = summary[f"{metric}_interval"]
    p = summary[f"p_{metric}"]
    return f"{summary[metric]:.2f} ({low:.2f}-{high:.2f})", "" if p is None else f"{p:.3f}{_star(p)}"


def _star(p: float | None) -> str:
    return "*" if p is not None and p < SIGNIFICANT else ""


def _harm_cells(summary: Summary) -> dict[str, str]:
    if summary["sentences_changed"] is None:
        cells = dict.fromkeys(["sentences\nchanged", "numbers", "negations"], NOT_COUNTED)
    else:
        cells = {
            "sentences\nchanged": str(summary["sentences_changed"]),
            "quantities\nchanged": str(summary["quantities_changed"]),
            "polarity\nchanged": str(summary["polarity_changed"]),
        }
        for kind in ("numbers", "negations"):
            cells[f"{kind}\nlost"] = f"{summary[f'{kind}_lost']} of {summary[kind]}"
            cells[f"{kind}\ninvented"] = str(summary[f"{kind}_invented"])
    if summary["terms"]:
        cells["terms\nkept"] = f"{summary['terms_kept']} of {summary['terms']} ({summary['terms_share']:.0%})"
    elif summary["terms"] == 0:
        cells["terms\nkept"] = "none in the references"
    return cells
