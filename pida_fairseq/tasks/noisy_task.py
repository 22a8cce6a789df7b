"""What makes a fairseq translation task noisy. It goes before the task in a class's bases."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from fairseq import metrics, utils

from pida_fairseq.errors import PidaError
from pida_fairseq.integrations.fairseq_compat import without_cudnn_attention
from pida_fairseq.integrations.mixed_noise import SAMPLE_SENTENCES, MixedNoise
from pida_fairseq.noise.options import FIXED_EPOCH
from pida_fairseq.noise.splice import SpokenBatch
from pida_fairseq.noise.tokens import TokenNoise
from pida_fairseq.noise.vocabulary import Vocabulary
from pida_fairseq.tasks import room
from pida_fairseq.tasks.batching import keep_last_batch, rebatch_each_epoch
from pida_fairseq.tasks.binarised import language_pairs, sources_of
from pida_fairseq.tasks.config import noise_from
from pida_fairseq.tasks.dataset import BATCH_KEY, SpokenDataset, sample_sources
from pida_fairseq.tasks.segmentation import find_segmenter, read_vocabulary
from pida_fairseq.writing import split_compound, split_punctuation

if TYPE_CHECKING:
    from fairseq.tasks import FairseqTask as Task
else:
    Task = object

logger = logging.getLogger(__name__)

NOISY_SUBSET = "+noise"
_EXAMPLES = 3
_ROOM_SAMPLE = 4000
_SURELY_MISHEARD = 30  # words: a sample that should have this many, and has none, is no chance


@contextmanager
def exit_on_bad_input() -> Iterator[None]:
    """fairseq's commands would print a traceback."""
    try:
        yield
    except PidaError as error:
        raise SystemExit(f"pida-fairseq: {error}") from None


class NoisyTask(Task):
    token_noise: TokenNoise | None = None
    _max_positions: Any = None

    @property
    def noise_options(self) -> Any:
        """The config or namespace that holds the `pida_*` options and fairseq's own."""
        return self.cfg

    def vietnamese_sources(self, split: str) -> Sequence[bool]:
        """For each language pair of a split, whether its source is to be corrupted."""
        return [True]

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:  # fairseq inspects this signature
        model = super().build_model(cfg, from_checkpoint)
        self._max_positions = utils.resolve_max_positions(self.max_positions(), model.max_positions())
        return model

    @cached_property
    def mixed(self) -> MixedNoise:
        mixed = MixedNoise(noise_from(self.noise_options), self.noise_options.pida_mix)
        logger.info("noise: %s", mixed.signature)
        return mixed

    def load_dataset(self, split: str, *args: Any, **kwargs: Any) -> None:
        clean_split = split.removesuffix(NOISY_SUBSET)
        is_validation = split != clean_split
        # Only generation and scoring pass task_cfg. They read even the training split clean, and need no noise files.
        if not is_validation and (split != self.noise_options.train_subset or "task_cfg" in kwargs):
            super().load_dataset(split, *args, **kwargs)
            return
        with exit_on_bad_input():
            mixed = self.mixed
            loaded = self.datasets.pop(clean_split, None) if is_validation else None
            super().load_dataset(clean_split, *args, **kwargs)
            dataset = self.datasets.pop(clean_split)
            if loaded is not None:
                self.datasets[clean_split] = loaded
            # The multilingual task may keep the dataset that it has.
            if (is_validation or mixed.share != 0) and not isinstance(dataset, SpokenDataset):
                dataset = self._spoken(dataset, clean_split, None if is_validation else mixed)
            self.datasets[split] = dataset

    def _spoken(self, dataset: Any, split: str, mixed: MixedNoise | None) -> SpokenDataset:
        corruptible, noise = self.vietnamese_sources(split), self.mixed.noise
        if not any(corruptible):
            raise PidaError(
                "no pair of --lang-pairs has a Vietnamese source; its code must be vi, vie or vn, as in vi_VN"
            )
        sample = sample_sources(dataset, corruptible, _ROOM_SAMPLE)
        vocabulary = self.token_noise.vocabulary if self.token_noise else read_vocabulary(self.source_dictionary)
        cure = "if the direction is reversed, swap the source and target languages"
        noise.language.require(map(vocabulary.decode, sample[:SAMPLE_SENTENCES]), f"the source side of {split}", cure)
        if self.token_noise is None:
            self.token_noise = self._start_noise(vocabulary, sample[:SAMPLE_SENTENCES])
            self._piece_features: np.ndarray = room.piece_features(self.token_noise)
        trials = room.run_trials(self.token_noise, sample)
        if not trials.changed and trials.words * noise.settings.rate > _SURELY_MISHEARD:
            raise PidaError(
                f"noise changed none of {len(trials.sentences)} sampled sources of {split}; check that the table has "
                "their words, that --pida-protect leaves some, and that the dictionary can spell other words"
            )
        recognisers = len(noise.settings.profile.recognisers)
        allowances = [
            room.allowances(sources_of(pair), self._piece_features, trials, recognisers) if is_corruptible else None
            for pair, is_corruptible in zip(language_pairs(dataset), corruptible, strict=True)
        ]
        return SpokenDataset(dataset, self.token_noise, mixed, allowances)

    def _start_noise(self, vocabulary: Vocabulary, sample: list[list[int]]) -> TokenNoise:
        options, noise = self.noise_options, self.mixed.noise
        if getattr(options, "load_alignments", False):
            raise PidaError("--load-alignments holds token positions, which noise moves; drop it or use --pida-mix 0")
        if noise.settings.profile.algorithm == "paper" and options.pida_table is None:
            logger.info("paper takes the features table, which needs no download; the paper's own is xphonebert")
        folder = Path(utils.split_paths(options.data)[0])
        vocabulary.segment = find_segmenter(vocabulary, options.sentencepiece_model, folder, sample)
        limits = self._max_positions or self.max_positions()
        token_noise = TokenNoise(
            noise,
            vocabulary,
            max_length=limits[0] if isinstance(limits, tuple) else limits,
            max_growth=1000,  # each sentence's room is its limit
            left_pad=utils.eval_bool(str(options.left_pad_source), True),
            pad_to_multiple_of=getattr(options, "required_seq_len_multiple", 1),
        )
        _log_sample(token_noise, sample)
        return token_noise

    def get_batch_iterator(self, dataset: Any, *args: Any, **options: Any) -> Any:
        keep_last_batch(dataset)
        if isinstance(dataset, SpokenDataset) and options.get("max_tokens"):
            dataset.longest = min(dataset.longest, options["max_tokens"])  # a sentence must fit a batch on its own
        iterator = super().get_batch_iterator(dataset, *args, **options)
        if isinstance(dataset, SpokenDataset) and dataset.changes_length:
            rebatch_each_epoch(iterator, self, args, options)
        return iterator

    def heard(self, sample: dict[str, Any]) -> dict[str, Any]:
        """A batch with its noisy source. fairseq reuses batches, so the original is never changed."""
        if self.token_noise is None or BATCH_KEY not in sample:
            return sample
        tokens = self.token_noise.hear(SpokenBatch(**sample[BATCH_KEY]["spoken"]))
        rest = {name: value for name, value in sample.items() if name != BATCH_KEY}
        return {**rest, "net_input": {"src_tokens": tokens, **sample["net_input"]}}

    def train_step(self, sample: dict[str, Any], *args: Any, **kwargs: Any) -> tuple[Any, Any, dict[str, Any]]:
        if BATCH_KEY not in sample:
            if self.mixed.share != 0:
                raise SystemExit("pida-fairseq: this batch is not from --train-subset, so no noise reaches the model")
            return super().train_step(sample, *args, **kwargs)
        with without_cudnn_attention():
            loss, sample_size, logging_output = super().train_step(self.heard(sample), *args, **kwargs)
        return loss, sample_size, {**logging_output, **sample[BATCH_KEY]["counts"]}

    def valid_step(self, sample: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        return super().valid_step(self.heard(sample), *args, **kwargs)

    def inference_step(self, generator: Any, models: Any, sample: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if BATCH_KEY in sample:
            raise SystemExit(
                f"pida-fairseq: {NOISY_SUBSET} is for validation; to translate noisy text, use pida augment"
            )
        return super().inference_step(generator, models, sample, *args, **kwargs)

    def reduce_metrics(self, logging_outputs: list[dict[str, Any]], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        if words := float(sum(log.get("pida_words", 0) for log in logging_outputs)):
            misheard = float(sum(log.get("pida_misheard", 0) for log in logging_outputs))
            metrics.log_scalar("pida_rate", misheard / words, words, round=4)


def _log_sample(token_noise: TokenNoise, sample: list[list[int]]) -> None:
    sentences = [token_noise.vocabulary.decode(tokens) for tokens in sample]
    chunks = (split_punctuation(chunk)[1] for sentence in sentences for chunk in sentence.split())
    words = [word for chunk in chunks for word in split_compound(chunk)[::2] if word[:1].isalpha()]
    covered = sum(bool(token_noise.noise.settings.table.ranked(word, 1)) for word in words)
    logger.info("the table covers %.1f%% of %d sampled source words", 100 * covered / len(words), len(words))
    pairs = []
    for index, (tokens, clean) in enumerate(zip(sample[: 10 * _EXAMPLES], sentences, strict=False)):
        noisy = token_noise(torch.tensor([tokens]), [index], FIXED_EPOCH)[0]
        pairs.append((clean, token_noise.vocabulary.decode(noisy[0].tolist())))
    for clean, noisy_text in sorted(pairs, key=lambda pair: pair[0] == pair[1])[:_EXAMPLES]:
        logger.info("before: %s", clean)
        logger.info("after:  %s", noisy_text)
