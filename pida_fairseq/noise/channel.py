"""Both stages on the host, for a batch of sentences. Text and tokens are two ways of writing the result down."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pida_fairseq.noise import draws, hear
from pida_fairseq.noise.hearing import Hearing
from pida_fairseq.noise.paper import PaperHearing, PaperVoice
from pida_fairseq.noise.say.voice import Voice
from pida_fairseq.noise.say.words import CASES, MARK, Word
from pida_fairseq.noise.settings import NoiseSettings

_ALGORITHMS = {"channel": (Hearing, Voice), "paper": (PaperHearing, PaperVoice)}


@dataclass(slots=True)
class Speech:
    """The chunks of all the sentences in turn, as they were said, and what Hear makes of them."""

    words: list[Word]
    marks: np.ndarray  # of MARK
    cells: np.ndarray
    qualities: np.ndarray
    hashes: np.ndarray
    slips: np.ndarray  # the places of the words that are not simply kept

    def counts(self) -> tuple[int, int]:
        """How many words were misheard, and how many were spoken."""
        misheard, spoken = self.marks["is_misheard"], self.marks["is_spoken"]
        return int(np.count_nonzero(misheard)) + len(self.slips), int(np.count_nonzero(spoken))


class Channel:
    def __init__(self, settings: NoiseSettings) -> None:
        hearing_class, voice_class = _ALGORITHMS[settings.profile.algorithm]
        self.seed, self.hearing = settings.seed, hearing_class(settings)
        voices = [voice_class(self.hearing, number) for number in range(len(settings.profile.recognisers))]
        self._recognisers, qualities = draws.conditions(settings.profile)
        self._voices, self._qualities = [voices[number] for number in self._recognisers.tolist()], qualities.tolist()

    def recognisers(self, ids: np.ndarray, epoch: int) -> np.ndarray:
        """Which of the profile's recognisers hears each sentence."""
        return self._recognisers[draws.hashed(draws.salt("noise", self.seed, epoch), ids) >> draws.CONDITION_SHIFT]

    def speak(self, sentences: Sequence[Sequence[str]], ids: Sequence[int], epoch: int) -> Speech:
        """Each sentence is a list of its chunks."""
        salt, conditions = draws.salt("noise", self.seed, epoch), []
        words: list[Word] = []
        for chunks, sentence_id in zip(sentences, ids, strict=True):
            sentence_hash = draws.hashed(salt, sentence_id)
            condition = sentence_hash >> draws.CONDITION_SHIFT
            voice, quality = self._voices[condition], self._qualities[condition]
            conditions.append((sentence_hash, quality, voice.first_cell, len(words)))
            words += voice.say(chunks, sentence_hash, quality)
        marks = np.frombuffer(b"".join([word.mark for word in words]), MARK)
        by_sentence = np.array(conditions, np.int64).reshape(-1, 4).T
        sentence_hashes, qualities, first_cells, firsts = by_sentence.repeat(list(map(len, sentences)), 1)
        hashes, cells = draws.hashed(sentence_hashes, np.arange(len(words)) - firsts), first_cells + marks["row"]
        slips = self.hearing.tensor.slips(cells, qualities, hashes).nonzero()[0]
        return Speech(words, marks, cells, qualities, hashes, slips)

    def heard(self, speech: Speech, places: np.ndarray) -> list[str]:
        """The text of these words, which are among those that slip."""
        tensor, spelled, cells = self.hearing.tensor, self.hearing.spelled, speech.cells[places]
        outcomes = tensor.outcomes(cells, speech.hashes[places])
        columns = places, outcomes, tensor.words(cells, outcomes), speech.marks["case"][places]
        texts = []
        for place, outcome, row, case in zip(*[column.tolist() for column in columns], strict=True):
            word = speech.words[place]
            if outcome > hear.DELETED:
                texts.append(word.prefix + CASES[case](spelled(row)) + word.suffix)
            elif outcome == hear.DELETED:
                texts.append("")
            else:
                texts.append(f"{word.text.removesuffix(word.suffix)} {spelled(row)}{word.suffix}")
        return texts
