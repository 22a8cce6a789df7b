"""Batches hold every sentence, and keep --max-tokens with their noise."""

import random
import shutil

import pytest
import torch
from fairseq_commands import refusal
from fairseq_corpora import (
    EN,
    MBART,
    MBART25,
    MULTILINGUAL,
    NOISY,
    SAMPLE_VI,
    TRANSFORMER,
    VI,
    generate,
    train,
    write_lines,
)

from pida_fairseq import Noise

pytest_plugins = ["fairseq_corpora"]

DEFAULT_MULTIPLE = "--required-batch-size-multiple", 8
DRAW = random.Random(1)
DOSES = [
    f"Liều {DRAW.randrange(5000)}mg cho {DRAW.randrange(10**6)} người, tăng {DRAW.randrange(99)},5% năm 1987."
    for _ in range(80)
]


@pytest.mark.parametrize("task", [NOISY, MBART25, MULTILINGUAL], ids=["pair", "mbart25", "multilingual"])
@pytest.mark.parametrize("mix", [0, 0.5])
def test_every_sentence_is_trained_on_validated_and_translated(task, mix, subwords, tmp_path):
    languages, pairs = (("vi", "en") if task is NOISY else ("vi_VN", "en_XX")), 1 + (task is MULTILINGUAL)
    data = subwords.binarise(tmp_path, sources=VI[:13], targets=EN[:13], languages=languages)
    options = *DEFAULT_MULTIPLE, "--batch-size", 8
    run = train(
        data, *options, "--pida-mix", mix, task=task, model=TRANSFORMER if task is NOISY else MBART, folder=tmp_path
    )
    assert len(run.sources(1)) == len(run.sources(2)) == len(run.sources(2, "valid")) == 13 * pairs
    options = *options, "--gen-subset", "valid", "-s", languages[0], "-t", languages[1]
    assert len(generate(data, run.checkpoint, *options, task=task, folder=tmp_path).lines("D")) == 13


@pytest.mark.parametrize(
    "options",
    ["--pida-mix 1 --pida-profile wav2vec2", "--num-workers 1 --required-seq-len-multiple 8", "--pida-mix concat"],
)
def test_the_padded_source_keeps_max_tokens_and_numbers_are_still_read(options, subwords, tmp_path):
    sources = VI + DOSES
    data = subwords.binarise(tmp_path, sources=sources, targets=["yes"] * len(sources))
    run = train(data, "--max-tokens", 400, "--batch-size", 100, "--max-epoch", 3, *options.split(), folder=tmp_path)
    sizes = [len(batch["sources"]) * len(batch["sources"][0]) for batch in run.batches()]
    assert max(sizes) <= 400 and sum(sizes) > 0.6 * 400 * len(sizes)
    if "wav2vec2" in options:
        for epoch in (1, 2, 3):
            rows = zip(run.sources(epoch), subwords.rows(Noise("wav2vec2")(sources, epoch)), strict=True)
            assert sum(seen == heard for seen, heard in rows) >= 0.98 * len(sources)


@pytest.mark.parametrize("storage", ["lazy", "raw"])
def test_every_way_of_storing_the_data_gets_the_same_noise(storage, subwords, tmp_path):
    data = subwords.binarise(tmp_path, sources=SAMPLE_VI, targets=EN[:40], options=["--dataset-impl", storage])
    run = train(data, "--dataset-impl", storage, "--pida-mix", 1, "--max-epoch", 1, folder=tmp_path)
    assert run.sources(1) == subwords.rows(Noise()(SAMPLE_VI))


def test_a_run_that_no_noise_can_reach_is_refused(binarised, tmp_path):
    options = "--pida-profile", "paper", "--pida-protect", write_lines(tmp_path / "all.txt", SAMPLE_VI)
    assert "noise changed none" in refusal(train(binarised, *options, folder=tmp_path, ok=False))


def test_readings_reach_the_model(subwords, tmp_path):
    data = subwords.binarise(tmp_path, sources=[f"XYZ {line}" for line in SAMPLE_VI], targets=EN[:40])
    readings = write_lines(tmp_path / "readings.tsv", ["XYZ\tbệnh nhân"])
    options = "--pida-readings", readings, "--pida-mix", 1, "--pida-profile", "wav2vec2", "--pida-rate", 0
    run = train(data, *options, "--max-epoch", 1, folder=tmp_path)
    assert all(source.startswith(subwords.cut("bệnh nhân")) for source in run.sources(1))


def test_an_upsampled_second_corpus_gets_the_noise_of_its_lines(binarised, subwords, tmp_path):
    data = shutil.copytree(binarised.parent, tmp_path / "corpus") / "data"
    for path in list(data.glob("valid.*")):
        shutil.copy(path, path.with_name(path.name.replace("valid", "train1")))
    options = "--upsample-primary", 2, "--max-tokens", 500, "--pida-mix", 1, "--max-epoch", 1
    run = train(data, *options, folder=tmp_path)
    assert run.sources(1) == subwords.rows(Noise()(VI * 2 + SAMPLE_VI))


def test_workers_that_are_spawned_follow_the_epoch(binarised):
    from fairseq import options, tasks
    from fairseq.dataclass.utils import convert_namespace_to_omegaconf

    arguments = options.parse_args_and_arch(options.get_training_parser(), [str(binarised), *NOISY, *TRANSFORMER])
    task = tasks.setup_task(convert_namespace_to_omegaconf(arguments).task)
    task.load_dataset("train")
    dataset, batch = task.dataset("train"), list(range(24))
    task.get_batch_iterator(dataset, max_tokens=500)
    spawned = {"num_workers": 1, "persistent_workers": True, "multiprocessing_context": "spawn"}
    loader = torch.utils.data.DataLoader(dataset, batch_sampler=[batch], collate_fn=dataset.collater, **spawned)
    for epoch in (1, 2):
        dataset.set_epoch(epoch)
        here, there = dataset.collater([dataset[index] for index in batch]), *loader
        assert torch.equal(*(task.heard(sample)["net_input"]["src_tokens"] for sample in (here, there)))
