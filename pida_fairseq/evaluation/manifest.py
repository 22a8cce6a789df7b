"""The test set, and transcripts and translations of it that the user already has."""

import re
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pida_fairseq.analysis.columns import read_columns
from pida_fairseq.analysis.words import normalised_words
from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.tidying import tidy
from pida_fairseq.files import FilePath, read_lines, write_text
from pida_fairseq.languages.registry import load_language


@dataclass(frozen=True, slots=True)
class Utterance:
    id: str  # names the sentence, which may have several recordings; empty if the manifest has no ids
    reference: str
    translation: str
    audio: Path | None = None


def _id(field: str) -> str:
    """pandas and spreadsheets may save the id 12 as 12.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", tidy(field))


def read_manifest(path: FilePath, language: str | None = None) -> list[Utterance]:
    """A table with `reference` and `translation`, and perhaps `id` and `audio`, a path from the table's folder."""
    utterances = [
        Utterance(
            _id(row.get("id", "")),
            tidy(row["reference"]),
            tidy(row["translation"]),
            Path(path).parent / Path(row["audio"].strip()).expanduser() if row.get("audio", "").strip() else None,
        )
        for row in read_columns(path, ["reference", "translation"], ["id", "audio"])
    ]
    if not any(normalised_words(utterance.reference) for utterance in utterances):
        raise PidaError(f"{path} holds no reference text; give at least one sentence")
    sample = [utterance.reference for utterance in utterances[:200]]
    load_language(language).refuse_other_prose(
        sample,
        f"the reference column of {path}",
        "if the direction is reversed, swap it with translation; if not, give --language",
    )
    return utterances


def read_transcripts(path: FilePath, utterances: Sequence[Utterance]) -> list[str]:
    """One transcript for each utterance: from a table's `hypothesis` column, or from a line each of any other file."""
    return _read_outputs(path, utterances, "hypothesis", "transcript")


def read_translations(path: FilePath, utterances: Sequence[Utterance]) -> list[str]:
    """A system's translation of each utterance: from a table's `output` column, or a line each of any other file."""
    return _read_outputs(path, utterances, "output", "translation")


def _read_outputs(path: FilePath, utterances: Sequence[Utterance], column: str, noun: str) -> list[str]:
    if {".tsv", ".csv"} & {suffix.lower() for suffix in Path(path).suffixes}:
        rows = read_columns(path, [column], ["id", "reference"])
    else:
        rows = [{column: line} for line in read_lines(path)]
        while len(rows) > len(utterances) and not rows[-1][column].strip():  # blank lines that an editor left
            rows.pop()
    if rows and "id" in rows[0] and all(utterance.id for utterance in utterances):
        rows = _match_ids(rows, utterances, path, noun)
    if len(rows) != len(utterances):
        raise PidaError(f"{path} has {len(rows)} {noun}s but the test set has {len(utterances)}; give one for each")
    for number, (row, utterance) in enumerate(zip(rows, utterances, strict=True), 1):
        if "reference" in row and normalised_words(row["reference"]) != normalised_words(utterance.reference):
            raise PidaError(
                f"{path} has another reference than row {number} of the test set; "
                "check that it is of the same test set, or remove its reference column"
            )
    return [tidy(row[column]) for row in rows]


def _match_ids(
    rows: list[dict[str, str]], utterances: Sequence[Utterance], path: FilePath, noun: str
) -> list[dict[str, str]]:
    waiting: dict[str, deque[dict[str, str]]] = defaultdict(deque)
    for row in rows:
        waiting[_id(row["id"])].append(row)
    matched = []
    for utterance in utterances:
        if not waiting[utterance.id]:
            raise PidaError(
                f"{path} lacks a {noun} for id {utterance.id}: it has {len(rows)} rows and the test set has "
                f"{len(utterances)}; give one for each"
            )
        matched.append(waiting[utterance.id].popleft())
    return matched


def write_table(path: Path, columns: Mapping[str, Sequence[str]]) -> None:
    """Write an unquoted TSV. Fields hold no tab or line break, as `tidy` leaves none."""
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, "".join("\t".join(row) + "\n" for row in rows))
