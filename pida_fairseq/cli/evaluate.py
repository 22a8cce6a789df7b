import argparse
import json
import logging
import os
import re
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from pida_fairseq.cli.score import add_report_arguments
from pida_fairseq.errors import PidaError, require
from pida_fairseq.evaluation import cascade, comet
from pida_fairseq.evaluation.display import format_cascade
from pida_fairseq.evaluation.fleurs import SPLITS, read_fleurs
from pida_fairseq.evaluation.manifest import read_manifest, read_transcripts
from pida_fairseq.evaluation.models import PretrainedFiles, Settings
from pida_fairseq.evaluation.plot import plot_scores
from pida_fairseq.files import write_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("test_set", type=Path, help="a TSV or CSV with reference, translation and audio, or a FLEURS folder")
    add("--split", choices=SPLITS, default="test", help="which part of FLEURS (default: %(default)s)")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="for the results and the cache")
    for option, value, meaning in [
        ("--recogniser", "MODEL", "a Whisper-style or CTC model, by folder or hub name"),
        ("--transcripts", "FILE", "a recogniser's output: a line a recording, or a .tsv or .csv with hypothesis"),
        ("--translator", "MODEL", "a fairseq checkpoint or Hugging Face model; the first is the baseline"),
    ]:
        add(option, action="append", default=[], metavar=f"[NAME=]{value}", help=f"{meaning} (repeatable)")
    add("--beam", type=_positive, default=Settings.beam, help="the translators' beam (default: %(default)s)")
    add("--batch-size", type=_positive, default=Settings.batch_size, help="default: %(default)s")
    add("--device", help="a torch device (default: cuda if there is one, else cpu)")
    add("--target-lang", metavar="CODE", help="a multilingual model's target tag (default: its English)")
    add("--prefix", default="", metavar="TEXT", help="put before each source of a Hugging Face model, as T5 needs")
    add("--fairseq-data", type=Path, metavar="FOLDER", help="the dictionaries, if they have moved since training")
    add("--subwords", type=Path, metavar="FILE", help="a fairseq model's SentencePiece model or subword-nmt codes")
    add_report_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if not args.recogniser and not args.transcripts:
        raise PidaError("name a recogniser with --recogniser MODEL, or give its output with --transcripts FILE")
    if args.test_set.is_dir():
        utterances = read_fleurs(args.test_set, args.split, args.output / "audio" if args.recogniser else None)
    else:
        utterances = read_manifest(args.test_set)
    # All that can be checked quickly is checked before the first model runs.
    inputs = list(_named(args.recogniser + args.transcripts, taken=[cascade.CLEAN]).items())
    given = {name: read_transcripts(path, utterances) for name, path in inputs[len(args.recogniser) :]}
    recognisers = {name: PretrainedFiles(model) for name, model in inputs[: len(args.recogniser)]}
    translators = {name: cascade.find_translator(model) for name, model in _named(args.translator).items()}
    if translators:
        require("matplotlib", "evaluate")
    if any(isinstance(model, Path) for model in translators.values()):
        logging.basicConfig(level=logging.WARNING)  # or importing fairseq sets it to DEBUG
        require("pida_fairseq.tasks", "fairseq")  # our checkpoints need them, even with autoload off
    if args.comet:
        comet.find_command()
    settings = Settings(**{field.name: getattr(args, field.name) for field in fields(Settings)})

    args.output.mkdir(parents=True, exist_ok=True)
    transcripts = cascade.recognise_all(utterances, recognisers, settings, args.output) | given
    wer = {name: cascade.word_error_rate(utterances, lines, name) for name, lines in transcripts.items()}
    outputs = cascade.translate_all(utterances, transcripts, translators, settings, args.output)
    cascade.write_tables(utterances, transcripts, outputs, args.output)
    scores = cascade.compare(utterances, outputs, args.ter, args.comet_model if args.comet else None) if outputs else []

    results = json.dumps({"recordings": len(utterances), "wer": wer, "scores": scores}, indent=2, ensure_ascii=False)
    write_text(args.output / "results.json", results + "\n")
    if scores:
        plot_scores(scores, wer, args.output / "results.png")
    print(results if args.json else format_cascade(scores, wer))


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def _named(arguments: Sequence[str], taken: Sequence[str] = ()) -> dict[str, str]:
    """Split `[NAME=]VALUE`. A name is also a file name, so it keeps only letters, digits, dots and dashes."""
    named: dict[str, str] = {}
    for argument in arguments:
        name, separator, value = argument.partition("=")
        if not separator or os.path.exists(argument):
            path = Path(os.path.abspath(value := argument))
            name = path.stem if path.is_file() else path.name
            if name.startswith("checkpoint"):  # every training run has the same ones
                name = f"{path.parent.name}-{name}"
        name = re.sub(r"[^\w.]+", "-", name).strip("-._")
        if not name or name.lower() in map(str.lower, [*taken, *named]):
            raise PidaError(f"the name '{name}' is empty or taken; give another, as in NAME={value}")
        named[name] = os.path.expanduser(value)
    return named
