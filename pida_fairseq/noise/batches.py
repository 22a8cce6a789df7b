"""Say on tokens: read a padded batch's words, and lay out what was spoken so that Hear fills every row exactly."""

from array import array
from dataclasses import dataclass

import numpy as np
import torch

from pida_fairseq.errors import PidaError
from pida_fairseq.noise.cache import Cache
from pida_fairseq.noise.channel import Channel, Speech
from pida_fairseq.noise.splice import FIELDS, SpokenBatch, build_piece_tensor, run_places
from pida_fairseq.noise.vocabulary import Vocabulary

# A word's pieces travel as the bytes of 32-bit ids, which Python splits, looks up and joins faster than lists.
_PIECE = np.dtype("<i4")
_BETWEEN_WORDS = b"\xff" * _PIECE.itemsize
_CACHED_WORDS = 80_000


@dataclass(frozen=True)
class Shape:
    max_length: int
    max_growth: float
    left_pad: bool
    pad_to_multiple_of: int


@dataclass
class SaidRows:
    """A batch's rows once spoken. Each is a head of tags, words, and a tail of tags; a clean row is all head."""

    tokens: np.ndarray  # the batch as it came
    bounds: np.ndarray  # [4, row] the columns where the head, the words and the tail start, and the tail ends
    firsts: np.ndarray  # each row's first word, and one past the last word
    pieces: list[bytes]  # of each word
    sizes: np.ndarray  # of each word
    growth: np.ndarray  # of each word, when it is heard
    speech: Speech

    def by_row(self, values: np.ndarray) -> np.ndarray:
        return np.diff(np.concatenate([[0], values.cumsum()])[self.firsts])

    def lengths(self) -> np.ndarray:
        """Of each row, once heard."""
        head, words, tail, end = self.bounds
        return words - head + self.by_row(self.sizes + self.growth) + end - tail

    def settle(self, place: int, pieces: bytes) -> None:
        """Decide a word on the host, and leave Hear nothing to do with it."""
        self.pieces[place], self.sizes[place], self.growth[place] = pieces, len(pieces) // _PIECE.itemsize, 0
        self.speech.qualities[place] = 0


class BatchSayer:
    def __init__(self, channel: Channel, vocabulary: Vocabulary, shape: Shape) -> None:
        self.channel, self.vocabulary, self.shape = channel, vocabulary, shape
        self.tensor = build_piece_tensor(channel.hearing, vocabulary)
        self._texts = Cache(self._text_of, _CACHED_WORDS)
        self._pieces = Cache(self._pieces_of, _CACHED_WORDS)

    def say(
        self, tokens: np.ndarray, ids: list[int], epoch: int, chosen: np.ndarray, rooms: np.ndarray | None
    ) -> SaidRows:
        """Only the `chosen` rows change. A row that would outgrow its room has fewer words said in a long way."""
        bounds, firsts, written = self._read(tokens, chosen)
        speech = self.channel.speak(list(map(self._texts.__getitem__, written)), firsts.tolist(), ids, epoch)
        pieces, encoded, texts = written.copy(), self._pieces, speech.texts
        for position in speech.marks["is_rewritten"].nonzero()[0].tolist():
            if (new := encoded[texts[position]]) is not None:
                pieces[position] = new
        sizes = np.fromiter(map(len, pieces), np.int64, len(pieces)) // _PIECE.itemsize
        said = SaidRows(tokens, bounds, firsts, pieces, sizes, np.zeros_like(sizes), speech)
        self._keep_expressions_whole(said, written)
        self._foresee(said)

        clean_lengths, lengths = bounds[3] - bounds[0], said.lengths()
        if rooms is not None:
            for row in (lengths > rooms).nonzero()[0].tolist():
                self._as_written(said, written, row, lengths[row] - rooms[row])
            lengths = said.lengths()
        limits = np.minimum(clean_lengths * self.shape.max_growth, self.shape.max_length)
        is_emptied = said.by_row(said.sizes + said.growth) == 0
        for row in (chosen & (is_emptied | (lengths > np.maximum(limits, clean_lengths)))).nonzero()[0].tolist():
            self._as_written(said, written, row, None)
        return said

    def _read(self, tokens: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[bytes]]:
        vocabulary, width = self.vocabulary, tokens.shape[1]
        if tokens.min() < 0 or tokens.max() >= len(vocabulary.pieces):
            size = len(vocabulary.pieces)
            raise PidaError(f"a token is not in the tokenizer's vocabulary of {size}; give source ids only")

        def span(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return mask.argmax(1), (width - mask[:, ::-1].argmax(1)) * mask.any(1)

        head, end = span(tokens != vocabulary.pad)
        words, tail = span(vocabulary.is_text[tokens] & chosen[:, None])
        words, tail = np.where(tail, words, end), np.where(tail, tail, end)
        sizes = tail - words
        ends = sizes.cumsum()
        body = tokens.ravel()[run_places(np.arange(len(tokens)) * width + words, sizes, ends[-1])]
        opens = np.append(vocabulary.opens[body], True)
        opens[1:] |= vocabulary.closes[body]
        opens[ends] = opens[0] = True
        starts = opens.nonzero()[0]
        written = np.insert(body, starts[1:], -1).astype(_PIECE).tobytes().split(_BETWEEN_WORDS)[:-1]
        return np.stack([head, words, tail, end]), starts.searchsorted(np.append(0, ends)), written

    def _text_of(self, pieces: bytes) -> str:
        return self.vocabulary.spell(memoryview(pieces).cast("i"))

    def _pieces_of(self, text: str) -> bytes | None:
        """None if the vocabulary cannot spell it."""
        if " " in text:
            words = [self._pieces[word] for word in text.split(" ")]
            return None if None in words else b"".join(filter(None, words))
        pieces = self.vocabulary.encode(text) if text else []
        return None if pieces is None else array("i", pieces).tobytes()

    def _keep_expressions_whole(self, said: SaidRows, written: list[bytes]) -> None:
        """If a reading cannot be spelled, the chunks that it took in must stay too, as in `0 , 5`."""
        for place in reversed(said.speech.marks["is_joined"].nonzero()[0].tolist()):
            if said.pieces[place + 1] is written[place + 1]:
                said.settle(place, written[place])

    def _foresee(self, said: SaidRows) -> None:
        """Work out how Hear will change each word's length. The tensor has bare words only, so others are settled."""
        speech, tensor = said.speech, self.tensor
        is_bare = speech.marks["is_bare"][speech.slips]
        bare, others = speech.slips[is_bare], speech.slips[~is_bare]
        forms = tensor.forms(speech.cells[bare], speech.outcomes[is_bare], self._first_forms(speech, bare))
        said.growth[bare] = tensor.lengths[forms] - said.sizes[bare] * tensor.replaces[forms]
        for place, text in zip(
            others.tolist(), self.channel.heard(speech, others, speech.outcomes[~is_bare]), strict=True
        ):
            pieces = self._pieces[text]
            said.settle(place, said.pieces[place] if pieces is None else pieces)

    def _first_forms(self, speech: Speech, places: np.ndarray) -> np.ndarray:
        return speech.marks["case"][places].astype(np.int64) * len(self.tensor.written)

    def _as_written(self, said: SaidRows, written: list[bytes], row: int, excess: int | None) -> None:
        """Put back the spans that grew most until the row has lost `excess` pieces, or with None all of them."""
        spans, start = [], said.firsts[row]
        for end in range(start + 1, said.firsts[row + 1] + 1):
            if not said.speech.marks["is_joined"][end - 1]:
                own = sum(map(len, written[start:end])) // _PIECE.itemsize
                spans.append((said.sizes[start:end].sum() + said.growth[end - 1] - own, start, end))
                start = end
        for growth, start, end in sorted(spans, reverse=True):
            for place in range(start, end):
                said.settle(place, written[place])
            if excess is not None and (excess := excess - growth) <= 0:
                return

    def lay_out(self, said: SaidRows, left_pad: bool, order: np.ndarray) -> SpokenBatch:
        """With the rows in this `order`."""
        (rows, old_width), (head, words, tail, end), speech = said.tokens.shape, said.bounds, said.speech
        lengths, word_ends = said.lengths(), np.append(0, said.sizes.cumsum())
        width = int(lengths.max() + -lengths.max() % self.shape.pad_to_multiple_of)
        spoken = np.frombuffer(b"".join(said.pieces), _PIECE)
        pool = np.concatenate([spoken, said.tokens.ravel(), np.full(width, self.vocabulary.pad)])
        in_tokens, in_padding = len(spoken) + np.arange(rows) * old_width, np.full(rows, len(pool) - width)
        left = (width - lengths) * left_pad
        bodies = word_ends[said.firsts]
        starts = np.stack([in_padding, in_tokens + head, bodies[:-1], in_tokens + tail, in_padding], 1)[order].ravel()
        sizes = np.stack([left, words - head, np.diff(bodies), end - tail, width - lengths - left], 1)[order].ravel()
        pieces = pool[run_places(starts, sizes, sizes.sum())]

        # A run for each word that Hear may touch, and one for the rest of the batch.
        counts = np.diff(said.firsts)[order]
        places = run_places(said.firsts[order], counts, said.firsts[-1])
        ends = word_ends[places + 1] + (sizes.cumsum()[1::5] - bodies[order]).repeat(counts)
        is_open = (speech.marks["row"] * speech.qualities)[places] > 0
        places, ends = places[is_open], np.append(ends[is_open], len(pieces))
        values = np.zeros(len(pieces) + FIELDS * len(ends), np.int64)
        values[: len(pieces)], runs = pieces, values[len(pieces) :].reshape(FIELDS, -1)
        cells, qualities, hashes, first_forms, run_starts, run_lengths, word_lengths = runs
        cells[:-1], qualities[:-1], hashes[:-1] = speech.cells[places], speech.qualities[places], speech.hashes[places]
        first_forms[:-1], word_lengths[:-1] = self._first_forms(speech, places), said.sizes[places]
        run_starts[1:], run_lengths[:] = ends[:-1], np.diff(ends, prepend=0)
        return SpokenBatch(torch.from_numpy(values), len(ends), rows, width)
