"""Find a table by name or path."""

import os
from functools import cache
from pathlib import Path

from pida_fairseq.errors import PidaError
from pida_fairseq.files import DATA, FilePath
from pida_fairseq.languages.codes import FOLDER, data_folder, name_of_language
from pida_fairseq.languages.protocol import Language
from pida_fairseq.languages.registry import DEFAULT_LANGUAGE, load_language
from pida_fairseq.neighbours.table import Table
from pida_fairseq.version import VERSION

SHIPPED = ("confusion", "features")
NAMES = (*SHIPPED, "frequent", "xphonebert")


def shipped_path(name: str, code: str = DEFAULT_LANGUAGE) -> Path:
    return (DATA if code == DEFAULT_LANGUAGE else FOLDER / code) / f"{name}.npz"


def load_table(table: FilePath | Table, language: Language | None = None) -> Table:
    """Vietnamese by default. A table of another language is refused."""
    language = language or load_language()
    found = table if isinstance(table, Table) else _find(os.fspath(table), language)
    if found.language != language.code:
        raise PidaError(
            f"table {found.name if found is table else table} is for {name_of_language(found.language)}, not "
            f"{language.name}; set the language to {found.language}, or choose another table"
        )
    return found


def _find(name: str, language: Language) -> Table:
    if name == "xphonebert":
        from pida_fairseq.neighbours.xphonebert_cache import cached_table

        return cached_table(language)
    if name in NAMES:
        return _built_in(name, language)
    if not Path(name).is_file():
        raise PidaError(f"no table {name!r}: give {', '.join(NAMES)} or a file made by pida build-table")
    return Table.read(name)


@cache
def _built_in(name: str, language: Language) -> Table:
    if name == "frequent":
        from pida_fairseq.neighbours import frequent

        return frequent.build(language)
    path = shipped_path(name, language.code)
    return Table.read(path if path.exists() else _built_on_first_use(name, language))


def _built_on_first_use(name: str, language: Language) -> Path:
    from pida_fairseq.files.cache import built_once

    def build(path: Path) -> None:
        from pida_fairseq.neighbours import word_tables

        if name == "features":
            word_tables.build_by_sound(language).save(path)
        else:
            word_tables.build(word_tables.shipped_model(language), {}, language).save(path)

    weights = (data_folder(language.code) / "confusion-model.npz").read_bytes()
    recipe = VERSION, weights, "\n".join(language.phonology.inventory()[0])
    return built_once(f"{name}-{language.code}", recipe, f"the {language.name} {name} table", build)
