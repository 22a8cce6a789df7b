"""What is compared."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Condition:
    flags: str = ""
    profile: dict[str, Any] | None = None  # fields that replace those of the default profile


CONDITIONS = {
    "clean": Condition("--pida-mix 0"),
    "paper": Condition("--pida-profile paper --pida-mix 0.5"),
    "control": Condition("--pida-rate 0"),
    "frequent": Condition("--pida-table frequent"),
    "default": Condition(),
}

_EVEN_MIXTURE = {"base": {"phowhisper": 1, "wav2vec2": 1, "whisper": 1}}
VARIANTS = {
    **{name: CONDITIONS[name] for name in ("clean", "control", "frequent", "default")},
    "louder": Condition("--pida-mix 0.75 --pida-k 10 --pida-rate 0.12", _EVEN_MIXTURE),
    "loudest": Condition("--pida-mix 1 --pida-k 20 --pida-rate 0.16", _EVEN_MIXTURE),
}
