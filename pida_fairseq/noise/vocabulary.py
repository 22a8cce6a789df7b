"""A tokenizer's pieces as bytes and word boundaries, and the way from a word back to pieces."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any, Literal

import numpy as np

from pida_fairseq.errors import PidaError

Segmentation = Literal["sentencepiece", "subword-nmt", "words"]
Segmenter = Callable[[str], Sequence[str]]

_WORD_START, _CONTINUES = "▁", "@@"
_BYTE_PIECE = re.compile("<0x([0-9A-F]{2})>")


def segmentation_of(pieces: Sequence[str]) -> Segmentation:
    """Read from the pieces themselves. One stray mark in a large dictionary of words decides nothing."""
    enough = max(1, len(pieces) // 500)

    def are_common(is_marked: Callable[[str], bool]) -> bool:
        return sum(map(is_marked, pieces)) >= enough

    if are_common(lambda piece: piece.startswith(_WORD_START)):
        return "sentencepiece"
    if are_common(lambda piece: piece.endswith(_CONTINUES)):
        return "subword-nmt"
    if are_common(lambda piece: piece.startswith(("Ġ", "##")) or piece.endswith("</w>")):
        raise PidaError(
            "byte-level BPE and WordPiece vocabularies are not supported on tokens; "
            "corrupt the text before it is tokenised, with Noise or pida augment"
        )
    return "words"


class Vocabulary:
    """`special` pieces belong to no word, while `placeholders` such as <mask> are words that never change.

    `segment` is the tokenizer's own way to cut text, where that is at hand.
    """

    def __init__(
        self,
        pieces: Sequence[str],
        special: Collection[int],
        pad: int,
        unk: int | None,
        segment: Segmenter | None,
        placeholders: Collection[int] = (),
    ) -> None:
        self.pieces, self.pad, self.segment = pieces, pad, segment
        self.segmentation = segmentation_of(pieces)
        self.is_text = np.ones(len(pieces), bool)
        self.is_text[[index for index in (*special, *placeholders, pad) if index != unk]] = False
        self.ids = {piece: index for index, piece in enumerate(pieces) if self.is_text[index] and index != unk}
        self.opens, self.closes = ~self.is_text, ~self.is_text
        if self.segmentation == "sentencepiece":
            self.opens |= [piece.startswith(_WORD_START) for piece in pieces]
            texts = [piece.removeprefix(_WORD_START) for piece in pieces]
        else:
            mark = _CONTINUES if self.segmentation == "subword-nmt" else ""
            texts = [piece.removesuffix(mark) for piece in pieces]
            self.closes |= [text == piece for text, piece in zip(texts, pieces, strict=True)]
        self.bytes = [
            bytes.fromhex(byte[1])
            if text.startswith("<0x") and (byte := _BYTE_PIECE.fullmatch(text))
            else text.encode()
            for text in texts
        ]
        for index in (*special, *placeholders, *([] if unk is None else [unk])):
            self.bytes[index] = b"<unk>"  # reads as a tag, so the word that holds it is left alone
        self.is_text[[index for index in placeholders if index != pad]] = True

    @classmethod
    def from_tokenizer(cls, tokenizer: Any) -> "Vocabulary":
        """From a Hugging Face tokenizer."""
        if tokenizer.pad_token_id is None:
            raise PidaError("the tokenizer has no padding token; set tokenizer.pad_token")
        tags = getattr(tokenizer, "lang_token_to_id", {})  # M2M-100 keeps these out of its vocabulary
        ids = {**tokenizer.get_vocab(), **tags}
        pieces = [""] * (max(ids.values()) + 1)
        for piece, index in ids.items():
            pieces[index] = piece
        added = tokenizer.added_tokens_decoder
        special = {*tokenizer.all_special_ids, *tags.values(), *(index for index in added if added[index].special)}
        placeholders = (added.keys() - special) | ({tokenizer.mask_token_id} - {None})
        segment = _HuggingFaceSegmenter(tokenizer)
        return cls(pieces, special, tokenizer.pad_token_id, tokenizer.unk_token_id, segment, placeholders)

    def spell(self, word: Sequence[int]) -> str:
        """The text of one word; empty, and so left alone, if its bytes are not text or a piece holds a space."""
        try:
            text = b"".join(map(self.bytes.__getitem__, word)).decode()
        except UnicodeDecodeError:
            return ""
        return "" if _WORD_START in text else text

    def decode(self, tokens: Sequence[int]) -> str:
        """A sentence without its special pieces."""
        text, closed = bytearray(), True
        for token in tokens:
            if self.is_text[token]:
                text += b" " * bool(closed or self.opens[token]) + self.bytes[token]
            closed = self.closes[token]
        return text.decode(errors="replace").strip()

    def encode(self, word: str) -> list[int] | None:
        """One word as pieces, never the unknown one; None if that cannot be done."""
        try:
            pieces = [self.ids[piece] for piece in self.segment(word)] if self.segment else None
        except KeyError:
            pieces = None
        return pieces or self._longest_match(word)

    def _longest_match(self, word: str) -> list[int] | None:
        if self.segmentation == "words":
            return [self.ids[word]] if word in self.ids else None
        if self.segmentation == "sentencepiece":
            word = _WORD_START + word
        mark = _CONTINUES if self.segmentation == "subword-nmt" else ""
        dead_ends = set()

        def rest_from(start: int) -> list[int] | None:
            if (last := self.ids.get(word[start:])) is not None:
                return [last]
            for end in range(len(word) - 1, start, -1):
                piece = self.ids.get(word[start:end] + mark)
                if piece is not None and end not in dead_ends and (rest := rest_from(end)):
                    return [piece, *rest]
            dead_ends.add(start)
            return None

        return rest_from(0)


class _HuggingFaceSegmenter:
    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self.backend = None
        if backend := getattr(tokenizer, "backend_tokenizer", None):
            # Its parts, since the whole keeps the padding and truncation of the user's last call.
            self.backend = (backend.normalizer, backend.pre_tokenizer, backend.model)

    def __reduce__(self) -> tuple[type, tuple]:
        return _HuggingFaceSegmenter, (self.tokenizer,)

    def __call__(self, text: str) -> Sequence[str]:
        if self.backend is None:
            return self.tokenizer.tokenize(text)
        normalizer, pre_tokenizer, model = self.backend
        text = normalizer.normalize_str(text) if normalizer else text
        words = pre_tokenizer.pre_tokenize_str(text) if pre_tokenizer else [(text, None)]
        return [token.value for word, _ in words for token in model.tokenize(word)]
