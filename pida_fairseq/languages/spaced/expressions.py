"""Find every run of chunks that holds a digit or a meaningful sign, so that none of its marks is lost."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from pida_fairseq.expression import Expression
from pida_fairseq.languages.spaced.amounts import AmountReader
from pida_fairseq.writing import split_punctuation

_MOST_CHUNKS = 12
_DASHES = frozenset("-–−")
_LINKS = _DASHES | frozenset(",.:/")  # that a tokeniser sets apart from the digits on both sides
_SIGN = re.compile(r"[\d%‰°′″½⅓⅔¼¾²³]|&[lg]t;|\([-–]\)")
_NEGATIVE = re.compile(r"\W*(?:[^\W\d_]{1,2}|[^\W\d_]*[A-Z][^\W\d_]*[A-Z][^\W\d_]*)[-–][,.;)]*")  # Rh-, HBsAg-
# What a tokeniser cuts off a word. Without its apostrophe, don 't would be no negation.
_CLITIC = re.compile(r"(?:['’]|&apos;)(?:t|s|d|m|re|ve|ll)|n(?:['’]|&apos;)t?", re.IGNORECASE)
_NUMERO = re.compile(r"\W*[Nn][Oo]\.")  # without its stop, No. 7 would be a negation
_OPENING = re.compile(r"(?:[(\[\"'“‘„«‹¿¡]|&quot;|&apos;)*")
_CLOSING = re.compile(r"(?:[)\]\"”“»›,.;:!?…]|(?<!\d)['’])*$")


def _holds_sign(chunk: str) -> bool:
    return bool(_SIGN.search(chunk)) or any(unicodedata.category(mark) in ("Sm", "Sc") for mark in chunk)


class ExpressionFinder:
    def __init__(self, reader: AmountReader, unit_words: frozenset[str]) -> None:
        self._reader, self._unit_words = reader, unit_words
        self._is_core = lru_cache(maxsize=1 << 14)(self._is_core_chunk)
        self._expression = lru_cache(maxsize=1 << 15)(self._read)

    def may_start(self, chunk: str) -> bool:
        if _NUMERO.fullmatch(chunk):
            return True
        if chunk.isalpha() or (chunk[-1:] in ",.)" and chunk[:-1].isalpha()):  # nearly all
            return False
        return chunk in _DASHES or bool(_CLITIC.fullmatch(chunk)) or self._is_core(chunk)

    def at(self, chunks: Sequence[str], at: int) -> Expression | None:
        first, last = chunks[at], min(len(chunks), at + _MOST_CHUNKS)
        following = chunks[at + 1] if at + 1 < len(chunks) else ""
        if _CLITIC.fullmatch(first):
            return Expression(1, "", "", [])
        if first in _DASHES:
            if not (following[:1].isdigit() or following == ")" or _is_acronym(chunks[at - 1] if at else "")):
                return None
        elif _NUMERO.fullmatch(first) and following[:1].isdigit():
            return Expression(1, first[:-3], "", [])
        elif not self._is_core(first):
            return None
        end = at + 1
        while end < last and (step := self._continuation(chunks, end)):
            end += step
        cue = chunks[at - 1].lower() if at else ""
        return self._expression(tuple(chunks[at:end]), cue in self._reader.year_cues, end == len(chunks))

    def _is_core_chunk(self, chunk: str) -> bool:
        if _holds_sign(chunk) or _NEGATIVE.fullmatch(chunk):
            return True
        return "/" in chunk and not self._unit_words.isdisjoint(split_punctuation(chunk)[1].lower().split("/"))

    def _continuation(self, chunks: Sequence[str], end: int) -> int:
        """How many chunks from `end` on belong to the expression before them."""
        before, chunk = chunks[end - 1], chunks[end]
        if before[-1:] in ",.;:!?)" and not before.endswith(("&lt;", "&gt;")):
            return 0
        if chunk in _LINKS:
            after = chunks[end + 1] if end + 1 < len(chunks) else ""
            is_between_digits = before[-1:].isdigit() and after[:1].isdigit()
            is_between_units = chunk == "/" and after.lower() in self._unit_words
            return 2 if is_between_digits or is_between_units else 0
        if chunk.startswith(("(", "[")) or any(mark in chunk for mark in "{}@") or _is_tag(chunk):
            return 0
        is_unit = before[-1:].isdigit() and self._may_be_unit(chunk)
        return int(is_unit or (not chunk.isalpha() and self._is_core(chunk)))

    def _may_be_unit(self, chunk: str) -> bool:
        """Where no units are listed, any word may be one."""
        return not self._unit_words or split_punctuation(chunk)[1] in self._reader.followers

    def _read(self, chunks: tuple[str, ...], follows_year_cue: bool, ends_sentence: bool) -> Expression:
        text = " ".join(chunks)
        prefix, suffix = _OPENING.match(chunks[0])[0], _CLOSING.search(chunks[-1][-20:])[0]  # type: ignore[index]
        if suffix.startswith(";") and text.removesuffix(suffix).endswith(("&lt", "&gt", "&quot", "&apos")):
            suffix = suffix[1:]
        if "'" in text[len(prefix) : -1] and suffix[:1] in ('"', "”"):  # feet and inches
            suffix = suffix[1:]
        core = text[len(prefix) : len(text) - len(suffix)]
        if "(" in core or core in _DASHES or not core:  # the brackets of (-) are its own
            return Expression(len(chunks), "", suffix[suffix.rfind(")") + 1 :] if core else "", [])
        if suffix == "." and not ends_sentence and self._reader.may_be_ordinal(core):
            return Expression(len(chunks), prefix, "", [])
        return Expression(len(chunks), prefix, suffix, self._reader.scripts(core, follows_year_cue))


def _is_acronym(chunk: str) -> bool:
    """As before the minus of a tokenised HIV -."""
    return chunk == "Rh" or (chunk.isupper() and chunk.isalpha() and chunk != "I")


def _is_tag(chunk: str) -> bool:
    return bool(re.search(r"(?:<|&lt;)/?[A-Za-z]|://|__|%[sd(]", chunk))
