"""However fairseq is run, a sentence gets the noise that the text renderer gives its line and epoch."""

import socket

import pytest
from fairseq_commands import RECORDER, fairseq, program, refusal
from fairseq_corpora import EN, NOISY, SAMPLE_VI, TRAINING, TRANSFORMER, VI, train
from paths import ROOT

from pida_fairseq import Noise

pytest_plugins = ["fairseq_corpora"]

EXAMPLES = ROOT / "examples"


@pytest.fixture(scope="module")
def alone(binarised, tmp_path_factory):
    """One process, no workers, half of the sentences corrupted."""
    run = train(binarised, "--max-epoch", 3, folder=tmp_path_factory.mktemp("alone"))
    assert len(run.sources(1)) == len(VI) and run.sources(1) != run.sources(2)
    return run


def rows_of(run, *epochs):
    return {key: sources for key, sources in run.rows().items() if key[0] in epochs}


@pytest.mark.parametrize(
    "options",
    [
        "--num-workers 2",
        "--update-freq 3 --batch-size 7",
        "--max-tokens 300",
        "--fp16 --fp16-no-flatten-grads",
        "--memory-efficient-fp16",
        "--amp",
    ],
)
def test_workers_batching_and_precision_leave_the_noise_as_it_is(options, alone, binarised, tmp_path):
    run = train(binarised, *options.split(), folder=tmp_path)
    assert run.rows() == rows_of(alone, 1, 2)
    assert run.figures("pida_rate") == alone.figures("pida_rate")[:2]


def test_a_run_resumes_within_and_between_epochs(alone, binarised, tmp_path):
    train(binarised, "--max-update", 3, folder=tmp_path)
    train(binarised, "--max-epoch", 2, folder=tmp_path)
    run = train(binarised, "--max-epoch", 3, folder=tmp_path)
    assert "Loaded checkpoint" in run.log
    assert run.rows() == alone.rows()


def test_each_shard_gets_noise_in_its_turn(binarised, subwords, tmp_path):
    second = subwords.binarise(tmp_path / "second", sources=VI[:9:-1], targets=EN[:9:-1])
    options = "--pida-mix", 1, "--max-epoch", 3, "--num-workers", 2, "--valid-subset", "valid+noise"
    run = train(f"{binarised}:{second}", *options, folder=tmp_path)
    for epoch, lines in enumerate((VI, VI[:9:-1], VI), 1):
        assert run.sources(epoch) == subwords.rows(Noise()(lines, epoch))
        assert run.sources(epoch, "valid+noise") == subwords.rows(Noise()(SAMPLE_VI))


def hydra_train(data, *overrides, folder, ok=True):
    sizes = {"layers": 1, "embed_dim": 8, "ffn_embed_dim": 8, "attention_heads": 2}
    tiny = [f"model.{side}.{name}={size}" for side in ("encoder", "decoder") for name, size in sizes.items()]
    running = "optimization.max_epoch=2 dataset.num_workers=0 common.cpu=true".split()
    config = "--config-dir", EXAMPLES / "hydra", "--config-name", "noisy_translation", f"task.data={data}"
    here = f"common.user_dir={RECORDER[1]}", "distributed_training.distributed_world_size=1", f"hydra.run.dir={folder}"
    return fairseq("hydra-train", *config, *tiny, *running, *here, *overrides, folder=folder, ok=ok)


def test_the_hydra_example(alone, binarised, subwords, tmp_path, pida):
    run = hydra_train(binarised, folder=tmp_path)
    assert run.rows() == rows_of(alone, 1, 2)
    assert run.sources(2, "valid+noise") == subwords.rows(Noise()(SAMPLE_VI))
    pida("export", run.checkpoint, "-o", tmp_path / "plain.pt")
    assert b"pida_k" in run.checkpoint.read_bytes() and b"pida_k" not in (tmp_path / "plain.pt").read_bytes()


def test_hydra_refuses_a_bad_option(binarised, tmp_path):
    assert "k must be" in refusal(hydra_train(binarised, "task.pida_k=0", folder=tmp_path, ok=False))


def launch(script, data, *options, folder, **environment):
    """Ranks on the CPU, which meet on the loopback interface."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    loopback = next(name for _, name in socket.if_nameindex() if name.startswith("lo"))
    arguments = data, *NOISY, *TRANSFORMER, *TRAINING, *RECORDER, "--save-dir", folder / "checkpoints", *options
    network = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": port, "GLOO_SOCKET_IFNAME": loopback}
    command = "bash", script, *arguments, "--distributed-backend", "gloo"
    return program(*command, folder=folder, cwd=EXAMPLES / "distributed", **network, **environment)


def test_two_ranks_under_torchrun_resume_with_the_noise_of_one(alone, binarised, tmp_path):
    train(binarised, "--max-epoch", 1, folder=tmp_path)
    # Seven batches, so one rank runs out. Each rank has its own random hash seed.
    options = "--max-epoch", 3, "--update-freq", 2, "--valid-subset", "valid+noise"
    run = launch("torchrun.sh", binarised, *options, folder=tmp_path, PROCESSES=2, PYTHONHASHSEED="random")
    assert "training on 2 devices" in run.log and "Loaded checkpoint" in run.log
    assert len(list(tmp_path.glob("batches-*"))) == 3
    assert run.rows() == alone.rows()


SRUN = """#!/usr/bin/env bash
shift  # srun's own option
SLURM_NODEID=1 "$@" &
SLURM_NODEID=0 "$@" && wait $!
"""


def test_the_slurm_example_on_two_stand_in_nodes(alone, binarised, tmp_path):
    for name, script in {"srun": SRUN, "scontrol": "#!/bin/sh\necho 127.0.0.1; echo 127.0.0.1\n"}.items():
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    job = {"SLURM_JOB_ID": 1, "SLURM_JOB_NODELIST": "node[1-2]", "SLURM_JOB_NUM_NODES": 2}
    run = launch("slurm.sh", binarised, "--batch-size", 20, folder=tmp_path, PROCESSES=1, programs=tmp_path, **job)
    assert "training on 2 devices" in run.log
    assert run.rows() == rows_of(alone, 1, 2)
    assert run.figures("pida_rate") == alone.figures("pida_rate")[:2]
