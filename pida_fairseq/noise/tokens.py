"""`TokenNoise`: the token renderer as a torch module."""

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from pida_fairseq.errors import PidaError, require
from pida_fairseq.noise.arrays import NUMPY, Arrays, TorchArrays
from pida_fairseq.noise.batches import BatchRenderer, Corrupted, Shape
from pida_fairseq.noise.channel import check_integer
from pida_fairseq.noise.profile import check_number
from pida_fairseq.noise.text import Noise, sentence_ids
from pida_fairseq.noise.vocabulary import Vocabulary

if TYPE_CHECKING:
    import torch
else:
    torch = require("torch", "huggingface")

MAX_GROWTH = 3.0
_WARM_UP_BATCH = 256
_UNLIMITED = 1 << 40


class TokenNoise(torch.nn.Module):
    """The same noise as `noise`, on token ids.

    A row stays clean if its noisy form would be longer than `max_length`, or than `max_growth` times its own length.
    The output is as wide as its longest row, rounded up to `pad_to_multiple_of`, and padded on the input's side;
    `left_pad` decides when the input has no padding.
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
        self._renderers: dict[torch.device, BatchRenderer] = {}

    @classmethod
    def from_tokenizer(
        cls, noise: Noise, tokenizer: Any, corpus: Iterable[str] | None = None, **options: Any
    ) -> "TokenNoise":
        """For a Hugging Face tokenizer. The words of `corpus` are learnt ahead, which never changes the output."""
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

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_renderers": {}}

    def extra_repr(self) -> str:
        return self.noise.signature

    def forward(self, tokens: torch.Tensor, ids: Any, epoch: int = 1) -> tuple[torch.Tensor, torch.Tensor]:
        """Corrupt every row of padded `[batch, time]` tokens. `ids` names each row's sentence."""
        return self.corrupt(tokens, ids, epoch)[:2]

    def corrupt(
        self, tokens: torch.Tensor, ids: Any, epoch: int, rows: np.ndarray | None = None, count: bool = False
    ) -> Corrupted:
        """As `forward`, for only the `rows` that are true."""
        if not isinstance(tokens, torch.Tensor) or tokens.ndim != 2 or tokens.dtype not in (torch.int64, torch.int32):
            raise PidaError("tokens must be a [batch, time] tensor of integers")
        epoch = epoch if type(epoch) is int else check_integer("the epoch", int(epoch))
        if not tokens.numel():
            lengths = tokens.new_zeros(len(tokens), dtype=torch.int64)
            return Corrupted(tokens.clone(), lengths, lengths.sum(), lengths.sum())
        device = tokens.device
        if (renderer := self._renderers.get(device)) is None:
            # A warm-up runs on the CPU, and its words go to the device that trains.
            if renderer := self._renderers.pop(torch.device("cpu"), None):
                renderer.move_to(arrays_for(device))
            else:
                renderer = BatchRenderer(self.noise.channel, self.vocabulary, self.shape, arrays_for(device))
            self._renderers[device] = renderer
        xp = renderer.xp
        if xp.is_remote and isinstance(ids, torch.Tensor) and ids.dtype == torch.int64 and ids.shape == (len(tokens),):
            ids = ids.to(device, non_blocking=True)
        else:
            ids = xp.put(sentence_ids(ids.numpy(force=True) if isinstance(ids, torch.Tensor) else ids, len(tokens)))
        result = renderer(tokens if xp.is_remote else tokens.numpy(), ids, epoch, rows, count)
        noisy, lengths = result[:2] if xp.is_remote else map(torch.from_numpy, result[:2])
        return Corrupted(noisy if tokens.dtype == torch.int64 else noisy.int(), lengths, *result[2:])


def arrays_for(device: torch.device) -> Arrays:
    """numpy is twice as fast as torch on the same CPU tensors."""
    return NUMPY if device.type == "cpu" else TorchArrays(device)
