"""The paper's classes of substitution, plus `number`."""

from functools import lru_cache

from pida_fairseq.analysis.likeness import kind
from pida_fairseq.languages.protocol import Language

SOUND_CATEGORIES = ("vowel", "consonant", "tone")
CATEGORIES = (*SOUND_CATEGORIES, "foreign", "number", "unrelated", "orthographic")


@lru_cache(maxsize=1 << 16)
def classify(said: str, heard: str, language: Language) -> str:
    """The class of one substitution. docs/analysis.md gives the rule."""
    if language.key(said) == language.key(heard):
        return "orthographic"
    if "number" in (kind(said, language), kind(heard, language)) or "%" in (said, heard):
        return "number"
    return language.phonology.classify(said, heard)
