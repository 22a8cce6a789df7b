"""`score`, for Python programs."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.changes import Flag
from pida_fairseq.evaluation.scores import Scores, score_systems
from pida_fairseq.evaluation.significance import interval
from pida_fairseq.evaluation.terms import Glossary, Term, read_terms
from pida_fairseq.evaluation.tidying import tidy
from pida_fairseq.files import FilePath

Sentences = str | Iterable[str]


@dataclass(frozen=True)
class MetricScore:
    """One system under one metric.

    Attributes:
        score: Out of 100.
        interval: Its 95% bootstrap interval.
        p: The p-value of its difference from the first system; None for that one.
        signature: The metric's settings, as sacreBLEU writes them.
    """

    score: float
    interval: tuple[float, float]
    p: float | None
    signature: str


@dataclass(frozen=True)
class SystemScore:
    """One system.

    Attributes:
        bleu, chrf, ter, comet: The last two are None unless they were asked for.
        sentences_changed: How many sentences changed a quantity or a polarity; None unless the target is English.
        terms_share: The share of the references' listed terms that was kept; None if they have none.
        counts: Every count of `pida score --json`, under the same name.
        flagged: The sentences with a change or a lost term, with the reasons.
    """

    bleu: MetricScore
    chrf: MetricScore
    ter: MetricScore | None
    comet: MetricScore | None
    sentences_changed: int | None
    terms_share: float | None
    counts: Mapping[str, int | None]
    flagged: list[Flag]


def score(
    references: Sentences,
    *systems: Sentences,
    terms: FilePath | Iterable[Term] | None = None,
    target_lang: str | None = None,
    ter: bool = False,
    comet_model: str | None = None,
    sources: Sentences = (),
) -> list[SystemScore]:
    """Score translations as `pida score` does, and return one result for each system.

    Args:
        references: A reference translation for each sentence, or one sentence.
        systems: Each system's translations of the same sentences. The first is the baseline.
        terms: Terms that a translation should keep, each a string or a list of its wordings; or a file of them.
        target_lang: The references' language, such as "en", if it should not be judged from their words.
        ter: Whether to add TER.
        comet_model: The COMET model to add, such as "Unbabel/wmt22-comet-da". It needs `sources`.
        sources: The source sentences.

    Raises:
        PidaError: If there is no reference or no system, or their lengths differ.
    """
    expected, source_lines = _lines(references), _lines(sources)
    if not expected or not systems:
        raise PidaError("nothing to score: call score(references, translations), with at least one sentence")
    if comet_model and len(source_lines) != len(expected):
        raise PidaError(f"COMET needs a source for each of the {len(expected)} references: give sources=")
    if isinstance(terms, str | os.PathLike):
        terms = read_terms(terms)
    scored = score_systems(
        expected,
        [_lines(system) for system in systems],
        glossary=None if terms is None else Glossary(terms),
        target_lang=target_lang,
        ter=ter,
        comet_model=comet_model,
        sources=source_lines,
    )
    return [_result(system, scored[0] if place else None) for place, system in enumerate(scored)]


def _lines(sentences: Sentences) -> list[str]:
    lines = [sentences] if isinstance(sentences, str) else list(sentences)
    for number, line in enumerate(lines, 1):
        if not isinstance(line, str):
            raise PidaError(f"sentence {number} is a {type(line).__name__}; give each system as one list of strings")
    return [tidy(line) for line in lines]


def _result(system: Scores, baseline: Scores | None) -> SystemScore:
    metrics = {
        name: MetricScore(
            measure.score,
            interval(measure.resampled),
            measure.p_value(baseline.measures[name]) if baseline else None,
            measure.signature,
        )
        for name, measure in system.measures.items()
    }
    return SystemScore(
        bleu=metrics["bleu"],
        chrf=metrics["chrf"],
        ter=metrics.get("ter"),
        comet=metrics.get("comet"),
        sentences_changed=system.counts["sentences_changed"],
        terms_share=system.terms_share,
        counts=system.counts,
        flagged=system.flagged,
    )
