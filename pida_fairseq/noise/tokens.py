"""`TokenNoise`: the channel on token ids, as a torch module."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from pida_fairseq.errors import PidaError, require

if TYPE_CHECKING:
    import torch
else:
    torch = require("torch", "huggingface")

from pida_fairseq.noise.batches import BatchSayer, Shape
from pida_fairseq.noise.checks import check_integer, check_number
from pida_fairseq.noise.splice import PieceTensor, SpokenBatch, on_device
from pida_fairseq.noise.text import Noise, sentence_ids
from pida_fairseq.noise.vocabulary import Vocabulary

MAX_GROWTH = 3.0
_WARM_UP_BATCH = 256
_UNLIMITED = 1 << 40


@dataclass(frozen=True)
class NoisyTokens:
    tokens: torch.Tensor
    lengths: torch.Tensor
    misheard_words: int
    spoken_words: int


class TokenNoise(torch.nn.Module):
    """The same noise as `noise`, on token ids. Say runs on the host, and Hear on the batch's device.

    Args:
        noise: the settings.
        vocabulary: the tokenizer's pieces; `from_tokenizer` reads them.
        max_length: a row stays clean if its noisy form would be longer.
        max_growth: and also if that would be over this many times its own length.
        left_pad: the side to pad when the input has no padding to show it.
        pad_to_multiple_of: the output is as wide as its longest row, rounded up to this.
    """

    def __init__(
        self,
        noise: Noise,
        vocabulary: Vocabulary,
        *,
        max_length: int | None = None,
        max_growth: float = MAX_GROWTH,
        left_pad: bool = False,
        pad_to_multiple_of: int = 1,
    ) -> None:
        super().__init__()
        check_number("max_growth", max_growth, 1, 1000)
        longest = _UNLIMITED if max_length is None else min(check_integer("max_length", max_length, 1), _UNLIMITED)
        self.shape = Shape(longest, max_growth, left_pad, check_integer("pad_to_multiple_of", pad_to_multiple_of, 1))
        self.noise, self.vocabulary = noise, vocabulary
        self._tensors: dict[torch.device, PieceTensor[torch.Tensor]] = {}

    @classmethod
    def from_tokenizer(
        cls, noise: Noise, tokenizer: Any, corpus: Iterable[str] | None = None, **options: Any
    ) -> "TokenNoise":
        """For a Hugging Face tokenizer. Say reads `corpus` ahead, which never changes the output."""
        options.setdefault("max_length", min(int(tokenizer.model_max_length), _UNLIMITED))
        options.setdefault("left_pad", tokenizer.padding_side == "left")
        module = cls(noise, Vocabulary.from_tokenizer(tokenizer), **options)
        if isinstance(corpus, str):
            raise PidaError("corpus must be a list of sentences, not one string")
        sentences = iter(() if corpus is None else corpus)
        while batch := list(islice(sentences, _WARM_UP_BATCH)):
            tokens = tokenizer(batch, padding=True, return_tensors="pt")["input_ids"]
            module(tokens, torch.arange(len(batch)), 0)
        return module

    @cached_property
    def sayer(self) -> BatchSayer:
        return BatchSayer(self.noise.channel, self.vocabulary, self.shape)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name != "sayer"} | {"_tensors": {}}

    def extra_repr(self) -> str:
        return self.noise.signature

    def forward(self, tokens: torch.Tensor, ids: ArrayLike, epoch: int = 1) -> tuple[torch.Tensor, torch.Tensor]:
        """Corrupt every row of padded `[batch, time]` tokens, and give the rows' new lengths too.

        Args:
            tokens: source ids, which are not changed.
            ids: a whole number for each row's sentence.
            epoch: each gives other noise.
        """
        noisy = self.corrupt(tokens, ids, epoch)
        return noisy.tokens, noisy.lengths

    def corrupt(self, tokens: torch.Tensor, ids: ArrayLike, epoch: int, rows: np.ndarray | None = None) -> NoisyTokens:
        """As `forward`, for only the `rows` that are true, and count their words."""
        if not isinstance(tokens, torch.Tensor) or tokens.ndim != 2 or tokens.dtype not in (torch.int64, torch.int32):
            raise PidaError("tokens must be a [batch, time] tensor of integers")
        epoch = epoch if type(epoch) is int else check_integer("the epoch", int(epoch))
        if not tokens.numel():
            return NoisyTokens(tokens.clone(), tokens.new_zeros(len(tokens), dtype=torch.int64), 0, 0)
        numbers = sentence_ids(ids.cpu() if isinstance(ids, torch.Tensor) else ids, len(tokens))
        chosen = np.ones(len(tokens), bool) if rows is None else rows
        said = self.sayer.say(tokens.cpu().numpy(), numbers, epoch, chosen, None)
        is_padded_left, is_padded_right = said.columns.head.any(), (said.columns.end < tokens.shape[1]).any()
        left_pad = bool(is_padded_left) if is_padded_left != is_padded_right else self.shape.left_pad
        spoken = self.sayer.lay_out(said, left_pad, np.arange(len(tokens)))
        noisy = self.hear(replace(spoken, values=spoken.values.to(tokens.device)))
        lengths = torch.from_numpy(said.lengths()).to(tokens.device)
        return NoisyTokens(noisy.to(tokens.dtype), lengths, *said.speech.counts())

    def hear(self, spoken: SpokenBatch) -> torch.Tensor:
        """The second stage alone, on the device that holds `spoken`."""
        device, size = spoken.values.device, spoken.rows * spoken.width
        if device.type == "cpu":  # numpy's operations cost half as much as torch's
            heard = torch.from_numpy(self.sayer.tensor.splice(spoken.values.numpy(), spoken.runs, size))
        else:
            heard = self.tensor_on(device).splice(spoken.values, spoken.runs, size)
        return heard.view(spoken.rows, spoken.width)

    def tensor_on(self, device: torch.device) -> PieceTensor[torch.Tensor]:
        if device not in self._tensors:
            self._tensors[device] = on_device(self.sayer.tensor, device)
        return self._tensors[device]
