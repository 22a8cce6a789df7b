import argparse
import json
import logging
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path

from pida_fairseq.analysis.spans import SpanFinder
from pida_fairseq.cli.noise_arguments import add_language_argument
from pida_fairseq.cli.score import add_report_arguments
from pida_fairseq.errors import PidaError, require
from pida_fairseq.evaluation import cascade, comet, page, prompt
from pida_fairseq.evaluation.display import ErrorRates, Summary, format_cascade
from pida_fairseq.evaluation.fleurs import SPLITS, read_fleurs
from pida_fairseq.evaluation.manifest import Utterance, read_manifest, read_transcripts, read_translations
from pida_fairseq.evaluation.models import PretrainedFiles, Settings
from pida_fairseq.evaluation.plot import plot_scores
from pida_fairseq.evaluation.server_translator import is_server
from pida_fairseq.evaluation.terms import Glossary, read_terms
from pida_fairseq.evaluation.translator import DEFAULT_BEAM
from pida_fairseq.evaluation.translator_kinds import Model, check_settings, find_translator
from pida_fairseq.files import check_output, write_text
from pida_fairseq.languages.registry import DEFAULT_LANGUAGE, load_language
from pida_fairseq.noise.word_lists import load_readings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("test_set", type=Path, help="a TSV or CSV with reference, translation and audio, or a FLEURS folder")
    add_language_argument(parser)
    add("--split", choices=SPLITS, default="test", help="which part of FLEURS (default: %(default)s)")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="for the results and the cache")
    for option, value, meaning in [
        ("--recogniser", "MODEL", "a Whisper-style or CTC model, by folder or hub name"),
        ("--transcripts", "FILE", "a recogniser's output: a line a recording, or a .tsv or .csv with hypothesis"),
        ("--translator", "MODEL", "a fairseq checkpoint, a Hugging Face model or adapter, or a server as URL#MODEL"),
    ]:
        add(option, action="append", default=[], metavar=f"[NAME=]{value}", help=f"{meaning} (repeatable)")
    add(
        "--translations",
        dest="translator",  # one list, since the first of either kind is the baseline
        action="append",
        nargs="+",
        metavar=("NAME", "INPUT=FILE"),
        help=f"a system's output, made elsewhere, for {cascade.CLEAN} and for each recogniser (repeatable)",
    )
    add("--prompt", metavar="TEXT", help=f"what a language model is asked (default: {prompt.DEFAULT_PROMPT})")
    add("--system-prompt", metavar="TEXT", help="a system turn before the prompt")
    add("--no-chat-template", dest="chat_template", action="store_false", help="give the prompt as plain text")
    add("--beam", type=_positive, help=f"default: {DEFAULT_BEAM}, and 1 for a language model")
    add("--batch-size", type=_positive, default=Settings.batch_size, help="items at a time (default: %(default)s)")
    add("--device", help="a torch device (default: cuda if there is one, else cpu)")
    add("--target-lang", metavar="CODE", help="a multilingual model's target tag (default: its English)")
    add("--prefix", default="", metavar="TEXT", help="put before each source of an encoder-decoder model, as T5 needs")
    add("--fairseq-data", type=Path, metavar="FOLDER", help="the dictionaries, if they have moved since training")
    add("--subwords", type=Path, metavar="FILE", help="a fairseq model's SentencePiece model or subword-nmt codes")
    add("--readings", metavar="FILE", help="further abbreviations with their spoken forms, for the spoken WER")
    add("--html", nargs="?", const=True, metavar="FILE", help="also write one page (default: FOLDER/results.html)")
    add_report_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if not args.recogniser and not args.transcripts:
        raise PidaError("name a recogniser with --recogniser MODEL, or give its output with --transcripts FILE")
    language = load_language(args.language)
    args.language = language.code
    if args.test_set.is_dir():
        if language.code != DEFAULT_LANGUAGE:
            raise PidaError(f"a FLEURS folder gives Vietnamese speech; list {language.name} recordings in a TSV")
        utterances = read_fleurs(args.test_set, args.split, args.output / "audio" if args.recogniser else None)
    else:
        utterances = read_manifest(args.test_set, language.code)
    # All that can be checked quickly is checked before the first model runs.
    inputs = list(_named(args.recogniser + args.transcripts, taken=[cascade.CLEAN]).items())
    given = {name: read_transcripts(path, utterances) for name, path in inputs[len(args.recogniser) :]}
    recognisers = {name: PretrainedFiles(model) for name, model in inputs[: len(args.recogniser)]}
    settings = Settings(**{field.name: getattr(args, field.name) for field in fields(Settings)})
    translators = _find_translators(args.translator, utterances, [cascade.CLEAN, *recognisers, *given])
    check_settings([model for model in translators.values() if not isinstance(model, dict)], settings)
    if translators:
        require("matplotlib", "evaluate")
    if any(isinstance(model, Path) for model in translators.values()):
        logging.basicConfig(level=logging.WARNING)  # or importing fairseq sets it to DEBUG
        require("pida_fairseq.tasks", "fairseq")  # our checkpoints need them, even with autoload off
    if args.comet:
        comet.check_command()
    if args.html:
        require("jinja2", "report")
    glossary = Glossary(read_terms(args.terms)) if args.terms else None
    finder = SpanFinder(language, load_readings(args.readings))
    _check_outputs(args, cascade.table_paths([*recognisers, *given], [*translators], args.output))

    args.output.mkdir(parents=True, exist_ok=True)
    transcripts = cascade.recognise_all(utterances, recognisers, settings, args.output) | given
    rates = {name: cascade.error_rates(utterances, lines, name, finder) for name, lines in transcripts.items()}
    outputs = cascade.translate_all(utterances, transcripts, translators, settings, args.output)
    cascade.write_tables(utterances, transcripts, outputs, args.output)
    scores = cascade.score_all(
        utterances,
        outputs,
        glossary=glossary,
        target_lang=args.target_lang,
        ter=args.ter,
        comet_model=args.comet_model if args.comet else None,
    )
    flagged = cascade.flagged_sentences(utterances, transcripts, scores)
    _report(args, len(utterances), rates, cascade.compare(scores), flagged)


def _page_path(args: argparse.Namespace) -> Path | None:
    return args.output / "results.html" if args.html is True else Path(args.html) if args.html else None


def _check_outputs(args: argparse.Namespace, tables: Sequence[Path]) -> None:
    own = [*tables, *(args.output / name for name in ("results.json", "results.png", cascade.CACHE))]
    named = [Path(path) for path in (_page_path(args), args.details) if path]
    places = [os.path.realpath(path) for path in (*own, *named)]
    for path in (*own, *named):
        check_output(path)
    for path in named:
        if places.count(os.path.realpath(path)) > 1:
            raise PidaError(f"{path} is already one of the results; name another file")
        if not path.parent.is_dir() and path.parent.resolve() != args.output.resolve():
            raise PidaError(f"cannot write {path}: there is no folder {path.parent}; make it first")


def _report(
    args: argparse.Namespace,
    recordings: int,
    rates: Mapping[str, ErrorRates],
    summaries: Sequence[Summary],
    flagged: Mapping[cascade.Cell, Sequence[page.FlaggedSentence]],
) -> None:
    wer = {name: rate.wer for name, rate in rates.items()}
    spoken_wer = {name: rate.spoken_wer for name, rate in rates.items()}
    results = {"recordings": recordings, "wer": wer, "spoken_wer": spoken_wer, "scores": summaries}
    as_json = json.dumps(results, indent=2, ensure_ascii=False)
    write_text(args.output / "results.json", as_json + "\n")
    plot = args.output / "results.png"
    if summaries:
        plot_scores(summaries, wer, plot)
    if args.details:
        cascade.write_flagged(args.details, flagged)
    if path := _page_path(args):
        write_text(
            path, page.render(summaries, rates, flagged, plot.read_bytes() if summaries else None, args.language)
        )
    print(as_json if args.json else format_cascade(summaries, rates))


def _find_translators(
    arguments: Sequence[str | list[str]], utterances: Sequence[Utterance], inputs: Sequence[str]
) -> dict[str, Model | cascade.Texts]:
    """`--translator` gives a string, and `--translations` a list."""
    translators: dict[str, Model | cascade.Texts] = {}
    for argument in arguments:
        if isinstance(argument, str):
            ((name, model),) = _named([argument], taken=[*translators]).items()
            translators[name] = find_translator(model)
        else:
            files = _translation_files(argument, inputs)
            name = _free_name(argument[0], [*translators], "--translations NAME INPUT=FILE")
            translators[name] = {source: read_translations(files[source], utterances) for source in inputs}
    return translators


def _translation_files(argument: Sequence[str], inputs: Sequence[str]) -> dict[str, str]:
    files = _named(argument[1:])
    if set(files) != set(inputs):
        wanted = " ".join(f"{source}=FILE" for source in inputs)
        raise PidaError(
            f"give a name, then a file for the clean text and each recogniser: --translations NAME {wanted}"
        )
    return files


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def _named(arguments: Sequence[str], taken: Sequence[str] = ()) -> dict[str, str]:
    """Split each `[NAME=]VALUE`."""
    named: dict[str, str] = {}
    for argument in arguments:
        name, separator, value = argument.partition("=")
        if is_server(argument):
            name, value = argument.partition("#")[2].rpartition("/")[2] or "server", argument
        elif not separator or os.path.exists(argument):
            path = Path(os.path.abspath(value := argument))
            name = path.stem if path.is_file() else path.name
            if name.startswith("checkpoint"):  # every training run has the same ones
                name = f"{path.parent.name}-{name}"
        named[_free_name(name, [*taken, *named], f"NAME={value}")] = os.path.expanduser(value)
    return named


def _free_name(wish: str, taken: Sequence[str], example: str) -> str:
    """A name is also a file name, so it keeps only letters, digits, dots and dashes."""
    name = re.sub(r"[^\w.]+", "-", wish).strip("-._")
    if not name or name.lower() in map(str.lower, taken):
        raise PidaError(f"the name '{name}' is empty or taken; give another, as in {example}")
    return name
