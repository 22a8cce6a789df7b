"""What recognisers and translators share: their settings, their identity in the cache, and loading."""

import json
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
from pida_fairseq.languages.registry import DEFAULT_LANGUAGE

_TRAINING_STATE = ("optimizer", "scheduler", "rng_state", "trainer_state")


@dataclass(frozen=True)
class Settings:
    """The options of `pida evaluate` that reach a model. With no `beam`, each kind of translator takes its own."""

    language: str = DEFAULT_LANGUAGE  # of the speech
    batch_size: int = 8
    beam: int | None = None
    device: str | None = None
    target_lang: str | None = None
    prefix: str = ""
    prompt: str | None = None
    system_prompt: str | None = None
    chat_template: bool = True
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
    """A Hugging Face model's folder, or its name on the hub pinned to the commit that the name means now.

    A PEFT adapter, such as a LoRA, has the files of its `base` model too.
    """

    def __init__(self, name: str, revision: str | None = None) -> None:
        self.name, self.revision = name, revision
        self.is_local = os.path.isdir(name)
        adapter = self.find("adapter_config.json") if self.is_local else None
        config = adapter or self.find("config.json") or (adapter := self.find("adapter_config.json"))
        if not config:
            raise PidaError(f"{name} has no config.json; name a Hugging Face model's folder or a fairseq checkpoint")
        self.revision = None if self.is_local else config.parent.name
        self.base = self._base_of(adapter) if adapter else None

    def find(self, file_name: str) -> Path | None:
        """One of the model's files, downloaded if need be, or None if it has no such file."""
        if self.is_local:
            return path if (path := Path(self.name, file_name)).is_file() else None
        hub = require("huggingface_hub", "evaluate")
        with loading(f"{self.name}, which is no folder, from the Hugging Face hub"):
            try:
                return Path(hub.hf_hub_download(self.name, file_name, revision=self.revision))
            except hub.errors.EntryNotFoundError as error:
                # Offline, a file that the cache lacks is absent only if the model itself is there.
                if isinstance(error, hub.errors.LocalEntryNotFoundError) and not self.revision:
                    raise
                return None

    @cached_property
    def identity(self) -> object:
        require("torch", "evaluate")
        if self.is_local:
            files = [file for file in sorted(Path(self.name).iterdir()) if file.is_file()]
            own: object = {file.name: file_digest(file) for file in files if not file.name.startswith(_TRAINING_STATE)}
        else:
            own = self.name, self.revision
        return own, self.base and self.base.identity, version("transformers")

    @cached_property
    def config(self) -> Any:
        return self.base.config if self.base else self.load("AutoConfig")

    @cached_property
    def tokenizer_files(self) -> "PretrainedFiles":
        return self.base if self.base and not self.find("tokenizer_config.json") else self

    def load(self, class_name: str, **options: object) -> Any:
        """Call `from_pretrained` of a class of transformers. No code that comes with a model is run."""
        transformers = require("transformers", "evaluate")
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        files = self.tokenizer_files if "Tokenizer" in class_name else self.base or self
        with loading(files.name):
            load = getattr(transformers, class_name).from_pretrained
            return load(files.name, revision=files.revision, trust_remote_code=False, **options)

    def load_model(self, class_name: str, device_name: str | None, widen: bool = True) -> Any:
        """The model, with its adapter. It computes in 32 bits, except on a GPU if `widen` is false."""
        device = choose_device(device_name)
        model = self.load(class_name)
        if widen or device.type == "cpu":
            model = model.float()
        if self.base:
            model = self._adapted(model)
        with loading(self.name):  # it may not fit
            return model.to(device).eval()

    def _adapted(self, model: Any) -> Any:
        peft = require("peft", "evaluate")
        if self.tokenizer_files is self:
            tokens = len(self.load("AutoTokenizer"))
            if tokens > model.get_input_embeddings().num_embeddings:  # a chat template came with tokens of its own
                model.resize_token_embeddings(tokens, mean_resizing=False)
        with loading(self.name):
            return peft.PeftModel.from_pretrained(model, self.name, revision=self.revision, torch_device="cpu")

    def _base_of(self, adapter: Path) -> "PretrainedFiles":
        with loading(adapter):
            options = json.loads(adapter.read_bytes())
            name = options["base_model_name_or_path"]
        # A relative path starts where training was run, which is usually above the adapter.
        starts = [Path.cwd(), *adapter.resolve().parents] if self.is_local and name else []
        folder = next((start / name for start in starts if (start / name / "config.json").is_file()), None)
        if not name or (folder and (folder / adapter.name).exists()):
            raise PidaError(f"{adapter} names no whole model; set its base_model_name_or_path to one")
        try:
            return PretrainedFiles(str(folder or name), options.get("revision"))
        except PidaError as error:
            raise PidaError(f"the base model that {adapter} names: {error}") from error
