"""The token renderer: the kernel on padded batches, on the device that holds them."""

import threading
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pida_fairseq.errors import PidaError, require
from pida_fairseq.noise import kernel
from pida_fairseq.noise.arrays import NUMPY, Array, Arrays, TorchArrays
from pida_fairseq.noise.channel import check_integer
from pida_fairseq.noise.keys import span_keys
from pida_fairseq.noise.lexicon import Lexicon
from pida_fairseq.noise.profile import check_number
from pida_fairseq.noise.text import Noise, sentence_ids
from pida_fairseq.noise.vocabulary import Vocabulary

if TYPE_CHECKING:
    import torch
else:
    torch = require("torch", "huggingface")

MAX_GROWTH = 3.0
_WARM_UP_BATCH = 256
_OPENS, _CLOSES, _IS_TEXT = 1, 2, 4


class Corrupted(NamedTuple):
    tokens: Any
    lengths: Any
    misheard_words: Any  # this and the next are counted on request, and stay on the device
    spoken_words: Any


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
        self.noise, self.vocabulary, self.max_growth, self.left_pad = noise, vocabulary, max_growth, left_pad
        self.max_length = 1 << 40 if max_length is None else min(check_integer("max_length", max_length, 1), 1 << 40)
        self.pad_to_multiple_of = check_integer("pad_to_multiple_of", pad_to_multiple_of, 1)
        self._renderers: dict[Any, _Renderer] = {}

    @classmethod
    def from_tokenizer(
        cls, noise: Noise, tokenizer: Any, corpus: Iterable[str] | None = None, **options: Any
    ) -> "TokenNoise":
        """For a Hugging Face tokenizer. The words of `corpus` are learnt ahead, which never changes the output."""
        options.setdefault("max_length", min(int(tokenizer.model_max_length), 1 << 40))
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
        renderer = self._renderer(tokens.device)
        xp = renderer.xp
        if isinstance(ids, torch.Tensor) and ids.shape == tokens.shape[:1] and not ids.is_floating_point():
            ids = ids.to(tokens.device, torch.int64, non_blocking=xp.is_remote)
            ids = ids if xp.is_remote else ids.numpy()
        else:
            ids = xp.put(sentence_ids(ids.cpu() if isinstance(ids, torch.Tensor) else ids, len(tokens)))
        rows = None if rows is None else xp.put(rows)
        with renderer.lock:
            if xp.is_remote:
                noisy, *rest = renderer.corrupt(self, tokens, ids, epoch, rows, count)
            else:
                result = renderer.corrupt(self, tokens.numpy(), ids, epoch, rows, count)
                noisy, *rest = torch.from_numpy(result.tokens), torch.from_numpy(result.lengths), *result[2:]
        return Corrupted(noisy.to(tokens.dtype), *rest)

    def _renderer(self, device: torch.device) -> "_Renderer":
        if device not in self._renderers:
            self._renderers[device] = _Renderer(self.noise, self.vocabulary, arrays_for(device))
        return self._renderers[device]


def arrays_for(device: torch.device) -> Arrays:
    """numpy is twice as fast as torch on the same CPU tensors."""
    return NUMPY if device.type == "cpu" else TorchArrays(device)


class _Renderer:
    """The vocabulary and the lexicon on one device."""

    def __init__(self, noise: Noise, vocabulary: Vocabulary, xp: Arrays) -> None:
        self.xp, self.vocabulary, self.lock = xp, vocabulary, threading.Lock()
        self.lexicon = Lexicon(noise.channel, vocabulary.encode, xp, "i")
        flags = vocabulary.opens * _OPENS | vocabulary.closes * _CLOSES | vocabulary.is_text * _IS_TEXT
        self.flags, self.hashing = xp.put(flags.astype(np.uint8)), xp.put(vocabulary.hashing)

    def corrupt(
        self, limits: TokenNoise, tokens: Array, ids: Array, epoch: int, rows: Array | None, count: bool
    ) -> Corrupted:
        xp, lexicon, pad = self.xp, self.lexicon, self.vocabulary.pad
        batch, time = tokens.shape
        # Padding before and after every row keeps words apart, and gives the GPU's filler an inert place.
        flat = xp.zeros(batch * (time + 1) + 2) + pad
        flat[2:].reshape(batch, time + 1)[:, :time] = tokens
        row_starts = xp.arange(batch + 1) * (time + 1) + 1
        is_content = tokens != pad
        before, after = xp.margins(is_content)
        clean_lengths = (time - before - after) * is_content.any(1)
        longest = (clean_lengths * round(limits.max_growth * 256) >> 8).clip(max=limits.max_length)

        words = self._find_words(flat, row_starts, time + 1)
        if words is None:
            return Corrupted(tokens + 0, clean_lengths, 0, 0)
        if rows is not None:
            words.keys *= xp.take(rows, words.rows)
        entries, unknown = lexicon.find(words.keys)
        flat = flat[1:]

        def spell(starts: list[int], ends: list[int]) -> list[str]:
            pieces = xp.get(flat)
            return [self.vocabulary.spell(pieces[start:end].tolist()) for start, end in zip(starts, ends, strict=True)]

        # Asking a GPU about unknown words would stall it, so it goes on as if there were none, and asks at the end.
        must_learn = 0 if xp.is_remote else int(np.count_nonzero(unknown))
        while True:
            if must_learn:
                entries = kernel.learn(lexicon, words, entries, unknown, spell)
            if must_learn or not xp.is_remote:
                unknown = unknown[:0]
            edits = kernel.draw(lexicon, words, entries, ids, epoch)
            growth = edits.growth(lexicon, batch)
            refused = edits.emptied_rows(lexicon, words, edits.vanished())
            refused |= (growth > 0) & (clean_lengths + growth > longest)
            growth = growth * ~refused
            lengths, shifts = clean_lengths + growth, growth.cumsum(0)
            must_learn, width, grown, left, right = xp.read(
                unknown.sum(), lengths.max(), shifts[-1], before.max(), after.max()
            )
            if not must_learn:
                break
        if xp.is_remote or np.count_nonzero(refused):
            edits.cancel(lexicon, refused)
        spliced = kernel.splice(lexicon, flat, edits, len(flat) + grown)

        width += -width % limits.pad_to_multiple_of
        firsts, places = row_starts[:-1] + before + shifts - growth, xp.arange(width)
        if left > 0 if (left > 0) != (right > 0) else limits.left_pad:
            places = places + (lengths - width)[:, None]
            is_inside = places >= 0
        else:
            is_inside = places < lengths[:, None]
        noisy = xp.take(spliced, ((firsts[:, None] + places) * is_inside).ravel()).reshape(batch, width)  # 0 is padding
        if not count:
            return Corrupted(noisy, lengths, 0, 0)
        misheard = (xp.sum_by(edits.words, edits.misheard, len(entries)) > 0).sum()
        return Corrupted(noisy, lengths, misheard, lexicon.words.records(entries)[3].sum())

    def _find_words(self, flat: Array, row_starts: Array, row_size: int) -> kernel.Words | None:
        """Places count from `flat[1]`; `flat[0]` is only there to come before it."""
        xp = self.xp
        if not xp.is_remote and flat.view(np.uint64).max() >= len(self.flags):  # a GPU checks its own indices
            raise PidaError(f"a token is not in the tokenizer's vocabulary of {len(self.flags)}; give source ids only")
        flags = xp.take(self.flags, flat)
        is_text, is_edge = flags >= _IS_TEXT, (flags[:-1] & _CLOSES | flags[1:] & _OPENS) > 0
        starts, ends = xp.nonzero(is_edge & is_text[1:]), xp.nonzero(is_edge & is_text[:-1])
        if not len(starts):
            return None
        hashes, powers, inverses, _ = xp.fields(xp.take(self.hashing, flat))
        keys = span_keys(xp, hashes[1:] * powers[:-1].cumprod(0), inverses[:-1].cumprod(0), starts, ends)
        row_firsts = xp.search(starts, row_starts - 1)
        return kernel.Words(starts, ends, (starts - 1) // row_size, row_firsts, keys)
