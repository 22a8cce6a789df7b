"""Raw text to the symbols of a fairseq dictionary and back. A checkpoint seldom records how its text was prepared."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pida_fairseq.errors import PidaError, require
from pida_fairseq.evaluation.cache import file_digest
from pida_fairseq.files import read_text

_NOT_TEXT = re.compile(r"<\w+>|</s>|\[\w+\]|__\w+__|madeupword\d+")
_WORD_WITH_COMMA = re.compile(r"[^\W\d],$")
# The share of the dictionary that its SentencePiece model must know. A joined dictionary may come from two models.
_KNOWN_IF_FOUND, _KNOWN_IF_NAMED = 0.9, 0.25


class Preparation:
    """Reads the preparation off the source dictionary: its subword marks, its case and its punctuation."""

    def __init__(self, symbols: Sequence[str], subwords: Path | None, folders: Sequence[Path]) -> None:
        words = [symbol for symbol in symbols if not _NOT_TEXT.fullmatch(symbol)]
        self.lower_case = all(word == word.lower() for word in words)
        self.sentencepiece = self.bpe = self.moses = None
        self.escapes = any("&apos;" in word or "&quot;" in word for word in words)
        if any(word.startswith("▁") for word in words):
            candidates = [subwords] if subwords else _find(folders, "*.model")
            share = _KNOWN_IF_NAMED if subwords else _KNOWN_IF_FOUND
            subwords, self.sentencepiece = _matching_sentencepiece(candidates, words, share)
            is_tokenised = self.escapes
        else:
            if any(word.endswith("@@") for word in words):
                subwords = subwords or _only_codes(folders)
                self.bpe = _load_codes(subwords)
            is_tokenised = "," in words and sum(map(bool, map(_WORD_WITH_COMMA.search, words))) < len(words) / 1000
        if is_tokenised:
            sacremoses = require("sacremoses", "fairseq")
            self.moses = sacremoses.MosesTokenizer("en"), sacremoses.MosesDetokenizer("en")
        self.identity = file_digest(subwords) if subwords else None

    def encode(self, text: str) -> list[str]:
        if self.lower_case:
            text = text.lower()
        if self.moses:
            text = self.moses[0].tokenize(self.moses[1].unescape_xml(text), escape=self.escapes, return_str=True)
        if self.sentencepiece:
            return self.sentencepiece.encode(text, out_type=str)
        return (self.bpe.segment(text) if self.bpe else text).split()

    def decode(self, symbols: list[str]) -> str:
        if self.sentencepiece:
            # A piece that only the target side's model knows comes back with its mark.
            text = (self.sentencepiece.decode_pieces(symbols) if symbols else "").replace("▁", " ")
        else:
            text = f"{' '.join(symbols)} ".replace("@@ ", "")
        return self.moses[1].detokenize(text.split()) if self.moses else text


def _find(folders: Sequence[Path], *patterns: str) -> list[Path]:
    found = (path.resolve() for folder in folders for pattern in patterns for path in sorted(folder.glob(pattern)))
    return [path for path in dict.fromkeys(found) if path.is_file()]


def _matching_sentencepiece(candidates: Sequence[Path], words: Sequence[str], share: float) -> tuple[Path, Any]:
    """The model that knows most of the dictionary, and the smallest such: a larger one would cut text otherwise."""
    sentencepiece = require("sentencepiece", "fairseq")
    pieces = [word for word in words if len(word) > 1]  # a corpus has rare characters that its model lacks
    matches = []
    for path in candidates:
        try:
            model = sentencepiece.SentencePieceProcessor(model_file=str(path))
        except (OSError, RuntimeError):  # other tools name their files *.model too
            continue
        known = sum(piece_id != model.unk_id() for piece_id in model.piece_to_id(pieces))
        if known >= share * len(pieces):
            matches.append((-known, len(model), path, model))
    if not matches:
        tried = f" (tried {', '.join(map(str, candidates))})" if candidates else ""
        raise PidaError(f"found no SentencePiece model that fits the dictionary{tried}; name it with --subwords FILE")
    return min(matches, key=lambda match: match[:3])[2:]


def _only_codes(folders: Sequence[Path]) -> Path:
    found = _find(folders, "code", "*codes")
    if len(found) != 1:
        raise PidaError("the dictionary holds subword-nmt pieces; name their codes with --subwords FILE")
    return found[0]


def _load_codes(path: Path) -> Any:
    codes = read_text(path).replace("\r\n", "\n")
    # subword-nmt ends the process on a line that it cannot read.
    if not codes or any(len(line.strip(" ").split(" ")) != 2 for line in codes.rstrip("\n").split("\n")):
        raise PidaError(f"{path} is not a file of subword-nmt codes, two symbols a line; name one with --subwords")
    return require("subword_nmt.apply_bpe", "fairseq").BPE(io.StringIO(codes))
