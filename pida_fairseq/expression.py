"""What a language finds in a sentence that is not said as it is written: a number, a date, a dose, a sign."""

from dataclasses import dataclass

# Weighted alternatives.
Choices = list[tuple[float, str]]


@dataclass(frozen=True, slots=True)
class Expression:
    """A run of whole chunks, which are the sentence's text between spaces."""

    length: int  # in chunks
    prefix: str  # the sentence's own punctuation that opens the first chunk, such as a bracket
    suffix: str  # and that closes the last
    # What may be said in place of all the rest, likeliest first, such as "30 tháng tư năm 1975". The language speaks
    # the whole numbers of a script. With no script the expression is in doubt, and stays as written, marks and all.
    scripts: Choices
