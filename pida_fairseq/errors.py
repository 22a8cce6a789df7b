"""Errors that the user can mend."""

from importlib import import_module
from typing import Any


class PidaError(ValueError):
    """Bad input or set-up. The message is one line that names the cause and the cure."""


def require(module: str, extra: str) -> Any:
    """Import an optional library, or say which extra installs it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise PidaError(
            f"{error.name} is not installed: run pip install '.[{extra}]' in your clone of pida-fairseq"
        ) from error
