"""What fairseq needs in order to run beside a current torch and an installed copy of this package."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import numpy as np


def allow_checkpoint_types() -> None:
    """Let torch's safe loading open fairseq checkpoints. These types hold data, and run no code."""
    import torch

    if not hasattr(torch.serialization, "add_safe_globals"):  # older releases load anything
        return
    builders: list[Any] = [np.zeros(0).__reduce__()[0], np.float64(0).__reduce__()[0]]
    number_types = [type(np.dtype(code)) for code in "?bhilqBHILQefd"]
    allowed: list[Any] = [argparse.Namespace, np.ndarray, np.dtype, *builders, *number_types]
    if torch.__version__ >= "2.6":  # numpy 1 and numpy 2 file the same builders under different modules
        allowed += [
            (item, f"numpy.{core}.multiarray.{item.__name__}") for item in builders for core in ("core", "_core")
        ]
    torch.serialization.add_safe_globals(allowed)


def allow_old_meters() -> None:
    """Checkpoints of mBART's age hold fairseq's meters, which are plain numbers."""
    import torch
    from fairseq.logging import meters

    kinds = (meters.AverageMeter, meters.StopwatchMeter, meters.TimeMeter)
    torch.serialization.add_safe_globals([*kinds, *((kind, f"fairseq.meters.{kind.__name__}") for kind in kinds)])


def broadcast_object(item: Any, src_rank: int, group: Any, dist_device: Any) -> Any:
    """fairseq passes a checkpoint from rank 0 to the others through torch.load, which now refuses its config."""
    import torch.distributed

    items = [item]
    torch.distributed.broadcast_object_list(items, src_rank, group, dist_device)
    return items[0]


def avoid_broken_fast_path() -> None:
    """Official 0.12.2 sends a loaded encoder through a private kernel of torch 1.12, which torch 2 changed."""
    import torch
    from fairseq.modules.transformer_layer import TransformerEncoderLayerBase as Layer

    if torch.__version__ < "2" or not (load := vars(Layer).get("_load_from_state_dict")):
        return

    @wraps(load)
    def load_without_fast_path(layer: Any, *args: Any, **kwargs: Any) -> None:
        load(layer, *args, **kwargs)
        layer.can_use_fastpath = False

    Layer._load_from_state_dict = load_without_fast_path


@contextmanager
def without_cudnn_attention() -> Iterator[None]:
    """cuDNN takes over 100 ms to plan each new batch shape. Clean batches repeat every epoch, but noisy ones do not."""
    from torch.backends import cuda

    if not getattr(cuda, "cudnn_sdp_enabled", bool)():
        yield
        return
    cuda.enable_cudnn_sdp(False)
    try:
        yield
    finally:
        cuda.enable_cudnn_sdp(True)


def is_own_folder(user_dir: str | None) -> bool:
    return Path(user_dir or "").name == "pida_fairseq"


def skipping_own_folder(import_user_module: Callable[[Any], None]) -> Callable[[Any], None]:
    """fairseq refuses `--user-dir` for a clone of a package that is also installed; our tasks are there already."""

    @wraps(import_user_module)
    def import_other_module(args: Any) -> None:
        if not is_own_folder(getattr(args, "user_dir", None)):
            import_user_module(args)

    return import_other_module


def apply() -> None:
    import torch
    from fairseq import distributed_utils, utils

    utils.import_user_module = skipping_own_folder(utils.import_user_module)
    avoid_broken_fast_path()
    allow_checkpoint_types()
    if torch.__version__ >= "2.6":  # where safe loading became the default
        allow_old_meters()
        distributed_utils._broadcast_object_slow = broadcast_object
