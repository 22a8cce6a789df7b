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

VARIANTS = {
    **{name: CONDITIONS[name] for name in ("clean", "control", "frequent", "default")},
    **{f"mix-{mix}": Condition(f"--pida-mix {mix}") for mix in (0.5, 1)},
}
