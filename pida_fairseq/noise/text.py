"""`Noise`: the channel on text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pida_fairseq.errors import PidaError
from pida_fairseq.files import FilePath
from pida_fairseq.languages.protocol import Language
from pida_fairseq.neighbours.table import Table
from pida_fairseq.noise.channel import Channel, Speech
from pida_fairseq.noise.checks import check_integer
from pida_fairseq.noise.options import DEFAULT_K, DEFAULT_SEED, DEFAULT_TEMPERATURE
from pida_fairseq.noise.profile import Profile
from pida_fairseq.noise.settings import NoiseSettings
from pida_fairseq.noise.word_lists import Readings

MAX_CHARACTERS = 1 << 20
_BLOCK_SENTENCES = 128  # few enough for their words to stay in the processor's cache
_CHUNK = re.compile(r"\S+")


@dataclass(frozen=True)
class NoisyText:
    sentences: list[str]
    misheard_words: int
    spoken_words: int


def sentence_ids(ids: ArrayLike, count: int) -> list[int]:
    array = np.asarray(ids)
    if array.shape != (count,) or (count and array.dtype.kind not in "iu"):
        raise PidaError(f"ids must be {count} whole numbers of 64 bits, one for each sentence")
    return array.tolist()


class Noise:
    """Write sentences as a recogniser might have heard them.

    The noise depends only on the settings, the epoch, and each sentence's text and id.

    Args:
        profile: the recogniser, by name or file; `mixed` by default.
        k: substitutes come from a word's k nearest neighbours, 1 to 50.
        temperature: lower favours the nearest neighbour.
        rate: the share of words misheard; the profile's own by default.
        seed: another seed gives other noise.
        table: the neighbours, by name or file; `confusion` by default, and `features` under `paper`.
        protect: a file, or a list, of words that are never misheard or read aloud.
        readings: a file, or a dictionary, of written forms and the ways in which each is said.
        language: the code of the text's language, such as `en` or `de`; Vietnamese by default.
    """

    def __init__(
        self,
        profile: FilePath | Profile | None = None,
        k: int = DEFAULT_K,
        temperature: float = DEFAULT_TEMPERATURE,
        rate: float | None = None,
        seed: int = DEFAULT_SEED,
        table: FilePath | Table | None = None,
        protect: FilePath | Iterable[str] | None = None,
        readings: FilePath | Readings | None = None,
        language: str | None = None,
    ) -> None:
        self.__setstate__(NoiseSettings.load(profile, k, temperature, rate, seed, table, protect, readings, language))

    def __getstate__(self) -> NoiseSettings:
        return self.settings

    def __setstate__(self, settings: NoiseSettings) -> None:
        self.settings, self.channel = settings, Channel(settings)

    def __repr__(self) -> str:
        return f"Noise({self.signature})"

    @property
    def signature(self) -> str:
        """All the settings in one line, with a hash of each file."""
        return self.settings.signature

    @property
    def language(self) -> Language:
        return self.settings.language

    def __call__(self, sentences: Iterable[str], epoch: int = 1, ids: ArrayLike | None = None) -> list[str]:
        """Corrupt every sentence.

        Args:
            sentences: any number of them.
            epoch: each gives other noise.
            ids: a whole number for each sentence; by default, its place among `sentences`.
        """
        return self._corrupt(sentences, epoch, ids, None)

    def corrupt(self, sentences: Iterable[str], epoch: int = 1, ids: ArrayLike | None = None) -> NoisyText:
        """As a call, and count the words too."""
        counts = [(0, 0)]
        noisy = self._corrupt(sentences, epoch, ids, counts)
        return NoisyText(noisy, *map(sum, zip(*counts, strict=True)))

    def _corrupt(
        self, sentences: Iterable[str], epoch: int, ids: ArrayLike | None, counts: list[tuple[int, int]] | None
    ) -> list[str]:
        if isinstance(sentences, str):
            raise PidaError("give a list of sentences, such as [text], not one string")
        sentences = list(sentences)
        for number, sentence in enumerate(sentences, 1):
            if not isinstance(sentence, str):
                raise PidaError(f"every sentence must be a string, but sentence {number} is {type(sentence).__name__}")
            if len(sentence) > MAX_CHARACTERS:
                raise PidaError(f"sentence {number} is longer than 1 MiB; split the text into sentences")
        epoch = epoch if type(epoch) is int else check_integer("the epoch", epoch)
        numbers = range(len(sentences)) if ids is None else sentence_ids(ids, len(sentences))
        noisy = []
        for start in range(0, len(sentences), _BLOCK_SENTENCES):
            block = sentences[start : start + _BLOCK_SENTENCES]
            written, bounds = [], [0]
            for sentence in block:
                written += sentence.split()
                bounds.append(len(written))
            speech = self.channel.speak(written, bounds, numbers[start : start + _BLOCK_SENTENCES], epoch)
            noisy += self._written(speech, block, bounds)
            if counts is not None:
                counts.append(speech.counts())
        return noisy

    def _written(self, speech: Speech, sentences: list[str], bounds: list[int]) -> list[str]:
        texts, noisy = speech.texts, []
        if len(speech.slips):
            heard = self.channel.heard(speech, speech.slips, speech.outcomes)
            for position, text in zip(speech.slips.tolist(), heard, strict=True):
                texts[position] = text
        for sentence, start, end in zip(sentences, bounds, bounds[1:], strict=False):
            if sentence.isprintable() and sentence.count(" ") == end - start - 1:  # single spaces, and no others
                noisy.append(" ".join(filter(None, texts[start:end])) or sentence)
            else:
                noisy.append(_with_own_spaces(sentence, texts[start:end]))
        return noisy


def _with_own_spaces(sentence: str, texts: Sequence[str]) -> str:
    """A vanished word takes the space before it along, or the one after if no word is left before it."""
    if not any(texts):
        return sentence
    gaps, first = _CHUNK.split(sentence), next(at for at, text in enumerate(texts) if text)
    for at, text in enumerate(texts):
        if at < first:
            gaps[at + 1] = gaps[at + 1].removeprefix(" ")
        elif not text:
            gaps[at] = gaps[at].removesuffix(" ")
    return "".join(gap + text for gap, text in zip(gaps, [*texts, ""], strict=True))
