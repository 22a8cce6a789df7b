"""The base model and the fine-tuning runs. fairseq resumes each from its last checkpoint."""

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path

import torch

from experiments.running import call
from experiments.vietnamese import corpus
from experiments.vietnamese.conditions import Condition
from pida_fairseq import Noise, PidaError
from pida_fairseq.evaluation.cache import digest, file_digest
from pida_fairseq.files import write_text
from pida_fairseq.noise.options import DEFAULT_MIX

_TRAINING = """--task noisy_translation -s vi -t en --optimizer adam --adam-betas (0.9,0.98) --clip-norm 1
    --criterion label_smoothed_cross_entropy --label-smoothing 0.1 --lr-scheduler polynomial_decay --disable-validation
    --no-epoch-checkpoints --distributed-world-size 1 --num-workers 0 --log-format simple --log-interval 50"""
_BASE = """--arch transformer --encoder-layers 6 --decoder-layers 3 --encoder-ffn-embed-dim 1024 --share-all-embeddings
    --encoder-normalize-before --decoder-normalize-before --dropout 0.2 --activation-dropout 0.1 --pida-mix 0
    --lr 2e-3 --max-tokens 16384"""
_ARCHITECTURE = re.compile(
    r"arch|(en|de)coder_(layers|(ffn_)?embed_dim|attention_heads|normalize_before|learned_pos)|activation_fn"
    r"|share_all_embeddings|share_decoder_input_output_embed|layernorm_embedding|no_scale_embedding"
)


@dataclass(frozen=True)
class Budget:
    pairs: int
    epochs: int
    batch_size: int  # in sentences, so that every condition reads the same ones in as many updates
    learning_rate: float


def train(data: Path, folder: Path, updates: int, flags: list[str]) -> Path:
    if not (folder / "trained").exists():
        schedule = f"--max-update {updates} --total-num-update {updates} --warmup-updates {updates // 14}"
        precision = ["--fp16"] if torch.cuda.is_available() else ["--user-dir", Path(__file__).with_name("fast_on_cpu")]
        call(
            ["fairseq-train", data, *f"{_TRAINING} {schedule}".split(), *precision, "--save-dir", folder, *flags],
            folder,
        )
        (folder / "trained").touch()
    return folder / "checkpoint_last.pt"


def train_base(data: Path, work: Path, pieces: int, updates: int) -> Path:
    """A folder like the one that `--base` names."""
    folder = work / f"base-{pieces}-{updates}"
    if not (folder / "data").exists():
        folder.mkdir(exist_ok=True)
        pairs = corpus.general_pairs(data)
        corpus.learn_subwords(pairs, pieces, folder)
        corpus.binarise(pairs, folder, folder / "data")
    train(folder / "data", folder, updates, _BASE.split())
    return folder


def architecture(checkpoint: Path) -> list[str]:
    """The flags that build the checkpoint's model."""
    from fairseq.checkpoint_utils import load_checkpoint_to_cpu

    model, flags = load_checkpoint_to_cpu(str(checkpoint))["cfg"].model, []
    if not hasattr(model, "arch"):
        raise PidaError(f"{checkpoint} was not trained with --arch; give one from fairseq-train")
    for name, value in vars(model).items():
        if _ARCHITECTURE.fullmatch(name) and value:
            flags += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return flags


class Tuner:
    def __init__(self, data: Path, work: Path, base: Path, budget: Budget) -> None:
        checkpoints = sorted(base.glob("*.pt"))
        if len(checkpoints) != 1 or not all((base / name).exists() for name in (corpus.SUBWORDS, *corpus.DICTIONARIES)):
            raise PidaError(
                f"{base} must hold one checkpoint, {corpus.SUBWORDS} and {' and '.join(corpus.DICTIONARIES)}"
            )
        self.work, self.budget, self.checkpoint = work, budget, checkpoints[0]
        pairs = corpus.tuning_pairs(data, budget.pairs)
        self.identity = digest(file_digest(self.checkpoint), pairs)[:8]
        self.data, self.updates = (
            work / f"data-{self.identity}",
            budget.epochs * math.ceil(len(pairs) / budget.batch_size),
        )
        if not self.data.exists():
            corpus.binarise(pairs, base, self.data)
        self.architecture = architecture(self.checkpoint)

    def folder(self, name: str, condition: Condition, seed: int) -> Path:
        """Named for all that decides the run, so that changed settings never resume an old one."""
        noise = name != "clean" and (Noise().signature, Noise().settings.profile, DEFAULT_MIX)
        settings = digest(repr((_TRAINING, self.identity, self.budget, condition, noise)))[:8]
        folder = self.work / "runs" / f"{name}.seed{seed}.{settings}"
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def fine_tune(self, name: str, condition: Condition, seed: int) -> Path:
        folder, budget = self.folder(name, condition, seed), self.budget
        flags = f"--seed {seed} --lr {budget.learning_rate} --batch-size {budget.batch_size} --dropout 0.1".split()
        flags += ["--save-interval-updates", "500", "--keep-interval-updates", "1"]
        flags += [*self.architecture, "--finetune-from-model", str(self.checkpoint), *condition.flags.split()]
        if condition.profile:
            write_text(folder / "profile.json", json.dumps({"version": 1, "base": "mixed", **condition.profile}))
            flags += ["--pida-profile", str(folder / "profile.json")]
        return train(self.data, folder, self.updates, flags)
