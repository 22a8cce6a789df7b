"""A fairseq `--user-dir` that trains in bfloat16 on a CPU that has it, which is twice as fast. `--bf16` means a TPU."""

import ctypes
import itertools
from functools import partial
from typing import Any

import torch
from fairseq.optim import adam
from fairseq.tasks import FairseqTask

_train_step, _steps = FairseqTask.train_step, itertools.count(1)


def train_step(task: FairseqTask, sample: Any, model: Any, criterion: Any, *args: Any, **kwargs: Any) -> Any:
    # Kernels cached for each batch shape pin the heap between freed tensors, which would grow by gigabytes a minute.
    if next(_steps) % 10 == 0 and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
    return _train_step(task, sample, model, torch.autocast("cpu", torch.bfloat16)(criterion.__call__), *args, **kwargs)


if not torch.cuda.is_available() and torch.cpu._is_avx512_bf16_supported():
    FairseqTask.train_step = train_step
    adam.Adam = partial(torch.optim.AdamW, fused=True)  # the same rule, in one pass over the weights
    torch.backends.cuda.enable_flash_sdp(False)  # the switch is the CPU's too, where plain attention trains faster
