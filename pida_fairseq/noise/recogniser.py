"""How one recogniser writes and errs. docs/formats.md explains each field."""

from dataclasses import dataclass

from pida_fairseq.errors import PidaError
from pida_fairseq.noise.checks import check_number

# The Zipf frequencies at which `syllable_error` and `foreign_error` hold as stated.
COMMON_SYLLABLE = 6.0
UNLISTED_WORD = 2.5
# `short_dropped` holds from this one up, once in 400 words: articles, particles and the like.
SHORT_WORD = 6.4

_CHOICES = {
    "algorithm": ("channel", "paper"),
    "case": ("kept", "dropped"),
    "punctuation": ("kept", "dropped", "final_stop"),
    "tone_marks": ("hòa", "hoà"),
    "final_i": ("usual", "i", "y"),
}
_RANGES = {"syllable_rarity": (0.1, 10), "foreign_rarity": (0.1, 10), "bunching": (0, 2)}


@dataclass(frozen=True)
class Recogniser:
    """The defaults are a recogniser that writes back what it is given."""

    algorithm: str = "channel"
    rate: float = 0.0
    case: str = "kept"
    punctuation: str = "kept"
    tone_marks: str = "hòa"
    final_i: str = "usual"
    numbers_read: float = 0.0
    syllable_error: float = 0.0
    syllable_rarity: float = 1.0
    deletion_share: float = 0.0
    insertion: float = 0.0
    repeat: float = 0.0
    bunching: float = 0.0
    foreign_error: float = 0.0
    foreign_rarity: float = 1.0
    foreign_respelled: float = 1.0
    foreign_near_miss: float = 0.0
    foreign_split: float = 0.0
    acronym_error: float = 0.0
    acronym_spelled: float = 1.0
    short_dropped: float = 0.0
    comma_dropped: float = 0.0
    comma_added: float = 0.0
    stop_dropped: float = 0.0
    stop_added: float = 0.0
    capital_dropped: float = 0.0
    capital_added: float = 0.0
    hyphen_dropped: float = 0.0
    word_split: float = 0.0
    words_joined: float = 0.0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name not in _CHOICES:
                check_number(f'"{name}"', value, *_RANGES.get(name, (0, 1)))
            elif value not in _CHOICES[name]:
                raise PidaError(f'"{name}" must be one of {", ".join(_CHOICES[name])}, not {value!r}')
