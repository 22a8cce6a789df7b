import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any

from pida_fairseq.analysis.align import align
from pida_fairseq.analysis.mishearings import count_mishearings
from pida_fairseq.analysis.pairs import read_pairs, require_language
from pida_fairseq.cli.noise_arguments import add_language_argument
from pida_fairseq.errors import PidaError
from pida_fairseq.files import written_aside
from pida_fairseq.languages.protocol import Language
from pida_fairseq.languages.registry import load_language
from pida_fairseq.neighbours import confusion, features, word_tables, xphonebert
from pida_fairseq.neighbours.catalogue import load_table
from pida_fairseq.neighbours.table import Table
from pida_fairseq.neighbours.xphonebert_settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoder",
        choices=["confusion", "features", "xphonebert"],
        default="confusion",
        help="fitted to real errors (the default), articulatory features, or the paper's phoneme embeddings",
    )
    add_language_argument(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the table to write, such as mine.npz")
    parser.add_argument_group("--encoder confusion").add_argument(
        "--pairs",
        nargs="+",
        action="extend",
        default=[],
        metavar="PAIRS.tsv",
        help="a recogniser's output, with the columns reference and hypothesis; without it, the shipped table",
    )
    models = parser.add_argument_group("--encoder xphonebert", "Models are hub names or folders.")
    for setting in fields(Settings):
        models.add_argument(f"--{setting.name.replace('_', '-')}", help=setting.metadata["help"])


def run(args: argparse.Namespace) -> None:
    models = {setting.name: value for setting in fields(Settings) if (value := getattr(args, setting.name))}
    if args.pairs and args.encoder != "confusion":
        raise PidaError(f"--encoder {args.encoder} takes no --pairs; use --encoder confusion")
    if models and args.encoder != "xphonebert":
        raise PidaError(f"--{next(iter(models)).replace('_', '-')} needs --encoder xphonebert")
    language = load_language(args.language)
    with written_aside(args.output) as output:  # an unwritable path fails before the work, not after
        if args.encoder == "xphonebert":
            xphonebert.build(Settings(**models), language).save(output)
        elif args.encoder == "features":
            (features.build if language.has_syllables else word_tables.build_by_sound)(language).save(output)
        else:
            _confusion(args.pairs, language).save(output)


def _confusion(paths: list[str], language: Language) -> Table:
    if not paths:
        return load_table("confusion", language)
    pairs = [pair for path in paths for pair in read_pairs(path)]
    require_language(pairs, language, "the reference text")
    counts = count_mishearings(align(pair, language) for pair in pairs)
    if not counts:
        unit = "syllable" if language.has_syllables else "word"
        raise PidaError(
            f"no {language.name} {unit} in these pairs is heard as another; give a recogniser's real output"
        )
    provenance: dict[str, Any] = {"fitted on": [Path(path).name for path in paths]}
    if not language.has_syllables:
        model = word_tables.adapt(word_tables.shipped_model(language), counts, language)
        return word_tables.build(model, provenance, language)
    provenance["prior"] = load_table("confusion").digest
    return confusion.build(confusion.adapt(confusion.Model.shipped(), counts, language), provenance, language)
