"""The listed terms that a reference has and its translation lacks, in any language."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.english.tokens import unescape
from pida_fairseq.files import FilePath, read_lines
from pida_fairseq.writing import fold

MAX_TERM_WORDS = 30

Term = str | Sequence[str]  # one wording, or several that are equally right

# Inside a term, a comma or semicolon has a space or a digit beside it: "diabetes, type 2", "t(9;22)".
_SEPARATOR = re.compile(r"\t|(?<!\d)[,;](?![ \d])")
# Scripts without spaces (Thai, Lao, Burmese, Khmer, Chinese, Japanese) are matched character by character.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963])+")


def read_terms(path: FilePath) -> list[list[str]]:
    """A term a line. Its other wordings follow after tabs or, in a .csv file, in further columns."""
    lines = read_lines(path)
    if ".csv" in (suffix.lower() for suffix in Path(path).suffixes):
        delimiter = max(",;\t", key="".join(lines).count)
        try:
            terms = list(csv.reader(lines, delimiter=delimiter, strict=True))
        except csv.Error as error:
            raise PidaError(f"cannot read {path}: {error}; close its quotes, and put one term on each row") from error
    else:
        terms = [_SEPARATOR.split(line) for line in lines]
    if not any(_words(wording) for term in terms for wording in term):
        raise PidaError(f"{path} holds no terms; give one a line")
    return terms


class Glossary:
    """Finds terms as whole words, whatever their case, their hyphens or a plural ending."""

    def __init__(self, terms: Iterable[Term]) -> None:
        listed = [wordings for wordings in map(_wordings, terms) if wordings]
        self._names = {_words(wording): wordings[0] for wordings in listed for wording in wordings[1:]}
        self._names |= {_words(wordings[0]): wordings[0] for wordings in listed}  # a term's own line comes first
        for words in self._names:
            if len(words) > MAX_TERM_WORDS:
                raise PidaError(f"a term that starts '{words[0]}' is over {MAX_TERM_WORDS} words; give one a line")
        self._longest = {words[0]: len(words) for words in sorted(self._names, key=len)}

    def find(self, text: str) -> set[str]:
        """The terms that occur, each under its first wording."""
        words = _words(text)
        runs = (
            words[start : start + length]
            for start, word in enumerate(words)
            for length in range(1, self._longest.get(word, 0) + 1)
        )
        return {self._names[run] for run in runs if run in self._names}


def _wordings(term: Term) -> list[str]:
    return [wording.strip() for wording in ([term] if isinstance(term, str) else term) if _words(wording)]


def _words(text: str) -> tuple[str, ...]:
    return tuple(_singular(word) for word in _WORD.findall(fold(unescape(text))))


def _singular(word: str) -> str:
    if len(word) < 5 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith(("sses", "shes", "xes", "uses")) and not word.endswith("auses"):
        return word.removesuffix("es")
    return word.removesuffix("ies") + "y" if word.endswith("ies") else word.removesuffix("s")
