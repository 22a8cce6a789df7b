"""The channel as arrays: word → ways to say it → units → what is heard → pieces. This is the neighbour tensor."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from pida_fairseq.noise import draws
from pida_fairseq.noise.arrays import Array, Arrays
from pida_fairseq.noise.channel import Channel
from pida_fairseq.noise.hear import Role, Weights
from pida_fairseq.noise.keys import MAX_ENTRIES, Index
from pida_fairseq.noise.say import MAX_UNITS

# The pieces of one or more whole words, or None if they cannot be written.
Encoder = Callable[[str], Sequence[int] | None]

MAX_BYTES = 80 << 20
_BYTES_OF_A_PYTHON_ITEM = 150
_ALWAYS = (1 << 31) - 1
_UNWRITABLE = -1


class Column:
    """An array that grows: values are staged on the host, then sent to the device together."""

    def __init__(self, xp: Arrays, typecode: str = "i") -> None:
        self.xp, self.staged, self.sent = xp, array(typecode), 0
        self.values = xp.put(np.zeros(1 << 8, typecode))
        self.append, self.extend = self.staged.append, self.staged.extend

    def __len__(self) -> int:
        return self.sent + len(self.staged)

    def write_after(self, values: Array) -> None:
        """Put values after the column's own, without counting them as part of it."""
        end = self.sent + len(values)
        if end > len(self.values):
            grown = self.xp.zeros(end * 3 // 2, self.values)
            grown[: self.sent] = self.values[: self.sent]
            self.values = grown
        self.values[self.sent : end] = values

    def send(self) -> None:
        if self.staged:
            self.write_after(self.xp.put(np.array(self.staged)))
            self.sent = len(self)
            del self.staged[:]


class Choices:
    """Weighted choices, stored once however many words share them, and all drawn by one binary search."""

    def __init__(self, xp: Arrays) -> None:
        self.xp, self.limits, self.options = xp, Column(xp, "q"), Column(xp)
        self.rows: dict[Weights, int] = {}
        self._row_count = 0

    def row(self, chances: Weights) -> int:
        """The first of the rows, one a recogniser, that hold these weights."""
        first = self.rows.get(chances)
        if first is None:
            first = self.rows[chances] = self._row_count
            for weights in chances:
                start, self._row_count = self._row_count << draws.CHOICE_BITS, self._row_count + 1
                totals = list(accumulate(weights)) if any(weights) else [1.0]
                self.limits.extend([start + round(total / totals[-1] * (1 << draws.CHOICE_BITS)) for total in totals])
                self.options.extend(range(len(totals)))
        return first

    def choose(self, rows: Array, draw: Array) -> Array:
        limits = self.limits.values[: self.limits.sent]
        return self.options.values[self.xp.search(limits, (rows << draws.CHOICE_BITS) + draw, "right")]


class Lexicon:
    """The words met so far. It is only a cache of the channel, and starts afresh when full."""

    def __init__(self, channel: Channel, encode: Encoder, xp: Arrays, piece_typecode: str) -> None:
        self.channel, self.encode, self.xp, self._piece_typecode = channel, encode, xp, piece_typecode
        self.recogniser_count = len(channel.profile.recognisers)
        self.recognisers, self.qualities = map(xp.put, draws.conditions(channel.profile))
        self.unit_multipliers = xp.put(draws.unit_multipliers(MAX_UNITS))
        self._no_risk = (0,) * self.recogniser_count
        self.clear()

    def clear(self) -> None:
        xp = self.xp
        self.index, self.saying, self.hearing = Index(xp), Choices(xp), Choices(xp)
        self.word_key, self.word_is_spoken = Column(xp, "q"), Column(xp, "b")
        self.word_row, self.word_first_way = Column(xp), Column(xp)
        self.word_risk = Column(xp)  # by word and recogniser: no draw above it changes the word
        self.way_first_unit, self.way_unit_count = Column(xp), Column(xp, "b")
        self.way_rewrites, self.way_is_misheard = Column(xp, "b"), Column(xp, "b")
        self.way_units = Column(xp)
        self.unit_row, self.unit_first_text = Column(xp), Column(xp)  # a unit's first text is itself
        self.unit_risk = Column(xp)  # by unit and recogniser
        self.text_start, self.text_length, self.text_is_wrong = Column(xp), Column(xp), Column(xp, "b")
        self.pieces = Column(xp, self._piece_typecode)
        owners = (self, self.saying, self.hearing)
        self._columns = [value for owner in owners for value in vars(owner).values() if isinstance(value, Column)]
        self._units: list[dict[str, int]] = [{} for _ in Role]
        self._risks: dict[int, tuple[int, ...]] = {}
        self.most_units = 1
        self._silent_row = self.hearing.row(((1.0,),) * self.recogniser_count)
        self._add_unit("", Role.FIXED)  # unit 0, on which nothing happens
        self._add_word(0, "", False)
        self._send()

    def is_full(self) -> bool:
        stored = sum(len(column) * column.staged.itemsize for column in self._columns)
        items = 2 * sum(map(len, self._units)) + 4 * (len(self.saying.limits) + len(self.hearing.limits)) // 15
        return len(self.index) > MAX_ENTRIES or stored + items * _BYTES_OF_A_PYTHON_ITEM > MAX_BYTES

    def find(self, keys: Array) -> tuple[Array, Array]:
        return self.index.find(keys, self.word_key.values)

    def add(self, keys: list[int], words: Iterable[str], are_final: list[bool]) -> int:
        """Add words as consecutive entries, and return the first."""
        first = len(self.index)
        try:
            for key, word, is_final in zip(keys, words, are_final, strict=True):
                self._add_word(key, word, is_final)
            self.index.extend(keys)
            self._send()
        except BaseException:  # after an interrupt, half-written columns would give wrong words
            self.clear()
            raise
        return first

    def _send(self) -> None:
        for column in self._columns:
            column.send()

    def _add_word(self, key: int, word: str, is_final: bool) -> None:
        written, ways, chances, is_spoken = self.channel.say(word, is_final)
        self.word_key.append(key)
        self.word_is_spoken.append(is_spoken)
        self.word_row.append(self.saying.row(chances))
        self.word_first_way.append(len(self.way_first_unit))
        risks: list[Any] = [_ALWAYS] * self.recogniser_count
        first_unit, as_written = len(self.way_units), (written,)
        for place, (texts, role, is_misheard) in enumerate(ways):
            rewrites = texts != as_written
            if role is Role.FIXED:
                units = [self._add_unit(" ".join(texts), role) if rewrites else 0]
            else:
                known = self._units[role]
                units = [known.get(text) or self._add_unit(text, role) for text in texts]
            if _UNWRITABLE in units:
                units, rewrites, is_misheard = [0], False, False
            if not rewrites:
                for recogniser, risk in enumerate(self._risks.get(units[0], self._no_risk)):
                    if chances[recogniser][place] == 1:
                        risks[recogniser] = risk
            self.way_first_unit.append(first_unit)
            self.way_unit_count.append(len(units))
            self.way_rewrites.append(rewrites)
            self.way_is_misheard.append(is_misheard)
            self.way_units.extend(units)
            first_unit += len(units)
            if len(units) > self.most_units:
                self.most_units = len(units)
        self.word_risk.extend(risks)

    def _add_unit(self, text: str, role: Role) -> int:
        pieces = self.encode(text) if text else ()
        if pieces is None:
            return _UNWRITABLE
        unit = len(self.unit_row)
        self.unit_first_text.append(len(self.text_start))
        own_start = len(self.pieces)
        self._add_text(own_start, len(pieces), False)
        self.pieces.extend(pieces)
        texts, chances = ((), ()) if role is Role.FIXED else self.channel.hear(text, role)
        if role is not Role.FIXED:
            self._units[role][text] = unit
        if not any(map(any, chances)):
            self.unit_row.append(self._silent_row)
            self.unit_risk.extend(self._no_risk)
            return unit
        for heard in texts:
            heard_pieces = self.encode(heard) if heard else ()
            if heard_pieces is None:
                self._add_text(own_start, len(pieces), False)
            else:
                self._add_text(len(self.pieces), len(heard_pieces), True)
                self.pieces.extend(heard_pieces)
        self._risks[unit] = risks = tuple([min(_ALWAYS, round(sum(row) * draws.RISK_SCALE)) for row in chances])
        self.unit_row.append(self.hearing.row(chances))
        self.unit_risk.extend(risks)
        return unit

    def _add_text(self, start: int, length: int, is_wrong: bool) -> None:
        self.text_start.append(start)
        self.text_length.append(length)
        self.text_is_wrong.append(is_wrong)
