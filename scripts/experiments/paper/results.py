"""What `pida evaluate` wrote, in the form that every experiment's tables read."""

from collections.abc import Iterable
from pathlib import Path

from experiments.paper.steps import RECOGNISERS
from experiments.running import CLEAN
from experiments.scoring import Input, Results
from pida_fairseq.analysis.columns import read_columns

_TRANSLATED = {"reference": "clean_translation", "hypothesis": "hypothesis_translation"}


def read_results(folder: Path, conditions: Iterable[str]) -> Results:
    runs, columns = {}, ["translation", *_TRANSLATED, *_TRANSLATED.values()]
    for name in conditions:
        tables = {heard_by: read_columns(folder / name / f"{heard_by}.tsv", columns) for heard_by in RECOGNISERS}
        translations = [
            {"source": row[source], "target": row["translation"], "translation": row[output]}
            for rows in tables.values()
            for row in rows
            for source, output in _TRANSLATED.items()
        ]
        runs[name] = [translations]
    inputs = {heard_by: _input(rows, "hypothesis") for heard_by, rows in tables.items()}  # alike in every condition
    return Results(runs, {CLEAN: _input(tables[RECOGNISERS[0]], "reference"), **inputs})


def _input(rows: list[dict[str, str]], source: str) -> Input:
    return Input(*([row[column] for row in rows] for column in (source, "reference", "translation")))
