"""The source side of Hugging Face rows, as text or as tokens: reading it, and writing it back noisy."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pida_fairseq.errors import PidaError, require
from pida_fairseq.noise.text import Noise
from pida_fairseq.noise.tokens import TokenNoise

if TYPE_CHECKING:
    import torch
else:
    torch = require("torch", "huggingface")

Row = Mapping[str, Any]

_LONGEST_PROMPT = 500


def field_of(row: Any, column: str) -> Any:
    for name in column.split("."):
        if not isinstance(row, Mapping):
            raise PidaError(f"no column {column}: found {type(row).__name__} where a dictionary should be")
        if name not in row:
            raise PidaError(f"no column {column}, only {', '.join(row)}; tokenise first, or name the source in column=")
        row = row[name]
    return row


def _with_field(row: Row, column: str, value: Any) -> dict[str, Any]:
    name, _, rest = column.partition(".")
    return {**row, name: _with_field(row[name], rest, value) if rest else value}


def sample_prompt(sources: "TextSources | TokenSources", sample: list[Row]) -> Any:
    """What every source starts with, up to a colon, such as T5's `translate Vietnamese to English:`."""
    shared, *others = (sources.read(row)[:_LONGEST_PROMPT] for row in sample)
    for source in others:
        while source[: len(shared)] != shared:
            shared = shared[:-1]
    while shared and not sources.text(shared).endswith(":"):
        shared = shared[:-1]
    return shared


class TextSources:
    prompt = ""

    def __init__(self, noise: Noise, column: str) -> None:
        self.noise, self.column = noise, column

    def read(self, row: Row) -> Any:
        if not isinstance(text := field_of(row, self.column), str):
            raise PidaError(f"a row has {text!r} in place of text in {self.column}; filter such rows out")
        return text

    def text(self, source: str) -> str:
        return source

    def corrupt(self, rows: list[Row], ids: np.ndarray, epoch: int) -> list[Row]:
        prompts, sources = _split_prompts([self.read(row) for row in rows], self.prompt)
        noisy = zip(rows, prompts, self.noise(sources, epoch, ids), strict=True)
        return [_with_field(row, self.column, prompt + text) for row, prompt, text in noisy]


class TokenSources:
    """Rows come back unpadded, unless the whole dataset was padded to one width, which they then keep."""

    prompt: Sequence[int] = ()

    def __init__(self, noise: Noise, column: str, tokenizer: Any, max_length: int | None, sample: list[Row]) -> None:
        if isinstance(first := field_of(sample[0], column), Mapping):
            raise PidaError(f"{column} holds {', '.join(first)}; name the source, as in column='{column}.vi'")
        if not hasattr(tokenizer, "get_vocab"):
            raise PidaError(f"{column} holds tokens, so their tokenizer is needed; give it as tokenizer=")
        self.column, self.pad, self.pads_left = column, tokenizer.pad_token_id, tokenizer.padding_side == "left"
        is_padded = any(len(self.read(row)) < len(first) for row in sample)
        self.width = len(first) if is_padded and all(len(field_of(row, column)) == len(first) for row in sample) else 0
        self.token_noise = TokenNoise.from_tokenizer(noise, tokenizer, left_pad=False)
        self.max_length = min(limit for limit in (max_length, self.width, self.token_noise.shape.max_length) if limit)
        self.corrupt(sample, np.arange(len(sample)), 1)  # every worker inherits the tables that this builds

    def read(self, row: Row) -> Any:
        tokens = np.asarray(field_of(row, self.column))
        if tokens.ndim != 1 or (tokens.size and tokens.dtype.kind not in "iu"):
            raise PidaError(f"{self.column} must hold text, or one flat list of token ids, in every row")
        is_content = np.asarray(row["attention_mask"], bool) if "attention_mask" in row else tokens != self.pad
        return tokens[is_content].tolist()

    def text(self, source: Sequence[int]) -> str:
        return self.token_noise.vocabulary.decode(source)

    def corrupt(self, rows: list[Row], ids: np.ndarray, epoch: int) -> list[Row]:
        prompts, sources = _split_prompts([self.read(row) for row in rows], list(self.prompt))
        batch = np.full((len(rows), max(map(len, sources))), self.pad, np.int64)
        for padded, source in zip(batch, sources, strict=True):
            padded[: len(source)] = source
        tokens, lengths = self.token_noise(torch.from_numpy(batch), ids, epoch)
        result = []
        for row, prompt, clean, noisy, length in zip(
            rows, prompts, sources, tokens.tolist(), lengths.tolist(), strict=True
        ):
            # Where a tokenizer pads with </s>, the row's own </s> was taken for padding.
            noisy = prompt + noisy[:length] + [self.pad] * (clean[-1:] == [self.pad])
            fits = len(noisy) <= max(self.max_length, len(prompt) + len(clean))
            result.append(self._with_tokens(row, noisy) if fits else row)
        return result

    def _with_tokens(self, row: Row, tokens: list[int]) -> Row:
        def padded(values: list[int], filler: int, like: Any) -> Any:
            padding = [filler] * (self.width - len(values))
            values = padding + values if self.pads_left else values + padding
            if isinstance(like, torch.Tensor):
                return like.new_tensor(values)
            return np.array(values, like.dtype) if isinstance(like, np.ndarray) else values

        noisy = _with_field(row, self.column, padded(tokens, self.pad, field_of(row, self.column)))
        for name, value in (("attention_mask", 1), ("token_type_ids", 0)):
            if name in row:
                noisy[name] = padded([value] * len(tokens), 0, row[name])
        return noisy


def _split_prompts(sources: list[Any], prompt: Any) -> tuple[list[Any], list[Any]]:
    cuts = [(source, len(prompt) * (source[: len(prompt)] == prompt)) for source in sources]
    return [source[:cut] for source, cut in cuts], [source[cut:] for source, cut in cuts]
