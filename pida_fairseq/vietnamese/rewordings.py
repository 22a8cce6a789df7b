"""Other right words for those in the reading of a quantity. Noise does not write them, but speakers say them."""

from collections.abc import Iterator, Sequence

_SYNONYMS = {"nghìn": "ngàn", "ngàn": "nghìn", "đến": "tới"}
_PER = ("một", "mỗi", "")  # hai lần trên ngày, hai lần một ngày, hai lần ngày


def rewordings(script: Sequence[str | int]) -> Iterator[tuple[str | int, ...]]:
    for word, synonym in _SYNONYMS.items():
        if word in script:
            yield tuple(synonym if item == word else item for item in script)
    # Before a number, "trên" is "over" or "more than".
    pers = {at for at in range(len(script) - 1) if script[at] == "trên" and isinstance(script[at + 1], str)}
    for per in _PER if pers else ():
        reworded = (per if at in pers else item for at, item in enumerate(script))
        yield tuple(item for item in reworded if item != "")
