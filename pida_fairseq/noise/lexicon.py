"""The channel as arrays: word → ways to say it → units → what is heard → pieces. This is the neighbour tensor."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from pida_fairseq.noise import draws
from pida_fairseq.noise.arrays import NUMPY, Array, Arrays
from pida_fairseq.noise.channel import Channel
from pida_fairseq.noise.hear import Role, Weights
from pida_fairseq.noise.keys import MAX_ENTRIES, Index
from pida_fairseq.noise.names import MAX_UNITS
from pida_fairseq.noise.say import Saying
from pida_fairseq.noise.storage import Choices, Store

# The pieces of one or more whole words, or None if they cannot be written.
Encoder = Callable[[str], Sequence[int] | None]

MAX_BYTES = 80 << 20
# What Python's own objects add to the arrays.
_BYTES_OF_A_NAMED_UNIT, _BYTES_OF_A_CHOICE, _BYTES_OF_A_PLAIN_WAY = 300, 150, 200
_ALWAYS = (1 << 31) - 1
_UNWRITABLE = -1
_FIXED = Role.FIXED


class Lexicon:
    """The words met so far. It is only a cache of the channel, and starts afresh when full."""

    def __init__(self, channel: Channel, encode: Encoder, piece_typecode: str) -> None:
        self.channel, self.encode, self._piece_typecode = channel, encode, piece_typecode
        self.recogniser_count = len(channel.profile.recognisers)
        self._no_risk, self._certain_risk = (0,) * self.recogniser_count, (_ALWAYS,) * self.recogniser_count
        self.xp = NUMPY
        self.clear()
        self.move_to(NUMPY)

    def move_to(self, xp: Arrays) -> None:
        self.xp = xp
        self.recognisers, self.qualities = map(xp.put, draws.conditions(self.channel.profile))
        self.unit_multipliers = xp.put(draws.unit_multipliers(MAX_UNITS))
        self.index.move_to(xp)
        for store in self._stores:
            store.move_to(xp)

    def clear(self) -> None:
        xp = self.xp
        self.index, self.choices = Index(xp), Choices(xp)
        self.word_keys = Store(xp, "q")
        self.word_risks = Store(xp)  # by word and recogniser: no draw above it changes the word
        self.words = Store(xp, fields=4)  # first cell, count of ways, first way, whether it is spoken
        self.ways = Store(xp, fields=4)  # first of `way_units`, count of units, whether it rewrites, whether misheard
        self.way_units = Store(xp)
        self.units = Store(xp, fields=4)  # first cell, count of mishearings, first text (its own), first risk
        self.unit_risks = Store(xp)  # by recogniser
        self.texts = Store(xp, fields=4)  # first piece, count of pieces, whether it is wrong, padding
        self.pieces = Store(xp, self._piece_typecode)
        self._stores = [self.choices.cells, *(value for value in vars(self).values() if isinstance(value, Store))]
        self._known_units: list[dict[str, int]] = [{} for _ in Role]
        self._risks: dict[int, tuple[int, ...]] = {}
        self._sayings: list[Saying] = []
        self._waiting_ways, self.most_units = 0, 1
        # Cells 0, risks 0 and unit 0 are those of what is never misheard, and entry 0 is no word.
        self.choices.first_cell(((1.0,),) * self.recogniser_count)
        self.unit_risks.extend(self._no_risk)
        self._add_unit("", _FIXED)
        self._add_word(0, "", False, False)
        self._send()

    def is_full(self) -> bool:
        size = sum([store.size_in_bytes for store in self._stores]) + len(self.choices) * _BYTES_OF_A_CHOICE
        size += sum(map(len, self._known_units)) * _BYTES_OF_A_NAMED_UNIT + self._waiting_ways * _BYTES_OF_A_PLAIN_WAY
        return len(self.index) > MAX_ENTRIES or size > MAX_BYTES

    def find(self, keys: Array) -> tuple[Array, Array]:
        return self.index.find(keys, self.word_keys.values)

    def add(self, keys: list[int], words: Iterable[str], are_final: list[bool], lazily: bool) -> int:
        """Add words as consecutive entries, and return the first. `lazily`, a way waits until it is first drawn."""
        first = len(self.index)
        with self._whole_or_cleared():
            for key, word, is_final in zip(keys, words, are_final, strict=True):
                self._add_word(key, word, is_final, lazily)
            self.index.extend(keys)
        return first

    def way_records(self, ways: Array) -> Array:
        records = self.ways.take(ways)
        if self._sayings and np.count_nonzero(records[:, 1]) < len(records):
            waiting = np.unique(ways[records[:, 1] == 0])
            with self._whole_or_cleared():
                places = self.ways.values[waiting, ::2].tolist()
                self.ways.values[waiting] = [self._way(self._sayings[saying], option) for saying, option in places]
            records = self.ways.take(ways)
        return records

    @contextmanager
    def _whole_or_cleared(self) -> Iterator[None]:
        # The channel makes many small objects and no cycles. Collecting meanwhile would add a third to its time.
        collects = gc.isenabled()
        gc.disable()
        try:
            yield
            self._send()
        except BaseException:  # after an interrupt, half-written arrays would give wrong words
            self.clear()
            raise
        finally:
            if collects:
                gc.enable()

    def _send(self) -> None:
        for store in self._stores:
            store.send()

    def _add_word(self, key: int, word: str, is_final: bool, lazily: bool) -> None:
        saying = self.channel.say(word, is_final)
        count = len(saying.options)
        self.word_keys.append(key)
        self.words.extend((self.choices.first_cell(saying.chances), count, len(self.ways), bool(saying.word)))
        risks = self._certain_risk
        if count == 1:
            self.ways.extend(record := self._way(saying, 0))
            if not record[2]:
                risks = self._risks.get(self.way_units.staged[-1], self._no_risk)
        elif lazily:  # a way that waits has no units, and names its saying and option
            records = [len(self._sayings), 0, 0, 0] * count
            records[2::4] = range(count)
            self.ways.staged.fromlist(records)
            self._sayings.append(saying)
            self._waiting_ways += len(saying.plain_ways) + 1
        else:
            for option in range(count):
                self.ways.extend(self._way(saying, option))
        self.word_risks.extend(risks)

    def _way(self, saying: Saying, option: int) -> tuple[int, int, bool, bool]:
        texts, role, is_misheard = self.channel.way(saying, option)
        rewrites = texts != (saying.written,)
        if role is _FIXED:
            units = [self._add_unit(" ".join(texts), role) if rewrites else 0]
        else:
            known = self._known_units[role]
            units = [known.get(text) or self._add_unit(text, role) for text in texts]
        if _UNWRITABLE in units:
            units, rewrites, is_misheard = [0], False, False
        first, count = len(self.way_units), len(units)
        self.way_units.extend(units)
        if count > self.most_units:
            self.most_units = count
        return first, count, rewrites, is_misheard

    def _add_unit(self, text: str, role: Role) -> int:
        pieces = self.encode(text) if text else ()
        if pieces is None:
            return _UNWRITABLE
        unit, first_text, start = len(self.units), len(self.texts), len(self.pieces)
        own_text = (start, len(pieces), False, 0)
        self.texts.extend(own_text)
        self.pieces.extend(pieces)
        if role is not _FIXED:
            self._known_units[role][text] = unit
            texts, chances = self.channel.hear(text, role)
        if role is _FIXED or not any(risks := _risks_of(chances)):
            self.units.extend((0, 1, first_text, 0))
            return unit
        start += len(pieces)
        for heard in texts:
            pieces = self.encode(heard) if heard else ()
            if pieces is None:
                self.texts.extend(own_text)
            else:
                self.texts.extend((start, len(pieces), True, 0))
                self.pieces.extend(pieces)
                start += len(pieces)
        self._risks[unit] = risks
        self.units.extend((self.choices.first_cell(chances), len(texts), first_text, len(self.unit_risks)))
        self.unit_risks.extend(risks)
        return unit


def _risks_of(chances: Weights) -> tuple[int, ...]:
    return tuple([min(_ALWAYS, round(sum(row) * draws.RISK_SCALE)) for row in chances])
