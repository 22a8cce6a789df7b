"""What is compared."""

from typing import Any, NamedTuple

from pida_fairseq.noise.profile import load_profile


class Condition(NamedTuple):
    flags: str = ""
    profile: dict[str, Any] | None = None  # fields that replace those of the default profile
    from_the_start: bool = False  # whether the base model, too, is trained with the default noise


_PAPER = load_profile("paper").recognisers[0]
_NO_NAMES = {"foreign_error": 0, "acronym_error": 0}
_EVEN_MARKING = {"algorithm": "paper", "rate": _PAPER.rate, "deletion_share": _PAPER.deletion_share, "bunching": 0}

CONDITIONS = {
    "clean": Condition("--pida-mix 0"),
    "paper": Condition("--pida-profile paper --pida-mix concat"),
    "control": Condition("--pida-rate 0"),
    "control+paper": Condition("--pida-table features", _EVEN_MARKING | _NO_NAMES),
    "frequent": Condition("--pida-table frequent"),
    "default": Condition(),
}

VARIANTS = {
    **{name: CONDITIONS[name] for name in ("clean", "control", "default")},
    "default-from-start": Condition(from_the_start=True),
    **{f"mix-{mix}": Condition(f"--pida-mix {mix}") for mix in (0.7, 0.9)},
    **{f"rate-{rate}": Condition(f"--pida-rate {rate}") for rate in (0.04, 0.12, 0.18)},
    "no-whisper": Condition(profile={"base": {"phowhisper": 1, "wav2vec2": 1}, "tone_marks": "hòa"}),
    "no-names": Condition(profile=_NO_NAMES),
    "no-syllables": Condition(profile={"syllable_error": 0}),
}
