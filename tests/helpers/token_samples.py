"""A small SentencePiece model, and batches of its tokens."""

import io

import sentencepiece
import torch
from noise_samples import SENTENCES

from pida_fairseq import TokenNoise
from pida_fairseq.noise.vocabulary import Vocabulary

UNK, PAD, EOS, TAG = 0, 1, 2, 3


def train_model():
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(SENTENCES), model_writer=model, vocab_size=700, model_type="bpe", byte_fallback=True,
        pad_id=PAD, bos_id=-1, eos_id=EOS, control_symbols="[vi]", minloglevel=2,
    )  # fmt: skip
    return sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())


MODEL = train_model()
PIECES = [MODEL.id_to_piece(index) for index in range(len(MODEL))]


def segment(text):
    return MODEL.encode(text, out_type=str)


def renderer(noise, **options):
    return TokenNoise(noise, Vocabulary(PIECES, [EOS, TAG], PAD, UNK, segment), **options)


def encoded(sentences):
    return [[TAG, *row, EOS] for row in MODEL.encode(sentences)]


def padded(rows, left=False, width=0):
    width = max(width, *map(len, rows))
    rows = [[PAD] * (width - len(row)) + row if left else row + [PAD] * (width - len(row)) for row in rows]
    return torch.tensor(rows, dtype=torch.int64)
