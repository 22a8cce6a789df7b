"""One word is written as two: "data set", "long term"."""

from pida_fairseq.noise.say.line import Lexicon, Line, Slip, Spelling

# A shorter or a rarer part is more often an affix, whose meaning a space would change: "in correct", "dis able".
_SHORTEST_PART, _RAREST_PART = 3, 4.0


def is_part(word: str, lexicon: Lexicon) -> bool:
    """Whether a word may be half of a compound."""
    return len(word) >= _SHORTEST_PART and lexicon.zipf(word) >= _RAREST_PART and lexicon.is_free(word)


def _in_two(word: str, lexicon: Lexicon) -> str:
    """Cut where the rarer half is commonest; empty if no cut gives two words."""
    places, zipf = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1), lexicon.language.zipf
    if not (places and word.isalpha() and word[1:].islower()):
        return ""
    cuts = [(word[:at], word[at:]) for at in places if zipf(word[at:]) >= _RAREST_PART]  # one look-up rules most out
    cuts = [halves for halves in cuts if all(is_part(half, lexicon) for half in halves)]
    return " ".join(max(cuts, key=lambda halves: min(map(lexicon.zipf, halves)), default=()))


def _split(line: Line, at: int, own: Spelling) -> list[Spelling]:
    return [Spelling(own.prefix, _in_two(own.word, line.lexicon), own.suffix)]


def _has_hyphen(own: Spelling, _: Lexicon) -> bool:
    """Before a capital it may mean "to", as in Monday-Friday."""
    return own.word.partition("-")[2].islower()


def _drop_hyphen(line: Line, at: int, own: Spelling) -> list[Spelling]:
    return [Spelling(own.prefix, own.word.replace("-", " "), own.suffix)]


WORD_SPLIT = Slip("word_split", "words", _split, lambda own, lexicon: bool(_in_two(own.word, lexicon)))
HYPHEN_DROPPED = Slip("hyphen_dropped", "punctuation", _drop_hyphen, _has_hyphen)
