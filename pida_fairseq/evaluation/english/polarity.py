"""The words of a sentence that say yes or no, more or less, before or after."""

from dataclasses import dataclass

from pida_fairseq.evaluation.english.opposites import AMOUNT, EITHER_OR, Side, negated_word, sides_of
from pida_fairseq.evaluation.english.tokens import BREAKS, Sentence
from pida_fairseq.evaluation.english.units import UNITS

_NEGATORS = frozenset("not no never none nobody nothing nowhere neither cannot without".split())
# Words that are as firm as a "not", but turn no other word round.
_REFUSALS = frozenset(
    """avoid avoids avoided avoiding stop stops stopped stopping discontinue discontinued withhold withheld refrain
    contraindicated forbidden prohibited unable deny denies denied absence lack lacks lacked lacking""".split()
)
# A paraphrase may put one of these for a negator: "there was no fever", "he was free of fever".
_IMPLICIT = frozenset(
    """nor absent free fail fails failed failure negative refuse refused exclude excluded excluding except unless
    nil hardly barely scarcely prevent prevents prevented preventing prevention avoidance cease ceased cessation quit
    quitting halt halted discontinuation discontinuing hold suspend suspended abstain skip omit missing devoid instead
    rather regardless irrespective banned discouraged contraindication similar same normal only shortage deficiency
    """.split()
)
_NEGATIVE = _NEGATORS | _REFUSALS | _IMPLICIT
_ONLY_BEFORE_A_NUMBER = frozenset("over under upto within".split())
_MEASURES = frozenset("old long high wide deep thick".split())
_LIMITS = frozenset("< > ≤ ≥ above below under upto exceed exceeds exceeding exceeded".split())
_REACH = 5  # words, of a negator


@dataclass(slots=True, eq=False)
class Pole:
    """A word on one side of a scale."""

    side: Side
    place: int
    negator: int | None  # the place of a "not" that turns it into the other side
    limit: bool  # of a number, as in "less than 5"; to drop it changes the number


@dataclass(slots=True, eq=False)
class Negation:
    word: str
    place: int
    firm: bool  # if not, it can stand for a firm one, but is never itself lost or invented
    negated: str | None = None  # the "safe" of "unsafe"


def read_polarity(sentence: Sentence) -> tuple[list[Pole], list[Negation]]:
    poles, negations = [], []
    negator = None
    for place, token in enumerate(sentence.tokens):
        word = token.word
        if word in BREAKS or (negator is not None and place - negator > _REACH):
            negator = None
        if word in _NEGATORS:
            if not _abbreviates_number(sentence, place):
                negator = place
                negations.append(Negation(word, place, firm=True))
        elif word in _NEGATIVE or negated_word(word):
            negations.append(Negation(word, place, word in _REFUSALS, negated_word(word)))
        if word == "+":
            word = _plus_in_words(sentence, place)
        if (sides := sides_of(word)) and _takes_a_side(sentence, place):
            for side in sides:
                limit = side.scale == AMOUNT and _is_limit(sentence, place)
                turned = limit or side.scale in EITHER_OR or word in _ONLY_BEFORE_A_NUMBER or negated_word(word)
                poles.append(Pole(side, place, negator if turned else None, limit))
    return poles, negations


def _takes_a_side(sentence: Sentence, place: int) -> bool:
    word = sentence[place].word
    if word in _MEASURES:  # "5 years old"
        return sentence[place - 1].word not in UNITS or sentence[place - 1].word == "%"
    return word not in _ONLY_BEFORE_A_NUMBER or _number_follows(sentence, place)


def _abbreviates_number(sentence: Sentence, place: int) -> bool:
    return sentence[place].word == "no" and sentence[place + 1].word == "." and sentence[place + 2].value is not None


def _plus_in_words(sentence: Sentence, place: int) -> str:
    """The plus of "HIV+" means positive, and that of "60+" more."""
    if not sentence.touches(place) or sentence[place + 1].value is not None:
        return ""
    if sentence.touches(place + 1) and sentence[place + 1].word.isalpha():  # "A+B"
        return ""
    return "positive" if sentence[place - 1].value is None else "more"


def _number_follows(sentence: Sentence, place: int) -> bool:
    while sentence[place + 1].word in ("the", "age", "of", "than", "-", "a", "an"):
        place += 1
    return sentence[place + 1].value is not None or sentence[place + 1].word in ("half", "once")


def _is_limit(sentence: Sentence, place: int) -> bool:
    if sentence[place - 1].value is not None and sentence[place].word == "upto":  # "from 5 up to 10"
        return False
    compares = sentence[place].word in _LIMITS or sentence[place + 1].word == "than"
    return compares and _number_follows(sentence, place)
