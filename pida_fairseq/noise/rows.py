"""A batch's rows once spoken, and their layout, in which Hear fills every row exactly."""

from dataclasses import dataclass

import numpy as np
import torch

from pida_fairseq.errors import PidaError
from pida_fairseq.noise.channel import Speech
from pida_fairseq.noise.splice import FIELDS, SpokenBatch, run_places
from pida_fairseq.noise.vocabulary import Vocabulary

# A word's pieces travel as the bytes of 32-bit ids, which Python splits, looks up and joins faster than lists.
PIECE = np.dtype("<i4")


@dataclass(frozen=True)
class Columns:
    """Where each row's parts start: a head of tags, words, and a tail of tags. A clean row is all head."""

    head: np.ndarray
    words: np.ndarray
    tail: np.ndarray
    end: np.ndarray

    @property
    def tags(self) -> np.ndarray:
        return self.words - self.head + self.end - self.tail


def find_columns(tokens: np.ndarray, chosen: np.ndarray, vocabulary: Vocabulary) -> Columns:
    if tokens.min() < 0 or tokens.max() >= len(vocabulary.pieces):
        size = len(vocabulary.pieces)
        raise PidaError(f"a token is not in the tokenizer's vocabulary of {size}; give source ids only")

    def span(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return mask.argmax(1), (tokens.shape[1] - mask[:, ::-1].argmax(1)) * mask.any(1)

    head, end = span(tokens != vocabulary.pad)
    words, tail = span(vocabulary.is_text[tokens] & chosen[:, None])
    return Columns(head, np.where(tail, words, end), np.where(tail, tail, end), end)


@dataclass
class SaidRows:
    tokens: np.ndarray  # the batch as it came
    columns: Columns
    firsts: np.ndarray  # each row's first word, and one past the last word
    pieces: list[bytes]  # of each word
    sizes: np.ndarray  # of each word
    growth: np.ndarray  # of each word, when it is heard
    first_forms: np.ndarray  # of each word: where `PieceTensor` has the substitutes in its case
    speech: Speech

    def lengths(self) -> np.ndarray:
        """Of each row, once heard."""
        word_ends = np.append(0, (self.sizes + self.growth).cumsum())
        return self.columns.tags + np.diff(word_ends[self.firsts])

    def settle(self, place: int, pieces: bytes) -> None:
        """Decide a word on the host, and leave Hear nothing to do with it."""
        self.pieces[place], self.sizes[place], self.growth[place] = pieces, len(pieces) // PIECE.itemsize, 0
        self.speech.qualities[place] = 0


def lay_out(said: SaidRows, order: np.ndarray, pad: int, left_pad: bool, multiple: int) -> SpokenBatch:
    lengths = said.lengths()
    width = int(lengths.max() + -lengths.max() % multiple)
    pieces, word_ends = _padded_pieces(said, order, pad, width - lengths, left_pad)
    words = run_places(said.firsts[order], np.diff(said.firsts)[order], said.firsts[-1])
    words = words[(said.speech.marks["row"] * said.speech.qualities)[words] > 0]  # those that Hear may touch
    runs = _runs(said, words, np.append(word_ends[words], len(pieces)))
    return SpokenBatch(torch.from_numpy(np.concatenate([pieces, runs.ravel()])), runs.shape[1], len(order), width)


def _padded_pieces(
    said: SaidRows, order: np.ndarray, pad: int, padding: np.ndarray, left_pad: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The rows' pieces, one row after another, and where each word ends among them."""
    columns, spoken = said.columns, np.frombuffer(b"".join(said.pieces), PIECE)
    pool = np.concatenate([spoken, said.tokens.ravel(), np.full(padding.max(), pad)])
    old_rows = len(spoken) + np.arange(len(order)) * said.tokens.shape[1]
    pads = np.full(len(order), len(spoken) + said.tokens.size)
    word_ends = said.sizes.cumsum()
    bodies = np.append(0, word_ends)[said.firsts]
    parts = [  # of a row: each one's start in the pool, and its size
        (pads, padding * left_pad),
        (old_rows + columns.head, columns.words - columns.head),
        (bodies[:-1], np.diff(bodies)),
        (old_rows + columns.tail, columns.end - columns.tail),
        (pads, padding * (not left_pad)),
    ]
    starts, sizes = np.transpose(parts, (1, 2, 0))[:, order].reshape(2, -1)
    new_bodies = np.empty(len(order), np.int64)
    new_bodies[order] = sizes.cumsum()[1 :: len(parts)]  # where each head ends
    moves = (new_bodies - bodies[:-1]).repeat(np.diff(said.firsts))
    return pool[run_places(starts, sizes, sizes.sum())], word_ends + moves


def _runs(said: SaidRows, words: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """`[field, run]`: a run that ends with each of the `words`, and one for the rest of the batch."""
    runs, speech = np.zeros((FIELDS, len(ends)), np.int64), said.speech
    cells, qualities, hashes, first_forms, starts, lengths, word_lengths = runs
    cells[:-1], qualities[:-1], hashes[:-1] = speech.cells[words], speech.qualities[words], speech.hashes[words]
    first_forms[:-1], word_lengths[:-1] = said.first_forms[words], said.sizes[words]
    starts[1:], lengths[:] = ends[:-1], np.diff(ends, prepend=0)
    return runs
