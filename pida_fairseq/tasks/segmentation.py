"""How the source side was cut into pieces: read from the dictionary, with the user's SentencePiece model if found."""

import logging
import re
from functools import partial
from pathlib import Path
from typing import Any

from pida_fairseq.errors import PidaError, require
from pida_fairseq.noise.vocabulary import Segmenter, Vocabulary

logger = logging.getLogger(__name__)

# Language tags and <mask> come at the dictionary's end, where `nspecial` misses them. <0xNN> is a byte of text.
_TAG = re.compile(r"\[[A-Za-z][\w-]*\]|__[\w-]+__|<(?!0x)[\w/:-]+>|madeupword\d+", re.ASCII)
_MAX_MODEL_BYTES = 1 << 26


def read_vocabulary(dictionary: Any) -> Vocabulary:
    tags = [index for index, symbol in enumerate(dictionary.symbols) if _TAG.fullmatch(symbol)]
    special = [*range(dictionary.nspecial), *tags]
    return Vocabulary(dictionary.symbols, special, dictionary.pad(), dictionary.unk(), None)


def find_segmenter(
    vocabulary: Vocabulary, given: str | None, folder: Path, sample: list[list[int]]
) -> Segmenter | None:
    """The model that is given, or else the one in or beside `folder` that best reproduces the sample."""
    if vocabulary.segmentation != "sentencepiece":
        logger.info("source segmentation: %s", vocabulary.segmentation)
        return None
    if given:
        logger.info("source segmentation: sentencepiece, by %s", given)
        return _load(Path(given))
    sentences = [[token for token in tokens if vocabulary.is_text[token]] for tokens in sample]
    expected = [(vocabulary.decode(tokens), [vocabulary.pieces[token] for token in tokens]) for tokens in sentences]
    best, most, name = None, len(sample) // 2, "longest match (give --sentencepiece-model to cut new words exactly)"
    for path in (*sorted(folder.glob("*.model")), *sorted(folder.resolve().parent.glob("*.model"))):
        try:
            segment = _load(path)
        except PidaError:  # other programs name their files .model too
            continue
        if (matches := sum(segment(text) == pieces for text, pieces in expected)) > most:
            best, most, name = segment, matches, str(path)
    logger.info("source segmentation: sentencepiece, by %s", name)
    return best


def _load(path: Path) -> Segmenter:
    sentencepiece = require("sentencepiece", "fairseq")
    try:
        if path.stat().st_size > _MAX_MODEL_BYTES:
            raise OSError("it is over 64 MiB")
        return partial(sentencepiece.SentencePieceProcessor(model_file=str(path)).encode, out_type=str)
    except (OSError, RuntimeError, ValueError) as error:
        raise PidaError(f"cannot read the SentencePiece model {path}: {error}") from error
