"""Two things that have traded places, told from a clause that has moved with its words."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, takewhile

from pida_fairseq.evaluation.changes import Change
from pida_fairseq.evaluation.english.opposites import LISTED
from pida_fairseq.evaluation.english.tokens import BREAKS, FUNCTION_WORDS, Sentence

_MOST = 40  # mentions that are compared with each other, which takes quadratic time
_REACH = 12  # tokens, either way
_MARGIN = 0.75  # in shared words next to a mention
_SAME_LINK = {"-": "to", "~": "to", "upto": "to", "between": "from", "out": "per"}
_NUMBER = "#"


@dataclass(frozen=True)
class Mention:
    """Tokens `start` to `end`, which say `meaning`. It may trade places with a mention of the same `kind`."""

    meaning: Hashable
    kind: Hashable
    start: int
    end: int


class _Setting:
    """The words around a mention."""

    def __init__(self, mention: Mention, words: Sequence[str | None]) -> None:
        self.mention = mention
        self.before = [word for word in reversed(words[max(0, mention.start - _REACH) : mention.start]) if word]
        self.after = [word for word in words[mention.end : mention.end + _REACH] if word]

    @property
    def in_clause_with_another(self) -> bool:
        clause = {
            word for words in (self.before, self.after) for word in takewhile(lambda word: word not in BREAKS, words)
        }
        return _NUMBER in clause and any(word.isalpha() and word != "to" for word in clause)

    @cached_property
    def weights(self) -> dict[str, float]:
        """The words of its clause: the nearer, the heavier. Only those that touch it keep their side."""
        weights: dict[str, float] = {}
        for side, words in (("<", self.before), (">", self.after)):
            distance = 1
            for word in words:
                if word in BREAKS:
                    break
                if word == _NUMBER:
                    distance += 2
                elif word[0].isalnum() and word not in FUNCTION_WORDS:
                    weights[word] = max(weights.get(word, 0), 1 / distance)
                    distance += 1
            if words and words[0] in ("to", "from", "per", "±", "of", ":", "^", "="):
                weights[side + words[0]] = 0.5
        return weights

    def likeness(self, other: "_Setting") -> float:
        theirs = other.weights
        return sum(min(weight, theirs[word]) for word, weight in self.weights.items() if word in theirs)


def find_swaps(
    reference: Sentence, expected: Sequence[Mention], translation: Sentence, found: Sequence[Mention]
) -> list[Change]:
    """Both lists hold the same meanings, in the order of their sentences."""
    if len({mention.meaning for mention in expected}) < 2:
        return []
    ours, theirs = _settings(reference, expected), _settings(translation, found)
    changes = []
    for first in range(0, len(ours), _MOST):
        some = ours[first : first + _MOST], theirs[first : first + _MOST]
        for was, now in _same_slots(*some) or _crossed_settings(*some):
            written = reference.written(was.start, was.end), translation.written(now.start, now.end)
            changes.append(Change("swap", *written))
    return changes


def _settings(sentence: Sentence, mentions: Sequence[Mention]) -> list[_Setting]:
    words: list[str | None] = [
        _stem(token.word) if token.value is None else f"{token.value:f}" for token in sentence.tokens
    ]
    for mention in mentions:
        words[mention.start : mention.end] = [_NUMBER] + [None] * (mention.end - mention.start - 1)
    for mention in mentions:
        if sentence[mention.start - 1].word == "between" and sentence[mention.end].word == "and":
            words[mention.end] = "to"
    return [_Setting(mention, words) for mention in mentions]


def _stem(word: str) -> str:
    """Enough to make "male" one word with "males" and with "men"."""
    if word in BREAKS or word in FUNCTION_WORDS:
        return word
    if word in LISTED:
        scale, number = LISTED[word][0]
        return f"{scale.replace(' ', '')}{number}"
    return _SAME_LINK.get(word) or (word.removesuffix("s") if len(word) > 3 else word)


def _same_slots(ours: list[_Setting], theirs: list[_Setting]) -> list[tuple[Mention, Mention]]:
    """The wording is the same on at least one side of each place, but another meaning stands in it."""
    moved = [(was, now) for was, now in zip(ours, theirs, strict=True) if was.mention.meaning != now.mention.meaning]
    sides_alike = [(was.before[:2] == now.before[:2]) + (was.after[:2] == now.after[:2]) for was, now in moved]
    if not all(sides_alike):
        return []
    if len(moved) > 2 and all(was.in_clause_with_another for was, _ in moved):  # "5 mg on day 1, 10 mg on day 2"
        return []
    in_place = sum(was.likeness(now) for was, now in moved)
    following = sum(_likeness_to_own(was, [now for _, now in moved]) for was, _ in moved)
    needed = 0 if set(sides_alike) == {2} else _MARGIN
    return [(was.mention, now.mention) for was, now in moved] if in_place - following >= needed else []


def _likeness_to_own(setting: _Setting, others: list[_Setting]) -> float:
    own = (other for other in others if other.mention.meaning == setting.mention.meaning)
    return max((setting.likeness(other) for other in own), default=0)


def _crossed_settings(ours: list[_Setting], theirs: list[_Setting]) -> list[tuple[Mention, Mention]]:
    """Each of two mentions fits the other's new setting clearly better than its own."""
    own = {was: _likeness_to_own(was, theirs) for was in ours}

    def best_gain(was: _Setting, meaning: Hashable) -> tuple[float, Mention]:
        gains = [(was.likeness(now) - own[was], now.mention) for now in theirs if now.mention.meaning == meaning]
        return max(gains, key=lambda gain: gain[0], default=(-1, was.mention))

    for first, second in combinations(ours, 2):
        if first.mention.kind == second.mention.kind and first.mention.meaning != second.mention.meaning:
            gain, in_first = best_gain(first, second.mention.meaning)
            if gain > 0:
                other_gain, in_second = best_gain(second, first.mention.meaning)
                if other_gain > 0 and gain + other_gain >= _MARGIN:
                    return [(first.mention, in_first), (second.mention, in_second)]
    return []
