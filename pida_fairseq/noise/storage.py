"""Arrays that grow on a device, and weighted choices held in one."""

from array import array

import numpy as np

from pida_fairseq.noise.arrays import Array, Arrays
from pida_fairseq.noise.draws import CHOICE_BITS, CHOICE_MASK
from pida_fairseq.noise.hear import Weights

# The allocator maps an array this large by itself, so only its used pages count. Many middling ones would leave holes.
_SMALL_BYTES, _MAPPED_BYTES = 1 << 21, 33 << 20


class Store:
    """Values are staged on the host, then sent together. With `fields`, a row is a record: one gather fetches it."""

    def __init__(self, xp: Arrays, typecode: str = "i", fields: int | None = None) -> None:
        self.xp, self.staged, self.sent, self.fields = xp, array(typecode), 0, fields or 1
        self._row_shape = (fields,) if fields else ()
        self.values = xp.put(np.zeros((1 << 8, *self._row_shape), typecode))
        self.append, self.extend = self.staged.append, self.staged.extend

    def __len__(self) -> int:
        return self.sent + len(self.staged) // self.fields

    @property
    def size_in_bytes(self) -> int:
        return len(self) * self.fields * self.staged.itemsize

    def move_to(self, xp: Arrays) -> None:
        self.xp, self.values = xp, xp.put(self.xp.get(self.values))

    def take(self, rows: Array) -> Array:
        return self.xp.take(self.values, rows)

    def records(self, rows: Array) -> tuple[Array, ...]:
        """One array for each field."""
        return self.xp.fields(self.xp.take(self.values, rows))

    def write_after(self, values: Array) -> None:
        """Put values after the stored ones, without counting them as stored."""
        end = self.sent + len(values)
        if end > len(self.values):
            rows, row_bytes = end * 5 // 4, self.fields * self.staged.itemsize
            if not self.xp.is_remote and rows * row_bytes > _SMALL_BYTES:
                rows = max(rows, _MAPPED_BYTES // row_bytes)
            grown = self.xp.zeros((rows, *self._row_shape), self.values)
            grown[: self.sent] = self.values[: self.sent]
            self.values = grown
        self.values[self.sent : end] = values

    def send(self) -> None:
        if self.staged:
            self.write_after(self.xp.put(np.array(self.staged).reshape(-1, *self._row_shape)))
            self.sent = len(self)
            del self.staged[:]


class Choices:
    """Walker's alias tables: any weighted choice costs one look-up. Words with the same weights share their cells."""

    def __init__(self, xp: Arrays) -> None:
        self.cells = Store(xp, fields=2)
        self._firsts: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self._firsts)

    def first_cell(self, chances: Weights) -> int:
        """Where these weights are held: a cell for each option, one recogniser after another."""
        key = hash(chances)  # 64 bits, where the weights themselves would take five times the cells' memory
        first = self._firsts.get(key)
        if first is None:
            first = self._firsts[key] = len(self.cells)
            for weights in chances:
                self.cells.extend(_alias_cells(weights))
        return first

    def choose(self, first_cells: Array, counts: Array, draw: Array) -> Array:
        scaled = draw * counts
        own = scaled >> CHOICE_BITS
        own_share, other = self.cells.records(first_cells + own)
        return self.cells.xp.where((scaled & CHOICE_MASK) < own_share, own, other)


def _alias_cells(weights: tuple[float, ...]) -> list[int]:
    """For each option: how much of its equal cell it keeps, and which option gets the rest."""
    full, total = 1 << CHOICE_BITS, sum(weights)
    shares = [round(weight / (total or 1) * len(weights) * full) for weight in weights]
    likeliest = shares.index(max(shares))
    cells = [0, likeliest] * len(shares)  # also what rounding leaves over, so that weight 0 is never drawn
    small, large = ([at for at, share in enumerate(shares) if (share < full) == wanted] for wanted in (True, False))
    while small and large:
        light, heavy = small.pop(), large[-1]
        cells[2 * light : 2 * light + 2] = shares[light], heavy
        shares[heavy] -= full - shares[light]
        if shares[heavy] < full:
            small.append(large.pop())
    for option in small + large:
        cells[2 * option] = min(full, shares[option])
    return cells
