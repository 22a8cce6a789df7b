"""How the source side was cut into pieces: read from the dictionary, with the user's SentencePiece model if found."""

import logging
from pathlib import Path
from typing import Any

from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.language_tags import is_tag
from pida_fairseq.evaluation.sentencepiece_model import find_sentencepiece
from pida_fairseq.noise.vocabulary import Segmenter, Vocabulary

logger = logging.getLogger(__name__)


def read_vocabulary(dictionary: Any) -> Vocabulary:
    tags = [index for index, symbol in enumerate(dictionary.symbols) if is_tag(symbol)]
    special = [*range(dictionary.nspecial), *tags]
    return Vocabulary(dictionary.symbols, special, dictionary.pad(), dictionary.unk(), None)


def find_segmenter(
    vocabulary: Vocabulary, given: str | None, folder: Path, sample: list[list[int]]
) -> Segmenter | None:
    """The model that is given, or else the one in or beside `folder` that best reproduces the sample."""
    if vocabulary.segmentation != "sentencepiece":
        logger.info("source segmentation: %s", vocabulary.segmentation)
        return None
    pieces = [[vocabulary.pieces[token] for token in tokens if vocabulary.is_text[token]] for tokens in sample]
    model = find_sentencepiece(vocabulary.pieces, Path(given) if given else None, [folder], pieces)
    if given and not model:
        raise PidaError(f"the SentencePiece model {given} does not fit the dictionary; name the one that cut the data")
    method = model.path if model else "longest match (give --sentencepiece-model to cut new words exactly)"
    logger.info("source segmentation: sentencepiece, by %s", method)
    return model
