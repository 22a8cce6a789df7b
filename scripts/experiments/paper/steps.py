"""The experiment's steps. Each skips the work that it has already done with the same inputs."""

import argparse
import gc
import io
import json
import runpy
import subprocess
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from experiments.paper.conditions import Condition
from experiments.running import SCRIPTS
from pida_fairseq.analysis.columns import read_columns
from pida_fairseq.cli.main import main as run_pida
from pida_fairseq.errors import require
from pida_fairseq.evaluation.cache import digest, file_digest
from pida_fairseq.evaluation.fleurs import SPLITS
from pida_fairseq.evaluation.models import PretrainedFiles, loading
from pida_fairseq.files import read_lines, write_text
from pida_fairseq.neighbours.xphonebert_settings import Settings
from pida_fairseq.version import VERSION

RECOGNISERS = ("phowhisper", "wav2vec2")


def announce(step: str) -> None:
    print(f"== {step}", file=sys.stderr, flush=True)


def pida(*arguments: object) -> str:
    """Run a `pida` command in this process, and return what it prints."""
    with redirect_stdout(io.StringIO()) as printed:
        if status := run_pida([str(argument) for argument in arguments]):
            sys.exit(status)
    free_memory()
    return printed.getvalue()


def free_memory() -> None:
    """So that the GPU holds one model at a time."""
    gc.collect()
    require("torch", "evaluate").cuda.empty_cache()


def write_lines(path: Path, lines: list[str]) -> None:
    write_text(path, "".join(f"{line}\n" for line in lines))


def build_table(args: argparse.Namespace, settings: Settings) -> Path:
    table = args.work / f"xphonebert-{digest(VERSION, asdict(settings))[:8]}.npz"
    if not table.exists():
        announce("building the XPhoneBERT table")
        options = [f"--{name.replace('_', '-')}={value}" for name, value in asdict(settings).items()]
        pida("build-table", "--encoder", "xphonebert", "-o", table, *options)
    return table


def prepare_data(args: argparse.Namespace) -> Path:
    announce("preparing FLEURS")
    fleurs, data = args.fleurs or args.work / "fleurs", args.work / "data"
    if not args.fleurs:
        with loading("google/fleurs (--fleurs names a copy of your own)"):
            require("huggingface_hub", "evaluate").snapshot_download(
                "google/fleurs",
                repo_type="dataset",
                local_dir=fleurs,
                allow_patterns=["data/vi_vn/*", "data/en_us/*.tsv"],
            )
    print(pida("fleurs", fleurs, data, "--splits", *SPLITS), end="", file=sys.stderr)
    for split in SPLITS:
        for suffix, header in [("tsv", 1), ("vi", 0), ("en", 0)] if args.limit else ():
            path = data / f"{split}.{suffix}"
            write_lines(path, read_lines(path)[: header + args.limit])
    return data


def evaluate(args: argparse.Namespace, manifest: Path, output: Path, translators: dict[str, Any], *options: str) -> Any:
    models = [f"--recogniser={name}={getattr(args, name)}" for name in RECOGNISERS]
    models += [f"--translator={name}={model}" for name, model in translators.items()]
    sizes = "--batch-size", args.batch_size, "--beam", args.beam
    return json.loads(pida("evaluate", manifest, "-o", output, "--json", *models, *sizes, *options))


def analyse_errors(args: argparse.Namespace, data: Path) -> Any:
    """On the training set, through the translator before fine-tuning, so that the test set informs no model."""
    announce("transcribing and translating the training set, for the error analysis")
    evaluate(args, data / "train.tsv", args.work / "train", {"none": args.translator})
    pairs = [args.work / "train" / "none" / f"{name}.tsv" for name in RECOGNISERS]
    analysis = pida("analyze", *pairs, "--json", "--html", args.work / "analysis.html")
    write_text(args.work / "analysis.json", analysis)
    return json.loads(analysis)


def write_profile(args: argparse.Namespace, errors: dict[str, Any]) -> Path:
    """The paper's algorithm takes its rate and its share of deletions from the recogniser."""
    share = errors["deletions"] / max(1, errors["deletions"] + errors["substitutions"])
    profile = {
        "version": 1,
        "base": "paper",
        "rate": round(min(1, errors["wer"]), 4),
        "deletion_share": round(share, 4),
    }
    write_text(path := args.work / "measured.json", json.dumps(profile, indent=2) + "\n")
    return path


def write_noisy_copies(args: argparse.Namespace, data: Path) -> dict[str, list[str]]:
    """The training set's source side as the first recogniser heard it, and as a language model imagines that."""
    heard = args.work / "train" / f"{RECOGNISERS[0]}.tsv"
    copies = {"asr": [row["hypothesis"] for row in read_columns(heard, ["hypothesis"])]}
    if args.medsage_server:
        announce("writing the MEDSAGE copy")
        output = data / "train.medsage.vi"
        command = [sys.executable, SCRIPTS / "medsage.py", data / "train.vi", "-o", output, "--examples", heard]
        command += [f"--server={args.medsage_server}", f"--model={args.medsage_model}", f"--seed={args.seed}"]
        if status := subprocess.run(command).returncode:
            sys.exit(status)
        copies["medsage"] = read_lines(output)
    return copies


class FineTuner:
    """Runs examples/huggingface/finetune.py. A model's folder is named by all that it is made from."""

    def __init__(self, args: argparse.Namespace, data: Path) -> None:
        self.recipe = SimpleNamespace(**runpy.run_path(str(SCRIPTS.parent / "examples/huggingface/finetune.py")))
        self.args, self.data = args, data
        self.base = PretrainedFiles(args.translator).identity
        self.options = ["--epochs", args.epochs, "--learning-rate", args.learning_rate, "--seed", args.seed]
        self.options += ["--update-size", args.update_size, *["--bf16"] * args.bf16]
        self.speed = ["--batch-size", args.batch_size]

    def check(self) -> None:
        """Sizes that do not fit together are refused before the hours of transcription, not after."""
        self.recipe.training_arguments(self._arguments(self.data, self.args.work, ()))

    def train(self, name: str, condition: Condition, sources: dict[str, list[str]]) -> Path:
        announce(f"fine-tuning: {name}")
        prefix = self.data / "-and-".join(condition.sources)
        write_lines(prefix.with_suffix(".vi"), [line for source in condition.sources for line in sources[source]])
        write_lines(prefix.with_suffix(".en"), read_lines(self.data / "train.en") * len(condition.sources))
        files = [text.with_suffix(suffix) for text in (prefix, self.data / "dev") for suffix in (".vi", ".en")]
        inputs = [file_digest(item) if isinstance(item, Path) else item for item in (*files, *condition.noise)]
        key = digest(VERSION, self.args.translator, self.base, self.options, inputs)
        folder = self.args.work / "models" / f"{name}-{key[:8]}"
        with redirect_stdout(sys.stderr):
            self.recipe.finetune(self._arguments(prefix, folder, condition.noise))
        free_memory()
        return folder

    def _arguments(self, train: Path, output: Path, noise: tuple[object, ...]) -> argparse.Namespace:
        paths = "--model", self.args.translator, "--train", train, "--valid", self.data / "dev", "-o", output
        return self.recipe.parse_arguments([str(item) for item in (*paths, *self.options, *self.speed, *noise)])
