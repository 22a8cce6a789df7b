"""Count slips of the pen: where the noise could make each, and whether the recogniser did."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.languages.protocol import Language
from pida_fairseq.noise.say.capitals import STOPS
from pida_fairseq.noise.say.chunks import MAX_CHUNK_CHARACTERS
from pida_fairseq.noise.say.line import Lexicon, Line, Slip, Spelling
from pida_fairseq.noise.say.slips import SLIPS
from pida_fairseq.writing import split_punctuation

# Whether a word that was heard right shows the slip.
_SHOWS: dict[str, Callable[[Spelling], bool]] = {
    "comma_dropped": lambda heard: not heard.suffix,
    "stop_dropped": lambda heard: not heard.suffix,
    "comma_added": lambda heard: heard.suffix == ",",
    "stop_added": lambda heard: heard.suffix == ".",
    "capital_dropped": lambda heard: heard.word.islower(),
    "capital_added": lambda heard: heard.word[0].isupper(),
}


def places_of(slip: Slip) -> str:
    """The name under which the places are counted where a slip could have been seen."""
    return f"{slip.field}_places"


def count_slips(pair: Pair, language: Language) -> Counter[str]:
    """Each slip under its field's name, and its `places_of`."""
    chunks, heard_chunks = (unicodedata.normalize("NFC", text).split() for text in (pair.reference, pair.hypothesis))
    heard = list(map(_spelling, heard_chunks))
    heard_words = [spelling.word.lower() for spelling in heard]
    heard_text = f" {' '.join(heard_words)} "
    partners = _partners([_spelling(chunk).word.lower() for chunk in chunks], heard_words)
    found = [_ordinary(chunk, language) for chunk in chunks]
    line = Line(_lexicon(language), chunks, [*(own for own, _ in found), None].__getitem__)
    counts: Counter[str] = Counter()
    for at, (own, slips) in enumerate(found):
        partner = partners.get(at)
        # A mark is only judged between two words heard right, and case only where no sentence is heard to open.
        is_seen = {
            "punctuation": partner is not None and partners.get(at + 1) == partner + 1,
            "case": bool(partner and not heard[partner - 1].suffix.endswith(STOPS)),
        }
        for slip in slips:
            shows = _SHOWS.get(slip.field)
            if own is None or (shows and not is_seen[slip.changes]) or not (edited := slip.edit(line, at, own)):
                continue
            if partner is not None:
                counts[places_of(slip)] += 1
                counts[slip.field] += bool(shows and shows(heard[partner]))
            elif f" {edited[-1].word.lower()} " in heard_text:  # split or joined
                counts.update([places_of(slip), slip.field])
    return counts


def _partners(said: list[str], heard: list[str]) -> dict[int, int]:
    """Where each word that was heard right stands in the hypothesis. The two ends are partners too."""
    blocks = Levenshtein.editops(said, heard).as_matching_blocks()
    partners = {block.a + step: block.b + step for block in blocks for step in range(block.size)}
    return partners | {len(said): len(heard)}


@lru_cache(maxsize=1 << 16)
def _spelling(chunk: str) -> Spelling:
    return Spelling(*split_punctuation(chunk))


@lru_cache(maxsize=8)
def _lexicon(language: Language) -> Lexicon:
    return Lexicon(language, language.meaningful)


@lru_cache(maxsize=1 << 16)
def _ordinary(chunk: str, language: Language) -> tuple[Spelling | None, list[Slip]]:
    """With the slips that may happen to it."""
    lexicon = _lexicon(language)
    own = lexicon.ordinary(chunk) if len(chunk) <= MAX_CHUNK_CHARACTERS else None
    return own, [slip for slip in SLIPS if own and (not slip.suits or slip.suits(own, lexicon))]
