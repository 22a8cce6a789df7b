"""Noise that looks like speech recognition output, for training translation models."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pida_fairseq.analysis.findings import analyze
    from pida_fairseq.analysis.fit import fit
    from pida_fairseq.errors import PidaError
    from pida_fairseq.evaluation.scoring import score
    from pida_fairseq.noise.text import Noise
    from pida_fairseq.noise.tokens import TokenNoise

__all__ = ["Noise", "PidaError", "TokenNoise", "analyze", "fit", "score"]

# Imported on first use, so that text needs no torch and `pida --help` no numpy.
_HOMES = {
    "Noise": ("noise.text", "Noise"),
    "PidaError": ("errors", "PidaError"),
    "TokenNoise": ("noise.tokens", "TokenNoise"),
    "__version__": ("version", "VERSION"),
    "analyze": ("analysis.findings", "analyze"),
    "fit": ("analysis.fit", "fit"),
    "score": ("evaluation.scoring", "score"),
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, attribute = _HOMES[name]
    return getattr(import_module(f"{__name__}.{module}"), attribute)
