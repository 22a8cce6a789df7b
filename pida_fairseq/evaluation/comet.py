"""COMET through its own command, since its pins rule out sharing an environment with transformers 5."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pida_fairseq.errors import PidaError

DEFAULT_MODEL = "Unbabel/wmt22-comet-da"
# COMET imports pkg_resources, which setuptools 82 dropped.
_OLD_SETUPTOOLS = "pipx inject --force unbabel-comet 'setuptools<82'"
_INSTALL = f"pipx install unbabel-comet; {_OLD_SETUPTOOLS}"


def find_command() -> str:
    command = shutil.which("comet-score")
    if not command:
        raise PidaError(f"comet-score is not on PATH: install it in its own environment ({_INSTALL})")
    return str(Path(command).absolute())


def check_command() -> None:
    """Start the command once, so that a broken install shows before hours of translation or training."""
    result = subprocess.run([find_command(), "--help"], capture_output=True, errors="replace")
    if result.returncode:
        raise _failure(result.stderr, f"install it again ({_INSTALL})")


def _failure(log: str, cure: str) -> PidaError:
    cause = log.strip().rpartition("\n")[2]
    return PidaError(f"comet-score failed: {cause}; {f'run {_OLD_SETUPTOOLS}' if 'pkg_resources' in cause else cure}")


def comet_statistics(
    model: str, sources: Sequence[str], references: Sequence[str], systems: Sequence[Sequence[str]]
) -> list[np.ndarray]:
    """For each system, a row a sentence: its score out of 100, and a 1 that counts it."""
    with tempfile.TemporaryDirectory() as folder:
        source, reference, *translations = paths = [str(Path(folder, f"{n}.txt")) for n in range(len(systems) + 2)]
        for path, lines in zip(paths, [sources, references, *systems], strict=True):
            Path(path).write_bytes("".join(" ".join(line.split()) + "\n" for line in lines).encode())
        output = Path(folder, "scores.json")
        gpus = "1" if shutil.which("nvidia-smi") else "0"
        files = ["-s", source, "-r", reference, "-t", *translations, "--to_json", str(output)]
        result = subprocess.run(
            [find_command(), *files, f"--model={model}", "--gpus", gpus, "--quiet"],
            capture_output=True,
            errors="replace",
        )
        if result.returncode or not output.exists():
            raise _failure(result.stderr, f"check that it runs by itself with the model {model}")
        scores = json.loads(output.read_bytes())
    return [np.array([(100 * row["COMET"], 1) for row in scores[path]]) for path in translations]
