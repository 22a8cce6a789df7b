"""Two words are written as one that the language has: "roadmap"."""

from pida_fairseq.noise.recogniser import UNLISTED_WORD
from pida_fairseq.noise.say.line import Line, Slip, Spelling
from pida_fairseq.noise.say.splits import is_part


def _join(line: Line, at: int, own: Spelling) -> list[Spelling] | None:
    following, lexicon = line.ordinary(at + 1), line.lexicon
    if own.suffix or not following or following.prefix:
        return None
    joined = own.word + following.word
    if not (joined[1:].islower() and lexicon.zipf(joined) > UNLISTED_WORD and lexicon.is_free(joined)):
        return None
    if not (is_part(own.word, lexicon) and is_part(following.word, lexicon)):
        return None
    return [Spelling("", "", ""), Spelling(own.prefix, joined, following.suffix)]


WORDS_JOINED = Slip("words_joined", "words", _join)
