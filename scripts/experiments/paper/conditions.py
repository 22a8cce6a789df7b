"""What each model is trained on."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from experiments.paper import published
from pida_fairseq.neighbours.table import NEIGHBOURS

DEFAULT = "our-default"


@dataclass(frozen=True)
class Condition:
    sources: tuple[str, ...]  # the versions of the training set's source side, one after the other
    noise: tuple[object, ...] = ("--mix", 0)  # options of finetune.py


def grid_name(k: int, temperature: float) -> str:
    is_papers = (k, temperature) == (published.K, published.TEMPERATURE)
    return "clean-and-pida" if is_papers else f"grid-k{k}-t{temperature:g}"


def conditions(
    profile: Path, table: Path, written: Sequence[str], ks: Sequence[int], temperatures: Sequence[float]
) -> dict[str, Condition]:
    """`written` names the noisy copies that exist as text. The first condition is the baseline."""

    def drawn(table: object, mix: object, k: int, temperature: float = published.TEMPERATURE) -> Condition:
        options = "--profile", profile, "--table", table, "--mix", mix, "--k", k, "--temperature", temperature
        return Condition(("clean",), options)

    found = {"clean": Condition(("clean",))}
    # A row of `frequent` is itself a sample by frequency, so all of it is used.
    for name, source, k in [("pida", table, published.K), ("frequent", "frequent", NEIGHBOURS)]:
        found |= {f"clean-and-{name}": drawn(source, "concat", k), f"{name}-only": drawn(source, 1, k)}
    for name in written:
        found |= {f"clean-and-{name}": Condition(("clean", name)), f"{name}-only": Condition((name,))}
    found[DEFAULT] = Condition(("clean",), ())
    return found | {grid_name(*cell): drawn(table, "concat", *cell) for cell in product(ks, temperatures)}
