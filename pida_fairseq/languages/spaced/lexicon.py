"""A language's commonest words, with how common each is and how it sounds."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from pida_fairseq.errors import PidaError, require
from pida_fairseq.files import written_aside
from pida_fairseq.languages.codes import FOLDER, LANGUAGES
from pida_fairseq.languages.sounds import bare_sounds, sounds_by_letters
from pida_fairseq.languages.spaced.numbers import number_words
from pida_fairseq.version import VERSION

WORDS = 100_000  # twice the paper's, since most languages inflect more than English
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_WORDS_AT_ONCE = 1000

Pronouncer = Callable[[Sequence[str]], list[str]]


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Its lists are text, an entry a line, since splitting is quicker than loading and noise never reads the sounds."""

    words: str  # commonest first
    hundredths: np.ndarray  # of each word's Zipf frequency
    sounds: str  # an IPA letter a sound
    numbers: str  # the words of numbers and ordinals, also rare ones

    @cached_property
    def zipfs(self) -> dict[str, float]:
        return dict(zip(self.words.split("\n"), (self.hundredths / 100).tolist(), strict=True))

    @cached_property
    def pronunciations(self) -> dict[str, str]:
        return dict(zip(self.zipfs, self.sounds.split("\n"), strict=True))

    def save(self, path: Path) -> None:
        texts = {name: np.frombuffer(getattr(self, name).encode(), np.uint8) for name in ("words", "sounds", "numbers")}
        with written_aside(path) as aside, aside.open("wb") as stream:
            np.savez_compressed(stream, hundredths=self.hundredths, **texts)  # type: ignore[arg-type]

    @classmethod
    def read(cls, path: Path) -> "Lexicon":
        try:
            with path.open("rb") as stream, np.load(stream) as arrays:
                texts = {name: arrays[name].tobytes().decode() for name in ("words", "sounds", "numbers")}
                return cls(hundredths=arrays["hundredths"], **texts)
        except Exception as error:  # zipfile and numpy raise a dozen kinds for a damaged file
            raise PidaError(f"{path} is damaged ({error}); delete it, and it is built again") from error


def shipped_path(code: str) -> Path:
    return FOLDER / code / "lexicon.npz"


def load_lexicon(code: str, spelling: Mapping[str, str]) -> Lexicon:
    """The shipped one, or else one that is built on first use."""
    if shipped_path(code).exists():
        return Lexicon.read(shipped_path(code))
    from pida_fairseq.files.cache import built_once

    def build(path: Path) -> None:
        build_lexicon(code, spelling, _espeak(code), WORDS).save(path)

    recipe = VERSION, WORDS, dict(spelling)
    return Lexicon.read(built_once(f"lexicon-{code}", recipe, f"the list of {LANGUAGES[code].english} words", build))


def build_lexicon(code: str, spelling: Mapping[str, str], pronounce: Pronouncer, size: int) -> Lexicon:
    """From wordfreq. `pronounce` gives IPA, or nothing for a word whose letters must stand for its sounds."""
    from tqdm import tqdm

    shares: dict[str, float] = {}
    for word, share in require("wordfreq", "languages").get_frequency_dict(code).items():  # commonest first
        if len(shares) == size:
            break
        if _WORD.fullmatch(word) and word.replace("'", "").isalpha():
            for pattern, replacement in spelling.items():
                word = re.sub(pattern, replacement, word)
            shares.setdefault(word.upper().lower() if word.endswith("σ") else word, share)  # Greek ends words in ς
    words, sounds = list(shares), []
    for start in tqdm(range(0, len(words), _WORDS_AT_ONCE), desc="pronouncing", disable=None, leave=False):
        batch = words[start : start + _WORDS_AT_ONCE]
        sounds += [
            bare_sounds(ipa) or sounds_by_letters(word) for word, ipa in zip(batch, pronounce(batch), strict=True)
        ]
    hundredths = np.array([round(100 * (math.log10(share) + 9)) for share in shares.values()], np.int16)
    return Lexicon("\n".join(words), hundredths, "\n".join(sounds), "\n".join(number_words(code)))


def _espeak(code: str) -> Pronouncer:
    backend = require("phonemizer.backend", "languages").EspeakBackend
    if not backend.is_available():
        raise PidaError(
            f"{LANGUAGES[code].english} needs espeak-ng, once: run apt install espeak-ng or brew install espeak-ng, "
            "or set PHONEMIZER_ESPEAK_LIBRARY to its library"
        )
    try:
        voice = backend(LANGUAGES[code].voice or code, language_switch="remove-flags")
    except RuntimeError as error:
        raise PidaError(f"espeak-ng cannot speak {LANGUAGES[code].english} ({error}); upgrade it") from error
    return lambda words: voice.phonemize(list(words), strip=True)
