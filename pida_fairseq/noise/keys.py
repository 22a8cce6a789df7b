"""Words as 64-bit rolling hashes of their bytes, and the index that finds them."""

from array import array

import numpy as np

from pida_fairseq.noise.arrays import NUMPY, Array, Arrays

# Large and odd. A small base such as 31 collides within 70,000 words.
BASE = 0x2545F4914F6CDD1D
INVERSE = pow(BASE, -1, 1 << 64)
FINAL = 0x5851F42D4C957F2D  # added to the key of a sentence's last word

_SLOT_BITS = 21
_SLOT_MASK = (1 << _SLOT_BITS) - 1
_SHIFTS = (64 - _SLOT_BITS, 64 - 2 * _SLOT_BITS)
MAX_ENTRIES = 1 << (_SLOT_BITS - 2)


def powers(base: int, count: int) -> np.ndarray:
    """base⁰, base¹, ..., wrapped to signed 64 bits."""
    factors = np.full(count, base, np.uint64)
    factors[0] = 1
    return factors.cumprod().view(np.int64)


def span_keys(xp: Arrays, terms: Array, inverses: Array, befores: Array, lasts: Array) -> Array:
    """The hash of each span of pieces, however its bytes are cut into them.

    A span follows a piece of `befores` and ends with one of `lasts`. `terms[i]` is piece i's hash times BASE to the
    bytes before it, and `inverses[i]` undoes the power of the piece after i.
    """
    totals = xp.running_sum(terms)
    return (xp.take(totals, lasts) - xp.take(totals, befores)) * xp.take(inverses, befores)


class ByteKeys:
    """`span_keys` where every piece is a byte."""

    def __init__(self) -> None:
        self._powers = self._inverses = np.zeros(0, np.int64)

    def __call__(self, data: np.ndarray, befores: np.ndarray, lasts: np.ndarray) -> np.ndarray:
        if len(self._powers) < len(data):
            size = len(data) * 5 // 4 + 1
            # Both start at the first power. That extra factor on a byte spreads one-letter words over the index.
            self._powers, self._inverses = powers(BASE, size)[1:], powers(INVERSE, size)[1:]
        return span_keys(NUMPY, data * self._powers[: len(data)], self._inverses, befores, lasts)


class Index:
    """A cuckoo table: a key is in one of two slots, so a look-up is a fixed run of array operations.

    Empty slots hold entry 0, whose key is 0.
    """

    def __init__(self, xp: Arrays) -> None:
        self._host_slots, self._keys = np.zeros(1 << _SLOT_BITS, np.int32), array("q", [0])
        self.move_to(xp)

    def move_to(self, xp: Arrays) -> None:
        self.xp, self._slots = xp, xp.put(self._host_slots)

    def __len__(self) -> int:
        return len(self._keys)

    def find(self, keys: Array, entry_keys: Array) -> tuple[Array, Array]:
        """The entry of each key, and whether it is unknown, in which case the entry is another word's."""
        take = self.xp.take
        entries = take(self._slots, (keys >> _SHIFTS[0]) & _SLOT_MASK)
        unknown = take(entry_keys, entries) != keys
        again = self.xp.narrow(unknown)
        keys = keys[again]
        if len(keys):
            entries[again] = found = self.xp.where(
                unknown[again], take(self._slots, (keys >> _SHIFTS[1]) & _SLOT_MASK), entries[again]
            )
            unknown[again] = take(entry_keys, found) != keys
        return entries, unknown

    def extend(self, keys: list[int]) -> None:
        """Give the next entries these keys."""
        slots, changed = self._host_slots.data, []
        for key in keys:
            entry, last = len(self._keys), 0
            self._keys.append(key)
            # A chain this long is all but impossible. The entry that it drops is simply learnt again.
            for _ in range(64):
                first, second = ((self._keys[entry] >> shift) & _SLOT_MASK for shift in _SHIFTS)
                slot = second if first in (0, last) or (slots[first] and not slots[second]) else first
                if not slot:  # reserved for key 0
                    break
                entry, slots[slot], last = slots[slot], entry, slot
                changed.append(slot)
                if not entry:
                    break
        if self.xp.is_remote:
            where = np.array(changed, np.int64)
            self._slots[self.xp.put(where)] = self.xp.put(self._host_slots[where])
