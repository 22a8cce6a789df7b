"""How common a word is in Vietnamese text, from a shipped extract of wordfreq."""

from functools import cache

from pida_fairseq.files import DATA

FREQUENCIES = DATA / "frequencies.tsv"


@cache
def zipf_frequencies() -> dict[str, float]:
    """Word key to log10 of its count in a billion words. The list ends at 3, once in a million."""
    fields = FREQUENCIES.read_text(encoding="utf-8").split()
    return dict(zip(fields[::2], map(float, fields[1::2]), strict=True))


def zipf(key: str) -> float:
    """A word that is missing from the list counts as a little rarer than its last entry."""
    return zipf_frequencies().get(key, 2.5)
