"""What recognisers and translators share: their settings, their identity in the cache, and loading."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from pida_fairseq.errors import PidaError, require
from pida_fairseq.evaluation.cache import file_digest

_TRAINING_STATE = ("optimizer", "scheduler", "rng_state", "trainer_state")


@dataclass(frozen=True)
class Settings:
    batch_size: int = 8
    beam: int = 5
    device: str | None = None
    target_lang: str | None = None
    prefix: str = ""
    fairseq_data: Path | None = None
    subwords: Path | None = None


@contextmanager
def loading(name: object) -> Iterator[None]:
    """Report a failure to load as one line. Model libraries raise every kind of exception for a bad file."""
    try:
        yield
    except PidaError:
        raise
    except UnpicklingError as error:  # torch's own message suggests an unsafe load
        raise PidaError(f"cannot load {name}: not a checkpoint, or one that could run code; name another") from error
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")[:300] or type(error).__name__
        raise PidaError(f"cannot load {name}: {cause}; check its name, its kind and its files") from error


def choose_device(name: str | None) -> Any:
    torch = require("torch", "evaluate")
    with loading(f"a model onto the device {name}"):
        return torch.empty(0, device=name or ("cuda" if torch.cuda.is_available() else "cpu")).device


class PretrainedFiles:
    """A Hugging Face model's folder, or its name on the hub pinned to the commit that the name means now."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.revision = None
        if not os.path.isdir(name):
            hub = require("huggingface_hub", "evaluate")
            with loading(f"{name}, which is no folder, from the Hugging Face hub"):
                self.revision = Path(hub.hf_hub_download(name, "config.json")).parent.name
        elif not Path(name, "config.json").is_file():
            raise PidaError(f"{name} has no config.json; name a Hugging Face model's folder or a fairseq checkpoint")

    @cached_property
    def identity(self) -> object:
        require("torch", "evaluate")
        if self.revision:
            return self.name, self.revision, version("transformers")
        files = [file for file in sorted(Path(self.name).iterdir()) if file.is_file()]
        kept = {file.name: file_digest(file) for file in files if not file.name.startswith(_TRAINING_STATE)}
        return kept, version("transformers")

    def load(self, auto_class: str) -> Any:
        transformers = require("transformers", "evaluate")
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        with loading(self.name):
            load = getattr(transformers, auto_class).from_pretrained
            return load(self.name, revision=self.revision, trust_remote_code=False)

    def load_model(self, auto_class: str, device: str | None) -> Any:
        return self.load(auto_class).float().to(choose_device(device)).eval()
