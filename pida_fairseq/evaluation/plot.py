"""The cascade's BLEU as a picture."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pida_fairseq.errors import require
from pida_fairseq.files import written_aside


def plot_scores(summaries: Sequence[Mapping[str, Any]], wer: Mapping[str, float], path: Path) -> None:
    """A group of bars for each input and a colour for each translator, with 95% intervals."""
    translators = list(dict.fromkeys(summary["translator"] for summary in summaries))
    inputs = list(dict.fromkeys(summary["input"] for summary in summaries))
    size = (3 + len(inputs) * max(1.8, 0.5 * len(translators)), 4)
    figure = require("matplotlib.figure", "evaluate").Figure(figsize=size, layout="constrained")
    axes = figure.subplots()
    width = 0.8 / len(translators)
    groups = []
    for order, translator in enumerate(translators):
        own = [summary for summary in summaries if summary["translator"] == translator]
        places = [inputs.index(summary["input"]) - 0.4 + (order + 0.5) * width for summary in own]
        groups.append(axes.bar(places, [summary["bleu"] for summary in own], width))
        axes.vlines(places, *zip(*(summary["bleu_interval"] for summary in own), strict=True), color="black")
    labels = [f"{name}\nWER {wer[name]:.1%}" if name in wer else name for name in inputs]
    axes.set_xticks(range(len(inputs)), labels)
    axes.set_ylabel("BLEU, with 95% interval")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(groups, translators, loc="outside right upper", frameon=False)
    with written_aside(path) as aside:
        figure.savefig(aside, dpi=150)
