"""Corrupt a batch by array operations alone: look up, draw, splice. It knows no Vietnamese, and no tokenizer."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from pida_fairseq.noise import draws
from pida_fairseq.noise.arrays import Array
from pida_fairseq.noise.keys import FINAL
from pida_fairseq.noise.lexicon import Lexicon

# The text of the words that start and end at these places.
Speller = Callable[[list[int], list[int]], Iterable[str]]


@dataclass(slots=True)
class Words:
    """The words of a batch, in order, as spans of its flat run of pieces."""

    starts: Array
    ends: Array
    rows: Array
    row_firsts: Array  # each row's first word, and one past the last word
    keys: Array

    def __post_init__(self) -> None:
        # An empty row names a word that ends another row, so the repeats change nothing.
        self.keys[self.row_firsts[1:] - 1] += FINAL


@dataclass(slots=True)
class Edits:
    """In order: replace the pieces from `starts` to `ends` by `lengths` of the lexicon's, from `sources` on."""

    starts: Array
    ends: Array
    sources: Array
    lengths: Array
    words: Array
    rows: Array
    misheard: Array

    def vanished(self) -> Array:
        return (self.lengths == 0) & (self.starts != self.ends)

    def emptied_rows(self, lexicon: Lexicon, words: Words) -> Array:
        word_counts = words.row_firsts[1:] - words.row_firsts[:-1]
        return lexicon.xp.sum_by(self.rows, self.vanished(), len(word_counts)) == word_counts

    def growth(self, lexicon: Lexicon, row_count: int) -> Array:
        return lexicon.xp.sum_by(self.rows, self.lengths + self.starts - self.ends, row_count)

    def cancel(self, lexicon: Lexicon, rows: Array) -> None:
        stands = lexicon.xp.take(~rows, self.rows)
        self.starts = lexicon.xp.where(stands, self.starts, self.ends)
        self.lengths = self.lengths * stands
        self.misheard = self.misheard * stands


def learn(
    lexicon: Lexicon, words: Words, entries: Array, unknown: Array, spell: Speller, lazily: bool = False
) -> Array:
    """Run the channel on the unknown words, and return every word's entry."""
    xp = lexicon.xp
    if lexicon.is_full():
        lexicon.clear()
        entries, unknown = lexicon.find(words.keys)
    places = xp.get(unknown).nonzero()[0]
    keys, firsts, which = np.unique(xp.get(words.keys)[places], return_index=True, return_inverse=True)
    examples, row_firsts = places[firsts], xp.get(words.row_firsts)
    are_final = row_firsts.searchsorted(examples + 1) != row_firsts.searchsorted(examples + 1, "right")
    texts = spell(xp.get(words.starts)[examples].tolist(), xp.get(words.ends)[examples].tolist())
    first_entry = lexicon.add(keys.tolist(), texts, are_final.tolist(), lazily)
    entries[xp.put(places)] = xp.put((which + first_entry).astype(np.int32))
    return entries


def draw(lexicon: Lexicon, words: Words, entries: Array, ids: Array, epoch: int) -> Edits:
    xp, take = lexicon.xp, lexicon.xp.take
    sentence = draws.sentence_draws(ids, lexicon.channel.seed, epoch)
    condition = draws.condition_draw(sentence)
    recogniser = take(take(lexicon.recognisers, condition), words.rows)
    quality = take(take(lexicon.qualities, condition), words.rows)
    word = xp.arange(len(entries))
    bits = draws.stir(take(sentence - words.row_firsts[:-1] * draws.STRIDE, words.rows) + word * draws.STRIDE)

    # Most words are written as they stand and heard right, and go no further.
    risk = lexicon.word_risks.take(entries * lexicon.recogniser_count + recogniser)
    some = xp.narrow(draws.risk_draw(bits) < risk * quality)

    # Say.
    first_cell, way_count, first_way, _ = lexicon.words.records(entries[some])
    choice = lexicon.choices.choose(first_cell + recogniser[some] * way_count, way_count, draws.say_draw(bits[some]))
    way = lexicon.way_records(first_way + choice)
    owner, place = xp.expand(way[:, 1], lexicon.most_units)
    first_unit, _, way_rewrites, way_is_misheard = xp.fields(take(way, owner))
    word = take(word[some], owner)

    # Hear.
    first_cell, text_count, text, first_risk = lexicon.units.records(lexicon.way_units.take(first_unit + place))
    bits, recogniser = take(bits, word) * take(lexicon.unit_multipliers, place), take(recogniser, word)
    slips = draws.risk_draw(bits) < lexicon.unit_risks.take(first_risk + recogniser) * take(quality, word)
    some = xp.narrow(slips)
    text_count = text_count[some]
    if len(text_count):
        first_cell = first_cell[some] + recogniser[some] * text_count
        text[some] += (lexicon.choices.choose(first_cell, text_count, draws.hear_draw(bits[some])) + 1) * slips[some]

    source, length, is_wrong, _ = lexicon.texts.records(text)
    rewrites, ends = way_rewrites | is_wrong, take(words.ends, word)
    return Edits(
        starts=xp.where(rewrites > place, take(words.starts, word), ends),  # a word's first unit takes its place
        ends=ends,
        sources=source,
        lengths=length * rewrites,
        words=word,
        rows=take(words.rows, word),
        misheard=way_is_misheard | is_wrong,
    )


def splice(lexicon: Lexicon, pieces: Array, edits: Edits, total: int | None = None) -> Array:
    """Apply the edits: one gather, from runs of the input and of the lexicon in turn."""
    xp, pool = lexicon.xp, lexicon.pieces
    pool.write_after(pieces)
    sources, lengths = xp.zeros(2 * len(edits.ends) + 1), xp.zeros(2 * len(edits.ends) + 1)
    sources[2::2] = edits.ends
    lengths[:-1:2] = edits.starts
    lengths[-1:] = len(pieces)
    lengths -= sources
    sources += pool.sent
    sources[1::2], lengths[1::2] = edits.sources, edits.lengths
    return pool.take(xp.runs(sources, lengths, total))
