"""Everything that `pida analyze` finds out, apart from how it is shown."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from tqdm import tqdm

from pida_fairseq.analysis.impact import Cost, estimate_cost
from pida_fairseq.analysis.pairs import Pair, pairs_of, require_language
from pida_fairseq.analysis.quantities import ChangedQuantity, changed_quantities, quantities
from pida_fairseq.analysis.spans import SpanFinder
from pida_fairseq.analysis.spoken import SpokenPair, as_spoken
from pida_fairseq.analysis.summary import Summary
from pida_fairseq.errors import PidaError
from pida_fairseq.files import FilePath
from pida_fairseq.languages.protocol import Language
from pida_fairseq.languages.registry import load_language
from pida_fairseq.noise.word_lists import Readings, load_readings


@dataclass
class Analysis(Summary):
    """A recogniser's errors as written, which `Summary` counts, and as spoken."""

    spoken_words: int = 0
    spoken_errors: int = 0
    quantities: int = 0
    changed_quantities: list[ChangedQuantity] = field(default_factory=list, repr=False)

    @property
    def spoken_wer(self) -> float:
        """The WER once both sides are read aloud, so that a number or abbreviation read rightly is no error."""
        return self.spoken_errors / max(self.spoken_words, 1)

    @property
    def quantities_changed(self) -> int:
        return len(self.changed_quantities)

    def add_spoken(self, spoken: SpokenPair) -> None:
        self.spoken_words += len(spoken.reference.words)
        self.spoken_errors += spoken.errors
        if spoken.reference.spans:
            places = quantities(spoken.reference, spoken.language)
            self.quantities += len(places)
            self.changed_quantities += changed_quantities(spoken, places)

    @classmethod
    def total(cls, parts: Iterable["Analysis"]) -> "Analysis":
        """The sum of the counts. Examples stay with their recogniser."""
        total = cls()
        for part in parts:
            total.confusions.update(part.confusions)
            for name, value in vars(part).items():
                if name not in ("examples", "confusions"):
                    setattr(total, name, getattr(total, name) + value)
        return total

    def as_json(self) -> dict[str, Any]:
        names = """wer spoken_wer sentences runaways reference_words substitutions deletions insertions quantities
            quantities_changed categories""".split()
        return {**{name: getattr(self, name) for name in names}, "confusions": self.commonest()}


@dataclass(frozen=True)
class Findings:
    total: Analysis
    systems: dict[str, Analysis]
    cost: Cost | None
    language: Language

    def as_json(self) -> dict[str, Any]:
        def changes(analysis: Analysis) -> dict[str, Any]:
            return {"changed_quantities": [asdict(change) for change in analysis.changed_quantities]}

        return {
            **self.total.as_json(),
            **changes(self.total),
            "systems": [{"name": name, **system.as_json(), **changes(system)} for name, system in self.systems.items()],
            "cost": asdict(self.cost) if self.cost else None,
        }


def analyze(
    references: str | Iterable[str],
    hypotheses: str | Iterable[str],
    *,
    readings: FilePath | Readings | None = None,
    language: str | None = None,
) -> Analysis:
    """Count and explain a recogniser's errors, as `pida analyze` does.

    Args:
        references: what was said, as one sentence or several.
        hypotheses: what the recogniser wrote for each.
        readings: further abbreviations, as a file or a dictionary such as `{"THA": ["tăng huyết áp"]}`.
        language: the code of the texts' language; Vietnamese by default.

    Returns:
        `wer`, `spoken_wer`, `changed_quantities`, `categories`, `confusions` and the counts behind them.
    """
    pairs, finder = pairs_of(references, hypotheses), SpanFinder(load_language(language), load_readings(readings))
    require_language(pairs, finder.language, "the reference text")
    return analyze_pairs(pairs, finder, "the input")


def analyze_pairs(pairs: Iterable[Pair], finder: SpanFinder, name: str) -> Analysis:
    analysis = Analysis()
    for pair in tqdm(pairs, desc="aligning", disable=None, leave=False, delay=1):
        spoken = as_spoken(pair, finder)
        analysis.add(spoken.align_as_written())
        analysis.add_spoken(spoken)
    if not analysis.reference_words:
        raise PidaError(f"{name}: the references hold no words, so there is no WER; check the reference column")
    return analysis


def analyze_files(files: Mapping[str, Sequence[Pair]], finder: SpanFinder) -> Findings:
    """Each file's pairs are one recogniser's, named by the file's stem where that tells them apart."""
    stems = [Path(path).stem for path in files]
    systems = dict(zip(stems if len(set(stems)) == len(files) else files, files.values(), strict=True))
    for path, pairs in files.items():
        require_language(pairs, finder.language, f"the reference text of {path}")
    analyses = {name: analyze_pairs(pairs, finder, name) for name, pairs in systems.items()}
    cost = estimate_cost(systems, finder.language)
    return Findings(Analysis.total(analyses.values()), analyses, cost, finder.language)
