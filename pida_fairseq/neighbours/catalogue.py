"""Find a table by name or path."""

import os
from functools import cache
from pathlib import Path

from pida_fairseq.errors import PidaError
from pida_fairseq.files import DATA, FilePath
from pida_fairseq.neighbours.table import Table

SHIPPED = ("confusion", "features")


def shipped_path(name: str) -> Path:
    return DATA / f"{name}.npz"


@cache
def _shipped(name: str) -> Table:
    return Table.read(shipped_path(name))


def load_table(table: FilePath | Table) -> Table:
    if isinstance(table, Table):
        return table
    name = os.fspath(table)
    if name in SHIPPED:
        return _shipped(name)
    if not Path(name).is_file():
        raise PidaError(f"no table {name!r}: give {', '.join(SHIPPED)} or a file made by pida build-table")
    return Table.read(name)
