"""Files that are built once, however many processes ask for them."""

import hashlib
import logging
import os
from collections.abc import Callable
from pathlib import Path

from pida_fairseq.errors import PidaError

logger = logging.getLogger(__name__)


def built_once(name: str, recipe: object, what: str, build: Callable[[Path], None]) -> Path:
    """The cache's .npz file for `name` and the repr of `recipe`. If it is missing, `build` writes it."""
    path = _folder() / f"{name}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]}.npz"
    if not path.exists():
        from filelock import FileLock

        lock = FileLock(path.with_suffix(".lock"))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            held = lock.acquire()
        except OSError as error:
            raise PidaError(f"cannot keep {what} in {path.parent} ({error.strerror}); set PIDA_CACHE") from error
        with held:
            if not path.exists():  # another process may have built it while this one waited
                logger.warning("building %s, once, into %s", what, path)
                build(path)
    return path


def _folder() -> Path:
    if folder := os.environ.get("PIDA_CACHE"):
        return Path(folder)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pida-fairseq"
