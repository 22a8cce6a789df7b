"""Raw text to the symbols of a fairseq dictionary and back. A checkpoint seldom records how its text was prepared."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pida_fairseq.errors import PidaError, require
from pida_fairseq.evaluation.cache import file_digest
from pida_fairseq.evaluation.corpus_habits import CompoundJoiner, Truecaser
from pida_fairseq.evaluation.language_tags import is_tag
from pida_fairseq.evaluation.sentencepiece_model import files_near, find_sentencepiece
from pida_fairseq.files import read_text

_WORD_WITH_COMMA = re.compile(r"[^\W\d],$")


class Preparation:
    """Reads the preparation off the source dictionary: its subword marks, its case and its punctuation."""

    def __init__(
        self, symbols: Sequence[str], subwords: Path | None, folders: Sequence[Path], counts: Sequence[int] = ()
    ) -> None:
        words = [symbol for symbol in symbols if not is_tag(symbol)]
        self.lower_case = all(word == word.lower() for word in words)
        self.sentencepiece = self.bpe = self.moses = None
        self.escapes = any("&apos;" in word or "&quot;" in word for word in words)
        if any(word.startswith("▁") for word in words):
            model = find_sentencepiece(words, subwords, folders)
            if not model:
                tried = f" (tried {subwords})" if subwords else ""
                raise PidaError(
                    f"found no SentencePiece model that fits the dictionary{tried}; name it with --subwords FILE"
                )
            subwords, self.sentencepiece = model.path, model.processor
            is_tokenised = self.escapes
        else:
            if any(word.endswith("@@") for word in words):
                subwords = subwords or _only_codes(folders)
                self.bpe = _load_codes(subwords)
            is_tokenised = "," in words and sum(map(bool, map(_WORD_WITH_COMMA.search, words))) < len(words) / 1000
        if is_tokenised:
            sacremoses = require("sacremoses", "fairseq")
            self.moses = sacremoses.MosesTokenizer("en"), sacremoses.MosesDetokenizer("en")
        self.join_compounds = CompoundJoiner(words)
        self.truecase = Truecaser(dict(zip(symbols, counts, strict=False)))
        self.is_truecased = self.truecase.is_needed and is_tokenised and not self.lower_case
        self.identity = file_digest(subwords) if subwords else None

    def encode(self, text: str) -> list[str]:
        if self.lower_case:
            text = text.lower()
        if self.moses:
            text = self.moses[0].tokenize(self.moses[1].unescape_xml(text), escape=self.escapes, return_str=True)
        if self.join_compounds.is_needed:
            text = self.join_compounds(text)
        if self.is_truecased:
            text = self.truecase(text)
        if self.sentencepiece:
            return self.sentencepiece.encode(text, out_type=str)
        return (self.bpe.segment(text) if self.bpe else text).split()

    def decode(self, symbols: list[str]) -> str:
        if self.sentencepiece:
            # A piece that only the target side's model knows comes back with its mark.
            text = (self.sentencepiece.decode_pieces(symbols) if symbols else "").replace("▁", " ")
        else:
            text = f"{' '.join(symbols)} ".replace("@@ ", "")
        if self.is_truecased:
            text = text[:1].upper() + text[1:]
        return self.moses[1].detokenize(text.split()) if self.moses else text


def _only_codes(folders: Sequence[Path]) -> Path:
    found = files_near(folders, "code", "*codes")
    if len(found) != 1:
        raise PidaError("the dictionary holds subword-nmt pieces; name their codes with --subwords FILE")
    return found[0]


def _load_codes(path: Path) -> Any:
    codes = read_text(path).replace("\r\n", "\n")
    # subword-nmt ends the process on a line that it cannot read.
    if not codes or any(len(line.strip(" ").split(" ")) != 2 for line in codes.rstrip("\n").split("\n")):
        raise PidaError(f"{path} is not a file of subword-nmt codes, two symbols a line; name one with --subwords")
    return require("subword_nmt.apply_bpe", "fairseq").BPE(io.StringIO(codes))
