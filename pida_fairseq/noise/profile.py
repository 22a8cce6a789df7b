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
from pida_fairseq.languages.codes import checked_code, data_folder, name_of_language
from pida_fairseq.languages.registry import DEFAULT_LANGUAGE
from pida_fairseq.noise.checks import check_number
from pida_fairseq.noise.recogniser import Recogniser

FORMAT = "pida-profile"
FORMAT_VERSION = 2  # adds the language. A Vietnamese profile is still written as version 1
DEFAULT = "mixed"
SHIPPED = ("mixed", "phowhisper", "whisper", "wav2vec2", "paper")
SHIPPED_FOR_OTHER_LANGUAGES = ("mixed", "whisper", "owsm", "wav2vec2", "paper")
MAX_RECOGNISERS = 16
MAX_BYTES = 1 << 20


@dataclass(frozen=True)
class Profile:
    """One recogniser, or a mixture from which each sentence draws one."""

    name: str
    recognisers: tuple[Recogniser, ...]
    weights: tuple[float, ...] = (1.0,)
    language: str = DEFAULT_LANGUAGE  # its code

    @property
    def rate(self) -> float:
        return sum(weight * recogniser.rate for weight, recogniser in zip(self.weights, self.recognisers, strict=True))

    @property
    def algorithm(self) -> str:
        return self.recognisers[0].algorithm

    @property
    def label(self) -> str:
        """The name, with a hash of the content unless it is a shipped profile, which the version pins."""
        if self.name in shipped_names(self.language) and self == load_profile(self.name, self.language):
            return self.name
        return f"{self.name}#{hashlib.sha256(repr((self.recognisers, self.weights)).encode()).hexdigest()[:8]}"


def shipped_names(language: str) -> tuple[str, ...]:
    return SHIPPED if language == DEFAULT_LANGUAGE else SHIPPED_FOR_OTHER_LANGUAGES


def shipped_path(name: str, language: str = DEFAULT_LANGUAGE) -> Path:
    if language == DEFAULT_LANGUAGE:
        return DATA / "profiles" / f"{name}.json"
    return data_folder(language) / f"{name}.json"


def save_recogniser(recogniser: Recogniser, provenance: str, path: FilePath, language: str = DEFAULT_LANGUAGE) -> None:
    version = {"version": 1} if language == DEFAULT_LANGUAGE else {"version": FORMAT_VERSION, "language": language}
    document = {"format": FORMAT, **version, "provenance": provenance, **asdict(recogniser)}
    write_text(path, json.dumps(document, ensure_ascii=False, indent=2) + "\n")


def load_profile(profile: FilePath | Profile | None, language: str = DEFAULT_LANGUAGE) -> Profile:
    """`language` is a two-letter code. A name means that language's profile, and one for another is refused."""
    if not isinstance(profile, Profile):
        return _load(DEFAULT if profile is None else os.fspath(profile), Path(), 0, language)
    if profile.language != language:
        raise PidaError(f"{_mismatch(profile.language, language)}; set the language to {profile.language}")
    return profile


def _load(name: str, folder: Path, depth: int, language: str) -> Profile:
    names = shipped_names(language)
    path = shipped_path(name, language) if (is_shipped := name in names) else folder / name
    if not os.path.isfile(path):
        raise PidaError(f"no profile {name!r}: give {', '.join(names)} or a JSON file such as pida fit writes")
    if depth > 4:
        raise PidaError(f"{path}: profiles nest over 4 deep; does one name itself?")
    if path.stat().st_size > MAX_BYTES:
        raise PidaError(f"{path} is over 1 MiB, so it is not a profile")
    try:
        document = json.loads(unicodedata.normalize("NFC", read_text(path)), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise PidaError(f"{path} is not a JSON profile: {error}") from error
    try:
        return _from_document(document, path, depth, language, is_shipped)
    except PidaError as error:
        raise PidaError(f"{path}: {error}") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    document: dict[str, Any] = {}
    for key, value in pairs:
        if key in document:
            raise ValueError(f"{key!r} is given twice")
        document[key] = value
    return document


def _from_document(document: Any, path: Path, depth: int, language: str, is_shipped: bool) -> Profile:
    if not isinstance(document, dict) or document.pop("format", FORMAT) != FORMAT or "version" not in document:
        raise PidaError('not a profile, which is a JSON object with a "version"')
    check_number('"version"', version := document.pop("version"), 1, 1000)
    if version not in (1, FORMAT_VERSION):
        raise PidaError(f"version {version} is not one that this release reads; upgrade pida-fairseq")
    recorded = _recorded_language(document, version)
    if recorded != language and not is_shipped:  # one shipped file may serve many languages
        cure = f'make it "version": {FORMAT_VERSION} with "language": "{language}"'
        raise PidaError(f"{_mismatch(recorded, language)}; set the language to {recorded}, or {cure}")
    document.pop("provenance", None)
    base = document.pop("base", None)
    if isinstance(base, str):
        base = {base: 1}
    mixture = [(Recogniser(), 1.0)] if base is None else _mixture(base, path.parent, depth, language)
    known = [field.name for field in fields(Recogniser)]
    for key in sorted(document.keys() - known):
        nearest = difflib.get_close_matches(key, [*known, "base"], 1, 0)[0]
        raise PidaError(f"unknown field {key!r}; did you mean {nearest!r}?")
    recognisers = tuple(replace(recogniser, **document) for recogniser, _ in mixture)
    if len({recogniser.algorithm for recogniser in recognisers}) > 1:
        raise PidaError("paper does not keep meaning, so it cannot be mixed with other profiles")
    return Profile(path.stem, recognisers, tuple(weight for _, weight in mixture), language)


def _recorded_language(document: dict[str, Any], version: float) -> str:
    if (version == 1) == ("language" in document):
        raise PidaError('a profile has "version": 2 and a "language", or "version": 1 and none, for Vietnamese')
    return checked_code(document.pop("language", DEFAULT_LANGUAGE))


def _mismatch(recorded: str, language: str) -> str:
    return f"this profile is for {name_of_language(recorded)}, not {name_of_language(language)}"


def _mixture(base: Any, folder: Path, depth: int, language: str) -> list[tuple[Recogniser, float]]:
    if not isinstance(base, dict) or not base:
        raise PidaError('"base" must name a profile, or give weights such as {"whisper": 1, "wav2vec2": 3}')
    for name, weight in base.items():
        check_number(f"the weight of {name!r}", weight, 1e-9, 1e9)
    mixture: list[tuple[Recogniser, float]] = []
    for name, weight in base.items():
        part = _load(name, folder, depth + 1, language)
        shares = (share * weight / sum(base.values()) for share in part.weights)
        mixture += zip(part.recognisers, shares, strict=True)
        if len(mixture) > MAX_RECOGNISERS:
            raise PidaError(f"a mixture holds at most {MAX_RECOGNISERS} recognisers")
    return mixture
