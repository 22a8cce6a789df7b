"""What each model is scored on: clean text, each recogniser's output, and that output with one kind of error mended."""

from pathlib import Path
from typing import NamedTuple

from pida_fairseq.analysis.align import align
from pida_fairseq.analysis.pairs import Pair, read_pairs
from pida_fairseq.analysis.words import chunk_words
from pida_fairseq.files import read_parallel
from pida_fairseq.vietnamese.numbers import readings
from pida_fairseq.vietnamese.spelling import kind_of
from pida_fairseq.writing import copy_case, split_punctuation

REPAIRS = {"surface": "case and punctuation", "number": "numbers", "foreign": "foreign words", "syllable": "syllables"}


class Input(NamedTuple):
    sources: list[str]
    targets: list[str]


def recognisers(data: Path, split: str) -> dict[str, list[Pair]]:
    paths = sorted(data.glob(f"asr/fleurs-{split}.*.tsv"))
    return {path.name.split(".")[1]: read_pairs(path, ["id", "translation"]) for path in paths}


def inputs(data: Path, split: str) -> dict[str, Input]:
    """Keyed `clean`, `RECOGNISER`, `RECOGNISER/reference` (the same sentences, clean) and `RECOGNISER/REPAIR`."""
    found = {"clean": Input(*read_parallel(data / f"mt/fleurs-{split}.vi", data / f"mt/fleurs-{split}.en"))}
    for name, pairs in recognisers(data, split).items():
        targets = [pair.columns["translation"] for pair in pairs]
        found[name] = Input([pair.hypothesis for pair in pairs], targets)
        found[f"{name}/reference"] = Input([pair.reference for pair in pairs], targets)
        for kind in REPAIRS:
            found[f"{name}/{kind}"] = Input([repaired(pair, kind) for pair in pairs], targets)
    return found


def repaired(pair: Pair, repair: str) -> str:
    """The hypothesis with one kind of error put right. It is rebuilt from its words, so inner punctuation is lost."""
    events, insertions = align(pair).events()
    heard = [list(event.heard) for event in events]
    for before, word in insertions if repair != "syllable" else ():
        heard[max(0, before - 1)].append(word)
    written, at = [], 0
    for chunk in pair.reference.split():
        words, (prefix, core, suffix) = chunk_words(chunk), split_punctuation(chunk)
        text = " ".join(word for some in heard[at : at + len(words)] for word in some)
        at += len(words)
        if words and _kind(core) == repair:
            text = core.lower()
        if repair == "surface":
            text = chunk if text == " ".join(words) else text and prefix + copy_case(core[:2], text) + suffix
        written.append(text)
    stop = "." if repair != "surface" and pair.hypothesis.rstrip().endswith(".") else ""
    return " ".join(filter(None, written)) + stop


def _kind(word: str) -> str:
    kind = kind_of(word)
    return "number" if kind != "syllable" and readings(word) else kind
