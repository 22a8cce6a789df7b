"""Everything that `pida analyze` finds out, apart from how it is shown."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from pida_fairseq.analysis.align import align
from pida_fairseq.analysis.impact import Cost, estimate_cost
from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.analysis.summary import Summary
from pida_fairseq.errors import PidaError
from pida_fairseq.languages.protocol import Language


@dataclass(frozen=True)
class Findings:
    total: Summary
    systems: dict[str, Summary]
    cost: Cost | None
    language: Language

    def as_json(self) -> dict[str, Any]:
        return {
            **self.total.as_json(),
            "systems": [{"name": name, **summary.as_json()} for name, summary in self.systems.items()],
            "cost": asdict(self.cost) if self.cost else None,
        }


def analyze(files: Mapping[str, Sequence[Pair]], language: Language) -> Findings:
    """Each file's pairs are one recogniser's, named by the file's stem where that tells them apart."""
    stems = [Path(path).stem for path in files]
    systems = dict(zip(stems if len(set(stems)) == len(files) else files, files.values(), strict=True))
    summaries = {}
    for name, pairs in systems.items():
        progress = tqdm(pairs, desc="aligning", disable=None, leave=False, delay=1)
        summaries[name] = Summary.of(align(pair, language) for pair in progress)
        if not summaries[name].reference_words:
            raise PidaError(f"{name}: the references hold no words, so there is no WER; check the reference column")
    return Findings(Summary.total(summaries.values()), summaries, estimate_cost(systems, language), language)
