"""Vietnamese, as `languages.protocol.Language` describes a language."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from pida_fairseq.vietnamese import abbreviations, detection, expressions, foreign, frequency, meaning, spelling
from pida_fairseq.vietnamese.syllable import compose, parse

if TYPE_CHECKING:
    from pida_fairseq.vietnamese.phonology import VietnamesePhonology


class Vietnamese:
    code, name = "vi", "Vietnamese"
    has_syllables, keeps_apostrophes = True, False
    meaningful = meaning.MEANINGFUL
    never_in_names = meaning.MEANINGFUL - meaning.PARTS_OF_UNITS
    stray_words: Sequence[str] = ("là", "và", "thì", "của", "có", "các", "cái", "đã", "ở", "những", "mà", "à")
    dialect_weights: Sequence[float] = expressions.DIALECT_WEIGHTS

    key = staticmethod(spelling.word_key)
    kind = staticmethod(spelling.kind_of)
    zipf = staticmethod(frequency.zipf)
    require = staticmethod(detection.require_vietnamese)
    refuse_other_prose = staticmethod(detection.refuse_other_prose)
    share_of = staticmethod(detection.vietnamese_share)
    may_start_expression = staticmethod(expressions.may_start_expression)
    expression_at = staticmethod(expressions.expression_at)
    speak = staticmethod(expressions.speak)
    abbreviations = staticmethod(abbreviations.abbreviations)
    is_acronym = staticmethod(foreign.is_acronym)
    attempt = staticmethod(foreign.attempt)

    @cached_property
    def phonology(self) -> "VietnamesePhonology":
        from pida_fairseq.vietnamese.phonology import VietnamesePhonology  # noise starts without it

        return VietnamesePhonology()

    @staticmethod
    def spell(key: str, tone_marks: str, final_i: str) -> str:
        syllable = parse(key)
        return compose(syllable, tone_marks, final_i) if syllable else key
