"""What fairseq needs in order to run beside a current torch and an installed copy of this package."""

import argparse
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import numpy as np


def allow_checkpoint_types() -> None:
    """Let torch's safe loading open fairseq checkpoints. These types hold data, and run no code."""
    import torch

    if not hasattr(torch.serialization, "add_safe_globals"):  # older releases load anything
        return
    builders = [np.zeros(0).__reduce__()[0], np.float64(0).__reduce__()[0]]
    number_types = [type(np.dtype(code)) for code in "?bhilqBHILQefd"]
    allowed: list[Any] = [argparse.Namespace, np.ndarray, np.dtype, *builders, *number_types]
    if torch.__version__ >= "2.6":  # numpy 1 and numpy 2 file the same builders under different modules
        allowed += [
            (item, f"numpy.{core}.multiarray.{item.__name__}") for item in builders for core in ("core", "_core")
        ]  # type: ignore[union-attr]
    torch.serialization.add_safe_globals(allowed)


def skipping_own_folder(import_user_module: Callable[[Any], None]) -> Callable[[Any], None]:
    """fairseq refuses `--user-dir` for a clone of a package that is also installed; our tasks are there already."""

    @wraps(import_user_module)
    def import_other_module(args: Any) -> None:
        if Path(getattr(args, "user_dir", None) or "").name != "pida_fairseq":
            import_user_module(args)

    return import_other_module


def apply() -> None:
    from fairseq import utils

    allow_checkpoint_types()
    utils.import_user_module = skipping_own_folder(utils.import_user_module)
