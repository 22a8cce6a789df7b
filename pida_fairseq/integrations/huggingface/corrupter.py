"""What a dataset and a stream share: the epoch, the mix, and the checks on a sample before training."""

import sys
from collections.abc import Callable, Sequence
from itertools import cycle, islice

import numpy as np
import torch

from pida_fairseq.errors import PidaError
from pida_fairseq.integrations.huggingface.layout import Layout, Sources
from pida_fairseq.integrations.huggingface.rows import TOKENS, Row
from pida_fairseq.integrations.huggingface.text_sources import TextSources
from pida_fairseq.integrations.mixed_noise import SAMPLE_SENTENCES, MixedNoise
from pida_fairseq.languages.protocol import Language
from pida_fairseq.noise.checks import check_integer
from pida_fairseq.noise.options import FIXED_EPOCH

TALLY = "pida_tally"  # a row's share of the misheard and of the spoken words, on its way to the Trainer's log

_MAX_FOREIGN_ROWS = 0.2
_TELLING_WORDS = 5
_FEWEST_TRIALS = 64
_TELLING_ROWS = 8
_NOTABLE_SHARE = 0.1


class Corrupter:
    def __init__(self, mixed: MixedNoise, where: Callable[[Row], bool] | None) -> None:
        self.mixed, self.where = mixed, where
        self.sources: Sources | None = None
        self.examples: list[tuple[Row, Row]] = []  # sampled rows that noise changes, before and after
        self.needs_text_columns = False  # the noise is in the text alone, so the collator must tokenise it
        self.drops_tokens = False
        self.adds_tally = False
        # Shared memory reaches the workers that persist from an earlier epoch, and comes back from them.
        self._epoch = torch.zeros((), dtype=torch.int64, device="cpu")
        self._has_begun = False
        self.rows_read = torch.zeros((), dtype=torch.int64, device="cpu")

    @property
    def rows_to_sample(self) -> int:
        """A few wanted rows may lie among many others."""
        return SAMPLE_SENTENCES * (100 if self.where else 1)

    def is_wanted(self, row: Row) -> bool:
        return self.where is None or self.where(row)

    def study(self, sample: Sequence[Row], layout: Layout) -> None:
        """Find the sources, and stop unless noise reaches them. Workers inherit the tables that this builds."""
        if not sample:
            raise PidaError("there is no row to corrupt; check the training set, and `where` if you gave it")
        self.sources = sources = layout.sources(self.mixed.noise, sample)
        if not (sentences := [text for row in sample if (text := sources.text(row))]):
            raise PidaError(f"no sampled row has any text in {layout.column}; name the source in column=")
        _require_language(self.mixed.noise.language, sentences)
        self.mixed.require_effect(sentences)
        self._try_on(sample, sources)
        self.needs_text_columns = isinstance(sources, TextSources) and not sources.splicer
        self.drops_tokens = self.needs_text_columns and TOKENS in sample[0]
        if self.drops_tokens:
            _tell(f"rows come without their {TOKENS}, which hold the clean source; to keep them, give tokenizer=")

    def announce(self) -> None:
        text = self.sources.text if self.sources else str
        self.mixed.announce((text(clean), text(noisy)) for clean, noisy in self.examples)

    def begin_epoch(self, epoch: int) -> None:
        self._epoch.share_memory_().fill_(check_integer("the epoch", epoch))
        self.rows_read.share_memory_()
        self._has_begun = True

    def corrupt(self, rows: list[Row], ids: np.ndarray, copies: np.ndarray) -> list[Row]:
        """The rows as this epoch's mix has them."""
        if not self._has_begun:
            raise PidaError("no epoch has begun; call begin_epoch(epoch) before each one, or use add_noise(trainer)")
        epoch = int(self._epoch)
        self.rows_read += len(rows)
        tallies = [[0.0, 0.0]] * len(rows)
        chosen = [at for at in self.mixed.chosen(ids, copies, epoch).nonzero()[0] if self.is_wanted(rows[at])]
        if chosen and self.sources:
            noisy = self.sources.corrupt([rows[at] for at in chosen], ids[chosen], self.mixed.noise_epoch(epoch))
            for at, row in zip(chosen, noisy.rows, strict=True):
                rows[at], tallies[at] = row, [noisy.misheard_words / len(chosen), noisy.spoken_words / len(chosen)]
        rows = [self.without_stale_tokens(row) for row in rows]
        if self.adds_tally:
            rows = [{**row, TALLY: tally} for row, tally in zip(rows, tallies, strict=True)]
        return rows

    def without_stale_tokens(self, row: Row) -> Row:
        return without(row, TOKENS, "attention_mask") if self.drops_tokens else row

    def _try_on(self, sample: Sequence[Row], sources: Sources) -> None:
        """A tiny sample is tried many times over, so that chance raises no alarm."""
        rows = list(islice(cycle(sample), max(len(sample), _FEWEST_TRIALS)))
        noisy = sources.corrupt(rows, np.arange(len(rows)), FIXED_EPOCH)
        self.examples = [(row, after) for row, after in zip(rows, noisy.rows, strict=True) if after is not row]
        cause = (
            "their tokenised prompts do not hold the whole source, or have no room for it to grow; "
            "raise max_length, and put the source in the prompt just as its column has it"
        )
        if not self.examples:
            texts = list(map(sources.text, rows))
            if sum(map(str.__ne__, texts, self.mixed.noise(texts, FIXED_EPOCH))) >= _TELLING_ROWS:
                raise PidaError(f"noise would reach none of the sampled rows: {cause}")
        if noisy.refused > _NOTABLE_SHARE * len(rows):
            _tell(f"{noisy.refused / len(rows):.0%} of the sampled rows stay clean: {cause}")


def without(row: Row, *names: str) -> Row:
    return {name: value for name, value in row.items() if name not in names}


def _tell(message: str) -> None:
    print(f"pida-fairseq: {message}", file=sys.stderr)


def _require_language(language: Language, sentences: list[str]) -> None:
    cure = (
        f"if the direction is reversed, swap it; if only some rows are {language.name}, select them with where=; "
        "for another language, give Noise(language=...)"
    )
    language.require(sentences, "the source side", cure)
    foreign = 0
    for sentence in sentences:
        try:
            if sum(map(str.isalpha, sentence.split())) >= _TELLING_WORDS:
                language.require([sentence], "", "")
        except PidaError:
            foreign += 1
    if foreign > _MAX_FOREIGN_ROWS * len(sentences):
        raise PidaError(f"{foreign} of {len(sentences)} sampled sources are not {language.name}; {cure}")
