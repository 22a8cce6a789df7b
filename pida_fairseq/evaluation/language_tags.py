"""How models and dictionaries name languages, for training and evaluation alike."""

import re

from pida_fairseq.languages.codes import named_by

# Language tags and <mask> come at a dictionary's end, where fairseq's `nspecial` misses them. <0xNN> is a byte of text.
_NOT_TEXT = re.compile(r"\[[A-Za-z][\w-]*\]|__[\w-]+__|<(?!0x)[\w/:-]+>|madeupword\d+", re.ASCII)


def is_tag(symbol: str) -> bool:
    """Whether a dictionary's symbol is a language tag or another mark that stands for no text."""
    return bool(_NOT_TEXT.fullmatch(symbol))


def names_language(code: str | None, language: str) -> bool:
    """Whether a model's `code`, such as `vi_VN`, `vie_Latn` or `VN`, stands for the two-letter `language`."""
    return named_by(code) == language
