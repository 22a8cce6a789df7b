"""A recogniser's real errors beside those of profiles and tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from typing import Any

from pida_fairseq.analysis.align import Alignment, align
from pida_fairseq.analysis.evidence import gather_evidence
from pida_fairseq.analysis.findings import Analysis
from pida_fairseq.analysis.mishearings import ranks, recall, substitutions
from pida_fairseq.analysis.pairs import Pair, evenly_spaced
from pida_fairseq.analysis.realism import measure_realism, simulate
from pida_fairseq.analysis.spans import SpanFinder
from pida_fairseq.analysis.spoken import as_spoken
from pida_fairseq.analysis.surprise import surprise
from pida_fairseq.neighbours.table import Table
from pida_fairseq.noise.text import Noise

SIMULATED_PAIRS = 300
RANKED_BY = 5  # the depth whose recall chooses the best table
_EXAMPLE_WORDS = 15


@dataclass(frozen=True)
class Errors:
    wer: float
    spoken_wer: float
    categories: dict[str, float]  # each class's share of the substitutions


@dataclass(frozen=True)
class ProfileFit(Errors):
    name: str
    signature: str
    surprise: float
    average_precision: float
    wrong_words_written: float


@dataclass(frozen=True)
class TableFit:
    name: str
    recall: dict[int, float]  # the share of real substitutions among a syllable's first so many neighbours


@dataclass(frozen=True)
class Example:
    reference: str
    hypothesis: str
    profiles: dict[str, str]


@dataclass(frozen=True)
class Comparison:
    pairs: int
    left_out: int  # empty, cut or looping
    simulated_pairs: int
    substitutions: int  # of one syllable by another
    real: Errors
    profiles: list[ProfileFit]
    tables: list[TableFit]  # none if there are no substitutions
    examples: list[Example]

    @property
    def best_profile(self) -> str:
        return min(self.profiles, key=lambda profile: profile.surprise).name

    @property
    def best_table(self) -> str | None:
        return max(self.tables, key=lambda table: table.recall[RANKED_BY]).name if self.tables else None

    def as_json(self) -> dict[str, Any]:
        return {**asdict(self), "best_profile": self.best_profile, "best_table": self.best_table}


def compare(
    pairs: Sequence[Pair], noises: Mapping[str, Noise], tables: Mapping[str, Table], draws: int, examples: int
) -> Comparison:
    """Surprise and recall take every usable pair. The rest comes from `draws` noisy copies of a sample."""
    settings = next(iter(noises.values())).settings
    language = settings.language
    finder = SpanFinder(language, settings.readings)
    evidence = gather_evidence(pairs, finder)
    sample = evenly_spaced(evidence.pairs, SIMULATED_PAIRS)
    real = [align(pair, language) for pair in sample]
    profiles, first_draws = [], {}
    for name, noise in noises.items():
        drawn = simulate(noise, [pair.reference for pair in sample], draws)
        aligned = [[align(pair, language) for pair in draw] for draw in drawn]
        errors = _errors(chain.from_iterable(drawn), chain.from_iterable(aligned), finder)
        bits, realism = surprise(noise.settings.profile, evidence), measure_realism(real, aligned)
        profiles.append(
            ProfileFit(name=name, signature=noise.signature, surprise=bits, **vars(errors), **vars(realism))
        )
        first_draws[name] = drawn[0]
    misheard = substitutions(align(pair, language) for pair in evidence.pairs)
    return Comparison(
        pairs=len(evidence.pairs),
        left_out=len(pairs) - len(evidence.pairs),
        simulated_pairs=len(sample),
        substitutions=len(misheard),
        real=_errors(sample, real, finder),
        profiles=profiles,
        tables=[TableFit(name, recall(ranks(table, misheard))) for name, table in tables.items() if misheard],
        examples=[
            Example(
                sample[at].reference,
                sample[at].hypothesis,
                {name: draw[at].hypothesis for name, draw in first_draws.items()},
            )
            for at in _plainest(real)[:examples]
        ],
    )


def _errors(pairs: Iterable[Pair], alignments: Iterable[Alignment], finder: SpanFinder) -> Errors:
    analysis = Analysis.of(alignments)
    for pair in pairs:
        analysis.add_spoken(as_spoken(pair, finder))
    shares = {category: count / max(analysis.substitutions, 1) for category, count in analysis.categories.items()}
    return Errors(analysis.wer, analysis.spoken_wer, shares)


def _plainest(alignments: list[Alignment]) -> list[int]:
    """The sentences in order of use as an example: with an error, and about a line long."""
    return sorted(
        range(len(alignments)),
        key=lambda at: (not alignments[at].substitutions, abs(len(alignments[at].reference) - _EXAMPLE_WORDS)),
    )
