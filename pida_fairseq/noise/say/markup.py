"""Addresses, tags and placeholders, which never change, also with spaces inside."""

import re
from dataclasses import dataclass

from pida_fairseq.noise.say.words import MARKUP, Place, Word

# ｟ ｠ ￭ ￨ are OpenNMT's, and ⦅ ⦆ ■ │ are what a tokenizer's NFKC makes of them.
_MARKUP = re.compile(
    r"""[{}@\\|｟｠⦅⦆￭■￨│]|(?:<|&lt;)[/!?]?[A-Za-z][^<>]*(?:>|&gt;)|://|__|%[sd(]|%\d\$|\#\w*[^\W\d]|\[\[|\]\]
    |\b[a-z]{2,3}_[A-Z]{2}\b|\[[A-Z_]{3,}\d*\]|\$[A-Z_]{4,}
    |(?i:\bwww\.|\w\.(?:com?|net|org|edu|gov|info|io|vn|uk|tv)\b|\w\.[a-z]{2,}/\w)""",
    re.VERBOSE,
)
_SIGN = re.compile("[<>]|&(?:lt|gt|amp);")
_OPENER = re.compile(r"\{|[｟⦅]|\[\[|(?:<|&lt;)(?=[/!?]?[A-Za-z]|/?$)")
_CLOSERS = {"{": "}", "｟": "｠", "⦅": "⦆", "[[": "]]", "<": ">", "&lt;": "&gt;"}
_TAG_NAME = re.compile("/|[A-Za-z]")
_MAX_CHUNKS = 16


def is_markup(written: str, text: str) -> bool:
    """A zero-width space may stand between two words, so a chunk that it divides is not guessed at either."""
    return bool(_MARKUP.search(text)) or not text or (written.strip("\u200b").count("\u200b") > 0 and len(text) > 7)


def holds_sign(text: str) -> bool:
    """Whether the chunk holds a comparison that would pass as punctuation if no expression took it."""
    return bool(_SIGN.search(text))


@dataclass(slots=True)
class OpenMarkup:
    """A chunk that opens markup and does not close it, as in `{{ name }}` or `<a href="x">`."""

    closer: str
    is_bare_bracket: bool  # and so more likely "less than"

    def say(self, place: Place, draw: int) -> list[Word] | None:
        following = place.chunks[place.at + 1 : place.at + _MAX_CHUNKS]
        count = next((count for count, chunk in enumerate(following, 2) if self.closer in chunk), 0)
        if not count or (self.is_bare_bracket and not _TAG_NAME.match(following[0])):
            return None
        return [Word(text, MARKUP) for text in place.written[place.at : place.at + count]]


def spans_from(text: str) -> tuple[OpenMarkup, ...]:
    for found in _OPENER.finditer(text):
        if (closer := _CLOSERS[found[0]]) not in text[found.end() :]:
            return (OpenMarkup(closer, closer in (">", "&gt;") and found.end() == len(text)),)
    return ()
