"""Ways to find the source text of a row. Each learns the prompt's template from a sample."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from pida_fairseq.errors import PidaError
from pida_fairseq.integrations.huggingface.rows import FieldPath, Row, user_turns, value_at, with_value
from pida_fairseq.integrations.huggingface.template import Frame, Place, leftover_template, occurrences
from pida_fairseq.languages.protocol import Language

NAME_THE_COLUMN = "keep the source text in a column of its own, and name it, as in column='vi'"
_FORMATTED: FieldPath = ("text",)  # prompt and answer in one string


@dataclass(frozen=True)
class Mention:
    """A text that holds the source at `starts`. One with no `path` is not a field of the row."""

    text: str
    starts: Sequence[int]
    path: FieldPath = ()

    def replaced(self, clean: str, noisy: str) -> str:
        text = self.text
        for start in sorted(self.starts, reverse=True):
            text = text[:start] + noisy + text[start + len(clean) :]
        return text


@dataclass(frozen=True)
class Source:
    """A row's source text. The last of its `mentions` is the widest, such as the user's whole turn."""

    text: str
    mentions: Sequence[Mention]

    def written(self, row: Row, noisy: str) -> Row:
        """The row with `noisy` for the source in its text fields."""
        for mention in self.mentions:
            if mention.path:
                row = with_value(row, mention.path, mention.replaced(self.text, noisy))
        return row


class Finder(Protocol):
    def find(self, row: Row) -> Source | None:
        """None for a row without a source, which then stays as it is."""


def composed(text: str) -> str:
    """Users often compose a source's marks on its way from its column to the model."""
    return unicodedata.normalize("NFC", text)


def _framed(text: str, frame: Frame, path: FieldPath) -> Source | None:
    start, source = frame.inside(text)
    return Source(source, [Mention(text, [start], path)]) if source else None


class ColumnFinder:
    """The source is in a column of its own, and perhaps also in a prompt that was made from it."""

    def __init__(self, path: FieldPath, sample: Sequence[Row]) -> None:
        self.path = path
        texts = [text for row in sample if isinstance(text := value_at(row, path), str) and text.strip()]
        self.frame = Frame.around_sources(texts)
        sources = [(row, source.text) for row in sample if (source := self._in_column(row))]
        prompts = [(value_at(row, path), source) for row, source in sources if (path := self._prompt(row, source))]
        self.place = Place.learn(prompts)
        self.times_in_turn = min((prompt.count(source) for prompt, source in prompts), default=1)

    def find(self, row: Row) -> Source | None:
        source = self._in_column(row)
        if source is None:
            return None
        if path := self._prompt(row, source.text):
            return self._with_prompt(source, value_at(row, path), path)
        if path := self._prompt(row, composed(source.text)):
            return self._with_prompt(Source(composed(source.text), []), value_at(row, path), path)
        return source

    def _with_prompt(self, source: Source, prompt: str, path: FieldPath) -> Source:
        starts = self.place.best_first(prompt, source.text, occurrences(prompt, source.text))
        # A template may give the source twice. In formatted text, the second time may be the answer.
        times = 1 if path == _FORMATTED else self.times_in_turn
        return Source(source.text, [*source.mentions, Mention(prompt, starts[:times], path)])

    def _in_column(self, row: Row) -> Source | None:
        text = value_at(row, self.path)
        return _framed(text, self.frame, self.path) if isinstance(text, str) else None

    def _prompt(self, row: Row, source: str) -> FieldPath:
        for path in user_turns(row) or [_FORMATTED]:
            if path != self.path and isinstance(text := value_at(row, path), str) and source in text:
                return path
        return ()


class PromptFinder:
    """The source is the part of the prompt that differs between rows. `read` gives a row's prompt, and its path."""

    def __init__(self, read: Callable[[Row], Mention | None], sample: Sequence[Row], language: Language) -> None:
        self.read = read
        prompts = sorted({prompt.text for row in sample if (prompt := read(row)) and prompt.text.strip()})
        if len(prompts) < 2:
            raise PidaError(f"the prompts do not differ, so the source cannot be told from them; {NAME_THE_COLUMN}")
        self.frame = Frame.around_turns(prompts)
        if mark := leftover_template((self.frame.inside(prompt)[1] for prompt in prompts), language):
            raise PidaError(f"the prompts differ in more than their source, as many hold {mark!r}; {NAME_THE_COLUMN}")

    def find(self, row: Row) -> Source | None:
        prompt = self.read(row)
        return _framed(prompt.text, self.frame, prompt.path) if prompt and self.frame.fits(prompt.text) else None


class EncoderFinder:
    """The source is all that an encoder reads, less a prompt. `read` gives that as text."""

    def __init__(self, read: Callable[[Row], str], sample: Sequence[Row]) -> None:
        self.read, self.frame = read, Frame.around_sources([text for row in sample if (text := read(row))])

    def find(self, row: Row) -> Source | None:
        return _framed(self.read(row), self.frame, ())


def last_user_turn(row: Row) -> Mention | None:
    turns = user_turns(row)
    return Mention(value_at(row, turns[0]), [], turns[0]) if turns else None
