"""Keep the noise's epoch in step with the Trainer's."""

from typing import Any

import transformers

from pida_fairseq.integrations.huggingface.corrupter import Corrupter

_SAVED = "pida_fairseq"


class FollowEpochs(transformers.TrainerCallback):
    """Counts from where training resumes. `state.epoch` alone is a fraction after an epoch that was cut short."""

    def __init__(self, corrupter: Corrupter) -> None:
        self.corrupter, self.epoch = corrupter, 0

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.epoch = int(state.epoch or 0)

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.epoch += 1
        self.corrupter.begin_epoch(self.epoch)


class FollowStreamEpochs(FollowEpochs):
    """The Trainer resumes a stream of unknown length in its first pass, so the real one is saved with its state."""

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.epoch = state.stateful_callbacks.get(_SAVED, {}).get("finished_epochs", 0)
        if self.epoch and not args.ignore_data_skip:
            self.epoch -= 1  # the Trainer first skips through one whole pass, and trains on none of it

    def on_step_end(self, args: Any, state: Any, control: Any, train_dataloader: Any = None, **_: Any) -> None:
        is_finished = getattr(train_dataloader, "end_of_dataloader", False)
        state.stateful_callbacks[_SAVED] = {"finished_epochs": self.epoch if is_finished else self.epoch - 1}
