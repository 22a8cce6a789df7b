"""Run fairseq's commands. Importing fairseq takes seconds, so each is forked from one process that has done so."""

import json
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from paths import ROOT

RECORDER = ("--user-dir", ROOT / "tests" / "helpers" / "fairseq_recorder")
TIMEOUT = 600

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["fairseq_cli.train", "torch._dynamo", "sentencepiece", "sacrebleu"])


@dataclass
class Run:
    folder: Path
    log: str

    @property
    def checkpoint(self):
        return self.folder / "checkpoints" / "checkpoint_last.pt"

    def batches(self, subset="train"):
        lines = (line for file in sorted(self.folder.glob("batches-*.jsonl")) for line in file.read_text().splitlines())
        return [batch for batch in map(json.loads, lines) if batch["subset"] == subset]

    def losses(self):
        return [batch["loss"] for subset in ("train", "valid") for batch in self.batches(subset)]

    def rows(self, subset="train"):
        """(epoch, line, target, decoder input) -> the sources that the model saw with it. All lack padding."""
        rows = defaultdict(list)
        for batch in self.batches(subset):
            for line, *sides in zip(
                batch["ids"], batch["sources"], batch["targets"], batch["decoder_inputs"], strict=True
            ):
                source, target, decoder_input = (" ".join(p for p in side if p != "<pad>") for side in sides)
                rows[batch["epoch"], line, target, decoder_input].append(source)
        return dict(rows)

    def sources(self, epoch, subset="train"):
        """Line by line, for one language pair."""
        rows = sorted(self.rows(subset).items())
        return [source for key, sources in rows if key[0] == epoch for source in sources]

    def figures(self, name):
        return [float(value) for value in re.findall(rf"\| {name} ([\d.]+)", self.log)]

    def lines(self, letter):
        """fairseq-generate's lines of one kind, in the order of the data."""
        found = re.findall(rf"^{letter}-(\d+)\t(?:.*\t)?(.*)$", self.log, re.MULTILINE)
        return [text for _, text in sorted(found, key=lambda pair: int(pair[0]))]


def _main(command, arguments, folder, log):
    os.chdir(folder)
    os.environ["RECORD_FOLDER"] = str(folder)
    with open(log, "w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    multiprocessing.set_start_method("fork", force=True)  # as the loader's workers usually start
    sys.argv = [f"fairseq-{command}", *arguments]
    import_module(f"fairseq_cli.{command.replace('-', '_')}").cli_main()


def fairseq(command, *arguments, folder, ok=True):
    """`fairseq-COMMAND` in `folder`. A later option overrides an earlier one."""
    folder.mkdir(exist_ok=True)
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as log:
        process = _processes.Process(target=_main, args=(command, list(map(str, arguments)), folder, log.name))
        process.start()
        process.join(TIMEOUT)
        process.kill()
        run = Run(folder, log.read())
    assert (process.exitcode == 0) == ok, run.log[-5000:]
    return run


def program(*arguments, folder, ok=True, cwd=None, programs=None, **environment):
    """Any command, in a new process. The folder `programs` comes first on its PATH."""
    folder.mkdir(exist_ok=True)
    path = os.pathsep.join(map(str, filter(None, (programs, Path(sys.executable).parent, os.environ["PATH"]))))
    result = subprocess.run(
        list(map(str, arguments)),
        cwd=cwd or folder,
        env={**os.environ, "PATH": path, "RECORD_FOLDER": str(folder), **{k: str(v) for k, v in environment.items()}},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=TIMEOUT,
    )
    assert (result.returncode == 0) == ok, result.stdout[-5000:]
    return Run(folder, result.stdout)


def refusal(run):
    """The one line with which a run stopped before it trained."""
    assert "Traceback" not in run.log and "begin training" not in run.log, run.log[-5000:]
    (message,) = re.findall(r"^pida-fairseq: (.*)$", run.log, re.MULTILINE)
    return message
