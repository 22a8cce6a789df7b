"""Abbreviations are said in full: the language's own, and the user's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pida_fairseq.noise.say.words import JOINED, Chunk, Place, Word
from pida_fairseq.writing import split_punctuation

if TYPE_CHECKING:
    from pida_fairseq.noise.say.voice import Voice


@dataclass(slots=True)
class Form:
    chunks: list[str]
    spoken: Sequence[str]


def spoken_forms(voice: "Voice") -> dict[str, list[Form]]:
    """By their first word, longest first. A recogniser that reads nothing aloud has only the user's."""
    readings = dict(voice.language.abbreviations()) if voice.recogniser.numbers_read else {}
    own = voice.settings.readings
    for recase in (str.upper, str.capitalize):
        readings |= {recase(written): spoken for written, spoken in own.items() if written.islower()}
    readings |= own
    forms: dict[str, list[Form]] = {}
    for written in sorted(readings, key=len, reverse=True):
        chunks = written.split()
        words = [split_punctuation(chunk)[1] for chunk in chunks]
        if not voice.protected or voice.protected.isdisjoint(map(voice.language.key, words)):
            forms.setdefault(words[0], []).append(Form(chunks, readings[written]))
    return forms


@dataclass(slots=True)
class Abbreviation:
    voice: "Voice"
    forms: list[Form]

    @classmethod
    def find(cls, chunk: Chunk, voice: "Voice") -> "Abbreviation | None":
        forms = voice.abbreviations.get(chunk.word)
        return cls(voice, forms) if forms else None

    def say(self, place: Place, draw: int) -> list[Word] | None:
        for form in self.forms:
            end = place.at + len(form.chunks)
            prefix, found, suffix = " ".join(place.chunks[place.at : end]).partition(" ".join(form.chunks))
            if not found or split_punctuation(prefix)[1] or split_punctuation(suffix)[1]:
                continue
            if end == len(place.chunks) and found.endswith("."):  # that stop also ends the sentence
                suffix = "." + suffix
            spoken = form.spoken[draw % len(form.spoken)]
            if place.at == 0 and found[0].isupper():
                spoken = spoken[0].upper() + spoken[1:]
            word = self.voice.phrase(prefix, spoken, suffix).heard(draw, place.quality)
            return [JOINED] * (len(form.chunks) - 1) + [word]
        return None
