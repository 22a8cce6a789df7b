"""Cut sentences into chunks. In a long text arrays find the repeated ones, so that few strings are made and hashed."""

from dataclasses import dataclass

import numpy as np

from pida_fairseq.noise.draws import STRIDE

_LONG_TEXT = 20_000  # characters; below it, `str.split` is quicker
_KEY_BYTES, _SLOT_BITS = 16, 16
# By a chunk's size: what blots out the bytes after it, with one that UTF-8 never uses.
_BLOTS = np.triu(np.full((_KEY_BYTES + 1, _KEY_BYTES), 0xFF, np.uint8)).view(np.int64)


@dataclass(slots=True)
class SplitText:
    """The chunks of several sentences. A *position* is a place in `written`."""

    written: list[str]
    bounds: list[int]  # each sentence's first position, and one past the last
    sample: list[str]  # holds every chunk at least once
    in_sample: np.ndarray | slice  # by position

    @classmethod
    def of(cls, written: list[str], bounds: list[int]) -> "SplitText":
        return cls(written, bounds, written, slice(None))


def single_spaced(sentence: str) -> str:
    is_so = sentence.isprintable() and "  " not in sentence and sentence[:1] != " " != sentence[-1:]
    return sentence if is_so else " ".join(sentence.split())


def split(sentences: list[str]) -> SplitText:
    """They must be `single_spaced`."""
    text, bounds = " ".join(filter(None, sentences)), [0]
    for sentence in sentences:
        bounds.append(bounds[-1] + sentence.count(" ") + (sentence != ""))
    if len(text) < _LONG_TEXT:
        return SplitText.of(text.split(), bounds)
    data = np.frombuffer(text.encode(errors="surrogatepass") + b" " + bytes(_KEY_BYTES), np.uint8)
    ends = (data == ord(" ")).nonzero()[0]
    sizes = np.diff(ends, prepend=-1) - 1
    twins = _twins(data, ends - sizes, sizes)
    is_sampled = twins == np.arange(len(twins))
    sample = data[:-_KEY_BYTES][is_sampled.repeat(sizes + 1)].tobytes().decode(errors="surrogatepass").split()
    in_sample = (is_sampled.cumsum() - 1)[twins]
    return SplitText(np.array(sample, object)[in_sample].tolist(), bounds, sample, in_sample)


def _twins(data: np.ndarray, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each chunk, the position of one with the same bytes, which stands for itself too."""
    windows = np.ndarray(len(data) - _KEY_BYTES, f"V{_KEY_BYTES}", data, strides=1)
    low, high = (windows[starts].view(np.int64).reshape(-1, 2) | _BLOTS.take(sizes, 0, mode="clip")).T
    slots = (low * STRIDE + high) * STRIDE >> 64 - _SLOT_BITS
    positions, table = np.arange(len(starts)), np.empty(1 << _SLOT_BITS, np.int64)
    table[slots] = positions
    twins = table[slots]
    return np.where((low[twins] == low) & (high[twins] == high) & (sizes < _KEY_BYTES), twins, positions)
