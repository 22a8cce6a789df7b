"""A streamed dataset under the real trainers."""

import json
import subprocess

import chat_trainer
import datasets
import pytest
import torch
from chat_trainer import corpus, messages, sft_trainer
from recording_trainer import LINES, SOURCES, TWO_RANKS, recording_trainer, tokenised
from tiny_models import save_tokenizer

from pida_fairseq import PidaError
from pida_fairseq.integrations.huggingface import NoisyDataset, add_noise

ROWS = len(SOURCES)
STEPS = ROWS // 4  # in a pass


def stream(shards=2):
    return corpus(messages).to_iterable_dataset(num_shards=shards)


def passes(fed):
    return [sorted(fed[start : start + ROWS]) for start in range(0, len(fed), ROWS)]


def trained(folder, data, resume=None, mix=0.5, **options):
    trainer = sft_trainer(folder, data, **{"max_steps": 2 * STEPS, **options})
    add_noise(trainer, mix=mix, column="vi")
    trainer.train(resume_from_checkpoint=resume and str(folder / f"checkpoint-{resume}"))
    return trainer


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("stream")


@pytest.fixture(scope="module")
def whole(folder):
    return trained(folder, stream(), max_steps=4 * STEPS, save_strategy="steps", save_steps=5)


def test_each_pass_has_the_mix_and_fresh_noise(whole, tmp_path):
    clean = trained(tmp_path, stream(), mix=0, max_steps=STEPS).fed
    first, second, *_ = passes(whole.fed)
    assert first != second
    for rows in (first, second):
        assert ROWS // 5 < sum(row not in clean for row in rows) < 4 * ROWS // 5
    answer = 6  # its last tokens
    assert [row[0][-answer:] for row in whole.fed[:ROWS]] == [row[0][-answer:] for row in clean]


def test_workers_shards_and_shuffling_change_no_noise(whole, tmp_path):
    options = {"dataloader_num_workers": 2, "dataloader_persistent_workers": True}
    trainer = trained(tmp_path, stream(shards=10).shuffle(seed=1, buffer_size=8), **options)
    assert passes(trainer.fed) == passes(whole.fed)[:2]


def test_two_ranks_share_the_noise_of_one(whole, tmp_path):
    subprocess.run([*TWO_RANKS, chat_trainer.__file__, tmp_path], check=True, timeout=600)
    first, second = (json.loads((tmp_path / f"rank{rank}.json").read_text()) for rank in (0, 1))
    half = ROWS // 2
    assert sorted(first["fed"][:half] + second["fed"][:half]) == passes(whole.fed)[0]
    assert sorted(first["fed"][half:] + second["fed"][half:]) == passes(whole.fed)[1]
    assert first["rate"] == second["rate"] > 0


@pytest.mark.parametrize(("step", "from_step"), [(5, 5), (15, 10), (20, 20)])
def test_a_resumed_run_goes_on_with_its_epochs_noise(whole, folder, step, from_step):
    """The Trainer finds its place only in the first pass. It starts a later one anew."""
    resumed = trained(folder, stream(), resume=step, max_steps=4 * STEPS)
    assert passes(whole.fed[: 4 * from_step] + resumed.fed)[:3] == passes(whole.fed)[:3]


def test_concat_is_the_clean_stream_and_one_fixed_copy(tmp_path):
    clean = trained(tmp_path, stream(), mix=0, max_steps=STEPS).fed
    noisy = trained(tmp_path, stream(), mix=1, max_steps=STEPS).fed
    fed = trained(tmp_path, stream(), mix="concat", max_steps=4 * STEPS).fed
    assert sorted(fed[: 2 * ROWS]) == sorted(fed[2 * ROWS :]) == sorted(clean + noisy)


class Rows(torch.utils.data.IterableDataset):
    def __init__(self, rows):
        self.rows = rows

    def __iter__(self):
        return iter(self.rows)


@pytest.mark.parametrize("streamed", [datasets.Dataset.to_iterable_dataset, Rows])
def test_an_encoder_gets_from_a_trainer_what_a_plain_loop_gives(tmp_path, streamed):
    tokenizer = save_tokenizer(tmp_path, LINES)
    trainer = recording_trainer(tokenizer, tmp_path, streamed(tokenised(tokenizer)), max_steps=2 * STEPS)
    add_noise(trainer)
    trainer.train()
    plain, expected = NoisyDataset(streamed(tokenised(tokenizer)), tokenizer), []
    for epoch in (1, 2):
        plain.begin_epoch(epoch)
        expected += [row["input_ids"] for row in torch.utils.data.DataLoader(plain, batch_size=None)]
    assert [source for _, source, _ in trainer.fed] == expected
    assert tokenizer(SOURCES)["input_ids"] != expected[:ROWS] != expected[ROWS:]
    assert trainer.state.log_history[-1]["pida_rate"] > 0


def test_rows_that_differ_only_in_their_id_get_their_own_noise():
    noisy = NoisyDataset(Rows([{"id": at, "vi": SOURCES[0]} for at in range(100)]), mix=1, column="vi")
    noisy.begin_epoch(1)
    assert len({row["vi"] for row in noisy}) > 2


def test_a_generator_is_refused():
    with pytest.raises(PidaError, match="read only once"):
        NoisyDataset(({"vi": source} for source in SOURCES), column="vi")
