"""What any translator goes through: the cache, batches of like length, and text too long for the model."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

from pida_fairseq.evaluation.cache import run_cached
from pida_fairseq.evaluation.manifest import tidy

MAX_SOURCE_TOKENS = 250  # models are trained on sentences, and drop text long before their positions run out


class Translator(Protocol):
    @property
    def identity(self) -> object:
        """All that decides a translation, besides the text."""

    @property
    def max_positions(self) -> int: ...

    def count_tokens(self, text: str) -> int: ...

    def __call__(self, texts: list[str]) -> list[str]: ...


def max_output_tokens(source_tokens: int) -> int:
    """Where a translation that loops is cut off."""
    return 2 * source_tokens + 20


def translate(translator: Translator, texts: Iterable[str], batch_size: int, cache: Path, label: str) -> dict[str, str]:
    """Each distinct text's translation. Empty text stays empty."""

    def process(batch: Sequence[str]) -> list[str]:
        limit = min(MAX_SOURCE_TOKENS, translator.max_positions // 2)
        parts = [_split_to_fit(text, translator, limit) for text in batch]
        flat = [part for text in parts for part in text]
        done = (line for at in range(0, len(flat), batch_size) for line in translator(flat[at : at + batch_size]))
        return [tidy(" ".join(next(done) for _ in text)) for text in parts]

    longest_first = {text: text for text in sorted(texts, key=len, reverse=True) if text}
    return {"": "", **run_cached(cache, ("translate", translator.identity), longest_first, process, batch_size, label)}


def _split_to_fit(text: str, translator: Translator, limit: int) -> list[str]:
    """Halve the text until the parts fit: at the end of a sentence if one is near the middle, else between words."""
    if len(text) < 2 or translator.count_tokens(text) <= limit:
        return [text]
    middle, reach = len(text) // 2, len(text) // 4
    spaces = [at for at in range(middle - reach, middle + reach) if text[at] == " "]
    cut = min(spaces, key=lambda at: (text[at - 1] not in ".?!", abs(at - middle)), default=middle)
    return [part for half in (text[:cut], text[cut:]) for part in _split_to_fit(half.strip(), translator, limit)]
