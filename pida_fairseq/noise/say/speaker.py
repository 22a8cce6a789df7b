"""Say on a batch. Arrays find the few places where something may happen, and only those are read in Python."""

import threading
from collections.abc import Sequence
from functools import cache

import numpy as np

from pida_fairseq.noise.hearing import Hearing
from pida_fairseq.noise.say.abbreviations import Abbreviation, spoken_forms
from pida_fairseq.noise.say.chunks import Chunks
from pida_fairseq.noise.say.compounds import Compound
from pida_fairseq.noise.say.draft import Draft, Sentences
from pida_fairseq.noise.say.expressions import Reading
from pida_fairseq.noise.say.names import Names
from pida_fairseq.noise.say.slips import Slips
from pida_fairseq.noise.say.voice import Voice
from pida_fairseq.noise.say.words import MARK, Kind, Word, changed


class Speaker:
    KINDS: Sequence[type[Kind]] = (Abbreviation, Reading, Compound)

    def __init__(self, hearing: Hearing) -> None:
        self.hearing, self.language = hearing, hearing.language
        self.voices = [Voice(hearing, number) for number in range(len(hearing.settings.profile.recognisers))]
        self.abbreviations = spoken_forms(hearing.settings)
        self.names, self.slips = Names(self.voices), Slips(self.voices)
        self._chunks, self._lock = Chunks(self), threading.Lock()

    def say(self, sentences: Sentences) -> tuple[list[str], np.ndarray]:
        """The text and the mark in each chunk's place. Each step spares what the earlier ones have said."""
        with self._lock:  # another thread's batch could renumber the chunks
            draft = Draft(sentences, self._chunks, len(self.voices))
            self._say_spans(draft)
            self.names.mishear(draft)
            self.slips.make(draft)
            _add_final_stops(draft)
            return draft.finish()

    def _say_spans(self, draft: Draft) -> None:
        starts, said = draft.marks["has_kinds"].nonzero()[0], draft.said
        if not len(starts):
            return
        found = zip(draft.places(starts), draft.numbers[starts].tolist(), draft.hashes[starts].tolist(), strict=True)
        for place, number, draw in found:
            start = place.first + place.at
            for kind in () if start in said else self._chunks.kinds[number]:
                if words := kind.say(place, draw):
                    said.update(enumerate(words, start))
                    break


def _add_final_stops(draft: Draft) -> None:
    bounds = draft.text.bounds
    for voice, start, end in zip(draft.sentences.voices, bounds, bounds[1:], strict=False):
        if voice.ends_with_stop and start < end:
            last = draft.said.get(end - 1) or Word(draft.texts[end - 1], draft.plain_mark(end - 1))
            if stopped := _with_stop(last.mark):
                draft.said[end - 1] = Word(last.text + ".", stopped)


@cache
def _with_stop(word_mark: bytes) -> bytes | None:
    may_take_stop = np.frombuffer(word_mark, MARK)["may_take_stop"][0]
    return changed(word_mark, is_bare=False, is_rewritten=True) if may_take_stop else None
