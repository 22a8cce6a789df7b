"""Our figures beside the paper's, as Markdown."""

import argparse
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

from experiments.paper import published
from experiments.paper.conditions import DEFAULT, grid_name
from experiments.tables import section
from pida_fairseq.analysis.impact import PAPER as COEFFICIENTS
from pida_fairseq.evaluation.significance import SIGNIFICANT

INPUTS = ("clean", *published.WER)
Scores = dict[tuple[str, str], dict[str, Any]]


def render(
    args: argparse.Namespace, analysis: Any, results: Any, usual: Iterable[str], signatures: dict[str, str]
) -> str:
    """`usual` has the sections that every experiment reports."""
    scores = {(score["translator"], score["input"]): score for score in results["scores"]}
    recognisers = [
        [getattr(args, name), f"{results['wer'][name]:.2%}", f"{wer:.2%}"] for name, wer in published.WER.items()
    ]
    parts = [
        f"# The paper's experiment\n\n{args.translator}, on {results['recordings']} test recordings, seed {args.seed}.",
        section("Word error rate on the test set", ["recogniser", "ours", "paper"], recognisers),
        errors(analysis),
        _conditions(scores),
        _grid(scores, args.ks, args.temperatures),
    ]
    if args.comet:
        rows = [[name, *_cells(scores, name, "comet")] for name in (*published.BLEU, DEFAULT)]
        parts.insert(-1, section("COMET", ["fine-tuning data", *INPUTS], rows))
    noise = "## Noise\n\n" + "\n".join(f"- {name}: `{signature}`" for name, signature in signatures.items())
    return "\n\n".join([*parts, *usual, noise]) + "\n"


def errors(analysis: Any) -> str:
    counts, cost = analysis["categories"], analysis["cost"] or {"coefficients": {}, "notes": []}
    rows = []
    for name in (*counts, "deletions", "insertions"):
        ours = cost["coefficients"].get(name)
        rows.append(
            [
                name,
                _count(counts, name) or f"{analysis[name]:,}",
                _count(published.SUBSTITUTIONS, name),
                "{estimate:.2f} ({low:.2f} to {high:.2f})".format(**ours) if ours else "",
                f"{COEFFICIENTS[name]:.2f}" if name in COEFFICIENTS else "",
            ]
        )
    headers = ["class", "count", "paper", "cost in TER (95% interval)", "paper"]
    table = section("Errors of both recognisers on the training set", headers, rows)
    return "\n\n".join([table, *(f"Note: {note}" for note in cost["notes"])])


def _count(counts: dict[str, int], name: str) -> str:
    return f"{counts[name]:,} ({counts[name] / max(1, sum(counts.values())):.0%})" if name in counts else ""


def _cells(scores: Scores, name: str, metric: str = "bleu") -> list[str]:
    if (name, INPUTS[0]) not in scores:
        return ["not run"] * len(INPUTS)
    cells = [(scores[name, source][metric], scores[name, source][f"p_{metric}"]) for source in INPUTS]
    return [f"{score:.2f}{'*' * (p is not None and p < SIGNIFICANT)}" for score, p in cells]


def _conditions(scores: Scores) -> str:
    rows = []
    for name in (*published.BLEU, DEFAULT):
        theirs = [f"{bleu:.2f}" for bleu in published.BLEU.get(name, ())] or [""] * len(INPUTS)
        rows.append([name, *(cell for pair in zip(_cells(scores, name), theirs, strict=True) for cell in pair)])
    headers = ["fine-tuning data", *(title for source in INPUTS for title in (source, "paper"))]
    return (
        f"{section('BLEU', headers, rows)}\n\n"
        f"A star: differs from fine-tuning on clean data (paired bootstrap, p < {SIGNIFICANT}). "
        f"BLEU is `{scores['clean', 'clean']['signatures']['bleu']}`."
    )


def _grid(scores: Scores, ks: Sequence[int], temperatures: Sequence[float]) -> str:
    cells = {grid_name(*cell): cell for cell in product(ks, temperatures)}
    rows = [[f"{k}, {temperature:g}", *_cells(scores, name)] for name, (k, temperature) in cells.items()]
    columns = [[scores[name, source]["bleu"] for name in cells] for source in INPUTS]
    rows.append(["range", *(f"{max(column) - min(column):.2f}" for column in columns)])
    table = section("BLEU of clean-and-pida over k and τ", ["k, τ", *INPUTS], rows)
    return f"{table}\n\nIn the paper the range is under 1."
