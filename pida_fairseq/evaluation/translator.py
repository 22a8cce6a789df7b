"""What any translator goes through: the cache, batches of like length, and text too long for the model."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol

from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.cache import run_cached
from pida_fairseq.evaluation.tidying import tidy

DEFAULT_BEAM = 5
_MAX_SHARE_UNANSWERED = 0.05  # a model may loop on an odd transcript; more than this is a fault of the set-up


class Translator(Protocol):
    @property
    def identity(self) -> object:
        """All that decides a translation, besides the text."""

    @property
    def max_source_tokens(self) -> int:
        """A longer text is translated in parts."""

    def count_tokens(self, text: str) -> int: ...

    def __call__(self, texts: list[str]) -> Sequence[str | None]:
        """A translation of each text, or None where a server gave no whole answer."""


def sentence_tokens(positions: int) -> int:
    """The longest source for a model that was trained on sentences. It drops text long before its positions run out."""
    return min(250, positions // 2)


def max_output_tokens(source_tokens: int) -> int:
    """Where a translation that loops is cut off."""
    return 2 * source_tokens + 20


def translate(translator: Translator, texts: Iterable[str], batch_size: int, cache: Path, label: str) -> dict[str, str]:
    """Each distinct text's translation. Empty text stays empty, and so does text that gets no whole answer."""

    def process(batch: Sequence[str]) -> list[str | None]:
        parts = [_split_to_fit(text, translator, translator.max_source_tokens) for text in batch]
        flat = [part for text in parts for part in text]
        done = (line for at in range(0, len(flat), batch_size) for line in translator(flat[at : at + batch_size]))
        answers = [[next(done) for _ in text] for text in parts]
        return [None if None in lines else tidy(" ".join(map(str, lines))) for lines in answers]

    longest_first = {text: text for text in sorted(texts, key=len, reverse=True) if text}
    translated = run_cached(cache, ("translate", translator.identity), longest_first, process, batch_size, label)
    if unanswered := len(longest_first) - len(translated):
        cause = f"{label} gave an empty or cut-off answer for {unanswered} of {len(longest_first)} sentences"
        if unanswered > _MAX_SHARE_UNANSWERED * len(longest_first):
            raise PidaError(f"{cause}; check the prompt and the server's length limit, then run again to resume")
        print(f"{cause}; they are scored as empty, and the next run asks again", file=sys.stderr)
    return {text: translated.get(text, "") for text in ("", *longest_first)}


def _split_to_fit(text: str, translator: Translator, limit: int) -> list[str]:
    """Halve the text until the parts fit: at the end of a sentence if one is near the middle, else between words."""
    if len(text) < 2 or translator.count_tokens(text) <= limit:
        return [text]
    middle, reach = len(text) // 2, len(text) // 4
    spaces = [at for at in range(middle - reach, middle + reach) if text[at] == " "]
    cut = min(spaces, key=lambda at: (text[at - 1] not in ".?!", abs(at - middle)), default=middle)
    return [part for half in (text[:cut], text[cut:]) for part in _split_to_fit(half.strip(), translator, limit)]
