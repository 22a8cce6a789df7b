"""The negations, limits and opposites that differ between a reference and its translation."""

from collections import Counter
from itertools import groupby, takewhile

from pida_fairseq.evaluation.changes import Change, pair_off
from pida_fairseq.evaluation.english.polarity import Negation, Pole
from pida_fairseq.evaluation.english.swaps import Mention, find_swaps
from pida_fairseq.evaluation.english.tokens import BREAKS, FUNCTION_WORDS, Sentence

_REACH = 6  # tokens


class _Unmatched:
    """What one sentence has that the other has not yet been found to have."""

    def __init__(self, sentence: Sentence, poles: list[Pole], negations: list[Negation]) -> None:
        self.sentence = sentence
        self.poles = list(poles)
        self.negations = list(negations)
        self.explained: set[int | None] = set()  # places
        self.synonyms: set[int] = set()  # places of words that cannot stand for a "not"

    def open_negations(self) -> list[Negation]:
        unexplained = (negation for negation in self.negations if negation.place not in self.explained)
        return [negation for negation in unexplained if negation.firm or negation.place not in self.synonyms]

    def with_word(self, pole: Pole) -> list[tuple[object, ...]]:
        return [(pole.side, self.sentence[pole.place].word)]

    def with_neighbour(self, pole: Pole) -> list[tuple[object, ...]]:
        return [(pole.side, self.sentence[pole.place].word, self.sentence[pole.place + 1].word)]

    def written(self, place: int, length: int = 1) -> str:
        return self.sentence.written(place, min(place + length, len(self.sentence.tokens))).rstrip(" .,;:!?")


def polarity_changes(
    reference: Sentence,
    expected: tuple[list[Pole], list[Negation]],
    translation: Sentence,
    found: tuple[list[Pole], list[Negation]],
) -> list[Change]:
    ours, theirs = _Unmatched(reference, *expected), _Unmatched(translation, *found)
    changes = _opposites(ours, theirs) + _prefixed(ours, theirs) + _negations(ours, theirs)
    if changes:
        return changes
    return _moved_negations(reference, expected[1], translation, found[1]) + _swapped_poles(
        reference, expected[0], translation, found[0]
    )


def _opposites(ours: _Unmatched, theirs: _Unmatched) -> list[Change]:
    # The same words go first, so that what is left over names the word that changed.
    pair_off(ours.poles, theirs.poles, ours.with_neighbour, theirs.with_neighbour)
    pair_off(ours.poles, theirs.poles, ours.with_word, theirs.with_word)
    for was, now in pair_off(ours.poles, theirs.poles, lambda pole: [pole.side]):
        if (was.negator is None) != (now.negator is None):  # the "-less" of "harmless" is no excuse for "not safe"
            ours.synonyms.add(was.place)
            theirs.synonyms.add(now.place)
    changes = []
    for was, now in pair_off(ours.poles, theirs.poles, lambda pole: [pole.side.scale]):
        if was.place in ours.explained or now.place in theirs.explained:
            continue
        ours.explained.add(was.place)
        theirs.explained.add(now.place)
        if (was.negator is None) != (now.negator is None):  # "do not stop" is "continue"
            ours.explained.add(was.negator)
            theirs.explained.add(now.negator)
        elif not _is_converse(ours.sentence, was.place, theirs.sentence, now.place):
            changes.append(Change("opposite", ours.written(was.place), theirs.written(now.place)))
    changes += [Change("limit", ours.written(pole.place, 3), "") for pole in ours.poles if pole.limit]
    return changes + [Change("limit", "", theirs.written(pole.place, 3)) for pole in theirs.poles if pole.limit]


def _is_converse(reference: Sentence, was: int, translation: Sentence, now: int) -> bool:
    """Whether the things compared traded places too: "A is higher than B" is "B is lower than A"."""
    (our_subject, our_object), (their_subject, their_object) = _compared(reference, was), _compared(translation, now)
    return bool((our_object - their_object) & their_subject) and bool((their_object - our_object) & our_subject)


def _compared(sentence: Sentence, place: int) -> tuple[set[str], set[str]]:
    """The words on each side of a "before", an "after" or the "than" of a comparison."""
    start = max(0, place - 2 * _REACH)
    words = [token.word for token in sentence.tokens[start : place + 2 * _REACH]]
    middle = place - start
    if words[middle] not in ("before", "after"):
        middle = words.index("than", middle) if "than" in words[middle:] else len(words)
    following = takewhile(lambda word: word not in BREAKS, words[middle + 1 : middle + _REACH])
    return set(words[:middle]), set(following) - FUNCTION_WORDS


def _prefixed(ours: _Unmatched, theirs: _Unmatched) -> list[Change]:
    """Find "safe" for "unsafe", or the other way, with no "not" to make up for it."""
    pair_off(ours.negations, theirs.negations, lambda negation: [negation.word])
    changes = []
    for own, other in ((ours, theirs), (theirs, ours)):
        prefixed = [negation for negation in own.negations if negation.negated and negation.place not in own.explained]
        if not prefixed:
            continue
        surplus = Counter(token.word for token in other.sentence.tokens)
        surplus.subtract(token.word for token in own.sentence.tokens)
        spare = sum(negation.firm for negation in other.negations) - sum(negation.firm for negation in own.negations)
        negator = next((negation.place for negation in own.negations if negation.firm), None)
        reversed_words = [negation for negation in prefixed if surplus[negation.negated or ""] > 0]
        for negation in reversed_words[max(spare, 0) :]:
            words = negation.word, negation.negated or ""
            if spare < 0:  # "not uncommon" is "common"
                own.explained.add(negator)
            else:
                changes.append(Change("opposite", *(words if own is ours else words[::-1])))
    return changes


def _negations(ours: _Unmatched, theirs: _Unmatched) -> list[Change]:
    lost, added = ours.open_negations(), theirs.open_negations()
    pair_off(lost, added, lambda negation: [True] if negation.firm else [])
    pair_off(lost, added, lambda negation: [negation.firm], lambda negation: [not negation.firm])
    return [
        *(Change("negation", ours.written(negation.place, 2), "") for negation in lost if negation.firm),
        *(Change("negation", "", theirs.written(negation.place, 2)) for negation in added if negation.firm),
    ]


def _moved_negations(
    reference: Sentence, expected: list[Negation], translation: Sentence, found: list[Negation]
) -> list[Change]:
    """One clause lost its negation and another gained one, while both kept their other words."""
    if not any(negation.firm for negation in expected):
        return []
    ours, theirs = _clauses(reference, expected), _clauses(translation, found)
    flipped = [(words, negated) for words, negated in ours - theirs if (words, not negated) in theirs - ours]
    lost, added = ([" ".join(words) for words, negated in flipped if negated == state] for state in (True, False))
    return [Change("negation", lost[0], ""), Change("negation", "", added[0])] if lost and added else []


def _clauses(sentence: Sentence, negations: list[Negation]) -> set[tuple[tuple[str, ...], bool]]:
    """The words of each clause, and whether it is negated."""
    negative = {negation.word for negation in negations}
    clauses = set()
    for is_break, run in groupby((token.word for token in sentence.tokens), BREAKS.__contains__):
        if not is_break:
            words = list(run)
            content = tuple(word for word in words if word not in FUNCTION_WORDS and word not in negative)
            clauses.add((content, not negative.isdisjoint(words)))
    return clauses


def _swapped_poles(reference: Sentence, expected: list[Pole], translation: Sentence, found: list[Pole]) -> list[Change]:
    """Find "raise A and lower B" for "lower A and raise B"."""
    sides = {pole.side for pole in expected}
    changes = []
    for scale in sorted(scale for scale, count in Counter(side.scale for side in sides).items() if count > 1):
        ours, theirs = (
            [Mention(pole.side, scale, pole.place, pole.place + 1) for pole in poles if pole.side.scale == scale]
            for poles in (expected, found)
        )
        if Counter(mention.meaning for mention in ours) == Counter(mention.meaning for mention in theirs):
            changes += find_swaps(reference, ours, translation, theirs)
    return [Change("opposite", change.expected, change.found) for change in dict.fromkeys(changes)]
