"""The quantities that differ between a reference and its translation."""

from itertools import pairwise

from pida_fairseq.evaluation.changes import Change, pair_off
from pida_fairseq.evaluation.english.quantity import LONE_UNIT, MONTH, PERIOD, Amount, Quantity
from pida_fairseq.evaluation.english.swaps import Mention, find_swaps
from pida_fairseq.evaluation.english.tokens import Sentence

_SPREAD_FOR_A_SIGN = ({"±", "-"}, {"±", "+"})


def quantity_changes(
    reference: Sentence, expected: list[Quantity], translation: Sentence, found: list[Quantity]
) -> list[Change]:
    lost, added = list(expected), list(found)
    kept = pair_off(lost, added, lambda quantity: [(quantity.value, quantity.unit, quantity.firm)])
    if lost or added:
        kept += pair_off(lost, added, lambda quantity: [(quantity.amount(), quantity.firm)])
        kept += pair_off(lost, added, _amount)
        _pair_off_joined(expected, lost, added)
        _pair_off_joined(found, added, lost)
        kept += pair_off(lost, added, _other_amounts, _amount)
        kept += pair_off(lost, added, _amount, _other_amounts)

    changes = [
        Change(
            _kind(was, now),
            reference.written(was.start, was.end) if was else "",
            translation.written(now.start, now.end) if now else "",
        )
        for was, now in _differences(lost, added)
    ]
    for was, now in kept:
        if {reference[was.start - 1].word, translation[now.start - 1].word} in _SPREAD_FOR_A_SIGN:
            written = reference.written(was.start - 1, was.end), translation.written(now.start - 1, now.end)
            changes.append(Change("sign", *written))
    if changes or len(kept) < 2:
        return changes
    # Months and lone units move freely: "5 June" is "June 5".
    kept = [(was, now) for was, now in kept if {MONTH, LONE_UNIT}.isdisjoint((was.family, now.family))]
    ours = sorted((_mention(was, was) for was, _ in kept), key=lambda mention: mention.start)
    theirs = sorted((_mention(now, was) for was, now in kept), key=lambda mention: mention.start)
    return find_swaps(reference, ours, translation, theirs)


def _amount(quantity: Quantity) -> list[Amount]:
    return [quantity.amount()]


def _other_amounts(quantity: Quantity) -> list[Amount]:
    return [quantity.amount(unit) for unit in quantity.other_units]


def _mention(quantity: Quantity, meaning: Quantity) -> Mention:
    shared = (unit.dimension for unit in meaning.other_units if meaning.shares_unit)
    return Mention(meaning.value, next(shared, meaning.unit.dimension), quantity.start, quantity.end)


def _pair_off_joined(quantities: list[Quantity], unpaired: list[Quantity], others: list[Quantity]) -> None:
    """Two quantities on one side may be one on the other: "1/2" and "0.5"."""
    left = set(unpaired)
    seconds = {first: second for first, second in pairwise(quantities) if first.with_next and {first, second} <= left}
    pairs = pair_off(
        list(seconds), others, lambda first: [first.with_next], lambda other: _amount(other) + _other_amounts(other)
    )
    joined = {part for first, _ in pairs for part in (first, seconds[first])}
    unpaired[:] = [quantity for quantity in unpaired if quantity not in joined]


def _differences(lost: list[Quantity], added: list[Quantity]) -> list[tuple[Quantity | None, Quantity | None]]:
    """Each lost quantity with the one that most likely took its place, if any did."""
    if not lost and not added:
        return []
    pairs = pair_off(lost, added, lambda quantity: [quantity.family] if quantity.family else [])
    likely = pair_off(lost, added, lambda quantity: [quantity.unit] if quantity.firm else [])
    likely += pair_off(lost, added, lambda quantity: [abs(quantity.value)] if quantity.firm else [])
    likely += pair_off(lost, added, lambda quantity: [(quantity.unit.dimension, quantity.firm)])
    likely += pair_off(lost, added, lambda quantity: [quantity.unit.dimension])
    pairs += [(was, now) for was, now in likely if was.firm or now.firm]
    return [
        *sorted(pairs, key=lambda pair: pair[0].start),
        *((was, None) for was in lost if was.firm),
        *((None, now) for now in added if now.firm),
    ]


def _kind(was: Quantity | None, now: Quantity | None) -> str:
    if any(quantity and quantity.unit.dimension in (PERIOD, "times") for quantity in (was, now)):
        return "frequency"
    if not was or not now:
        return "quantity"
    if was.value == now.value:
        return "unit"
    return "sign" if was.value == -now.value else "value"
