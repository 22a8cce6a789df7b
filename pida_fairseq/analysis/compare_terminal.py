"""A comparison as plain text."""

from collections.abc import Iterator

from tabulate import tabulate

from pida_fairseq.analysis.classify import CATEGORIES
from pida_fairseq.analysis.compare import Comparison, Errors
from pida_fairseq.analysis.mishearings import DEPTHS
from pida_fairseq.analysis.terminal import printable


def render(comparison: Comparison) -> str:
    best_table = f" Best table: {comparison.best_table}." if comparison.tables else ""
    verdict = f"Best profile: {comparison.best_profile}.{best_table}"
    return printable([*_errors(comparison), *_examples(comparison), *_fits(comparison), *_tables(comparison), verdict])


def _table(title: str, header: list[str], rows: list[list[str]]) -> list[str]:
    alignment = ["left"] + ["right"] * len(header)
    return [title, *tabulate(rows, ["", *header], "plain", disable_numparse=True, colalign=alignment).split("\n"), ""]


def _errors(comparison: Comparison) -> list[str]:
    def row(name: str, errors: Errors) -> list[str]:
        shares = (f"{share:.0%}" for share in errors.categories.values())
        return [name, f"{errors.wer:.1%}", f"{errors.spoken_wer:.1%}", *shares]

    rows = [row("real", comparison.real), *(row(profile.name, profile) for profile in comparison.profiles)]
    title = f"Errors in {comparison.simulated_pairs:,} of the pairs, with each class's share of the substitutions"
    return _table(title, ["WER", "spoken WER", *CATEGORIES], rows)


def _examples(comparison: Comparison) -> Iterator[str]:
    for example in comparison.examples:
        rows = [("said", example.reference), ("real", example.hypothesis), *example.profiles.items()]
        width = max(len(name) for name, _ in rows)
        yield from (f"{name:{width}}  {text}" for name, text in rows)
        yield ""


def _fits(comparison: Comparison) -> list[str]:
    rows = [
        [fit.name, f"{fit.surprise:.3f}", f"{fit.average_precision:.3f}", f"{fit.wrong_words_written:.0%}"]
        for fit in comparison.profiles
    ]
    left_out = f", without {comparison.left_out:,} empty, cut or looping" if comparison.left_out else ""
    title = f"Profiles on {comparison.pairs:,} pairs{left_out}. Lower surprise fits better"
    return _table(title, ["surprise, bits a word", "average precision", "wrong words also written"], rows)


def _tables(comparison: Comparison) -> list[str]:
    if not comparison.tables:
        return ["No word is heard as another, so tables cannot be compared.", ""]
    rows = [[table.name, *(f"{share:.1%}" for share in table.recall.values())] for table in comparison.tables]
    title = f"Tables: how many of {comparison.substitutions:,} real substitutes are among a word's neighbours"
    return _table(title, [f"top {depth}" for depth in DEPTHS], rows)
