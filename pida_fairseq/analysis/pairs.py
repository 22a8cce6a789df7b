"""What was said and what a recogniser wrote, from a table or from two parallel files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from pida_fairseq.analysis.columns import numbered_rows
from pida_fairseq.errors import PidaError
from pida_fairseq.files import FilePath, read_parallel
from pida_fairseq.languages.protocol import Language

_SAMPLE_PAIRS, _SAMPLE_CHARACTERS = 100, 500


@dataclass(frozen=True, slots=True)
class Pair:
    reference: str
    hypothesis: str
    columns: Mapping[str, str] = field(default_factory=dict)  # the extra columns that were asked for and found
    origin: str = field(default="a pair", compare=False)  # file and line, for messages


def read_pairs(path: FilePath, extra: Sequence[str] = ()) -> list[Pair]:
    """The rows of a TSV or CSV file whose header names `reference` and `hypothesis`, and perhaps `extra` columns."""
    pairs = [
        Pair(row.pop("reference"), row.pop("hypothesis"), row, f"{path}, line {line}")
        for line, row in numbered_rows(path, ("reference", "hypothesis"), extra)
    ]
    return _not_empty(pairs, path)


def read_parallel_pairs(reference: FilePath, hypothesis: FilePath) -> list[Pair]:
    lines = enumerate(zip(*read_parallel(reference, hypothesis), strict=True), 1)
    pairs = [Pair(said, heard, {}, f"{reference} and {hypothesis}, line {line}") for line, (said, heard) in lines]
    return _not_empty(pairs, reference)


def _not_empty(pairs: list[Pair], path: FilePath) -> list[Pair]:
    if not any(pair.reference.strip() for pair in pairs):
        raise PidaError(f"{path} holds no reference text; give at least one sentence")
    return pairs


def pairs_of(references: str | Iterable[str], hypotheses: str | Iterable[str]) -> list[Pair]:
    """From Python: one sentence on each side, or as many on one as on the other."""
    said, heard = _sentences(references, "references"), _sentences(hypotheses, "hypotheses")
    if len(said) != len(heard):
        raise PidaError(f"{len(said)} references but {len(heard)} hypotheses; they must match one by one")
    pairs = [Pair(*texts, {}, f"pair {number}") for number, texts in enumerate(zip(said, heard, strict=True), 1)]
    return _not_empty(pairs, "the input")


def _sentences(given: str | Iterable[str], what: str) -> list[str]:
    sentences = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for sentence in sentences:
        if not isinstance(sentence, str):
            raise PidaError(f"the {what} must be strings, not {type(sentence).__name__}; give '' for an empty one")
    return sentences


def require_language(pairs: Sequence[Pair], language: Language, what: str) -> None:
    """Refuse references that are prose in another language."""
    sample = [pair.reference[:_SAMPLE_CHARACTERS] for pair in evenly_spaced(pairs, _SAMPLE_PAIRS)]
    language.refuse_other_prose(sample, what, "give what was said, untranslated, or set the language")


def evenly_spaced(pairs: Sequence[Pair], most: int) -> list[Pair]:
    count = min(most, len(pairs))
    return [pairs[at * len(pairs) // count] for at in range(count)]
