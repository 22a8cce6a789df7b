import argparse
import gc
import json

from pida_fairseq.analysis import impact, report, terminal
from pida_fairseq.analysis.findings import analyze_files
from pida_fairseq.cli.pair_arguments import add_pair_arguments, finder_from_arguments, pairs_from_arguments
from pida_fairseq.files import write_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pair_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON in place of tables")
    parser.add_argument("--html", metavar="FILE", help="also write a self-contained page with charts")
    parser.epilog = (
        f"Each file is one recogniser. With the columns {', '.join(impact.TRANSLATIONS)}, as pida evaluate writes "
        "them, it also estimates what each class of error costs the translation."
    )


def run(args: argparse.Namespace) -> None:
    gc.set_threshold(100_000)  # collecting as often as usual walks the pairs and caches for a tenth of the time
    findings = analyze_files(pairs_from_arguments(args, impact.COLUMNS), finder_from_arguments(args))
    gc.freeze()  # and once more on the way out
    if args.html:
        write_text(args.html, report.render(findings))
    print(json.dumps(findings.as_json(), ensure_ascii=False, indent=2) if args.json else terminal.render(findings))
