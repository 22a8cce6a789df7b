"""The experiment's tables, its plot, and the files for the cost model."""

from collections.abc import Iterator
from pathlib import Path

from experiments.scoring import CLEAN, POOLED, Results, with_interval
from experiments.tables import section
from pida_fairseq.errors import require
from pida_fairseq.evaluation.english.detection import is_english
from pida_fairseq.evaluation.manifest import write_table
from pida_fairseq.evaluation.significance import interval
from pida_fairseq.files import write_text

_STYLES = {"bleu": ".1f", "chrf": ".1f", "loss": ".3f"}
_FAULTS = ("numbers_lost", "numbers_invented", "negations_lost", "negations_invented")


def tables(results: Results, default: str = "default") -> Iterator[str]:
    conditions, heard = list(results.runs), results.recognisers
    styles = {name: style for name, style in _STYLES.items() if name != "loss" or results.has_loss}

    def across(condition: str, measure: str, style: str) -> str:
        return " / ".join(f"{results.score(condition, name, measure)[0]:{style}}" for name in results.inputs)

    yield section(
        f"Scores on {' / '.join(results.inputs)}",
        ["training", *styles, "misheard names recovered"],
        (
            [name, *(across(name, *on) for on in styles.items()), f"{results.score(name, POOLED, 'names')[0]:.1%}"]
            for name in conditions
        ),
    )
    yield section(
        "BLEU gap closed, with 95% intervals",
        ["training", *heard],
        ([name, *(with_interval(results.gap_closed(name, one), ".0%") for one in heard)] for name in conditions[1:]),
    )
    faults = _FAULTS if is_english(results.inputs[CLEAN].targets) else ()  # the rules that count them are English
    if faults:
        yield section(
            f"Numbers and negations on {' / '.join(results.inputs)}",
            ["training", *(fault.replace("_", " ") for fault in faults)],
            ([name, *(across(name, fault, ".0f") for fault in faults)] for name in conditions),
        )
    if default in conditions:
        compared = [(name, measure, style) for name in (POOLED, CLEAN) for measure, style in styles.items()]
        compared += [(CLEAN, fault, ".1f") for fault in faults if fault.endswith("invented")]
        yield section(
            "The default's gain over each other condition, with 95% intervals",
            ["over", *(f"{measure}, {name}" for name, measure, _ in compared)],
            (
                [other, *(with_interval(results.gain(default, other, *on), style) for *on, style in compared)]
                for other in conditions
                if other != default
            ),
        )


def plot(results: Results, path: Path) -> None:
    conditions, heard = list(results.runs)[1:], results.recognisers
    figure = require("matplotlib.figure", "evaluate").Figure(
        figsize=(7, 1.2 + 0.55 * len(conditions)), layout="constrained"
    )
    axes, height = figure.subplots(), 0.8 / len(heard)
    for order, recogniser in enumerate(heard):
        closed = [100 * results.gap_closed(name, recogniser) for name in conditions]
        places = [place - 0.4 + (order + 0.5) * height for place in range(len(conditions))]
        axes.barh(places, [scores[0] for scores in closed], height, label=recogniser)
        for place, scores in zip(places, closed, strict=True):
            axes.hlines(place, *interval(scores[1:]), color="black", linewidth=1)
    axes.set(yticks=range(len(conditions)), yticklabels=conditions, xlabel="BLEU gap closed, %, with 95% interval")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=len(heard), frameon=False)
    figure.savefig(path, dpi=120)


def write_report(results: Results, stem: Path) -> None:
    text = "\n\n".join(tables(results)) + "\n"
    write_text(f"{stem}.md", text)
    plot(results, Path(f"{stem}.png"))
    # As in the paper, what each class of error costs is measured on a model that never saw noise.
    for name in results.recognisers:
        scored = results.inputs[name]
        columns = {
            "reference": scored.references,
            "hypothesis": scored.sources,
            "translation": scored.targets,
            "clean_translation": results.translations(CLEAN, 0, scored.references, scored.targets),
            "hypothesis_translation": results.translations(CLEAN, 0, scored.sources, scored.targets),
        }
        write_table(Path(f"{stem}.{name}.tsv"), columns)
    print(f"{text}\nWrote {stem}.md and .png. For the cost model: pida analyze {stem}.*.tsv")
