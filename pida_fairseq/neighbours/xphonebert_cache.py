"""Build the `xphonebert` table once for each choice of models."""

import os
from dataclasses import astuple
from pathlib import Path

from pida_fairseq.files.cache import built_once
from pida_fairseq.languages.protocol import Language
from pida_fairseq.neighbours import xphonebert
from pida_fairseq.neighbours.table import FORMAT_VERSION, Table
from pida_fairseq.neighbours.xphonebert_settings import Settings


def cached_table(language: Language) -> Table:
    settings = Settings()
    recipe = FORMAT_VERSION, settings, _stamps(settings), language.code
    return Table.read(
        built_once(
            "xphonebert", recipe, "the xphonebert table", lambda path: xphonebert.build(settings, language).save(path)
        )
    )


def _stamps(settings: Settings) -> list[tuple[str, int, int]]:
    """They change with any change to a local model or dictionary."""
    paths = [Path(name) for name in astuple(settings) if name and os.path.exists(name)]
    files = [file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path]) if file.is_file()]
    return [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
