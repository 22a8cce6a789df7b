"""Profiles: what a recogniser writes, as versioned JSON. docs/formats.md explains each field."""

import difflib
import hashlib
import json
import os
import unicodedata
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from pida_fairseq.errors import PidaError
from pida_fairseq.files import DATA, FilePath, read_text, write_text
from pida_fairseq.noise.checks import check_number
from pida_fairseq.noise.recogniser import Recogniser

FORMAT = "pida-profile"
FORMAT_VERSION = 1
DEFAULT = "mixed"
SHIPPED = ("mixed", "phowhisper", "whisper", "wav2vec2", "paper")
MAX_RECOGNISERS = 16
MAX_BYTES = 1 << 20


@dataclass(frozen=True)
class Profile:
    """One recogniser, or a mixture from which each sentence draws one."""

    name: str
    recognisers: tuple[Recogniser, ...]
    weights: tuple[float, ...] = (1.0,)

    @property
    def rate(self) -> float:
        return sum(weight * recogniser.rate for weight, recogniser in zip(self.weights, self.recognisers, strict=True))

    @property
    def algorithm(self) -> str:
        return self.recognisers[0].algorithm

    @property
    def label(self) -> str:
        """The name, with a hash of the content unless it is a shipped profile, which the version pins."""
        if self.name in SHIPPED and self == load_profile(self.name):
            return self.name
        return f"{self.name}#{hashlib.sha256(repr((self.recognisers, self.weights)).encode()).hexdigest()[:8]}"


def shipped_path(name: str) -> Path:
    return DATA / "profiles" / f"{name}.json"


def save_recogniser(recogniser: Recogniser, provenance: str, path: FilePath) -> None:
    document = {"format": FORMAT, "version": FORMAT_VERSION, "provenance": provenance, **asdict(recogniser)}
    write_text(path, json.dumps(document, ensure_ascii=False, indent=2) + "\n")


def load_profile(profile: FilePath | Profile | None) -> Profile:
    if isinstance(profile, Profile):
        return profile
    return _load(DEFAULT if profile is None else os.fspath(profile), Path(), depth=0)


def _load(name: str, folder: Path, depth: int) -> Profile:
    path = shipped_path(name) if name in SHIPPED else folder / name
    if not os.path.isfile(path):
        raise PidaError(f"no profile {name!r}: give {', '.join(SHIPPED)} or a JSON file such as pida fit writes")
    if depth > 4:
        raise PidaError(f"{path}: profiles nest over 4 deep; does one name itself?")
    if path.stat().st_size > MAX_BYTES:
        raise PidaError(f"{path} is over 1 MiB, so it is not a profile")
    try:
        document = json.loads(unicodedata.normalize("NFC", read_text(path)), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise PidaError(f"{path} is not a JSON profile: {error}") from error
    try:
        return _from_document(document, path, depth)
    except PidaError as error:
        raise PidaError(f"{path}: {error}") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    document: dict[str, Any] = {}
    for key, value in pairs:
        if key in document:
            raise ValueError(f"{key!r} is given twice")
        document[key] = value
    return document


def _from_document(document: Any, path: Path, depth: int) -> Profile:
    if not isinstance(document, dict) or document.pop("format", FORMAT) != FORMAT or "version" not in document:
        raise PidaError(f'not a profile, which is a JSON object with "version": {FORMAT_VERSION}')
    check_number('"version"', version := document.pop("version"), 1, 1000)
    if version != FORMAT_VERSION:
        raise PidaError(f"version {version} is not one that this release reads; upgrade pida-fairseq")
    document.pop("provenance", None)
    base = document.pop("base", None)
    if isinstance(base, str):
        base = {base: 1}
    mixture = [(Recogniser(), 1.0)] if base is None else _mixture(base, path.parent, depth)
    known = [field.name for field in fields(Recogniser)]
    for key in sorted(document.keys() - known):
        nearest = difflib.get_close_matches(key, [*known, "base"], 1, 0)[0]
        raise PidaError(f"unknown field {key!r}; did you mean {nearest!r}?")
    recognisers = tuple(replace(recogniser, **document) for recogniser, _ in mixture)
    if len({recogniser.algorithm for recogniser in recognisers}) > 1:
        raise PidaError("paper does not keep meaning, so it cannot be mixed with other profiles")
    return Profile(path.stem, recognisers, tuple(weight for _, weight in mixture))


def _mixture(base: Any, folder: Path, depth: int) -> list[tuple[Recogniser, float]]:
    if not isinstance(base, dict) or not base:
        raise PidaError('"base" must name a profile, or give weights such as {"whisper": 1, "wav2vec2": 3}')
    for name, weight in base.items():
        check_number(f"the weight of {name!r}", weight, 1e-9, 1e9)
    mixture: list[tuple[Recogniser, float]] = []
    for name, weight in base.items():
        part = _load(name, folder, depth + 1)
        shares = (share * weight / sum(base.values()) for share in part.weights)
        mixture += zip(part.recognisers, shares, strict=True)
        if len(mixture) > MAX_RECOGNISERS:
            raise PidaError(f"a mixture holds at most {MAX_RECOGNISERS} recognisers")
    return mixture
