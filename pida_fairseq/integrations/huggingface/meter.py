"""Watch what reaches the model: log `pida_rate`, and stop a run that gets no noise.

Loader workers run ahead of training, so the counts travel with each batch, and are taken off it before the step.
"""

from collections.abc import Callable, Mapping
from typing import Any

import torch
import transformers

from pida_fairseq.errors import PidaError
from pida_fairseq.integrations.huggingface.corrupter import TALLY, Corrupter, without
from pida_fairseq.integrations.huggingface.rows import Row
from pida_fairseq.integrations.huggingface.stream import is_stream

_TRIAL_ROWS = 8
_PATIENCE_ROWS = 256


class _CarryTally:
    def __init__(self, collate: Callable[[list[Row]], Any]) -> None:
        self.collate = collate

    def __call__(self, rows: list[Row]) -> Any:
        batch = self.collate([without(row, TALLY) if TALLY in row else row for row in rows])
        tallies = [torch.as_tensor(row.get(TALLY, (0, 0)), dtype=torch.float32) for row in rows]
        return {**batch, TALLY: torch.stack(tallies)} if isinstance(batch, Mapping) else batch


class Meter(transformers.TrainerCallback):
    """No callback sees a batch, or the logs before their reporters do, so it wraps two methods of the `trainer`."""

    def __init__(self, trainer: Any, corrupter: Corrupter) -> None:
        self.trainer, self.corrupter = trainer, corrupter
        self.dataset, self.first_step = trainer.train_dataset, 0
        self._training_step, trainer.training_step = trainer.training_step, self.training_step
        self._log, trainer.log = trainer.log, self.log
        self._reset()

    def _reset(self) -> None:
        self.since_log = torch.zeros(2, device=self.trainer.accelerator.device)
        self.in_all = torch.zeros(2, dtype=torch.float64, device="cpu")
        self.corrupter.rows_read.zero_()
        self.is_read = False

    def on_train_begin(self, args: Any, state: Any, control: Any, train_dataloader: Any = None, **_: Any) -> None:
        self._reset()
        self.first_step = state.global_step
        loader = getattr(train_dataloader, "base_dataloader", train_dataloader)
        if not isinstance(loader, torch.utils.data.DataLoader):
            return
        if isinstance(loader.collate_fn, _CarryTally):
            loader.collate_fn = loader.collate_fn.collate
        if self._has_own_rows(loader):
            _require_noise_in_batch(loader.collate_fn, self.corrupter)
        loader.collate_fn, self.corrupter.adds_tally = _CarryTally(loader.collate_fn), True

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        """The noisy rows may be only a part of the data, so they need not be in the first batch."""
        rows = (state.global_step - self.first_step) * args.train_batch_size * args.gradient_accumulation_steps
        if rows >= _PATIENCE_ROWS:
            self._require_rows_read()

    def on_epoch_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.global_step > self.first_step:
            self._require_rows_read()

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.corrupter.adds_tally = False

    def training_step(self, model: Any, inputs: Any, *arguments: Any, **options: Any) -> Any:
        if isinstance(inputs, dict) and TALLY in inputs:
            self.since_log += inputs.pop(TALLY).sum(0).to(self.since_log.device)
        return self._training_step(model, inputs, *arguments, **options)

    def log(self, logs: dict[str, float], *arguments: Any, **options: Any) -> None:
        """Every rank logs a training loss at the same step, so the counts can be summed there."""
        is_summary = "train_loss" in logs
        if is_summary or ("loss" in logs and "learning_rate" in logs):
            counts = self.trainer.accelerator.reduce(self.since_log, "sum").cpu().double()
            self.since_log = torch.zeros_like(self.since_log)
            self.in_all += counts
            misheard, spoken = (self.in_all if is_summary else counts).tolist()
            if spoken:
                logs["pida_rate"] = round(misheard / spoken, 4)
        self._log(logs, *arguments, **options)

    def _has_own_rows(self, loader: Any) -> bool:
        """Whether the collator gets the noisy rows as they are. Accelerate wraps or shards a stream."""
        return self.dataset is (self.trainer.train_dataset if is_stream(loader.dataset) else loader.dataset)

    def _require_rows_read(self) -> None:
        if not self.is_read:
            read = self.corrupter.rows_read.to(self.trainer.accelerator.device)
            self.is_read = bool(self.trainer.accelerator.reduce(read, "sum"))  # one rank may read for all
        if not self.is_read:
            raise PidaError(
                "no noise reaches the model: the trainer does not read the dataset that add_noise gave it; "
                "set train_dataset before add_noise, and build the loader from trainer.train_dataset"
            )


def _require_noise_in_batch(collate: Callable[[list[Row]], Any], corrupter: Corrupter) -> None:
    if not (examples := corrupter.examples[:_TRIAL_ROWS]):
        return
    try:
        clean = collate([corrupter.without_stale_tokens(row) for row, _ in examples])
        noisy = collate([corrupter.without_stale_tokens(row) for _, row in examples])
    except (KeyError, ValueError) as error:
        cure = "give add_noise their tokenizer=" if corrupter.drops_tokens else "tokenise first, or in the collator"
        raise PidaError(f"the collator cannot batch the rows ({error!r}); {cure}") from error
    if isinstance(clean, Mapping) and not any(_differ(clean[name], noisy.get(name)) for name in clean):
        raise PidaError(
            "no noise reaches the model: the collator makes the same batch from noisy rows as from clean ones; "
            "name the column that it reads in column="
        )


def _differ(clean: Any, noisy: Any) -> bool:
    if isinstance(clean, Mapping):
        return any(_differ(clean[name], noisy[name]) for name in clean)
    return isinstance(clean, torch.Tensor) and not torch.equal(clean, noisy)
