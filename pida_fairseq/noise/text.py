"""The text renderer: the kernel on pieces that are bytes."""

import re
import threading
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pida_fairseq.errors import PidaError
from pida_fairseq.files import MAX_LINE_BYTES, FilePath
from pida_fairseq.neighbours.table import Table
from pida_fairseq.noise import kernel
from pida_fairseq.noise.channel import Channel, check_integer
from pida_fairseq.noise.keys import ByteKeys
from pida_fairseq.noise.lexicon import Lexicon
from pida_fairseq.noise.options import DEFAULT_K, DEFAULT_SEED, DEFAULT_TEMPERATURE
from pida_fairseq.noise.profile import Profile
from pida_fairseq.version import VERSION

_SPACE, _TAB, _NEWLINE = b" \t\n"
_ROW_END = b"\xff"  # no UTF-8 text holds it, while a sentence may hold a line feed
_ONE = np.array(1, np.uint8)
_BLOCK_BYTES = 1 << 17
# What else SentencePiece and str.split take for a space. One pattern for each first byte searches fastest.
_WIDE_SPACES = [
    (pattern[0], re.compile(pattern))
    for pattern in (
        b"\xc2[\x85\xa0]",
        b"\xe2(?:\x80[\x80-\x8b\xa8\xa9\xaf]|\x81\x9f)",
        b"\xe3\x80\x80",
        b"\xef\xbb\xbf",
    )
]


def sentence_ids(ids: Any, count: int) -> np.ndarray:
    array = np.asarray(ids)
    if array.shape != (count,) or (count and array.dtype.kind not in "iu"):
        raise PidaError(f"ids must be {count} whole numbers of 64 bits, one for each sentence")
    return array.astype(np.int64, copy=False)


def _encode(text: str) -> bytes:
    return b" " + text.encode("utf-8", "surrogatepass")


class Noise:
    """Write sentences as a recogniser might have heard them.

    The noise depends only on the settings, the epoch and each sentence's text and id. `protect` is a file, or a list,
    of words that are never misheard.
    """

    def __init__(
        self,
        profile: FilePath | Profile | None = None,
        k: int = DEFAULT_K,
        temperature: float = DEFAULT_TEMPERATURE,
        rate: float | None = None,
        seed: int = DEFAULT_SEED,
        table: FilePath | Table | None = None,
        protect: FilePath | Iterable[str] | None = None,
    ) -> None:
        self.__setstate__((VERSION, Channel(profile, k, temperature, rate, seed, table, protect)))

    def __getstate__(self) -> tuple[str, Channel]:
        """The version is there so that a cache keyed by the pickle, as that of `datasets`, expires on an upgrade."""
        return VERSION, self.channel

    def __setstate__(self, state: tuple[str, Channel]) -> None:
        self.channel = channel = state[1]
        self._lexicon = Lexicon(channel, _encode, "B")
        self._keys = ByteKeys()
        self._lock = threading.Lock()

    def __repr__(self) -> str:
        return f"Noise({self.signature})"

    @property
    def signature(self) -> str:
        return self.channel.signature

    def __call__(self, sentences: Iterable[str], epoch: int = 1, ids: Sequence[int] | Any | None = None) -> list[str]:
        if isinstance(sentences, str):
            raise PidaError("give a list of sentences, such as [text], not one string")
        try:
            lines = [sentence.encode("utf-8", "surrogatepass") for sentence in sentences]
        except AttributeError as error:
            raise PidaError(f"every sentence must be a string: {error}") from error
        ids = np.arange(len(lines)) if ids is None else sentence_ids(ids, len(lines))
        noisy: list[str] = []
        first, bounds = 0, [1]
        for end, line in enumerate(lines, 1):
            bounds.append(bounds[-1] + len(line) + 1)
            if bounds[-1] > _BLOCK_BYTES or end == len(lines):
                if len(line) > MAX_LINE_BYTES:
                    raise PidaError(f"sentence {end} is longer than 1 MiB; split the text into sentences")
                block = _ROW_END.join([b"", *lines[first:end], b""])
                rows = self._corrupt(block, np.array(bounds), ids[first:end], epoch, None).split(_ROW_END)[1:-1]
                noisy += [row.decode("utf-8", "surrogatepass") for row in rows]
                first, bounds = end, [1]
        return noisy

    def corrupt_lines(self, block: bytes, epoch: int, first_id: int, column: int) -> bytes:
        """Corrupt one tab-separated column, counted from 1, of whole UTF-8 lines."""
        block = b"\n" + block + b"\n"
        bounds = (np.frombuffer(block, np.uint8) == _NEWLINE).nonzero()[0] + 1
        return self._corrupt(block, bounds, np.arange(len(bounds) - 1) + first_id, epoch, column)[1:-1]

    def _corrupt(self, block: bytes, bounds: np.ndarray, ids: np.ndarray, epoch: int, column: int | None) -> bytes:
        """The rows of `block` start at `bounds`, and each has a separator before and after it."""
        epoch = epoch if type(epoch) is int else check_integer("the epoch", epoch)
        data, lexicon = np.frombuffer(block, np.uint8), self._lexicon
        befores, lasts = _word_spans(block, data, bounds, column)
        if not len(befores):
            return block
        starts = befores + 1
        row_firsts = starts.searchsorted(bounds)
        rows = np.arange(len(ids)).repeat(row_firsts[1:] - row_firsts[:-1])

        def spell(starts: list[int], ends: list[int]) -> list[str]:
            return [block[start:end].decode("utf-8", "surrogatepass") for start, end in zip(starts, ends, strict=True)]

        with self._lock:
            words = kernel.Words(starts, lasts + 1, rows, row_firsts, self._keys(data, befores, lasts))
            entries, unknown = lexicon.find(words.keys)
            if np.count_nonzero(unknown):
                # Most of a file's new words are never met again, while a data loader comes back to each sentence.
                entries = kernel.learn(lexicon, words, entries, unknown, spell, lazily=len(ids) > 1)
            edits = kernel.draw(lexicon, words, entries, ids, epoch)
            cuts = edits.starts != edits.ends
            # Every text in the lexicon starts with a space, but a word's first one has the input's before it.
            has_space = np.minimum(cuts, edits.lengths)
            if np.count_nonzero(has_space) < np.count_nonzero(cuts):
                edits.cancel(lexicon, edits.emptied_rows(lexicon, words))
                _close_gaps(data, words, edits)
            edits.sources += has_space
            edits.lengths -= has_space
            return kernel.splice(lexicon, data, edits).tobytes()


def _word_spans(
    block: bytes, data: np.ndarray, bounds: np.ndarray, column: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """The byte before each word, and its last byte."""
    is_space = data + _ONE <= _SPACE + 1  # _ROW_END wraps round to 0
    for first_byte, pattern in _WIDE_SPACES:
        if first_byte in block:
            for match in pattern.finditer(block):
                is_space[match.start() : match.end()] = True
    edges = (is_space[1:] != is_space[:-1]).nonzero()[0]
    befores, lasts = edges[::2], edges[1::2]
    if column is not None and (column > 1 or _TAB in block):
        tabs = (data == _TAB).nonzero()[0]
        tabs_before = tabs.searchsorted(lasts) - tabs.searchsorted(bounds)[bounds.searchsorted(lasts, "right") - 1]
        in_column = tabs_before == column - 1
        return befores[in_column], lasts[in_column]
    return befores, lasts


def _close_gaps(data: np.ndarray, words: kernel.Words, edits: kernel.Edits) -> None:
    """A vanished word takes the space before it along, or the one after if no word is left before it."""
    gone = edits.vanished().nonzero()[0]
    rows = edits.rows[gone]
    leads = edits.words[gone] - words.row_firsts[rows] == np.arange(len(gone)) - rows.searchsorted(rows)
    edits.starts[gone] -= ~leads & (data[edits.starts[gone] - 1] == _SPACE)
    edits.ends[gone] += leads & (data[edits.ends[gone]] == _SPACE)
