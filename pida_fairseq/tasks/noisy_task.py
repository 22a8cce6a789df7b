"""What makes a fairseq translation task noisy. It goes before the task in a class's bases."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from fairseq import metrics, utils

from pida_fairseq.errors import PidaError
from pida_fairseq.integrations.fairseq_compat import without_cudnn_attention
from pida_fairseq.integrations.mixed_noise import SAMPLE_SENTENCES, MixedNoise, example_lines
from pida_fairseq.languages.codes import named_by
from pida_fairseq.languages.registry import DEFAULT_LANGUAGE
from pida_fairseq.noise.options import FIXED_EPOCH, parse_mix
from pida_fairseq.noise.splice import SpokenBatch
from pida_fairseq.noise.text import Noise
from pida_fairseq.noise.tokens import TokenNoise
from pida_fairseq.noise.vocabulary import Vocabulary
from pida_fairseq.prose import sample_words
from pida_fairseq.tasks import room
from pida_fairseq.tasks.batching import keep_last_batch, rebatch
from pida_fairseq.tasks.binarised import language_pairs, sources_of
from pida_fairseq.tasks.config import listed_languages, noise_from
from pida_fairseq.tasks.dataset import BATCH_KEY, PairNoise, SpokenDataset, sample_sources
from pida_fairseq.tasks.segmentation import find_segmenter, read_vocabulary

if TYPE_CHECKING:
    from fairseq.tasks import FairseqTask as Task
else:
    Task = object

logger = logging.getLogger(__name__)

NOISY_SUBSET = "+noise"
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
    _max_positions: Any = None

    @property
    def noise_options(self) -> Any:
        """The config or namespace that holds the `pida_*` options and fairseq's own."""
        return self.cfg

    def languages(self) -> list[str]:
        """The codes of those that get noise."""
        listed = listed_languages(self.cfg)
        if len(listed) > 1:
            raise PidaError("this task has one source language; give --pida-language one code, or leave it out")
        return listed or [named_by(self.cfg.source_lang) or DEFAULT_LANGUAGE]

    def sources_in(self, language: str, split: str) -> Sequence[bool]:
        """For each language pair of a split, whether its source is to be corrupted as that language."""
        return [True]

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:  # fairseq inspects this signature
        model = super().build_model(cfg, from_checkpoint)
        self._max_positions = utils.resolve_max_positions(self.max_positions(), model.max_positions())
        return model

    @cached_property
    def noises(self) -> list[MixedNoise]:
        """One for each language. They differ in nothing else."""
        options = self.noise_options
        noises = [MixedNoise(noise_from(options, language), options.pida_mix) for language in self.languages()]
        for mixed in noises:
            logger.info("noise: %s", mixed.signature)
        return noises

    @property
    def mixed(self) -> MixedNoise:
        return self.noises[0]

    @cached_property
    def token_noises(self) -> dict[str, TokenNoise]:
        """By language, once data is loaded."""
        return {}

    @property
    def token_noise(self) -> TokenNoise | None:
        """The first language's, which hears on the device."""
        return next(iter(self.token_noises.values()), None)

    @property
    def _is_noisy(self) -> bool:
        return parse_mix(self.noise_options.pida_mix) != 0

    def load_dataset(self, split: str, *args: Any, **kwargs: Any) -> None:
        clean_split = split.removesuffix(NOISY_SUBSET)
        is_validation = split != clean_split
        # Only generation and scoring pass task_cfg. They read even the training split clean, and need no noise files.
        if not is_validation and (split != self.noise_options.train_subset or "task_cfg" in kwargs):
            super().load_dataset(split, *args, **kwargs)
            return
        with exit_on_bad_input():
            wants_noise = is_validation or self._is_noisy
            # Bad options stop a run before its data loads. One without noise is spared building another language.
            mixed = self.mixed if wants_noise or self.languages() == [DEFAULT_LANGUAGE] else None
            loaded = self.datasets.pop(clean_split, None) if is_validation else None
            super().load_dataset(clean_split, *args, **kwargs)
            dataset = self.datasets.pop(clean_split)
            if loaded is not None:
                self.datasets[clean_split] = loaded
            # The multilingual task may keep the dataset that it has.
            if wants_noise and not isinstance(dataset, SpokenDataset):
                dataset = self._spoken(dataset, clean_split, None if is_validation else mixed)
            self.datasets[split] = dataset

    def _spoken(self, dataset: Any, split: str, mixed: MixedNoise | None) -> SpokenDataset:
        by_pair: dict[int, PairNoise] = {}
        for language in self.noises:
            by_pair |= self._pair_noises(language.noise, dataset, split)
        return SpokenDataset(dataset, list(self.token_noises.values()), mixed, by_pair)

    def _pair_noises(self, noise: Noise, dataset: Any, split: str) -> dict[int, PairNoise]:
        """For the language pairs whose source is in the noise's language."""
        code = noise.language.code
        corruptible = self.sources_in(code, split)
        sample = sample_sources(dataset, corruptible, _ROOM_SAMPLE)
        vocabulary = self.token_noise.vocabulary if self.token_noise else read_vocabulary(self.source_dictionary)
        cure = "if the direction is reversed, swap the source and target languages; if not, give --pida-language"
        noise.language.require(map(vocabulary.decode, sample[:SAMPLE_SENTENCES]), f"the source side of {split}", cure)
        if code not in self.token_noises:
            self.token_noises[code] = self._start_noise(noise, vocabulary, sample[:SAMPLE_SENTENCES])
        token_noise = self.token_noises[code]
        trials = room.run_trials(token_noise, sample)
        if not trials.changed and trials.words * noise.settings.rate > _SURELY_MISHEARD:
            raise PidaError(
                f"noise changed none of {len(trials.sentences)} sampled sources of {split}; check that the table has "
                "their words, that --pida-protect leaves some, and that the dictionary can spell other words"
            )
        features, recognisers = self._piece_features(token_noise), len(noise.settings.profile.recognisers)
        return {
            number: PairNoise(token_noise, room.allowances(sources_of(pair), features, trials, recognisers))
            for number, pair in enumerate(language_pairs(dataset))
            if corruptible[number]
        }

    @cached_property
    def _piece_features(self) -> Callable[[TokenNoise], np.ndarray]:
        return cache(room.piece_features)

    def _start_noise(self, noise: Noise, vocabulary: Vocabulary, sample: list[list[int]]) -> TokenNoise:
        options = self.noise_options
        if getattr(options, "load_alignments", False):
            raise PidaError("--load-alignments holds token positions, which noise moves; drop it or use --pida-mix 0")
        if noise.settings.profile.algorithm == "paper" and options.pida_table is None:
            logger.info("paper takes the features table, which needs no download; the paper's own is xphonebert")
        folder = Path(utils.split_paths(options.data)[0])
        if not self.token_noises:  # the languages share a vocabulary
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
            rebatch(iterator, self, args, options)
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
            if self._is_noisy:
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
    words = sample_words(sentences)
    covered = sum(bool(token_noise.noise.settings.table.ranked(word, 1)) for word in words)
    logger.info("the table covers %.1f%% of %d sampled source words", 100 * covered / len(words), len(words))
    noisy = (token_noise(torch.tensor([tokens]), [index], FIXED_EPOCH)[0][0] for index, tokens in enumerate(sample))
    for line in example_lines(
        zip(sentences, (token_noise.vocabulary.decode(row.tolist()) for row in noisy), strict=True)
    ):
        logger.info(line)
