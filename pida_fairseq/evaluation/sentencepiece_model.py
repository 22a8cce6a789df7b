"""The SentencePiece model that a fairseq dictionary was made with, for training and evaluation alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pida_fairseq.errors import PidaError, require
from pida_fairseq.evaluation.language_tags import is_tag

_MAX_MODEL_BYTES = 1 << 26
# The share of the dictionary that a model must know. Less will do if it is named or cuts a sample of the corpus
# rightly, since a joined dictionary may come from two models.
_KNOWN_IF_FOUND, _KNOWN_IF_VOUCHED_FOR = 0.9, 0.25


@dataclass(frozen=True)
class SentencePieceModel:
    path: Path
    processor: Any

    @classmethod
    def load(cls, path: Path) -> "SentencePieceModel":
        sentencepiece = require("sentencepiece", "fairseq")
        try:
            if path.stat().st_size > _MAX_MODEL_BYTES:
                raise OSError("it is over 64 MiB")
            return cls(path, sentencepiece.SentencePieceProcessor(model_file=str(path)))
        except (OSError, RuntimeError, ValueError) as error:
            raise PidaError(f"cannot read the SentencePiece model {path}: {error}") from error

    def __call__(self, text: str) -> list[str]:
        return self.processor.encode(text, out_type=str)

    def share_known(self, symbols: Sequence[str]) -> float:
        # A corpus has rare characters that its model lacks.
        pieces = [symbol for symbol in symbols if len(symbol) > 1 and not is_tag(symbol)]
        unknown = self.processor.piece_to_id(pieces).count(self.processor.unk_id())
        return 1 - unknown / max(1, len(pieces))

    def share_reproduced(self, sample: Sequence[list[str]]) -> float:
        return sum(self(self.processor.decode_pieces(pieces)) == pieces for pieces in sample) / max(1, len(sample))


def find_sentencepiece(
    symbols: Sequence[str], named: Path | None, folders: Sequence[Path], sample: Sequence[list[str]] = ()
) -> SentencePieceModel | None:
    """The model that fits a dictionary's `symbols`, if there is one.

    It is the `named` file, or else the best `*.model` in or above one of `folders`. Where the corpus is at hand,
    `sample` holds some of its sentences as pieces, and a model that is found must cut most of them alike.
    """
    if named:
        model = SentencePieceModel.load(named)
        return model if model.share_known(symbols) >= _KNOWN_IF_VOUCHED_FOR else None
    ranks = {}
    for path in files_near(folders, "*.model"):
        try:
            model = SentencePieceModel.load(path)
        except PidaError:  # other programs name their files .model too
            continue
        reproduced, known = model.share_reproduced(sample), model.share_known(symbols)
        if (reproduced > 0.5 and known >= _KNOWN_IF_VOUCHED_FOR) if sample else known >= _KNOWN_IF_FOUND:
            ranks[model] = reproduced, known, -len(model.processor)  # a larger model would cut text otherwise
    return max(ranks, key=ranks.__getitem__, default=None)


def files_near(folders: Sequence[Path], *patterns: str) -> list[Path]:
    """The files that match in each of `folders` and in the folder above it, each once."""
    places = [place for folder in folders for place in (folder.resolve(), folder.resolve().parent)]
    found = (path.resolve() for place in places for pattern in patterns for path in sorted(place.glob(pattern)))
    return [path for path in dict.fromkeys(found) if path.is_file()]
