"""Both stages on the host, for a batch of sentences. Text and tokens are two ways of writing the result down."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pida_fairseq.noise import draws, hear
from pida_fairseq.noise.hearing import Hearing
from pida_fairseq.noise.paper import PaperHearing, PaperSpeaker
from pida_fairseq.noise.say.draft import Sentences
from pida_fairseq.noise.say.speaker import Speaker
from pida_fairseq.noise.say.words import CASES
from pida_fairseq.noise.settings import NoiseSettings
from pida_fairseq.noise.splitting import SplitText
from pida_fairseq.writing import split_punctuation

_ALGORITHMS = {"channel": (Hearing, Speaker), "paper": (PaperHearing, PaperSpeaker)}


@dataclass(slots=True)
class Speech:
    """The chunks of all the sentences in turn, as they were said, and what Hear makes of them."""

    texts: list[str]
    marks: np.ndarray  # of MARK
    cells: np.ndarray
    qualities: np.ndarray  # 0 keeps Hear away from a word
    hashes: np.ndarray
    slips: np.ndarray  # the positions of the words that are not simply kept
    outcomes: np.ndarray  # of those

    def counts(self) -> tuple[int, int]:
        """How many words were misheard, and how many were spoken."""
        misheard, spoken = self.marks["is_misheard"], self.marks["is_spoken"]
        return int(np.count_nonzero(misheard)) + len(self.slips), int(np.count_nonzero(spoken))


class Channel:
    def __init__(self, settings: NoiseSettings) -> None:
        hearing_class, speaker_class = _ALGORITHMS[settings.profile.algorithm]
        self.seed, self.hearing = settings.seed, hearing_class(settings)
        self.speaker = speaker_class(self.hearing)
        self._recognisers, qualities = draws.conditions(settings.profile)
        voices = [self.speaker.voices[number] for number in self._recognisers.tolist()]
        self._conditions = list(zip(voices, qualities.tolist(), strict=True))

    def recognisers(self, ids: np.ndarray, epoch: int) -> np.ndarray:
        """Which of the profile's recognisers hears each sentence."""
        return self._recognisers[draws.hashed(draws.salt("noise", self.seed, epoch), ids) >> draws.CONDITION_SHIFT]

    def speak(self, text: SplitText, ids: Sequence[int], epoch: int) -> Speech:
        salt, tensor = draws.salt("noise", self.seed, epoch), self.hearing.tensor
        voices, sentence_qualities = [], []
        by_sentence: list[int] = []
        for sentence_id, first, end in zip(ids, text.bounds, text.bounds[1:], strict=False):
            sentence_hash = draws.hashed(salt, sentence_id)
            voice, quality = self._conditions[sentence_hash >> draws.CONDITION_SHIFT]
            voices.append(voice)
            sentence_qualities.append(quality)
            by_sentence += sentence_hash, voice.number, quality, first, end - first
        columns = np.array(by_sentence, np.int64).reshape(-1, 5).T
        sentence_hashes, recognisers, qualities, firsts = columns[:4].repeat(columns[4], 1)
        steps = np.arange(len(firsts)) - firsts
        hashes = draws.hashed(sentence_hashes, steps)
        texts, marks = self.speaker.say(Sentences(text, voices, sentence_qualities, recognisers, hashes))

        cells = recognisers * len(tensor.written) + marks["row"]
        slips = outcomes = tensor.slips(cells, qualities, hashes).nonzero()[0]
        if len(slips):
            outcomes = tensor.outcomes(cells[slips], hashes[slips])
            if self.hearing.keeps_meaning and np.count_nonzero(is_deleted := outcomes == hear.DELETED):
                # Deleting what follows a number or a negator could join it to another: "mười và sáu".
                is_spared = is_deleted & (steps[slips] > 0) & (marks["row"][slips - 1] == hear.LEFT_ALONE)
                qualities[slips[is_spared]] = 0
                slips, outcomes = slips[~is_spared], outcomes[~is_spared]
        return Speech(texts, marks, cells, qualities, hashes, slips, outcomes)

    def heard(self, speech: Speech, slips: np.ndarray, outcomes: np.ndarray) -> list[str]:
        """The text of some of the words that slip."""
        rows, spelled, texts = self.hearing.tensor.words(speech.cells[slips], outcomes), self.hearing.spelled, []
        columns = slips.tolist(), outcomes.tolist(), rows.tolist(), speech.marks["case"][slips].tolist()
        for position, outcome, row, case in zip(*columns, strict=True):
            prefix, word, suffix = split_punctuation(speech.texts[position])
            if outcome > hear.DELETED:
                texts.append(prefix + CASES[case](spelled(row)) + suffix)
            else:
                texts.append("" if outcome == hear.DELETED else f"{prefix}{word} {spelled(row)}{suffix}")
        return texts
