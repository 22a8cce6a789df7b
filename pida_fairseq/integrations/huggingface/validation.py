"""Evaluate on a noisy copy of the evaluation set too."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pida_fairseq.errors import PidaError
from pida_fairseq.integrations.huggingface.corrupter import Corrupter
from pida_fairseq.integrations.huggingface.dataset import prepare, through
from pida_fairseq.integrations.huggingface.layout import Layout
from pida_fairseq.integrations.mixed_noise import MixedNoise
from pida_fairseq.noise.options import FIXED_EPOCH

NOISY = "noisy"


class NoisyEvaluation:
    """Wraps `trainer.evaluate`. A dictionary of sets would rename `eval_loss`, which the user's settings may name."""

    def __init__(self, trainer: Any, training: Corrupter, layout: Layout) -> None:
        clean = trainer.eval_dataset
        if clean is None:
            raise PidaError("the trainer has no eval_dataset to make a noisy copy of; give it one before add_noise")
        named = {f"{name}_{NOISY}": rows for name, rows in clean.items()} if isinstance(clean, dict) else {NOISY: clean}
        self.copies = {name: _noisy_copy(rows, training, layout) for name, rows in named.items()}
        self.trainer, self._evaluate = trainer, trainer.evaluate

    def __call__(self, eval_dataset: Any = None, *arguments: Any, **options: Any) -> dict[str, float]:
        if eval_dataset is not None:
            return self._evaluate(eval_dataset, *arguments, **options)
        trainer, handler = self.trainer, self.trainer.callback_handler
        # Callbacks hear of one evaluation with all its metrics. Early stopping would miss its own in one of two.
        with _replaced(handler, "on_evaluate", lambda *_, **__: trainer.control):
            metrics = self._evaluate(None, *arguments, **options)
            with _replaced(trainer, "eval_dataset", self.copies):
                metrics = {**metrics, **self._evaluate(None, *arguments, **options)}
        trainer.control = handler.on_evaluate(trainer.args, trainer.state, trainer.control, metrics)
        return metrics


def _noisy_copy(rows: Any, training: Corrupter, layout: Layout) -> Any:
    """Every row is corrupted, the same way each time, so that evaluations can be compared."""
    try:
        corrupter = prepare(rows, MixedNoise(training.mixed.noise, 1), training.where, layout)
    except PidaError as error:
        raise PidaError(f"in eval_dataset, {error}") from error
    corrupter.begin_epoch(FIXED_EPOCH)
    return through(rows, corrupter)


@contextmanager
def _replaced(owner: Any, name: str, value: Any) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)
