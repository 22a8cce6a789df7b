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
from pida_fairseq.noise.splitting import single_spaced, split
from pida_fairseq.noise.word_lists import Readings

MAX_CHARACTERS = 1 << 20
_BLOCK_CHARACTERS = 1 << 19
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
        blocks = _blocks(sentences)
        epoch = epoch if type(epoch) is int else check_integer("the epoch", epoch)
        numbers = range(len(sentences)) if ids is None else sentence_ids(ids, len(sentences))
        noisy = []
        for block in blocks:
            tidy = list(map(single_spaced, sentences[block]))
            text = split(tidy)
            speech = self.channel.speak(text, numbers[block], epoch)
            texts = self._heard(speech)
            for sentence, spaced, first, end in zip(sentences[block], tidy, text.bounds, text.bounds[1:], strict=False):
                if spaced == sentence:
                    noisy.append(" ".join(filter(None, texts[first:end])) or sentence)
                else:
                    noisy.append(_with_own_spaces(sentence, texts[first:end]))
            if counts is not None:
                counts.append(speech.counts())
        return noisy

    def _heard(self, speech: Speech) -> list[str]:
        if len(speech.slips):
            heard = self.channel.heard(speech, speech.slips, speech.outcomes)
            for position, text in zip(speech.slips.tolist(), heard, strict=True):
                speech.texts[position] = text
        return speech.texts


def _blocks(sentences: list[str]) -> list[slice]:
    """Check the sentences, and cut them into runs that are small enough to hold in arrays."""
    blocks, start, size = [], 0, 0
    for number, sentence in enumerate(sentences, 1):
        if not isinstance(sentence, str):
            raise PidaError(f"every sentence must be a string, but sentence {number} is {type(sentence).__name__}")
        if len(sentence) > MAX_CHARACTERS:
            raise PidaError(f"sentence {number} is longer than 1 MiB; split the text into sentences")
        size += len(sentence) + 1
        if size > _BLOCK_CHARACTERS or number == len(sentences):
            blocks.append(slice(start, number))
            start, size = number, 0
    return blocks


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
