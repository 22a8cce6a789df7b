"""Find a table by name or path."""

import os
from functools import cache
from pathlib import Path

from pida_fairseq.errors import PidaError
from pida_fairseq.files import DATA, FilePath
from pida_fairseq.languages.registry import load_language
from pida_fairseq.neighbours.table import Table

SHIPPED = ("confusion", "features")
NAMES = (*SHIPPED, "frequent", "xphonebert")


def shipped_path(name: str) -> Path:
    return DATA / f"{name}.npz"


@cache
def _built_in(name: str) -> Table:
    if name == "frequent":
        from pida_fairseq.neighbours import frequent

        return frequent.build(load_language())
    return Table.read(shipped_path(name))


def load_table(table: FilePath | Table) -> Table:
    if isinstance(table, Table):
        return table
    name = os.fspath(table)
    if name == "xphonebert":
        from pida_fairseq.neighbours.xphonebert_cache import cached_table

        return cached_table()
    if name in NAMES:
        return _built_in(name)
    if not Path(name).is_file():
        raise PidaError(f"no table {name!r}: give {', '.join(NAMES)} or a file made by pida build-table")
    return Table.read(name)
