"""What makes a fairseq translation task noisy. It goes before the task in a class's bases."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from fairseq import metrics, utils

from pida_fairseq.errors import PidaError
from pida_fairseq.integrations.fairseq_compat import without_cudnn_attention
from pida_fairseq.integrations.mixed_noise import SAMPLE_SENTENCES, MixedNoise
from pida_fairseq.noise.options import FIXED_EPOCH, parse_mix
from pida_fairseq.noise.tokens import TokenNoise
from pida_fairseq.noise.vocabulary import Vocabulary
from pida_fairseq.tasks.config import noise_from
from pida_fairseq.tasks.dataset import BATCH_KEY, NoisyDataset
from pida_fairseq.tasks.segmentation import find_segmenter, read_vocabulary
from pida_fairseq.vietnamese.detection import require_vietnamese, sample_words

if TYPE_CHECKING:
    from fairseq.tasks import FairseqTask as Task
else:
    Task = object

logger = logging.getLogger(__name__)

NOISY_SUBSET = "+noise"
_EXAMPLES = 3


@contextmanager
def exit_on_bad_input() -> Iterator[None]:
    """fairseq's commands would print a traceback."""
    try:
        yield
    except PidaError as error:
        raise SystemExit(f"pida-fairseq: {error}") from None


class NoisyTask(Task):
    token_noise: TokenNoise | None = None
    _mixed: MixedNoise
    _epoch = 1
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

    def load_dataset(self, split: str, *args: Any, **kwargs: Any) -> None:
        clean_split = split.removesuffix(NOISY_SUBSET)
        is_validation = split != clean_split
        # Only generation and scoring pass task_cfg. They read even the training split clean, and need no noise files.
        if not is_validation and (split != self.noise_options.train_subset or "task_cfg" in kwargs):
            super().load_dataset(split, *args, **kwargs)
            return
        with exit_on_bad_input():
            mix = parse_mix(self.noise_options.pida_mix)
            loaded = self.datasets.pop(clean_split, None) if is_validation else None
            super().load_dataset(clean_split, *args, **kwargs)
            dataset = self.datasets.pop(clean_split)
            if loaded is not None:
                self.datasets[clean_split] = loaded
            if not isinstance(dataset, NoisyDataset):  # the multilingual task may keep the one it has
                doubled = mix is None and not is_validation
                dataset = NoisyDataset(dataset, self.vietnamese_sources(clean_split), doubled, is_validation)
            self.datasets[split] = dataset
            if self.token_noise is not None:
                _checked_sample(dataset, self.token_noise.vocabulary, clean_split)
            else:
                self._start_noise(dataset, clean_split, is_needed=mix != 0 or is_validation)

    def _start_noise(self, dataset: NoisyDataset, split: str, is_needed: bool) -> None:
        options = self.noise_options
        noise = noise_from(options)
        self._mixed = MixedNoise(noise, options.pida_mix)
        logger.info("noise: %s", self._mixed.signature)
        if not is_needed:
            return
        if getattr(options, "load_alignments", False):
            raise PidaError("--load-alignments holds token positions, which noise moves; drop it or use --pida-mix 0")
        if noise.channel.profile.is_paper and options.pida_table is None:
            logger.info("paper takes the features table, which needs no download; the paper's own is xphonebert")
        vocabulary = read_vocabulary(self.source_dictionary)
        sample = _checked_sample(dataset, vocabulary, split)
        folder = Path(utils.split_paths(options.data)[0])
        vocabulary.segment = find_segmenter(vocabulary, options.sentencepiece_model, folder, sample)
        limits = self._max_positions or self.max_positions()
        self.token_noise = TokenNoise(
            noise,
            vocabulary,
            max_length=limits[0] if isinstance(limits, tuple) else limits,
            left_pad=utils.eval_bool(str(options.left_pad_source), True),
            pad_to_multiple_of=getattr(options, "required_seq_len_multiple", 1),
        )
        _log_sample(self.token_noise, sample)

    def begin_epoch(self, epoch: int, model: Any) -> None:
        """The epoch is kept here, in the training process, because loader workers outlive it."""
        self._epoch = epoch
        super().begin_epoch(epoch, model)

    def corrupt_sample(self, sample: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """A noisy copy of a batch, and counts to log. fairseq reuses batches, so the original is never changed."""
        counts = {"pida_misheard": 0, "pida_words": 0}
        if self.token_noise is None or BATCH_KEY not in sample:
            return sample, counts
        sample = dict(sample)
        rows = sample.pop(BATCH_KEY)
        ids, chosen, epoch = rows["ids"], rows["corruptible"], FIXED_EPOCH
        if not rows["is_validation"]:
            # Under concat, only the second copy is corruptible, so the flag is also the copy's number.
            chosen, epoch = chosen & self._mixed.chosen(ids, chosen, self._epoch), self._mixed.noise_epoch(self._epoch)
        if not chosen.any():
            return sample, counts
        noisy = self.token_noise.corrupt(sample["net_input"]["src_tokens"], ids, epoch, chosen, count=True)
        sample["net_input"] = {**sample["net_input"], "src_tokens": noisy.tokens, "src_lengths": noisy.lengths}
        # LSTM encoders need the longest row first. A stable sort leaves an unchanged batch in its order.
        order = noisy.lengths.sort(descending=True, stable=True).indices
        sample = utils.apply_to_sample(lambda rows: rows.index_select(0, order) if rows.ndim else rows, sample)
        return sample, {"pida_misheard": noisy.misheard_words, "pida_words": noisy.spoken_words}

    def train_step(self, sample: dict[str, Any], *args: Any, **kwargs: Any) -> tuple[Any, Any, dict[str, Any]]:
        sample, counts = self.corrupt_sample(sample)
        with without_cudnn_attention() if self.token_noise is not None else nullcontext():
            loss, sample_size, logging_output = super().train_step(sample, *args, **kwargs)
        # Ranks sum their logs in one buffer, so each must give the same kind of number, whatever its batch held.
        counts = {name: torch.as_tensor(count, device=loss.device) for name, count in counts.items()}
        return loss, sample_size, {**logging_output, **counts}

    def valid_step(self, sample: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if _is_noisy_validation(sample):
            sample = self.corrupt_sample(sample)[0]
        return super().valid_step(sample, *args, **kwargs)

    def inference_step(self, generator: Any, models: Any, sample: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if _is_noisy_validation(sample):
            raise SystemExit(
                f"pida-fairseq: {NOISY_SUBSET} is for validation; to translate noisy text, use pida augment"
            )
        return super().inference_step(generator, models, sample, *args, **kwargs)

    def reduce_metrics(self, logging_outputs: list[dict[str, Any]], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        if words := float(sum(log.get("pida_words", 0) for log in logging_outputs)):
            misheard = float(sum(log.get("pida_misheard", 0) for log in logging_outputs))
            metrics.log_scalar("pida_rate", misheard / words, words, round=4)


def _is_noisy_validation(sample: dict[str, Any]) -> bool:
    return BATCH_KEY in sample and sample[BATCH_KEY]["is_validation"]


def _checked_sample(dataset: NoisyDataset, vocabulary: Vocabulary, split: str) -> list[list[int]]:
    if not any(dataset.vietnamese):
        raise PidaError("no pair of --lang-pairs has a Vietnamese source; its code must be vi, vie or vn, as in vi_VN")
    sample = dataset.sample_sources(SAMPLE_SENTENCES)
    cure = "if the direction is reversed, swap the source and target languages"
    require_vietnamese(map(vocabulary.decode, sample), f"the source side of {split}", cure)
    return sample


def _log_sample(token_noise: TokenNoise, sample: list[list[int]]) -> None:
    sentences = [token_noise.vocabulary.decode(tokens) for tokens in sample]
    words, table = sample_words(sentences), token_noise.noise.channel.table
    covered = sum(bool(table.ranked(word, 1)) for word in words)
    logger.info("the table covers %.1f%% of %d sampled source words", 100 * covered / len(words), len(words))
    pairs = []
    for index, (tokens, clean) in enumerate(zip(sample[: 10 * _EXAMPLES], sentences, strict=False)):
        noisy = token_noise(torch.tensor([tokens]), [index], FIXED_EPOCH)[0]
        pairs.append((clean, token_noise.vocabulary.decode(noisy[0].tolist())))
    for clean, noisy_text in sorted(pairs, key=lambda pair: pair[0] == pair[1])[:_EXAMPLES]:
        logger.info("before: %s", clean)
        logger.info("after:  %s", noisy_text)
