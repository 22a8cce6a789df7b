"""Say on tokens: read a padded batch's words, and cut what was spoken into pieces."""

from array import array
from dataclasses import dataclass

import numpy as np

from pida_fairseq.noise.cache import Cache
from pida_fairseq.noise.channel import Channel
from pida_fairseq.noise.rows import PIECE, Columns, SaidRows, find_columns, lay_out
from pida_fairseq.noise.splice import SpokenBatch, build_piece_tensor, run_places
from pida_fairseq.noise.splitting import SplitText
from pida_fairseq.noise.vocabulary import Vocabulary

_BETWEEN_WORDS = b"\xff" * PIECE.itemsize
_CACHED_WORDS = 80_000


@dataclass(frozen=True)
class Shape:
    max_length: int
    max_growth: float
    left_pad: bool
    pad_to_multiple_of: int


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
        columns = find_columns(tokens, chosen, self.vocabulary)
        firsts, written = self._words(tokens, columns)
        speech = self.channel.speak(
            SplitText.of(list(map(self._texts.__getitem__, written)), firsts.tolist()), ids, epoch
        )
        pieces, encoded, texts = written.copy(), self._pieces, speech.texts
        for position in speech.marks["is_rewritten"].nonzero()[0].tolist():
            if (new := encoded[texts[position]]) is not None:
                pieces[position] = new
        sizes = np.fromiter(map(len, pieces), np.int64, len(pieces)) // PIECE.itemsize
        first_forms = speech.marks["case"].astype(np.int64) * len(self.tensor.written)
        said = SaidRows(tokens, columns, firsts, pieces, sizes, np.zeros_like(sizes), first_forms, speech)
        self._keep_expressions_whole(said, written)
        self._foresee(said)
        self._keep_short(said, written, chosen, rooms)
        return said

    def lay_out(self, said: SaidRows, left_pad: bool, order: np.ndarray) -> SpokenBatch:
        """With the rows in this `order`."""
        return lay_out(said, order, self.vocabulary.pad, left_pad, self.shape.pad_to_multiple_of)

    def _words(self, tokens: np.ndarray, columns: Columns) -> tuple[np.ndarray, list[bytes]]:
        """Each row's first word with one past the last, and each word's pieces."""
        sizes = columns.tail - columns.words
        row_ends = sizes.cumsum()
        body = tokens.ravel()[run_places(np.arange(len(tokens)) * tokens.shape[1] + columns.words, sizes, row_ends[-1])]
        opens_word = np.append(self.vocabulary.opens[body], True)
        opens_word[1:] |= self.vocabulary.closes[body]
        opens_word[row_ends] = opens_word[0] = True
        starts = opens_word.nonzero()[0]
        written = np.insert(body, starts[1:], -1).astype(PIECE).tobytes().split(_BETWEEN_WORDS)[:-1]
        return starts.searchsorted(np.append(0, row_ends)), written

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
        forms = tensor.forms(speech.cells[bare], speech.outcomes[is_bare], said.first_forms[bare])
        said.growth[bare] = tensor.lengths[forms] - said.sizes[bare] * tensor.replaces[forms]
        for place, text in zip(
            others.tolist(), self.channel.heard(speech, others, speech.outcomes[~is_bare]), strict=True
        ):
            pieces = self._pieces[text]
            said.settle(place, said.pieces[place] if pieces is None else pieces)

    def _keep_short(self, said: SaidRows, written: list[bytes], chosen: np.ndarray, rooms: np.ndarray | None) -> None:
        """Fit each row into its room. One that is still too long, or has no word left, stays clean."""
        lengths, clean = said.lengths(), said.columns.end - said.columns.head
        if rooms is not None and len(outgrown := (lengths > rooms).nonzero()[0]):
            for row in outgrown.tolist():
                self._as_written(said, written, row, lengths[row] - rooms[row])
            lengths = said.lengths()
        limits = np.maximum(clean, np.minimum(clean * self.shape.max_growth, self.shape.max_length))
        for row in (chosen & ((lengths == said.columns.tags) | (lengths > limits))).nonzero()[0].tolist():
            self._as_written(said, written, row, None)

    def _as_written(self, said: SaidRows, written: list[bytes], row: int, excess: int | None) -> None:
        """Put back the spans that grew most until the row has lost `excess` pieces, or with None all of them."""
        spans, start = [], said.firsts[row]
        for end in range(start + 1, said.firsts[row + 1] + 1):
            if not said.speech.marks["is_joined"][end - 1]:
                own = sum(map(len, written[start:end])) // PIECE.itemsize
                spans.append((said.sizes[start:end].sum() + said.growth[end - 1] - own, start, end))
                start = end
        for growth, start, end in sorted(spans, reverse=True):
            for place in range(start, end):
                said.settle(place, written[place])
            if excess is not None and (excess := excess - growth) <= 0:
                return
