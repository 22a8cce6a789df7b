"""Audio to transcripts to translations to scores, for several recognisers and translators."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pida_fairseq.analysis.findings import analyze_pairs
from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.analysis.spans import SpanFinder
from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.details import write_details
from pida_fairseq.evaluation.display import ErrorRates
from pida_fairseq.evaluation.manifest import Utterance, write_table
from pida_fairseq.evaluation.models import PretrainedFiles, Settings
from pida_fairseq.evaluation.page import FlaggedSentence
from pida_fairseq.evaluation.recogniser import transcribe
from pida_fairseq.evaluation.scores import Scores, score_systems
from pida_fairseq.evaluation.terms import Glossary
from pida_fairseq.evaluation.translator import translate
from pida_fairseq.evaluation.translator_kinds import Model, open_translator
from pida_fairseq.files import FilePath

CLEAN = "clean"
CACHE = "cache.sqlite"

Texts = dict[str, list[str]]  # for each recogniser, or for the clean text, a line an utterance
Cell = tuple[str, str]  # a translator, and the input that it was given


def recognise_all(
    utterances: Sequence[Utterance], recognisers: Mapping[str, PretrainedFiles], settings: Settings, output: Path
) -> Texts:
    paths = [utterance.audio for utterance in utterances if utterance.audio]
    if recognisers and len(paths) < len(utterances):
        number = next(number for number, utterance in enumerate(utterances, 1) if not utterance.audio)
        raise PidaError(f"row {number} of the test set has no audio; fill its audio column, or give --transcripts")
    return {name: transcribe(files, paths, settings, output / CACHE, name) for name, files in recognisers.items()}


def translate_all(
    utterances: Sequence[Utterance],
    transcripts: Texts,
    translators: Mapping[str, Model | Texts],
    settings: Settings,
    output: Path,
) -> dict[str, Texts]:
    """Each translator's output for the clean text and for every recogniser. One model is in memory at a time.

    A translator that is `Texts` already, made elsewhere, keeps its place among the others.
    """
    inputs = {CLEAN: [utterance.reference for utterance in utterances], **transcripts}
    texts = [text for lines in inputs.values() for text in lines]
    outputs = {}
    for name, model in translators.items():
        if isinstance(model, dict):
            outputs[name] = model
            continue
        translated = translate(open_translator(model, settings), texts, settings.batch_size, output / CACHE, name)
        outputs[name] = {source: [translated[text] for text in lines] for source, lines in inputs.items()}
    return outputs


def write_tables(utterances: Sequence[Utterance], transcripts: Texts, outputs: dict[str, Texts], folder: Path) -> None:
    """RECOGNISER.tsv for `pida fit`, and TRANSLATOR/RECOGNISER.tsv for the cost model of `pida analyze`."""
    for recogniser, hypotheses in transcripts.items():
        columns = {
            "id": _ids(utterances),
            "reference": [utterance.reference for utterance in utterances],
            "hypothesis": hypotheses,
            "translation": [utterance.translation for utterance in utterances],
        }
        write_table(folder / f"{recogniser}.tsv", columns)
        for translator, lines in outputs.items():
            translations = {"clean_translation": lines[CLEAN], "hypothesis_translation": lines[recogniser]}
            write_table(folder / translator / f"{recogniser}.tsv", columns | translations)


def table_paths(recognisers: Sequence[str], translators: Sequence[str], folder: Path) -> list[Path]:
    """All that `write_tables` writes."""
    return [folder / translator / f"{name}.tsv" for translator in ("", *translators) for name in recognisers]


def _ids(utterances: Sequence[Utterance]) -> list[str]:
    return [utterance.id or f"row-{number}" for number, utterance in enumerate(utterances, 1)]


def error_rates(
    utterances: Sequence[Utterance], hypotheses: Sequence[str], recogniser: str, finder: SpanFinder
) -> ErrorRates:
    pairs = (
        Pair(utterance.reference, hypothesis, origin=f"{recogniser}, row {number}")
        for number, (utterance, hypothesis) in enumerate(zip(utterances, hypotheses, strict=True), 1)
    )
    analysis = analyze_pairs(pairs, finder, "the test set")
    return ErrorRates(analysis.wer, analysis.spoken_wer)


def score_all(
    utterances: Sequence[Utterance],
    outputs: dict[str, Texts],
    *,
    glossary: Glossary | None = None,
    target_lang: str | None = None,
    ter: bool = False,
    comet_model: str | None = None,
) -> dict[Cell, Scores]:
    cells = [(translator, source) for translator, lines in outputs.items() for source in lines]
    if not cells:
        return {}
    scored = score_systems(
        [utterance.translation for utterance in utterances],
        [outputs[translator][source] for translator, source in cells],
        ids=_ids(utterances),
        glossary=glossary,
        target_lang=target_lang,
        ter=ter,
        comet_model=comet_model,
        sources=[utterance.reference for utterance in utterances],
    )
    return dict(zip(cells, scored, strict=True))


def flagged_sentences(
    utterances: Sequence[Utterance], transcripts: Texts, scores: Mapping[Cell, Scores]
) -> dict[Cell, list[FlaggedSentence]]:
    """Each flag with what was said and what was heard."""
    return {
        (translator, source): [
            FlaggedSentence(
                utterances[flag.line - 1].reference,
                None if source == CLEAN else transcripts[source][flag.line - 1],
                flag,
            )
            for flag in system.flagged
        ]
        for (translator, source), system in scores.items()
    }


def write_flagged(path: FilePath, flagged: Mapping[Cell, Sequence[FlaggedSentence]]) -> None:
    header = ["translator", "input", "row", "reason", "source", "transcript", "translation", "reference"]
    rows: Iterator[list[str | int]] = (
        [*cell, flag.line, flag.reason, source, transcript or "", flag.translation, flag.reference]
        for cell, sentences in flagged.items()
        for source, transcript, flag in sentences
    )
    write_details(path, header, rows)


def compare(scores: Mapping[Cell, Scores]) -> list[dict[str, Any]]:
    """One summary for each translator and input. The first translator is the baseline."""
    cells = list(scores)
    summaries = []
    for translator, source in cells:
        first = cells[0][0]
        system, baseline = scores[translator, source], None if translator == first else scores[first, source]
        summary = {"translator": translator, "input": source, **system.summary(baseline)}
        for metric in system.measures if source != CLEAN else ():
            summary[f"{metric}_gap"] = _lead(scores[translator, CLEAN], system, metric)
            baseline_gap = _lead(scores[first, CLEAN], scores[first, source], metric)
            closed = _lead(system, baseline, metric) / baseline_gap if baseline and baseline_gap > 0 else None
            summary[f"{metric}_gap_closed"] = closed
        summaries.append(summary)
    return summaries


def _lead(better: Scores, worse: Scores, metric: str) -> float:
    if metric == "ter":  # an error rate
        better, worse = worse, better
    return better.measures[metric].score - worse.measures[metric].score
