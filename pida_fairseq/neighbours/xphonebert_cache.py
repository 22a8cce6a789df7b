"""Build the `xphonebert` table once for each choice of models, however many processes ask for it."""

import hashlib
import logging
import os
from dataclasses import astuple
from pathlib import Path

from pida_fairseq.errors import require
from pida_fairseq.neighbours import xphonebert
from pida_fairseq.neighbours.table import FORMAT_VERSION, Table
from pida_fairseq.neighbours.xphonebert_settings import Settings

logger = logging.getLogger(__name__)


def cached_table() -> Table:
    settings = Settings()
    path = _cache_folder() / f"xphonebert-{_fingerprint(settings)}.npz"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with require("filelock", "xphonebert").FileLock(path.with_suffix(".lock")):
            if not path.exists():  # another process may have built it while this one waited
                logger.warning("building the xphonebert table, once, into %s", path)
                xphonebert.build(settings).save(path)
    return Table.read(path)


def _cache_folder() -> Path:
    if folder := os.environ.get("PIDA_CACHE"):
        return Path(folder)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pida-fairseq"


def _fingerprint(settings: Settings) -> str:
    """Changes with any setting, and with any change to a local model or dictionary."""
    paths = [Path(name) for name in astuple(settings) if name and os.path.exists(name)]
    files = [file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path]) if file.is_file()]
    stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(repr((FORMAT_VERSION, settings, stamps)).encode()).hexdigest()[:16]
