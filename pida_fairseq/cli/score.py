import argparse
import json
from collections.abc import Iterator

from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation import comet
from pida_fairseq.evaluation.details import write_details
from pida_fairseq.evaluation.display import format_scores
from pida_fairseq.evaluation.scores import score_systems
from pida_fairseq.evaluation.terms import Glossary, read_terms
from pida_fairseq.evaluation.tidying import tidy
from pida_fairseq.files import read_parallel


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "systems", nargs="+", metavar="SYSTEM", help="translations, one a line; the first file is the baseline"
    )
    parser.add_argument("--reference", required=True, metavar="FILE", help="reference translations, one a line")
    parser.add_argument("--source", metavar="FILE", help="source sentences, for COMET and --details")
    parser.add_argument("--target-lang", metavar="CODE", help="the references' language (default: judged from them)")
    add_report_arguments(parser)


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--terms", metavar="FILE", help="terms that a translation should keep, one a line")
    parser.add_argument("--details", metavar="FILE", help="write each flagged sentence with its reason, as TSV or CSV")
    parser.add_argument("--ter", action="store_true", help="also report TER")
    parser.add_argument("--comet", action="store_true", help="also report COMET, through the comet-score command")
    parser.add_argument("--comet-model", default=comet.DEFAULT_MODEL, metavar="NAME", help="default: %(default)s")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")


def run(args: argparse.Namespace) -> None:
    if args.comet and not args.source:
        raise PidaError("COMET needs the source sentences: add --source FILE")
    if args.comet:
        comet.check_command()
    files = read_parallel(args.reference, *args.systems, *([args.source] if args.source else []))
    references, *systems = ([tidy(line) for line in lines] for lines in files)
    sources = systems.pop() if args.source else []
    if not references:
        raise PidaError(f"{args.reference} is empty; give one reference translation a line")
    scores = score_systems(
        references,
        systems,
        glossary=Glossary(read_terms(args.terms)) if args.terms else None,
        target_lang=args.target_lang,
        ter=args.ter,
        comet_model=args.comet_model if args.comet else None,
        sources=sources,
    )
    if args.details:
        header = ["system", "line", "reason", "reference", "translation", *(["source"] if sources else [])]
        rows: Iterator[list[str | int]] = (
            [name, flag.line, flag.reason, flag.reference, flag.translation, *sources[flag.line - 1 : flag.line]]
            for name, system in zip(args.systems, scores, strict=True)
            for flag in system.flagged
        )
        write_details(args.details, header, rows)
    summaries = [
        {"system": name, **system.summary(scores[0] if place else None)}
        for place, (name, system) in enumerate(zip(args.systems, scores, strict=True))
    ]
    print(json.dumps(summaries, indent=2, ensure_ascii=False) if args.json else format_scores(summaries))
