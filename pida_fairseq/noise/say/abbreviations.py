"""Abbreviations are said in full: the language's own, and the user's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pida_fairseq.noise.say.words import JOINED, Chunk, Place, Word
from pida_fairseq.noise.settings import NoiseSettings
from pida_fairseq.writing import split_punctuation

if TYPE_CHECKING:
    from pida_fairseq.noise.say.speaker import Speaker


@dataclass(slots=True)
class Form:
    chunks: list[str]
    spoken: Sequence[str]
    is_users: bool  # a recogniser that reads nothing aloud says only these


def spoken_forms(settings: NoiseSettings) -> dict[str, list[Form]]:
    """By their first word, longest first."""
    lower_case = {written: spoken for written, spoken in settings.readings.items() if written.islower()}
    own = {recase(written): spoken for written, spoken in lower_case.items() for recase in (str.upper, str.capitalize)}
    own |= settings.readings
    readings, protected = {**settings.language.abbreviations(), **own}, set(settings.protected)
    forms: dict[str, list[Form]] = {}
    for written in sorted(readings, key=len, reverse=True):
        chunks = written.split()
        words = [split_punctuation(chunk)[1] for chunk in chunks]
        if not protected or protected.isdisjoint(map(settings.language.key, words)):
            forms.setdefault(words[0], []).append(Form(chunks, readings[written], written in own))
    return forms


@dataclass(slots=True)
class Abbreviation:
    forms: list[Form]

    @classmethod
    def find(cls, chunk: Chunk, speaker: "Speaker") -> "Abbreviation | None":
        forms = speaker.abbreviations.get(chunk.word)
        return cls(forms) if forms else None

    def say(self, place: Place, draw: int) -> list[Word] | None:
        for form in self.forms:
            end = place.at + len(form.chunks)
            prefix, found, suffix = " ".join(place.chunks[place.at : end]).partition(" ".join(form.chunks))
            is_said = form.is_users or place.voice.recogniser.numbers_read
            if not (found and is_said) or split_punctuation(prefix)[1] or split_punctuation(suffix)[1]:
                continue
            if end == len(place.chunks) and found.endswith("."):  # that stop also ends the sentence
                suffix = "." + suffix
            spoken = form.spoken[draw % len(form.spoken)]
            if place.at == 0 and found[0].isupper():
                spoken = spoken[0].upper() + spoken[1:]
            word = place.voice.phrase(prefix, spoken, suffix).heard(draw, place.quality)
            return [JOINED] * (len(form.chunks) - 1) + [word]
        return None
