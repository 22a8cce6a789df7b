"""Combine weighted ways to say something. No choices at all means that the thing is in doubt."""

from pida_fairseq.expression import Choices

MAX_CHOICES = 8


def then(*parts: Choices | str) -> Choices:
    """The likeliest ways to say the parts one after another; none, if a part has none."""
    said = [(1.0, "")]
    for part in parts:
        if isinstance(part, str):
            if part:
                said = [(weight, f"{start} {part}") for weight, start in said]
        else:
            said = [(weight * share, f"{start} {words}") for weight, start in said for share, words in part]
            if len(said) > MAX_CHOICES:
                said = sorted(said, reverse=True)[:MAX_CHOICES]
    return [(weight, words[1:]) for weight, words in said]


def either(*options: tuple[float, Choices]) -> Choices:
    """The choices of several options, each option with its share of the weight."""
    return [(weight * share, script) for weight, choices in options for share, script in choices]
