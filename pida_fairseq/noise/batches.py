"""The kernel on a padded batch, on one device: find its words, keep rows within limits, and pad it again."""

import threading
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pida_fairseq.errors import PidaError
from pida_fairseq.noise import kernel
from pida_fairseq.noise.arrays import Array, Arrays
from pida_fairseq.noise.channel import Channel
from pida_fairseq.noise.keys import span_keys
from pida_fairseq.noise.lexicon import Lexicon
from pida_fairseq.noise.vocabulary import Vocabulary

_OPENS, _CLOSES, _IS_TEXT = 1, 2, 4


class Shape(NamedTuple):
    max_length: int
    max_growth: float
    left_pad: bool
    pad_to_multiple_of: int


class Corrupted(NamedTuple):
    tokens: Any
    lengths: Any
    misheard_words: Any = 0  # this and the next are counted on request, and stay on the device
    spoken_words: Any = 0


class BatchRenderer:
    def __init__(self, channel: Channel, vocabulary: Vocabulary, shape: Shape, xp: Arrays) -> None:
        self.vocabulary, self.shape, self._lock = vocabulary, shape, threading.Lock()
        self.lexicon = Lexicon(channel, vocabulary.encode, "i")
        self.move_to(xp)

    def move_to(self, xp: Arrays) -> None:
        """Take the words learnt so far to another device."""
        vocabulary = self.vocabulary
        flags = vocabulary.opens * _OPENS | vocabulary.closes * _CLOSES | vocabulary.is_text * _IS_TEXT
        with self._lock:
            self.xp, self._flags, self._hashing = xp, xp.put(flags.astype(np.uint8)), xp.put(vocabulary.hashing)
            self._room = xp.zeros(0)  # by length, how much a row may grow
            self.lexicon.move_to(xp)

    def __call__(self, tokens: Array, ids: Array, epoch: int, rows: np.ndarray | None, count: bool) -> Corrupted:
        with self._lock:
            return self._corrupt(tokens, ids, epoch, rows, count)

    def _corrupt(self, tokens: Array, ids: Array, epoch: int, rows: np.ndarray | None, count: bool) -> Corrupted:
        xp, lexicon, pad = self.xp, self.lexicon, self.vocabulary.pad
        batch, time = tokens.shape
        # Padding before and after every row keeps words apart, and gives the GPU's filler an inert place.
        flat = xp.zeros(batch * (time + 1) + 2) + pad
        flat[1:-1].reshape(batch, time + 1)[:, :time] = tokens
        row_bounds = xp.arange(0, (batch + 1) * (time + 1), time + 1)  # the padding before each row
        before, after = xp.margins(tokens != pad)
        firsts = row_bounds[:-1] + before + 1
        clean_lengths = (time - before - after) * (xp.take(flat, firsts) != pad)

        words = self._find_words(flat, row_bounds, time + 1)
        if words is None:
            return Corrupted(tokens + 0, clean_lengths)
        if rows is not None:
            words.keys *= xp.take(xp.put(rows), words.rows)
        entries, unknown = lexicon.find(words.keys)
        # Asking a GPU about unknown words would stall it, so it goes on as if there were none, and asks at the end.
        unknown_count = xp.count(unknown)
        must_learn = not xp.is_remote and unknown_count
        while True:
            if must_learn:
                entries = kernel.learn(lexicon, words, entries, unknown, partial(self._spell, flat))
                unknown_count = unknown_count * 0
            edits = kernel.draw(lexicon, words, entries, ids, epoch)
            growth = edits.growth(lexicon, batch)
            refused = edits.emptied_rows(lexicon, words) | (growth > xp.take(self._room_up_to(time), clean_lengths))
            growth *= ~refused
            lengths, shifts = clean_lengths + growth, xp.running_sum(growth)
            must_learn, refusals, width, grown, left, right = xp.read(
                unknown_count, xp.count(refused), xp.largest(lengths), shifts[-1], xp.count(before), xp.count(after)
            )
            if not must_learn:
                break
        if refusals:
            edits.cancel(lexicon, refused)
        spliced = kernel.splice(lexicon, flat, edits, len(flat) + grown)
        left_pad = left > 0 if (left > 0) != (right > 0) else self.shape.left_pad
        noisy = self._pad(spliced, firsts + shifts - growth, lengths, width, left_pad)
        if not count:
            return Corrupted(noisy, lengths)
        misheard = xp.count(xp.sum_by(edits.words, edits.misheard, len(entries)) > 0)
        return Corrupted(noisy, lengths, misheard, xp.count(lexicon.words.records(entries)[3]))

    def _find_words(self, flat: Array, row_bounds: Array, row_size: int) -> kernel.Words | None:
        xp = self.xp
        if not xp.is_remote and xp.largest(flat.view(np.uint64)) >= len(self._flags):  # a GPU checks its own indices
            raise PidaError(f"a token is not in the tokenizer's vocabulary of {len(self._flags)}; give source ids only")
        flags = xp.take(self._flags, flat)
        is_text, is_edge = flags >= _IS_TEXT, (flags[:-1] & _CLOSES | flags[1:] & _OPENS) > 0
        befores, lasts = xp.nonzero(is_edge & is_text[1:]), xp.nonzero(is_edge & is_text[:-1])
        if not len(befores):
            return None
        hashes, powers, inverses, _ = xp.fields(xp.take(self._hashing, flat))
        keys = span_keys(xp, hashes * xp.running_product(powers), xp.running_product(inverses), befores, lasts)
        rows = (lasts - 1) // row_size
        return kernel.Words(befores + 1, lasts + 1, rows, xp.search(befores, row_bounds), keys)

    def _spell(self, flat: Array, starts: list[int], ends: list[int]) -> list[str]:
        pieces = self.xp.get(flat)
        return [self.vocabulary.spell(pieces[start:end].tolist()) for start, end in zip(starts, ends, strict=True)]

    def _room_up_to(self, length: int) -> Array:
        if len(self._room) <= length:
            lengths = np.arange(2 * length)
            longest = np.minimum(lengths * self.shape.max_growth, self.shape.max_length).astype(np.int64)
            self._room = self.xp.put(np.maximum(0, longest - lengths))
        return self._room

    def _pad(self, pieces: Array, firsts: Array, lengths: Array, width: int, left_pad: bool) -> Array:
        width += -width % self.shape.pad_to_multiple_of
        if left_pad:
            places = self.xp.arange(-width, 0)
            firsts, is_inside = firsts + lengths, places >= -lengths[:, None]
        else:
            places = self.xp.arange(width)
            is_inside = places < lengths[:, None]
        cells = (firsts[:, None] + places) * is_inside  # piece 0 is padding
        return self.xp.take(pieces, cells.ravel()).reshape(cells.shape)
