"""Find the numbers, units and signs of a sentence."""

from collections.abc import Sequence

from pida_fairseq.expression import Expression
from pida_fairseq.vietnamese import numbers
from pida_fairseq.vietnamese.cardinals import STYLES, cardinal
from pida_fairseq.writing import split_punctuation

DIALECT_WEIGHTS = tuple(weight for weight, _ in STYLES)


def may_start_expression(chunk: str) -> bool:
    """Without context, so that the answer can be remembered."""
    word = split_punctuation(chunk)[1]
    return any(map(str.isnumeric, word)) or bool(numbers.readings(word))


def expression_at(chunks: Sequence[str], at: int) -> Expression | None:
    """The expression that starts with `chunks[at]`, if its neighbours show that one does."""
    prefix, word, suffix = split_punctuation(chunks[at])
    return Expression(1, prefix, suffix, [(weight, " ".join(words)) for weight, words in numbers.readings(word)])


def speak(script: str, dialect: int) -> str:
    """A script in words, with single spaces between."""
    return " ".join([cardinal(int(item), STYLES[dialect][1]) if item.isdecimal() else item for item in script.split()])
