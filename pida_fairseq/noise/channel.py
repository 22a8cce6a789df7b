"""Checked noise settings, and the two stages that they configure."""

import hashlib
import os
from collections.abc import Iterable
from numbers import Integral
from typing import Any

from pida_fairseq.errors import PidaError
from pida_fairseq.files import FilePath, read_lines
from pida_fairseq.neighbours.catalogue import load_table
from pida_fairseq.neighbours.table import NEIGHBOURS, Table
from pida_fairseq.noise.hear import Hearing
from pida_fairseq.noise.options import DEFAULT_TABLE
from pida_fairseq.noise.profile import Profile, check_number, load_profile
from pida_fairseq.noise.say import Speech
from pida_fairseq.version import VERSION
from pida_fairseq.vietnamese.spelling import word_key
from pida_fairseq.writing import split_compound, split_punctuation


def check_integer(name: str, value: Any, low: int = -(1 << 63), high: int = (1 << 63) - 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise PidaError(f"{name} must be a whole number from {low} to {high}, not {value!r}")
    return int(value)


def check_sampling(k: int, temperature: float) -> None:
    check_integer("k", k, 1, NEIGHBOURS)
    check_number("the temperature", temperature, 1e-9, 1e9)


def _protected_keys(protect: FilePath | Iterable[str] | None) -> frozenset[str]:
    """Every word listed, whether one a line, in phrases or between commas, and the parts of compounds."""
    lines = read_lines(protect) if isinstance(protect, str | os.PathLike) else protect or ()
    words = [split_punctuation(chunk)[1] for line in lines for chunk in line.split()]
    parts = [split_punctuation(part)[1] for word in words for part in split_compound(word)[::2]]
    return frozenset(word_key(word) for word in (*words, *parts) if word)


class Channel:
    """Given a word, what might the recogniser write, and how likely is each?"""

    def __init__(
        self,
        profile: FilePath | Profile | None,
        k: int,
        temperature: float,
        rate: float | None,
        seed: int,
        table: FilePath | Table | None,
        protect: FilePath | Iterable[str] | None,
    ) -> None:
        check_sampling(k, temperature)
        self.k, self.temperature, self.seed = int(k), float(temperature), check_integer("the seed", seed)
        self.profile = load_profile(profile)
        if rate is not None:
            check_number("the rate (a share, so 0.1 for 10%)", rate, 0, 1)
            if rate and not self.profile.rate:
                raise PidaError(f'profile {self.profile.name} has "rate": 0, which cannot be scaled; set its own rate')
        self.asked_rate = rate
        self.rate = self.profile.rate if rate is None else float(rate)
        self.protected = _protected_keys(protect)
        if table is None:
            table = "features" if self.profile.is_paper else DEFAULT_TABLE
        self.table = load_table(table)
        scale = 1.0 if rate is None else self.rate / (self.profile.rate or 1)
        hearing = Hearing(self.profile, self.table, self.k, self.temperature, scale, self.protected)
        speech = Speech(hearing)
        self.say, self.way, self.hear = speech.say, speech.way, hearing.hear

    def __reduce__(self) -> tuple[type, tuple]:
        """Pickle the settings, with the files' content, and none of the caches."""
        settings = (self.profile, self.k, self.temperature, self.asked_rate, self.seed, self.table)
        return Channel, (*settings, sorted(self.protected))

    @property
    def signature(self) -> str:
        fields = {
            "profile": self.profile.label,
            "table": f"{self.table.name}#{self.table.digest}",
            "k": self.k,
            "temperature": f"{self.temperature:g}",
            "rate": f"{self.rate:.4g}",
            "seed": self.seed,
        }
        if self.protected:
            fields["protect"] = hashlib.sha256(" ".join(sorted(self.protected)).encode()).hexdigest()[:8]
        return "|".join(f"{name}:{value}" for name, value in {**fields, "version": VERSION}.items())
