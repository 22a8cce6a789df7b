"""Rewrite a checkpoint's settings as those of fairseq's own task."""

import pickle
from argparse import Namespace
from typing import Any

from pida_fairseq.errors import PidaError, require
from pida_fairseq.files import FilePath, written_aside
from pida_fairseq.integrations.fairseq_compat import allow_checkpoint_types, is_own_folder

_MBART25 = "translation_from_pretrained_bart"
_PLAIN_TASKS = {f"noisy_{name}": name for name in ("translation", _MBART25, "translation_multi_simple_epoch")}


def export_checkpoint(checkpoint: FilePath, output: FilePath) -> None:
    """Everything but the settings stays as it is, so training can also resume from the output."""
    torch = require("torch", "fairseq")
    allow_checkpoint_types()
    with written_aside(output) as aside:
        try:
            # Mapped, since mBART with its optimiser's state is several GB.
            state = torch.load(checkpoint, map_location="cpu", weights_only=True, mmap=True)
        except OSError as error:
            raise PidaError(f"cannot read {checkpoint}: {error.strerror}; name a whole checkpoint file") from error
        except (RuntimeError, pickle.UnpicklingError) as error:
            raise PidaError(
                f"cannot read {checkpoint}: it is cut short, unsafe to load, or not from a noisy task's fairseq-train"
            ) from error
        if not isinstance(state, dict) or not isinstance(state.get("cfg"), dict) or "model" not in state:
            raise PidaError(f"{checkpoint} was not written by fairseq-train; name a file such as checkpoint_best.pt")
        _make_plain(state["cfg"])
        try:
            torch.save(state, aside)
        except RuntimeError as error:
            raise PidaError(f"cannot write {output}; is the disk full?") from error


def _make_plain(config: dict[str, Any]) -> None:
    task = config.get("task")
    if isinstance(task, dict) and task.get("_name") in _PLAIN_TASKS:
        task.pop("seed", None)
        task.pop("sentencepiece_model", None)
        if _PLAIN_TASKS[task["_name"]] == _MBART25:  # fairseq's own has no dataclass
            config["task"] = Namespace(**task, task=_MBART25)
    # A model, optimiser or task without a dataclass holds a copy of the whole command line.
    for section in config.values():
        options = vars(section) if isinstance(section, Namespace) else section
        if not isinstance(options, dict):
            continue
        for name, value in list(options.items()):
            if name.startswith("pida_") or (name == "sentencepiece_model" and options.get("bpe", "") is None):
                del options[name]
            elif name in ("_name", "task") and isinstance(value, str):
                options[name] = _PLAIN_TASKS.get(value, value)
            elif name == "user_dir" and is_own_folder(value):
                options[name] = None
