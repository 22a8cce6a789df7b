"""A column of token ids, with its padding and the columns that hold a value for each token."""

import sys
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np
import torch
from rapidfuzz.distance import Postfix, Prefix

from pida_fairseq.errors import PidaError
from pida_fairseq.integrations.huggingface.rows import TOKENS, Row, column_path, value_at, with_value

IGNORED = -100  # the label of a token that adds no loss
_ENCODER_COLUMNS = ("attention_mask", "token_type_ids", "special_tokens_mask", "position_ids")


def shared_edges(first: Sequence[int], second: Sequence[int]) -> tuple[int, int]:
    """How many tokens the two start with, and how many others they end with."""
    head = Prefix.similarity(first, second)
    return head, Postfix.similarity(first[head:], second[head:])


def holds_answer(row: Row) -> bool:
    """Whether the labels are the row's own tokens, as a decoder-only model has them."""
    tokens, labels = np.asarray(row.get(TOKENS)), np.asarray(row.get("labels"))
    return labels.ndim == 1 and labels.shape == tokens.shape and bool(((labels == tokens) | (labels == IGNORED)).all())


def _as_list(values: Any) -> list[Any]:
    return values.tolist() if hasattr(values, "tolist") else list(values)


def _like(original: Any, values: list[Any]) -> Any:
    if isinstance(original, torch.Tensor):
        return original.new_tensor(values)
    return np.array(values, original.dtype) if isinstance(original, np.ndarray) else values


def _count_numbers(values: Any) -> int | None:
    if isinstance(values, np.ndarray | torch.Tensor):
        return len(values) if values.ndim == 1 else None
    return len(values) if isinstance(values, list) and all(isinstance(v, int | float) for v in values) else None


class TokenRows:
    """Rows come back unpadded, unless the whole dataset was padded to one width, which they then keep."""

    def __init__(
        self, column: str, tokenizer: Any, max_length: int | None, has_encoder: bool, sample: Sequence[Row]
    ) -> None:
        self.path, self.has_encoder = column_path(column), has_encoder
        self.pad, self.end = tokenizer.pad_token_id, tokenizer.eos_token_id
        self.pads_left = tokenizer.padding_side == "left"
        sample = [row for row in sample if value_at(row, self.path) is not None]
        for row in sample:
            tokens = np.asarray(value_at(row, self.path))
            if tokens.ndim != 1 or (tokens.size and tokens.dtype.kind not in "iu"):
                raise PidaError(f"{column} must hold text, or one flat list of token ids, in every row")
        widths = [len(value_at(row, self.path)) for row in sample]
        is_padded = any(len(self.read(row)) < width for row, width in zip(sample, widths, strict=True))
        self.width = widths[0] if is_padded and len(set(widths)) == 1 else 0
        limits = max_length, self.width, int(tokenizer.model_max_length), sys.maxsize
        self.max_length = min(limit for limit in limits if limit)
        names = _ENCODER_COLUMNS if has_encoder or not sample else [name for name in sample[0] if name != self.path[0]]
        self.token_columns = [name for name in names if [_count_numbers(row.get(name)) for row in sample] == widths]

    def read(self, row: Row) -> list[int]:
        """The row's tokens without padding."""
        tokens = value_at(row, self.path)
        return [] if tokens is None else _as_list(tokens)[self._content(row)]

    def masked_prompt(self, row: Row) -> list[int]:
        """The tokens before the first that adds loss."""
        labels = _as_list(row["labels"])[self._content(row)] if "labels" in self.token_columns else []
        return self.read(row)[: len(list(takewhile(IGNORED.__eq__, labels)))]

    def rewrite(self, row: Row, noisy: list[int]) -> Row | None:
        """The row with these tokens. None if they are too many, or if the change reaches into the answer."""
        clean, content = self.read(row), self._content(row)
        if noisy == clean:
            return row
        if len(noisy) > max(self.max_length, len(clean)):
            return None
        head, tail = shared_edges(clean, noisy)
        old, new = slice(head, len(clean) - tail), noisy[head : len(noisy) - tail]
        result = with_value(row, self.path, self._padded(noisy, value_at(row, self.path), self.pad))
        for name in self.token_columns:
            values = _as_list(row[name])[content]
            if name == "position_ids":
                values = list(range(values[0], values[0] + len(noisy)))
            elif (new_values := _values_for(name, values, clean, old, new)) is None:
                return None
            else:
                values[old] = new_values
            result[name] = self._padded(values, row[name], IGNORED if name == "labels" else 0)
        return result

    def _content(self, row: Row) -> slice:
        if (mask := row.get("attention_mask")) is not None:
            is_content = _as_list(mask)
        else:
            is_content = [token != self.pad for token in _as_list(value_at(row, self.path))]
        if 1 not in is_content:
            return slice(0, 0)
        start, end = is_content.index(1), len(is_content) - is_content[::-1].index(1)
        if mask is None and self.pad == self.end:  # the first of them is the row's own
            return slice(start if self.pads_left else 0, end + 1)
        return slice(start, end)

    def _padded(self, values: list[Any], original: Any, filler: int) -> Any:
        padding = [filler] * (self.width - len(values))
        return _like(original, padding + values if self.pads_left else values + padding)


def _values_for(name: str, values: list[Any], tokens: list[int], old: slice, new: list[int]) -> list[Any] | None:
    """What column `name` holds for `new` tokens in place of `old` ones. Added tokens are like their neighbour."""
    like = old if old.stop > old.start else slice(max(0, old.start - 1), max(1, old.start))
    if name == "labels" and values[like] == tokens[like]:
        is_answer = IGNORED in values[1 : like.start]
        return None if is_answer else new
    if len(set(values[like])) > 1 and (name == "labels" or "mask" in name):
        return None
    return values[like][:1] * len(new)
