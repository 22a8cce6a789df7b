"""A `--user-dir` that writes down every batch as fairseq's base task receives it, which is after any noise."""

import json
import os

from fairseq.tasks import FairseqTask
from fairseq.trainer import Trainer

_begin_epoch, _train_step, _valid_step = Trainer.begin_epoch, FairseqTask.train_step, FairseqTask.valid_step
_get_valid_iterator = Trainer.get_valid_iterator
now = {"epoch": 0, "subset": "valid"}


def record(task, subset, sample, loss):
    def pieces(rows, dictionary):
        return [[dictionary[token] for token in row] for row in rows.tolist()]

    inputs = sample["net_input"]
    batch = {
        "subset": subset,
        "epoch": now["epoch"],
        "loss": loss,
        "ids": sample["id"].tolist(),
        "lengths": inputs["src_lengths"].tolist(),
        "sources": pieces(inputs["src_tokens"], task.source_dictionary),
        "targets": pieces(sample["target"], task.target_dictionary),
        "decoder_inputs": pieces(inputs["prev_output_tokens"], task.target_dictionary),
    }
    with open(os.path.join(os.environ["RECORD_FOLDER"], f"batches-{os.getpid()}.jsonl"), "a") as file:
        print(json.dumps(batch), file=file)


def begin_epoch(trainer, epoch):
    now["epoch"] = epoch
    _begin_epoch(trainer, epoch)


def get_valid_iterator(trainer, subset, *args, **kwargs):
    now["subset"] = subset
    return _get_valid_iterator(trainer, subset, *args, **kwargs)


def train_step(task, sample, *args, ignore_grad=False, **kwargs):
    result = _train_step(task, sample, *args, ignore_grad=ignore_grad, **kwargs)
    if not ignore_grad:  # a rank with no batch left repeats an old one
        record(task, "train", sample, result[0].item())
    return result


def valid_step(task, sample, *args, **kwargs):
    result = _valid_step(task, sample, *args, **kwargs)
    record(task, now["subset"], sample, result[0].item())
    return result


Trainer.begin_epoch, Trainer.get_valid_iterator = begin_epoch, get_valid_iterator
FairseqTask.train_step, FairseqTask.valid_step = train_step, valid_step
