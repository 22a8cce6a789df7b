"""Run the experiment of the PiDA paper (arXiv 2606.12911), and print our figures beside its own.

It needs a GPU. Run the same command again to resume. docs/paper.md says where it differs from the paper.
"""

import argparse
import json
import os
import sys
from dataclasses import fields
from pathlib import Path

from experiments.paper import published, report, steps
from experiments.paper.conditions import DEFAULT, conditions
from experiments.paper.results import read_results
from experiments.report import tables
from experiments.running import run_all
from pida_fairseq.errors import PidaError, require
from pida_fairseq.evaluation import comet
from pida_fairseq.evaluation.chat import ChatClient
from pida_fairseq.evaluation.models import PretrainedFiles
from pida_fairseq.files import read_lines, write_text
from pida_fairseq.neighbours.xphonebert_settings import Settings
from pida_fairseq.noise.checks import check_integer, check_sampling


def model_name(text: str) -> str:
    """A folder is the same model from whichever directory the run resumes."""
    return os.path.abspath(text) if os.path.exists(text) else text


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path, help="the folder for the data, the models and report.md")
    parser.add_argument("--fleurs", type=Path, metavar="FOLDER", help="a copy of google/fleurs (default: download it)")
    parser.add_argument("--comet", action="store_true", help="also report COMET, through the comet-score command")

    add = parser.add_argument_group("models, by hub name or folder").add_argument
    for option, default in {
        "--translator": "vinai/vinai-translate-vi2en-v2",
        "--phowhisper": "vinai/PhoWhisper-large",
        "--wav2vec2": "nguyenvulebinh/wav2vec2-base-vietnamese-250h",
    }.items():
        add(option, type=model_name, default=default, metavar="MODEL", help="default: %(default)s")
    for setting in fields(Settings):
        option = "--xphonebert" if setting.name == "model" else f"--{setting.name.replace('_', '-')}"
        add(option, dest=setting.name, type=model_name, help=setting.metadata["help"])
    add("--medsage-server", metavar="URL", help="an OpenAI-compatible server; the two MEDSAGE conditions need one")
    add("--medsage-model", metavar="NAME", help="the language model on that server")

    add = parser.add_argument_group("sizes").add_argument
    add("--limit", type=int, metavar="N", help="use only the first N recordings of each split, for a trial")
    add("--epochs", type=int, default=3, help="default: %(default)s")
    add("--learning-rate", type=float, default=3e-5, help="default: %(default)s")
    add("--update-size", type=int, default=64, help="sentences an update (default: %(default)s)")
    add("--batch-size", type=int, default=8, help="sentences or clips on a GPU at a time (default: %(default)s)")
    add("--beam", type=int, default=5, help="default: %(default)s")
    add("--bf16", action="store_true", help="train in mixed precision")
    add("--seed", type=int, default=1, help="default: %(default)s")
    add("--ks", type=int, nargs="+", default=published.GRID_KS, metavar="K", help="the grid (default: 3 5 10)")
    add("--temperatures", type=float, nargs="+", default=published.GRID_TEMPERATURES, metavar="T", help="(0.3 0.5 1)")
    return parser.parse_args()


def check(args: argparse.Namespace) -> None:
    """Whatever can fail in a second does so before the long steps."""
    for name in ("limit", "epochs", "update_size", "batch_size", "beam"):
        if getattr(args, name) is not None:
            check_integer(f"--{name.replace('_', '-')}", getattr(args, name), 1, 1 << 30)
    for k in args.ks:
        for temperature in args.temperatures:
            check_sampling(k, temperature)
    if bool(args.medsage_server) != bool(args.medsage_model):
        raise PidaError("--medsage-server and --medsage-model go together; give both or neither")
    if args.medsage_server:
        ChatClient(args.medsage_server, args.medsage_model)
    if args.comet:
        comet.check_command()
    for module, extra in {"accelerate": "evaluate", "soundfile": "evaluate", "statsmodels": "report"}.items():
        require(module, extra)
    for model in (args.translator, args.phowhisper, args.wav2vec2):
        PretrainedFiles(model)


def main() -> None:
    args = parse_arguments()
    check(args)
    args.work.mkdir(parents=True, exist_ok=True)
    data = steps.prepare_data(args)
    tuner = steps.FineTuner(args, data)
    tuner.check()
    if not args.medsage_server:
        steps.announce("no --medsage-server, so the two MEDSAGE conditions are left out; a later run can add them")
    given = {setting.name: value for setting in fields(Settings) if (value := getattr(args, setting.name))}
    table = steps.build_table(args, Settings(**given))

    analysis = steps.analyse_errors(args, data)
    profile = steps.write_profile(args, analysis["systems"][0])
    written = steps.write_noisy_copies(args, data)
    sources = {"clean": read_lines(data / "train.vi"), **written}
    chosen = conditions(profile, table, list(written), args.ks, args.temperatures)
    trained = run_all(
        [(name, args.seed) for name in chosen], lambda name, _: tuner.train(name, chosen[name], sources), 1
    )
    models, signatures = {name: folder for name, (folder,) in trained.items()}, {}
    for name, folder in models.items():
        settings = json.loads((folder / "settings.json").read_bytes())
        if settings["mix"] != 0:
            signatures[name] = f"{settings['noise']}|mix:{settings['mix'] or 'concat'}"

    steps.announce("transcribing, translating and scoring the test set")
    translators = {**models, "none": args.translator}
    results = steps.evaluate(args, data / "test.tsv", args.work / "test", translators, *["--comet"] * args.comet)
    compared = read_results(args.work / "test", [name for name in models if name in (*published.BLEU, DEFAULT)])
    text = report.render(args, analysis, results, tables(compared, DEFAULT), signatures)
    write_text(args.work / "report.md", text)
    sys.stdout.buffer.write(text.encode())
