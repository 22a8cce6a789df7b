"""The experiment's tables, its plot, and the files for the cost model."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from inputs import REPAIRS, inputs, recognisers
from matplotlib.figure import Figure
from resampling import Results, with_interval

from pida_fairseq.evaluation.fidelity import COUNTS
from pida_fairseq.evaluation.manifest import write_table
from pida_fairseq.evaluation.significance import interval
from pida_fairseq.files import write_text


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def tables(results: Results, heard: list[str]) -> Iterable[str]:
    conditions, sources = list(results.runs), ["clean", *heard]

    def across(condition: str, measure: str, style: str) -> str:
        return " / ".join(f"{results.score(condition, source, measure)[0]:{style}}" for source in sources)

    yield table(
        f"Scores on {' / '.join(sources)}",
        ["training", "loss", "BLEU", "chrF", *(f"loss gap closed, {name}" for name in heard)],
        (
            [name, across(name, "loss", ".3f"), across(name, "bleu", ".1f"), across(name, "chrf", ".1f")]
            + [with_interval(results.gap_closed(name, source), ".0%") for source in heard]
            for name in conditions
        ),
    )
    faults = [count for count in COUNTS if "_" in count]
    yield table(
        f"Numbers and negations on {' / '.join(sources)}",
        ["training", *(fault.replace("_", " ") for fault in faults)],
        ([name, *(across(name, fault, ".1f") for fault in faults)] for name in conditions),
    )
    if "default" not in conditions:
        return
    others = [name for name in conditions if name != "default"]
    compared = [(source, measure, style) for measure, style in (("loss", ".3f"), ("bleu", ".1f")) for source in heard]
    compared += [("clean", "chrf", ".1f"), ("clean", "numbers_invented", ".1f"), ("clean", "negations_invented", ".1f")]
    yield table(
        "The default's gain over each other condition, with 95% intervals",
        ["over", *(f"{measure}, {source}" for source, measure, _ in compared)],
        (
            [name, *(with_interval(results.gain("default", name, *on), style) for *on, style in compared)]
            for name in others
        ),
    )

    def mended(condition: str, source: str, repair: str) -> str:
        before, after = (results.score(condition, name, "loss")[0] for name in (source, f"{source}/{repair}"))
        return f"{before - after:.3f}"

    yield table(
        "The loss won back by mending one kind of error in the input",
        ["training", "input", *REPAIRS.values(), "everything"],
        (
            [name, source, *(mended(name, source, repair) for repair in (*REPAIRS, "reference"))]
            for name in ("clean", "default")
            for source in heard
        ),
    )


def plot(results: Results, heard: list[str], path: Path) -> None:
    conditions = [name for name in results.runs if name != "clean"]
    figure = Figure(figsize=(7, 1.2 + 0.42 * len(conditions)), layout="constrained")
    axes, height = figure.subplots(), 0.8 / len(heard)
    for order, source in enumerate(heard):
        closed = [100 * results.gap_closed(name, source) for name in conditions]
        places = [place - 0.4 + (order + 0.5) * height for place in range(len(conditions))]
        axes.barh(places, [scores[0] for scores in closed], height, label=source)
        for place, scores in zip(places, closed, strict=True):
            axes.hlines(place, *interval(scores[1:]), color="black", linewidth=1)
    axes.set(yticks=range(len(conditions)), yticklabels=conditions, xlabel="loss gap closed, %, with 95% interval")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=len(heard), frameon=False)
    figure.savefig(path, dpi=120)


def write_report(data: Path, split: str, runs: dict[str, list[Path]], work: Path) -> None:
    results, pairs = Results(dict(runs), inputs(data, split)), recognisers(data, split)
    text = "\n".join(tables(results, list(pairs)))
    write_text(work / f"{split}.md", text)
    plot(results, list(pairs), work / f"{split}.png")
    # As in the paper, what each class of error costs is measured on a model that never saw noise.
    translations = results.runs["clean"][0]["translations"]
    for name, some in pairs.items():
        columns = {
            "id": [pair.columns["id"] for pair in some],
            "reference": [pair.reference for pair in some],
            "hypothesis": [pair.hypothesis for pair in some],
            "translation": [pair.columns["translation"] for pair in some],
            "clean_translation": translations[f"{name}/reference"],
            "hypothesis_translation": translations[name],
        }
        write_table(work / f"{split}.{name}.tsv", columns)
    print(f"{text}\nWrote {work / split}.md and .png. For the cost model: pida analyze {work / split}.*.tsv")
