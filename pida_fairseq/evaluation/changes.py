"""What a translation changed, and how it is told."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Change:
    """One reason to read a translation again.

    Attributes:
        kind: value, unit, sign, frequency, quantity, swap, limit, negation, opposite or term.
        expected: The words of the reference, in lower case; empty if the translation added something.
        found: The words of the translation, in lower case; empty if it lost something.
    """

    kind: str
    expected: str
    found: str

    def __str__(self) -> str:
        if not self.found:
            return f"{self.kind} lost: {self.expected}"
        if not self.expected:
            return f"{self.kind} added: {self.found}"
        return f"{self.kind}: {self.expected} → {self.found}"


@dataclass(frozen=True)
class Flag:
    """A sentence with at least one change.

    Attributes:
        line: Its place in the references, from 1.
        reference: The reference translation.
        translation: The system's.
        changes: The reasons.
    """

    line: int
    reference: str
    translation: str
    changes: tuple[Change, ...]

    @property
    def reason(self) -> str:
        return "; ".join(map(str, self.changes))


def pair_off(
    expected: list[Item],
    found: list[Item],
    keys: Callable[[Item], Iterable[Hashable]],
    found_keys: Callable[[Item], Iterable[Hashable]] | None = None,
) -> list[tuple[Item, Item]]:
    """Take the items that share a key out of both lists, first with first, and return them as pairs."""
    if not expected or not found:
        return []
    waiting: dict[Hashable, list[int]] = {}
    for place in reversed(range(len(found))):
        for key in (found_keys or keys)(found[place]):
            waiting.setdefault(key, []).append(place)
    pairs, unpaired, taken = [], [], set()
    for item in expected:
        for key in keys(item):
            places = waiting.get(key, [])
            while places and places[-1] in taken:
                places.pop()
            if places:
                taken.add(places[-1])
                pairs.append((item, found[places[-1]]))
                break
        else:
            unpaired.append(item)
    expected[:] = unpaired
    found[:] = [item for place, item in enumerate(found) if place not in taken]
    return pairs
