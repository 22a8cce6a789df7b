"""All that decides the noise, checked and with its files read."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from pida_fairseq.errors import PidaError
from pida_fairseq.files import FilePath
from pida_fairseq.languages.protocol import Language
from pida_fairseq.languages.registry import DEFAULT_LANGUAGE, load_language
from pida_fairseq.neighbours.catalogue import load_table
from pida_fairseq.neighbours.table import Table
from pida_fairseq.noise.checks import check_integer, check_number, check_sampling
from pida_fairseq.noise.options import DEFAULT_TABLES
from pida_fairseq.noise.profile import Profile, load_profile
from pida_fairseq.noise.word_lists import Readings, load_protected, load_readings
from pida_fairseq.version import VERSION


@dataclass(frozen=True)
class NoiseSettings:
    profile: Profile
    table: Table
    k: int
    temperature: float
    rate: float
    seed: int
    protected: tuple[str, ...]
    readings: Readings
    version: str = VERSION  # so that a cache keyed by the pickle, as that of `datasets`, expires on an upgrade

    @classmethod
    def load(
        cls,
        profile: FilePath | Profile | None,
        k: int,
        temperature: float,
        rate: float | None,
        seed: int,
        table: FilePath | Table | None,
        protect: FilePath | Iterable[str] | None,
        readings: FilePath | Readings | None,
        code: str | None,
    ) -> "NoiseSettings":
        """From the arguments of `Noise`."""
        check_sampling(k, temperature)
        language = load_language(code)
        profile = load_profile(profile, language.code)
        rate = profile.rate if rate is None else check_number("the rate (a share, so 0.1 for 10%)", rate, 0, 1)
        if rate and not profile.rate:
            raise PidaError(f'profile {profile.name} has "rate": 0, which cannot be scaled; set its own rate')
        return cls(
            profile=profile,
            k=int(k),
            temperature=float(temperature),
            rate=rate,
            seed=check_integer("the seed", seed),
            protected=load_protected(protect, language),
            readings=load_readings(readings),
            table=load_table(DEFAULT_TABLES[profile.algorithm] if table is None else table, language),
        )

    @property
    def language(self) -> Language:
        return load_language(self.profile.language)

    @property
    def scale(self) -> float:
        """The factor on each of the profile's chances of mishearing."""
        return self.rate / self.profile.rate if self.profile.rate else 1.0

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
        if self.profile.language != DEFAULT_LANGUAGE:
            fields = {"language": self.profile.language, **fields}
        for name, words in (("protect", self.protected), ("readings", self.readings)):
            if words:
                fields[name] = hashlib.sha256(repr(words).encode()).hexdigest()[:8]
        return "|".join(f"{name}:{value}" for name, value in {**fields, "version": VERSION}.items())
