"""scripts/paper_experiment.py from end to end, on tiny models and a few recordings in FLEURS's layout."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import asdict
from importlib import import_module

import pytest
import torch
import transformers
from chat_server import chat_server
from comet_stand_in import COMET_STAND_IN
from paths import ROOT
from recording_trainer import SAMPLE
from tiny_models import save_mbart, save_wav2vec2, speak
from tiny_xphonebert import save_encoder

from pida_fairseq.analysis.impact import Coefficient, Cost
from pida_fairseq.files import read_lines
from pida_fairseq.neighbours.inventory import paper_inventory

SCRIPT = ROOT / "scripts" / "paper_experiment.py"
SPLITS = {"train": SAMPLE[:7], "dev": SAMPLE[7:9], "test": SAMPLE[9:12]}
MODELS = "--translator mbart --phowhisper whisper --wav2vec2 wav2vec2 --xphonebert encoder --g2p-dictionary g2p.tsv"
SIZES = (
    "--limit 6 --epochs 1 --update-size 4 --batch-size 4 --beam 1 --learning-rate 1e-2 --ks 3 5 --temperatures 0.5 1"
)
METHODS = ("frequent", "asr", "medsage", "pida")
TEN = ["none", "clean", *(mix.format(method) for method in METHODS for mix in ("clean-and-{}", "{}-only"))]


def save_fleurs(data):
    for split, pairs in SPLITS.items():
        for side, language in enumerate(["vi_vn", "en_us"]):
            (data / language / "audio" / split).mkdir(parents=True)
            rows = [f"{n}\t{n}.wav\t{pair[side]}\t{pair[side].lower()}\ta |\t1\tMALE\n" for n, pair in enumerate(pairs)]
            (data / language / f"{split}.tsv").write_text("".join(rows), encoding="utf-8")
        for number, (source, _) in enumerate(pairs):
            speak(source, data / "vi_vn" / "audio" / split / f"{number}.wav")


def save_whisper(folder):
    """Random weights under Whisper's own tokenizer and prompts."""
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 8}
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    config = transformers.AutoConfig.from_pretrained("openai/whisper-tiny", d_model=8, init_std=1.0, **sizes)
    model = transformers.WhisperForConditionalGeneration(config)
    model.generation_config = transformers.GenerationConfig.from_pretrained("openai/whisper-tiny", max_length=8)
    model.save_pretrained(folder)
    transformers.AutoProcessor.from_pretrained("openai/whisper-tiny").save_pretrained(folder)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    save_fleurs(folder / "fleurs" / "data")
    save_mbart(folder / "mbart", SAMPLE[:12], steps=60)
    save_wav2vec2(folder / "wav2vec2")
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        save_whisper(folder / "whisper")
        save_encoder(folder / "encoder", paper_inventory())  # each word sounds as it is spelled
    (folder / "g2p.tsv").write_text("".join(f"{word}\t{word}\n" for word in paper_inventory()), encoding="utf-8")
    (folder / "comet-score").write_text(f"#!{sys.executable}{COMET_STAND_IN}")
    (folder / "comet-score").chmod(0o755)
    return folder


def start(folder, *options):
    command = [sys.executable, SCRIPT, "work", "--fleurs", "fleurs", *MODELS.split(), *SIZES.split(), *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    environment = {**os.environ, "no_proxy": "127.0.0.1", "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.Popen(command, cwd=folder, env=environment, **pipes)


def finish(folder, *options):
    with start(folder, *options) as process:
        report, log = process.communicate()
    assert process.returncode == 0, log[-3000:]
    return report


def table(report, title):
    lines = report.partition(f"## {title}\n\n")[2].partition("\n\n")[0].splitlines()[2:]
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
    return {row[0]: row[1:] for row in rows}


def trained(folder):
    weights = (marker.with_name("model.safetensors") for marker in folder.glob("work/models/*/finished"))
    return {path.parent.name.rpartition("-")[0]: (path, path.stat().st_mtime_ns) for path in weights}


@pytest.fixture(scope="module")
def runs(folder):
    """Killed while it trains; resumed; then run once more with stand-ins for a MEDSAGE server and for COMET."""
    with start(folder) as process:
        log = []
        for line in process.stderr:
            log.append(line)
            if "fine-tuning: pida-only" in line:
                process.kill()
    assert process.returncode == -signal.SIGKILL, "".join(log[-30:])
    killed = trained(folder)
    resumed = finish(folder), trained(folder)
    with chat_server() as server:
        whole = finish(folder, "--medsage-server", server.url, "--medsage-model", "tiny", "--comet"), trained(folder)
    return killed, resumed, whole


def test_a_run_resumes_and_trains_no_model_twice(runs):
    killed, (partial, resumed), (report, whole) = runs
    assert {"clean", "clean-and-pida"} <= killed.keys()
    assert killed.items() < resumed.items() < whole.items()
    assert whole.keys() - resumed.keys() == {"clean-and-medsage", "medsage-only"}
    assert table(partial, "BLEU")["medsage-only"][::2] == ["not run"] * 3
    assert table(partial, "BLEU")["pida-only"] == table(report, "BLEU")["pida-only"]


def test_the_report_sets_the_measured_scores_beside_the_papers(folder, runs):
    report = runs[2][0]
    assert (folder / "work" / "report.md").read_text(encoding="utf-8") == report
    scores = json.loads((folder / "work" / "test" / "results.json").read_bytes())["scores"]
    rows = table(report, "BLEU")
    assert list(rows) == [*TEN, "our-default"]
    for name, cells in rows.items():
        measured = [f"{score['bleu']:.2f}" for score in scores if score["translator"] == name]
        assert [cell.rstrip("*") for cell in cells[::2]] == measured
    assert rows["clean-and-pida"][1::2] == ["33.72", "28.29", "23.18"]
    assert len({cells[0] for cells in rows.values()}) > 1
    grid = table(report, "BLEU of clean-and-pida over k and τ")
    assert list(grid) == ["3, 0.5", "3, 1", "5, 0.5", "5, 1", "range"]
    assert grid["5, 0.5"] == rows["clean-and-pida"][::2]
    assert table(report, "Errors of both recognisers on the training set")["vowel"][1::2] == ["2,193 (18%)", "97.66"]
    assert list(table(report, "COMET")) == list(rows)
    usual = table(report, "Scores on clean / phowhisper / wav2vec2")
    assert usual.keys() == rows.keys() - {"none"}
    for name, cells in usual.items():
        ours = [float(cell.rstrip("*")) for cell in rows[name][::2]]
        assert list(map(float, cells[0].split(" / "))) == pytest.approx(ours, abs=0.06)
    assert "<html" in (folder / "work" / "analysis.html").read_text(encoding="utf-8")


def test_fitted_costs_are_shown_with_their_intervals(folder, runs, monkeypatch):
    """Random recognisers leave the cost model nothing to fit, so a coefficient is put in."""
    monkeypatch.syspath_prepend(SCRIPT.parent)
    analysis = json.loads((folder / "work" / "analysis.json").read_bytes())
    analysis["cost"] = asdict(Cost(coefficients={"tone": Coefficient(estimate=80, low=70, high=90, p=0.01)}))
    rows = table(
        import_module("experiments.paper.report").errors(analysis), "Errors of both recognisers on the training set"
    )
    assert rows["tone"][2:] == ["80.00 (70.00 to 90.00)", "79.12"]


def test_each_condition_trains_on_its_own_data(folder, runs):
    report, models = runs[2]
    assert len(models) == 13
    # The random encoder's cosines are too alike for the temperature to change a draw.
    weights = [path.read_bytes() for name, (path, _) in models.items() if not name.endswith("-t1")]
    assert len(set(weights)) == len(weights)
    signatures = dict(line[2:].split(": ") for line in report.partition("## Noise\n\n")[2].splitlines())
    for name, parts in {
        "clean-and-pida": ["profile:measured#", "table:xphonebert#", "|k:5|temperature:0.5|", "mix:concat"],
        "grid-k3-t1": ["table:xphonebert#", "|k:3|temperature:1|", "mix:concat"],
        "frequent-only": ["table:frequent#", "mix:1"],
        "our-default": ["profile:mixed|table:confusion#", "mix:0.5"],
    }.items():
        assert all(part in signatures[name] for part in parts), signatures[name]
    sources, targets = map(list, zip(*SPLITS["train"][:6], strict=True))
    data = folder / "work" / "data"
    assert read_lines(data / "clean-and-medsage.vi") == sources + [source.lower() for source in sources]
    assert read_lines(data / "clean-and-medsage.en") == targets * 2
    heard = [line.split("\t")[2] for line in read_lines(folder / "work" / "train" / "phowhisper.tsv")[1:]]
    assert read_lines(data / "asr.vi") == heard


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--ks", "99"], "k must be"), (["--medsage-model", "x"], "go together"), (["--limit", "0"], "--limit must be")],
)
def test_a_mistake_stops_it_at_once(tmp_path, options, message):
    with start(tmp_path, *options) as process:
        _, log = process.communicate()
    assert process.returncode == 1 and message in log and len(log.splitlines()) == 1
    assert not list(tmp_path.iterdir())
