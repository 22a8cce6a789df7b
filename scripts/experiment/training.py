"""The base models and the fine-tuning runs. fairseq resumes each from its last checkpoint."""

import hashlib
import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from conditions import CONDITIONS, Condition
from corpus import BASE_SUBSET, FINE_TUNING_SUBSET

from pida_fairseq import Noise, PidaError
from pida_fairseq.files import write_text
from pida_fairseq.noise.options import DEFAULT_MIX

_MODEL = """--task noisy_translation -s vi -t en --arch transformer --encoder-layers 3 --decoder-layers 2
    --encoder-embed-dim 192 --encoder-ffn-embed-dim 512 --encoder-attention-heads 4 --decoder-attention-heads 4
    --encoder-normalize-before --decoder-normalize-before --share-all-embeddings --dropout 0.1 --optimizer adam
    --adam-betas (0.9,0.98) --disable-validation --no-epoch-checkpoints --distributed-world-size 1
    --log-format simple --log-interval 200"""
_BASE_SCHEDULE = "--lr 2.5e-3 --lr-scheduler inverse_sqrt --warmup-updates 400 --num-workers 3"
_FINE_TUNING_SCHEDULE = "--lr 1e-3 --lr-scheduler polynomial_decay --warmup-updates 50 --num-workers 0"


class Budget(NamedTuple):
    base_updates: int = 2500
    updates: int = 1500
    max_tokens: int = 8192  # twice this for the base model


class Trainer:
    def __init__(self, work: Path, budget: Budget) -> None:
        self.work, self.budget = work.resolve(), budget
        self._default_noise = Noise().signature, Noise().settings.profile, DEFAULT_MIX

    def _folder(self, name: str, *settings: object) -> Path:
        """Named for all that decides the run, so that changed settings never resume an old one."""
        data = (self.work / "dict.txt").read_bytes()
        digest = hashlib.sha256(repr((_MODEL, self.budget.max_tokens, settings)).encode() + data).hexdigest()[:8]
        folder = self.work / "runs" / f"{name}.{digest}"
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def _base_folder(self, is_noisy: bool) -> Path:
        return self._folder("base", _BASE_SCHEDULE, self.budget.base_updates, is_noisy and self._default_noise)

    def run_folder(self, name: str, condition: Condition, seed: int) -> Path:
        start = self._base_folder(condition.from_the_start).name
        noise = name != "clean" and self._default_noise
        return self._folder(f"{name}.seed{seed}", _FINE_TUNING_SCHEDULE, self.budget.updates, start, condition, noise)

    def base(self, is_noisy: bool) -> Path:
        flags = f"{_BASE_SCHEDULE} {CONDITIONS['default' if is_noisy else 'clean'].flags}".split()
        flags += ["--max-tokens", str(2 * self.budget.max_tokens)]
        return self._train(self._base_folder(is_noisy), BASE_SUBSET, self.budget.base_updates, flags)

    def fine_tune(self, name: str, condition: Condition, seed: int) -> Path:
        folder, updates = self.run_folder(name, condition, seed), self.budget.updates
        flags = f"{_FINE_TUNING_SCHEDULE} --total-num-update {updates} --seed {seed} {condition.flags}".split()
        flags += [
            "--max-tokens",
            str(self.budget.max_tokens),
            "--finetune-from-model",
            str(self.base(condition.from_the_start)),
        ]
        if condition.profile:
            write_text(folder / "profile.json", json.dumps({"version": 1, "base": "mixed", **condition.profile}))
            flags += ["--pida-profile", str(folder / "profile.json")]
        return self._train(folder, FINE_TUNING_SUBSET, updates, flags)

    def _train(self, folder: Path, subset: str, updates: int, flags: list[str]) -> Path:
        if not (folder / "trained").exists():
            flags += ["--fp16"] * torch.cuda.is_available() + ["--train-subset", subset, "--save-dir", str(folder)]
            flags += ["--max-update", str(updates)]
            self.call(["fairseq-train", self.work / "data", *_MODEL.split(), *flags], folder)
            (folder / "trained").touch()
        return folder / "checkpoint_last.pt"

    def call(self, command: Sequence[str | Path], folder: Path) -> None:
        with (folder / "log.txt").open("ab") as log:
            environment = {**os.environ, "OMP_NUM_THREADS": "1"}
            if subprocess.run(command, stdout=log, stderr=subprocess.STDOUT, env=environment).returncode:
                raise PidaError(f"{command[0]} failed; see {log.name}")
