"""The cascade's results as one self-contained HTML page."""

import base64
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Indel

from pida_fairseq import analysis
from pida_fairseq.analysis.templates import load_template
from pida_fairseq.analysis.words import chunk_words
from pida_fairseq.evaluation import display
from pida_fairseq.evaluation.changes import Flag
from pida_fairseq.version import VERSION

MOST_SENTENCES = 500  # for each translator and input


class FlaggedSentence(NamedTuple):
    source: str
    transcript: str | None  # None if the translator was given the source itself
    flag: Flag


class _Stretch(NamedTuple):
    text: str
    marked: bool


def render(
    summaries: Sequence[display.Summary],
    rates: Mapping[str, display.ErrorRates],
    flagged: Mapping[tuple[str, str], Sequence[FlaggedSentence]],
    plot: bytes | None,
    language: str = "vi",
) -> str:
    """`flagged` is keyed by translator and input, `plot` is a PNG, and `language` is that of the speech."""
    template = load_template(
        Path(__file__).with_name("page.html.jinja"), marking=_mark_phrases, against=_mark_differences
    )
    return template.render(
        language=language,
        shared_style=_shared_style(),
        tables=display.cascade_tables(summaries, rates),
        notes=display.cascade_notes(summaries),
        counted=bool(summaries) and summaries[0]["sentences_changed"] is not None,
        flagged=dict(sorted(flagged.items(), key=lambda section: section[0][1] not in rates)),  # clean input last
        most=MOST_SENTENCES,
        plot=base64.b64encode(plot).decode() if plot else None,
        version=VERSION,
    )


def _shared_style() -> str:
    """That of `pida analyze`'s page, so that the two look alike."""
    template = Path(analysis.__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    return template.partition("<style>")[2].partition("</style>")[0]


def _mark_phrases(text: str, phrases: Iterable[str]) -> list[_Stretch]:
    """Mark where the words that a reason quotes stand. A reason has "not" for "n't", and no plural of a term."""
    wanted = sorted({phrase for phrase in phrases if phrase}, key=len, reverse=True)[:50]
    if not wanted:
        return [_Stretch(text, False)]
    either = "|".join(re.sub(r"^not\b", r"(?:not|\\w+n['’]t)", re.escape(phrase)) for phrase in wanted)
    pattern = re.compile(rf"(?<![\w.])((?:{either})s?)(?!\w|\.\d)", re.IGNORECASE)
    return [_Stretch(part, bool(place % 2)) for place, part in enumerate(pattern.split(text))]


def _mark_differences(text: str, other: str) -> Iterator[_Stretch]:
    """Mark the words that `other` lacks, whatever their case and punctuation."""
    chunks = text.split()
    ours, theirs = ([chunk_words(chunk) for chunk in side] for side in (chunks, other.split()))
    for step in Indel.opcodes(ours, theirs):
        if step.src_start < step.src_end:
            yield _Stretch(" ".join(chunks[step.src_start : step.src_end]), step.tag != "equal")
            yield _Stretch(" ", False)
