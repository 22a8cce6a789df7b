"""Several words in one chunk's place. Hear sees whole chunks, so these are misheard here, from the same tensor."""

import re
from typing import TYPE_CHECKING, NamedTuple

from pida_fairseq.noise.draws import RISK_SHIFT, hashed
from pida_fairseq.noise.hear import FIRST_WORD
from pida_fairseq.noise.say.words import MISHEARD, Word
from pida_fairseq.writing import copy_case

if TYPE_CHECKING:
    from pida_fairseq.noise.say.voice import Voice

_LETTERS = re.compile(r"([^\W\d_]+)")


class _Syllable(NamedTuple):
    at: int
    row: int
    risk: int


class Phrase:
    """Its words may be replaced, but are never deleted or repeated."""

    __slots__ = ("holds_untouched", "parts", "prefix", "suffix", "syllables", "voice", "word")

    def __init__(self, voice: "Voice", prefix: str, text: str, suffix: str) -> None:
        self.voice, self.prefix, self.suffix, self.word = voice, prefix, suffix, voice.write(prefix, text, suffix)
        self.parts = _LETTERS.split(text)
        rows = [voice.hearing.row(voice.language.key(part)) for part in self.parts[1::2]]
        self.holds_untouched = not all(rows)
        risks = voice.hearing.tensor.risks
        self.syllables = [
            _Syllable(2 * place + 1, row, risks.item(voice.first_cell + row))
            for place, row in enumerate(rows)
            if row >= FIRST_WORD
        ]

    def heard(self, draw: int, quality: int) -> Word:
        parts = None
        for at, row, risk in self.syllables:
            own = hashed(draw, at)
            if own >> RISK_SHIFT < risk * quality and (substitute := self.voice.hearing.substitute(row, own)):
                parts = parts or self.parts.copy()
                parts[at] = copy_case(parts[at], substitute)
        return self.voice.write(self.prefix, "".join(parts), self.suffix, MISHEARD) if parts else self.word
