"""`add_noise`: the one line that a script with a Trainer needs."""

from collections.abc import Callable, Mapping
from typing import Any

from pida_fairseq.errors import PidaError
from pida_fairseq.integrations.huggingface.dataset import NoisyDataset, prepare, through
from pida_fairseq.integrations.huggingface.epochs import FollowEpochs, FollowStreamEpochs
from pida_fairseq.integrations.huggingface.layout import PACKED, Layout
from pida_fairseq.integrations.huggingface.meter import Meter
from pida_fairseq.integrations.huggingface.rows import TOKENS, Row, user_turns
from pida_fairseq.integrations.huggingface.stream import NoisyStream
from pida_fairseq.integrations.huggingface.validation import NOISY, NoisyEvaluation
from pida_fairseq.integrations.mixed_noise import MixedNoise
from pida_fairseq.noise.options import DEFAULT_MIX
from pida_fairseq.noise.text import Noise


def add_noise(
    trainer: Any,
    noise: Noise | None = None,
    mix: float | str = DEFAULT_MIX,
    *,
    tokenizer: Any = None,
    column: str = TOKENS,
    where: Callable[[Row], bool] | None = None,
    max_length: int | None = None,
    noisy_eval: bool = False,
) -> NoisyDataset | NoisyStream:
    """Make a trainer's training sources noisy, and return the noisy rows.

    Args:
        trainer: a `Trainer`, `Seq2SeqTrainer` or `SFTTrainer` that has its `train_dataset`.
        noise: `Noise()` by default.
        mix: the share of rows corrupted, or "concat": the clean rows and one fixed noisy copy.
        tokenizer: needed only if neither the collator nor the trainer has it.
        column: where the source is, as for `NoisyDataset`.
        where: given a row, says whether it may be corrupted.
        max_length: a row of tokens stays clean if it would outgrow this, or the trainer's or the model's own limit.
        noisy_eval: also evaluate on a noisy copy of `eval_dataset`, as `eval_noisy_loss`. A `metric_for_best_model`
            such as "noisy_loss" asks for that too.
    """
    mixed = MixedNoise(noise, mix)
    _check_trainer(trainer, mixed)
    layout = _layout(trainer, column, tokenizer, max_length)
    corrupter = prepare(trainer.train_dataset, mixed, where, layout)
    if noisy_eval or _selects_on_noisy_copy(trainer):
        trainer.evaluate = NoisyEvaluation(trainer, corrupter, layout)
    if corrupter.needs_text_columns or (mixed.share == 0 and _is_untokenised(trainer.train_dataset, column)):
        trainer.args.remove_unused_columns = False
    if trainer.is_world_process_zero():
        corrupter.announce()

    noisy = through(trainer.train_dataset, corrupter)
    noisy.begin_epoch(1)  # grouping by length reads the rows before training begins
    trainer.train_dataset = noisy.for_accelerate() if isinstance(noisy, NoisyStream) else noisy
    follower = FollowEpochs if hasattr(trainer.train_dataset, "__len__") else FollowStreamEpochs
    trainer.add_callback(follower(corrupter))
    if mixed.share != 0:
        trainer.add_callback(Meter(trainer, corrupter))
    return noisy


def _check_trainer(trainer: Any, mixed: MixedNoise) -> None:
    if trainer.train_dataset is None:
        raise PidaError("the trainer has no train_dataset; give it one before add_noise")
    if any(isinstance(callback, FollowEpochs) for callback in trainer.callback_handler.callbacks):
        raise PidaError("this trainer already has noise; add it once")
    if mixed.share != 0 and getattr(trainer.args, "packing", False):
        raise PidaError(PACKED)


def _is_untokenised(dataset: Any, column: str) -> bool:
    """So that a script that runs with noise also runs with a mix of 0."""
    first: Any = next(iter(dataset), {TOKENS: []})
    return isinstance(first, Mapping) and TOKENS not in first and (column != TOKENS or bool(user_turns(first)))


def _layout(trainer: Any, column: str, tokenizer: Any, max_length: int | None) -> Layout:
    config, collator = getattr(trainer.model, "config", None), trainer.data_collator
    if tokenizer is None:
        tokenizer = getattr(collator, "tokenizer", None) or trainer.processing_class
    if not hasattr(tokenizer, "get_vocab"):
        tokenizer = getattr(tokenizer, "tokenizer", None)  # a processor has one
    limits = [max_length, getattr(config, "max_position_embeddings", None)]
    limits += [getattr(owner, "max_length", None) for owner in (collator, trainer.args)]
    shortest = min((limit for limit in limits if limit is not None), default=None)
    return Layout(column, tokenizer, shortest, getattr(config, "is_encoder_decoder", None))


def _selects_on_noisy_copy(trainer: Any) -> bool:
    """Unless the user has an evaluation set of their own by such a name."""
    metric, sets = trainer.args.metric_for_best_model or "", trainer.eval_dataset
    is_own_set = isinstance(sets, dict) and any(NOISY in name for name in sets)
    return f"_{NOISY}_" in f"_{metric}" and not is_own_set
