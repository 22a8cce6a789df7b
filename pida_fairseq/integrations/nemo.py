"""Importing this gives NeMo's Lhotse loader the data type `noisy_txt_pair`: `txt_pair` with noisy sources."""

import copy
import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from typing import Any

import numpy as np

from pida_fairseq.errors import PidaError, require
from pida_fairseq.integrations.mixed_noise import SAMPLE_SENTENCES, MixedNoise
from pida_fairseq.noise.checks import check_integer
from pida_fairseq.noise.options import DEFAULT_MIX, LINE_BITS
from pida_fairseq.noise.text import Noise

cutset = require("nemo.collections.common.data.lhotse.cutset", "nemo")
lhotse = require("lhotse", "nemo")

_NAMES = "language profile k temperature rate seed table protect readings mix first_epoch"
_OPTIONS = [f"pida_{name}" for name in _NAMES.split()]
_BLOCK = 512
_SAMPLE_SHARDS = 10


def _has_source(pair: Any) -> bool:
    return bool(getattr(pair.source, "text", None))


class NoisyTextPairs:
    """A sentence's id is its shard and line, and an epoch is one pass over the files.

    Args:
        pairs: NeMo's reader, which gives neither, so it is run on one shard at a time.
        mixed: the noise and the mix.
        first_epoch: the number of the first pass.
        is_finite: whether iterating makes one pass, or goes on for ever.
    """

    def __init__(self, pairs: Any, mixed: MixedNoise, first_epoch: int, is_finite: bool) -> None:
        self.pairs, self.mixed, self.epoch, self.is_finite = pairs, mixed, first_epoch, is_finite

    def __iter__(self) -> Iterator[Any]:
        if self.is_finite:
            yield from self._one_pass(self.epoch)
            self.epoch += 1  # NeMo's workers persist, so each one's copy keeps count
            return
        for epoch in count(self.epoch):
            examples = self._one_pass(epoch)
            if (first := next(examples, None)) is None:
                return
            yield first
            yield from examples

    def sample(self) -> list[str]:
        shards = len(self.pairs.source_paths)
        chosen = range(0, shards, -(-shards // _SAMPLE_SHARDS))
        with_text = (filter(_has_source, self._read(shard)) for shard in chosen)
        return [pair.source.text for pairs in with_text for pair in islice(pairs, SAMPLE_SENTENCES)]

    def _read(self, shard: int) -> Iterator[Any]:
        sources, targets = self.pairs.source_paths, self.pairs.target_paths
        return iter(replace(self.pairs, source_paths=[sources[shard]], target_paths=[targets[shard]]))

    def _one_pass(self, epoch: int) -> Iterator[Any]:
        shards = list(range(len(self.pairs.source_paths)))
        if self.pairs.shuffle_shards:
            random.Random(lhotse.dataset.dataloading.resolve_seed(self.pairs.shard_seed)).shuffle(shards)
        for shard in shards:
            examples, first_id = self._read(shard), shard << LINE_BITS
            while block := list(islice(examples, _BLOCK)):
                yield from self._corrupt(block, first_id + np.arange(len(block)), epoch)
                first_id += len(block)

    def _corrupt(self, block: list[Any], ids: np.ndarray, epoch: int) -> list[Any]:
        copies = np.arange(self.mixed.copies).repeat(len(block))
        if self.mixed.copies == 2:
            block, ids = block + copy.deepcopy(block), np.tile(ids, 2)
        chosen = [at for at in self.mixed.chosen(ids, copies, epoch).nonzero()[0] if _has_source(block[at])]
        noisy = self.mixed.noise([block[at].source.text for at in chosen], self.mixed.noise_epoch(epoch), ids[chosen])
        for at, text in zip(chosen, noisy, strict=True):
            block[at].source.text = text
        return block


@cutset.data_type_parser("noisy_txt_pair")
def read_noisy_txt_pair(config: Any) -> tuple[Any, bool]:
    """The parser of a `noisy_txt_pair` entry. `config` holds the options of `txt_pair`, and the `pida_*` ones."""
    given = _pida_options(config)
    if unknown := [key for key in given if key not in _OPTIONS]:
        raise PidaError(f"noisy_txt_pair has no option {unknown[0]}; it takes {', '.join(_OPTIONS)}")
    options = {key.removeprefix("pida_"): value for key, value in given.items() if value is not None}
    mix, first_epoch = options.pop("mix", DEFAULT_MIX), check_integer("pida_first_epoch", options.pop("first_epoch", 1))
    mixed = MixedNoise(Noise(**options), mix)

    one_pass = copy.deepcopy(config)
    one_pass["force_finite"] = True
    clean, is_streamed = cutset.read_txt_pair_paths(one_pass)
    for source, target in zip(clean.data.source_paths, clean.data.target_paths, strict=True):
        _require_equal_lengths(source, target)
    noisy = NoisyTextPairs(clean.data, mixed, first_epoch, config.get("force_finite", False))
    sample = noisy.sample() if mixed.share != 0 else None
    if sample is not None:
        cure = "swap source_paths and target_paths if they are reversed; else set pida_language, or use txt_pair"
        mixed.noise.language.require(sample, f"the source {config.source_paths}", cure)
        mixed.require_effect(sample)
    mixed.announce(zip(sample, mixed.noise(sample), strict=True) if sample else ())
    return lhotse.CutSet(noisy), is_streamed


@cutset.data_type_parser("txt_pair")
def read_txt_pair(config: Any) -> tuple[Any, bool]:
    """NeMo's own parser, but for a `config` that asks for noise, which it would pass over in silence."""
    if (given := _pida_options(config)) and given.get("pida_mix") != 0:
        raise PidaError(f"{next(iter(given))} adds no noise to a txt_pair entry; make its type noisy_txt_pair")
    return cutset.read_txt_pair_paths(config)


def _require_equal_lengths(source: str, target: str) -> None:
    """NeMo would stop at the end of the shorter file, with any pairs after a missing line out of step."""
    counts = [_count_lines(path) for path in (source, target)]
    if counts[0] != counts[1]:
        raise PidaError(f"{source} has {counts[0]} lines but {target} has {counts[1]}; they must match line by line")


def _count_lines(path: str) -> int:
    """As NeMo reads them, to the last that is not blank."""
    with open(path, encoding="utf-8") as lines:
        return max((number for number, line in enumerate(lines, 1) if line.strip()), default=0)


def _pida_options(config: Any) -> dict[str, Any]:
    return {key: config[key] for key in config if key.startswith("pida")}
