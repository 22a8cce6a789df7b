"""Inside a sentence, a word loses its capital or gains one. An acronym and a lone letter keep their case."""

from pida_fairseq.noise.say.line import Lexicon, Line, Slip, Spelling

STOPS = (".", "?", "!")


def _is_capitalised(own: Spelling, _: Lexicon) -> bool:
    return own.word[0].isupper() and own.word[1:].islower()


def _drop_capital(line: Line, at: int, own: Spelling) -> list[Spelling] | None:
    opens_sentence = at == 0 or line.chunks[at - 1].endswith(STOPS)
    return None if opens_sentence else [Spelling(own.prefix, own.word.lower(), own.suffix)]


def _add_capital(line: Line, at: int, own: Spelling) -> list[Spelling] | None:
    if len(own.word) > 1 and own.word.islower() and line.has_capitals:
        return [Spelling(own.prefix, own.word.capitalize(), own.suffix)]
    return None


CAPITAL_DROPPED = Slip("capital_dropped", "case", _drop_capital, _is_capitalised)
CAPITAL_ADDED = Slip("capital_added", "case", _add_capital)
