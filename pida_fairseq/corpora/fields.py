"""Choose the field that holds the source, and refuse one that noise would garble."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from pida_fairseq.errors import PidaError
from pida_fairseq.languages.protocol import Language
from pida_fairseq.writing import fold

SAMPLE_ROWS = 1000
_SAMPLE_CELLS = 100
_SAMPLE_CHARACTERS = 500
_OWN_SHARE = 0.25
_LISTED_FIELDS = 20
_ID = re.compile(r"\S*\d\S*|\S+\.\w{2,4}")  # 1000, talk-12a or one.wav
_PIECE_MARKS = {
    "@@": (re.compile(r"\w@@ \S"), "sed -E 's/@@( |$)//g'"),
    "▁": (re.compile(r"(?:^| )▁"), "spm_decode"),
    "##": (re.compile(r"\w ##\w"), "sed 's/ ##//g'"),
    "￭": (re.compile(r"\S￭ | ￭\S"), "OpenNMT's detokeniser"),
    "Ġ": (re.compile(r" Ġ\S"), "the tokenizer's decode"),
}


@dataclass(frozen=True)
class Field:
    name: str  # empty in a table without a header
    sample: list[str]

    @classmethod
    def of(cls, name: str, values: Iterable[object]) -> "Field":
        texts = (value[:_SAMPLE_CHARACTERS] for value in values if isinstance(value, str) and value.strip())
        return cls(name, list(islice(texts, _SAMPLE_CELLS)))


@dataclass(frozen=True)
class Source:
    """What is known of the source before its file is read."""

    file: str  # for messages
    column: str | None  # a number from 1, or a name
    language: Language

    @property
    def column_name(self) -> str | None:
        return None if self.column is None or self.column.isdecimal() else self.column

    def holds_language(self, sample: Sequence[str]) -> bool:
        return self.language.share_of(sample) >= _OWN_SHARE

    def place_among(self, fields: Sequence[Field], prefer_first: bool = False) -> int:
        """The index of the source field, which is checked to be text that can take noise."""
        if not fields:
            return 0
        place = self._guess(fields, prefer_first) if self.column is None else self._find(fields, self.column)
        what = self.file if len(fields) == 1 else f"column {fields[place].name or place + 1} of {self.file}"
        _refuse_pieces(fields[place], what)
        cure = f"give the {self.language.name} side, or its --column, or the text's own --language"
        self.language.refuse_other_prose(fields[place].sample, what, cure)
        return place

    def _find(self, fields: Sequence[Field], column: str) -> int:
        if column.isdecimal():
            places = [place for place in range(len(fields)) if place + 1 == int(column)]
        else:
            places = [place for place, field in enumerate(fields) if field.name == column]
            places = places or [place for place, field in enumerate(fields) if same_name(field.name, column)]
        if len(places) != 1:
            problem = f"{len(places)} columns named" if places else "no column"
            raise PidaError(f"{self.file} has {problem} {column}; give --column one of: {_listing(fields)}")
        return places[0]

    def _guess(self, fields: Sequence[Field], prefer_first: bool) -> int:
        filled = [place for place, field in enumerate(fields) if field.sample]
        are_ids = [all(map(_ID.fullmatch, field.sample)) for field in fields]
        if len(fields) == 1 or not filled:
            return 0
        if len(filled) == 1 and not are_ids[filled[0]]:
            return filled[0]
        if prefer_first and self.holds_language(fields[0].sample):
            return 0
        own = [place for place in filled if self.holds_language(fields[place].sample)]
        if len(own) == 1:
            return own[0]
        if not own:
            for field in fields:
                _refuse_pieces(field, self.file)
            if prefer_first and (not are_ids[0] or all(are_ids)):  # a list of drugs or of numbers
                return 0
        problem = f"{len(own)} columns" if own else "no column"
        raise PidaError(
            f"{self.file} has {problem} of {self.language.name}; name the source with --language or --column, "
            f"one of: {_listing(fields)}"
        )


def same_name(one: str, other: str) -> bool:
    return fold(one).strip() == fold(other).strip()


def _listing(fields: Sequence[Field]) -> str:
    def describe(number: int, field: Field) -> str:
        hint = field.name or (field.sample[0] if field.sample else "empty")
        return f"{number} ({' '.join(hint.split())[:40]})"

    listed = ", ".join(describe(number, field) for number, field in enumerate(fields[:_LISTED_FIELDS], 1))
    return listed + (f" and {len(fields) - _LISTED_FIELDS} more" if len(fields) > _LISTED_FIELDS else "")


def _refuse_pieces(field: Field, what: str) -> None:
    for mark, (pattern, cure) in _PIECE_MARKS.items():
        if sum(bool(pattern.search(text)) for text in field.sample) > len(field.sample) / 20:
            raise PidaError(
                f"{what} is already cut into subword pieces ({mark}); give the text as it was before, or join them "
                f"with {cure}"
            )
