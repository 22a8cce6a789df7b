"""Commas and full stops are left out or added, but only between ordinary words: "no, take it" must keep its comma."""

from pida_fairseq.noise.say.line import Line, Slip, Spelling

PAUSES = (",", ";", ":")


def _drop_comma(line: Line, at: int, own: Spelling) -> list[Spelling] | None:
    return [Spelling(own.prefix, own.word, "")] if line.ordinary(at + 1) else None


def _drop_stop(line: Line, at: int, own: Spelling) -> list[Spelling] | None:
    return [Spelling(own.prefix, own.word, "")] if at == len(line.chunks) - 1 else None


def _after_gap(line: Line, at: int, own: Spelling) -> Spelling | None:
    """The next word, if a mark may be put before it."""
    following = None if own.suffix else line.ordinary(at + 1)
    return following if following and not following.prefix and line.attaches_marks else None


def _add_comma(line: Line, at: int, own: Spelling) -> list[Spelling] | None:
    return [Spelling(own.prefix, own.word, ",")] if _after_gap(line, at, own) else None


def _add_stop(line: Line, at: int, own: Spelling) -> list[Spelling] | None:
    if not (following := _after_gap(line, at, own)):
        return None
    if line.has_capitals and following.word.islower():
        following = Spelling("", following.word.capitalize(), following.suffix)
    return [Spelling(own.prefix, own.word, "."), following]


COMMA_DROPPED = Slip("comma_dropped", "punctuation", _drop_comma, lambda own, _: own.suffix in PAUSES)
STOP_DROPPED = Slip("stop_dropped", "punctuation", _drop_stop, lambda own, _: own.suffix == ".")
COMMA_ADDED = Slip("comma_added", "punctuation", _add_comma)
STOP_ADDED = Slip("stop_added", "punctuation", _add_stop)
