"""Work out from a sample where the rows keep their source, and so how to corrupt it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pida_fairseq.errors import PidaError
from pida_fairseq.integrations.huggingface.finders import (
    NAME_THE_COLUMN,
    ColumnFinder,
    EncoderFinder,
    Finder,
    PromptFinder,
    last_user_turn,
)
from pida_fairseq.integrations.huggingface.rows import (
    TOKENS,
    Row,
    column_path,
    require_column,
    user_turns,
    value_at,
)
from pida_fairseq.integrations.huggingface.splice import Codec, Splicer
from pida_fairseq.integrations.huggingface.template import Frame
from pida_fairseq.integrations.huggingface.text_sources import TextSources
from pida_fairseq.integrations.huggingface.token_rows import TokenRows, holds_answer
from pida_fairseq.integrations.huggingface.token_sources import TokenSources
from pida_fairseq.noise.text import Noise
from pida_fairseq.noise.tokens import TokenNoise
from pida_fairseq.noise.vocabulary import Vocabulary

Sources = TextSources | TokenSources

PACKED = "packing joins the rows before noise can reach them; set packing=False, and padding_free=True to save padding"


@dataclass(frozen=True)
class Layout:
    """What the user, or the model, says of the rows. `has_encoder` is None where there is no model to ask."""

    column: str
    tokenizer: Any
    max_length: int | None
    has_encoder: bool | None

    def sources(self, noise: Noise, sample: Sequence[Row]) -> Sources:
        if isinstance(sample[0], Mapping) and "seq_lengths" in sample[0]:
            raise PidaError(PACKED)
        if self._is_in_last_turn(sample):
            return self._as_text(noise, PromptFinder(last_user_turn, sample, noise.language), sample)
        require_column(sample[0], self.column)
        path = column_path(self.column)
        values = [value for row in sample if (value := value_at(row, path)) is not None]
        if not values or any(isinstance(value, str) for value in values):
            return self._as_text(noise, ColumnFinder(path, sample), sample)
        if isinstance(values[0], Mapping):
            example = f"{self.column}.{noise.language.code}"
            raise PidaError(f"{self.column} holds {', '.join(values[0])}; name the source, as in column='{example}'")
        return self._as_tokens(noise, sample)

    def _is_in_last_turn(self, sample: Sequence[Row]) -> bool:
        turns = [path for row in sample if isinstance(row, Mapping) for path in user_turns(row)]
        if turns and self.column == TOKENS:
            return TOKENS not in sample[0] or not self._feeds_encoder(sample)
        return any(path[0] == self.column for path in turns)

    def _feeds_encoder(self, sample: Sequence[Row]) -> bool:
        """Whether `input_ids` are the source alone. With no model to ask, the labels tell."""
        if self.has_encoder is not None:
            return self.has_encoder
        if "labels" in sample[0]:
            return not all(map(holds_answer, sample))
        return not any(map(user_turns, sample))

    def _as_text(self, noise: Noise, finder: Finder, sample: Sequence[Row]) -> TextSources:
        if TOKENS not in sample[0] or self.tokenizer is None:
            return TextSources(noise, finder)
        return self._spliced(noise, finder, self._codec(TOKENS, sample), sample)

    def _as_tokens(self, noise: Noise, sample: Sequence[Row]) -> Sources:
        codec = self._codec(self.column, sample)
        if not codec.rows.has_encoder:
            if not any(len(codec.rows.masked_prompt(row)) > 1 for row in sample):
                raise PidaError(f"this model has no encoder, so {self.column} hold the target too; {NAME_THE_COLUMN}")
            return self._spliced(noise, PromptFinder(codec.masked_prompt, sample, noise.language), codec, sample)
        finder = EncoderFinder(codec.plain_text, sample)
        if finder.frame == Frame() and (vocabulary := _word_pieces(self.tokenizer)):
            return TokenSources(TokenNoise(noise, vocabulary, max_length=codec.rows.max_length), codec.rows)
        return self._spliced(noise, finder, codec, sample)

    def _codec(self, column: str, sample: Sequence[Row]) -> Codec:
        tokenizer = self.tokenizer
        if not hasattr(tokenizer, "get_vocab"):
            raise PidaError(f"{column} holds tokens, so their tokenizer is needed; give it as tokenizer=")
        has_encoder = column != TOKENS or self._feeds_encoder(sample)
        return Codec(tokenizer, TokenRows(column, tokenizer, self.max_length, has_encoder, sample))

    def _spliced(self, noise: Noise, finder: Finder, codec: Codec, sample: Sequence[Row]) -> TextSources:
        found = [(row, source) for row in sample if (source := finder.find(row))]
        return TextSources(noise, finder, Splicer(codec, found))


def _word_pieces(tokenizer: Any) -> Vocabulary | None:
    """None for byte-level BPE and WordPiece, which `TokenNoise` does not read."""
    try:
        return Vocabulary.from_tokenizer(tokenizer)
    except PidaError:
        return None
