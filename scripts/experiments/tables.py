"""A report's sections, in Markdown."""

from collections.abc import Iterable, Sequence

from tabulate import tabulate


def section(title: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return f"## {title}\n\n{tabulate(rows, headers, 'github', disable_numparse=True)}"
