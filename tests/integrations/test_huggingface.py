"""Noise under the real Seq2SeqTrainer and DataLoader."""

import gc
import json
import multiprocessing
import random
import subprocess
import sys
import unicodedata
from functools import partial

import datasets
import numpy as np
import pytest
import recording_trainer as recording
import torch
import transformers
from chat_trainer import smol_tokenizer
from datasets.fingerprint import Hasher
from mbart_tokenizer import mbart_tokenizer
from recording_trainer import (
    LINES,
    SOURCES,
    TARGETS,
    TWO_RANKS,
    noisy_text,
    pairs,
    recording_trainer,
    tiny_mbart,
    tokenised,
)
from tiny_models import save_tokenizer

from pida_fairseq import Noise, PidaError
from pida_fairseq.integrations.huggingface import NoisyDataset, add_noise

ROWS = len(SOURCES)


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    return save_tokenizer(tmp_path_factory.mktemp("tokenizer"), LINES)


@pytest.fixture(autouse=True)
def quick_worker_shutdown(monkeypatch):
    """When a Trainer is collected, torch would wait five seconds for each of its persistent workers."""
    monkeypatch.setattr(torch.utils.data._utils, "MP_STATUS_CHECK_INTERVAL", 0.1)
    yield
    if multiprocessing.active_children():
        gc.collect()


def begun(*arguments, epoch=1, **options):
    dataset = NoisyDataset(*arguments, **options)
    dataset.begin_epoch(epoch)
    return dataset


def column(dataset, name="input_ids"):
    return [row[name] for row in dataset]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"dataloader_num_workers": 2, "dataloader_persistent_workers": True},
        {"dataloader_num_workers": 2, "per_device_train_batch_size": 3, "gradient_accumulation_steps": 4},
        {"train_sampling_strategy": "group_by_length"},
    ],
    ids=["plain", "persistent workers", "accumulation", "grouped"],
)
def test_the_model_gets_each_epochs_noise_and_clean_targets(tokenizer, tmp_path, capsys, options):
    trainer = recording_trainer(tokenizer, tmp_path, **options)
    add_noise(trainer)
    trainer.train()
    trainer.evaluate()
    assert SOURCES != noisy_text(1) != noisy_text(2)
    assert sorted(trainer.fed[:ROWS]) == pairs(tokenizer, noisy_text(1))
    assert sorted(trainer.fed[ROWS : 2 * ROWS]) == pairs(tokenizer, noisy_text(2))
    assert sorted(trainer.fed[2 * ROWS :]) == pairs(tokenizer, SOURCES, is_training=False)
    assert f"{Noise().signature}|mix:0.5" in capsys.readouterr().err


@pytest.mark.parametrize("step", [5, 7], ids=["between epochs", "within epoch 2"])
def test_a_resumed_run_is_fed_what_the_whole_run_was(tokenizer, tmp_path, step):
    options = {"num_train_epochs": 3, "gradient_accumulation_steps": 2, "save_strategy": "steps", "save_steps": step}
    options |= {"dataloader_num_workers": 2, "dataloader_persistent_workers": True}
    whole, resumed = (recording_trainer(tokenizer, tmp_path, **options) for _ in range(2))
    add_noise(whole), add_noise(resumed)
    whole.train()
    resumed.train(resume_from_checkpoint=str(tmp_path / f"checkpoint-{step}"))
    assert resumed.fed == whole.fed[8 * step :]
    assert sorted(resumed.fed[-ROWS:]) == pairs(tokenizer, noisy_text(3))


def test_two_ranks_share_the_noise_of_one(tokenizer, tmp_path):
    tokenizer.save_pretrained(tmp_path / "tokenizer")
    subprocess.run([*TWO_RANKS, recording.__file__, tmp_path, tmp_path / "tokenizer"], check=True, timeout=300)
    first, second = (json.loads((tmp_path / f"rank{rank}.json").read_text()) for rank in (0, 1))
    half = ROWS // 2
    assert sorted(first[:half] + second[:half]) == pairs(tokenizer, noisy_text(1))
    assert sorted(first[half:] + second[half:]) == pairs(tokenizer, noisy_text(2))


def test_concat_trains_on_the_clean_set_and_one_fixed_copy(tokenizer, tmp_path):
    trainer = recording_trainer(tokenizer, tmp_path)
    add_noise(trainer, mix="concat")
    trainer.train()
    both = sorted(pairs(tokenizer, SOURCES) + pairs(tokenizer, Noise()(SOURCES)))
    assert sorted(trainer.fed[: 2 * ROWS]) == sorted(trainer.fed[2 * ROWS :]) == both


def test_a_mix_of_zero_trains_the_same_weights_as_no_noise(tokenizer, tmp_path):
    weights = []
    for is_added in (False, True):
        transformers.set_seed(0)
        trainer = recording_trainer(tokenizer, tmp_path)
        if is_added:
            add_noise(trainer, mix=0)
        trainer.train()
        weights.append(trainer.model.lm_head.weight)
    assert torch.equal(*weights)


@pytest.mark.parametrize("context", ["fork", "spawn"])
def test_a_plain_loop_reaches_persistent_workers(tokenizer, context):
    dataset = NoisyDataset(tokenised(tokenizer).remove_columns(["vi", "en"]), tokenizer)
    options = {"num_workers": 1, "persistent_workers": True, "multiprocessing_context": context}
    loader = torch.utils.data.DataLoader(dataset, 7, collate_fn=list, **options)
    for epoch in (1, 2):
        dataset.begin_epoch(epoch)
        assert [row["input_ids"] for rows in loader for row in rows] == tokenizer(noisy_text(epoch))["input_ids"]


def test_mbarts_real_vocabulary_gives_the_tokenised_noisy_text():
    real = mbart_tokenizer()
    rows = [dict(real(source, text_target=target)) for source, target in zip(SOURCES, TARGETS, strict=True)]
    states = random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()
    noisy = begun(rows, real, mix=1)
    assert column(noisy) == real(Noise()(SOURCES))["input_ids"]
    assert {tuple(real.convert_ids_to_tokens(row[-2:])) for row in column(noisy)} == {("</s>", "vi_VN")}
    assert column(noisy, "labels") == column(rows, "labels")
    assert column(rows) == real(SOURCES)["input_ids"]
    assert states == (random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist())


@pytest.mark.parametrize("family", ["mbart-50", "nllb", "m2m-100"])
def test_tags_that_come_first_are_untouched(tmp_path, family):
    tokenizer = save_tokenizer(tmp_path, LINES, family)
    rows = [dict(tokenizer(source)) for source in SOURCES]
    assert column(begun(rows, tokenizer, mix=1)) == tokenizer(Noise()(SOURCES))["input_ids"]


@pytest.mark.parametrize("name", ["input_ids", "vi"])
def test_an_encoder_with_byte_level_tokens(name):
    data = tokenised(smol_tokenizer())
    assert column(begun(data, smol_tokenizer(), mix=1, column=name)) == smol_tokenizer()(Noise()(SOURCES))["input_ids"]


@pytest.mark.parametrize("family", ["mbart-25", "mbart-50", "nllb", "m2m-100"])
def test_a_source_is_found_in_tokens_that_normalised_it(tmp_path, family):
    tokenizer = save_tokenizer(tmp_path, LINES, family)
    sources = [unicodedata.normalize("NFD", source).replace(" ", "  ", 1) for source in SOURCES]
    noisy = begun(tokenised(tokenizer, sources), tokenizer, mix=1, column="vi")
    assert column(noisy) == tokenizer(Noise()(sources))["input_ids"]


@pytest.mark.parametrize("side", ["right", "left"])
def test_rows_padded_to_one_width_keep_it(tmp_path, side):
    tokenizer = save_tokenizer(tmp_path, LINES)
    tokenizer.padding_side = side
    width = max(map(len, tokenizer(SOURCES)["input_ids"]))
    data = tokenised(tokenizer, padding="max_length", max_length=width, truncation=True).with_format("torch")
    noisy = list(begun(data, tokenizer, mix=1))
    texts = zip(Noise()(SOURCES), SOURCES, strict=True)
    texts = [text if len(tokenizer(text)["input_ids"]) <= width else clean for text, clean in texts]
    batch = tokenizer(texts, padding="max_length", max_length=width, return_tensors="pt")
    for name in ("input_ids", "attention_mask"):
        assert torch.equal(torch.stack(column(noisy, name)), batch[name])


def test_no_row_outgrows_the_models_positions(tokenizer, tmp_path):
    sources = ["Tôi có 1987 và 2456 con gà."] * ROWS
    limit = len(tokenizer(sources[0])["input_ids"])
    data = tokenised(tokenizer, sources, ["a"] * ROWS)
    assert max(map(len, column(begun(data, tokenizer, mix=1)))) > limit
    trainer = recording_trainer(tokenizer, tmp_path, data, tiny_mbart(tokenizer, positions=limit))
    add_noise(trainer, mix=1)
    trainer.train()
    assert max(len(source) for _, source, _ in trainer.fed) == limit


def test_a_tokenizer_that_pads_with_its_end_token_keeps_it(tmp_path):
    tokenizer = save_tokenizer(tmp_path, LINES, "mbart-50")
    tokenizer.pad_token = tokenizer.eos_token
    assert column(begun(tokenised(tokenizer), tokenizer, mix=1)) == tokenizer(Noise()(SOURCES))["input_ids"]


@pytest.mark.parametrize("prompt", ["translate Vietnamese to English: {}", "vi: {}", "Vietnamese: {}\nEnglish:"])
def test_a_shared_prompt_is_untouched(tmp_path, prompt):
    tokenizer = save_tokenizer(tmp_path, [*LINES, prompt])
    data = tokenised(tokenizer, list(map(prompt.format, SOURCES)))
    prompted = list(map(prompt.format, Noise()(SOURCES)))
    assert column(begun(data, mix=1, column="vi"), "vi") == prompted
    assert column(begun(data, tokenizer, mix=1)) == tokenizer(prompted)["input_ids"]


def test_text_is_corrupted_for_a_collator_that_tokenises(tokenizer, tmp_path):
    def collate(rows):
        sources, targets = ([row["translation"][language] for row in rows] for language in ("vi", "en"))
        return transformers.DataCollatorForSeq2Seq(tokenizer)(
            [dict(tokenizer(source, text_target=target)) for source, target in zip(sources, targets, strict=True)]
        )

    rows = [{"translation": {"vi": source, "en": target}} for source, target in zip(SOURCES, TARGETS, strict=True)]
    trainer = recording_trainer(tokenizer, tmp_path, rows, collator=collate, remove_unused_columns=False)
    add_noise(trainer, column="translation.vi")
    trainer.train()
    assert sorted(trainer.fed[ROWS:]) == pairs(tokenizer, noisy_text(2))
    assert [row["translation"]["vi"] for row in rows] == SOURCES


def test_both_directions_need_a_selection(tokenizer):
    data = tokenised(tokenizer, SOURCES + TARGETS, TARGETS + SOURCES).add_column("from", ["vi"] * ROWS + ["en"] * ROWS)
    with pytest.raises(PidaError, match=r"of 80 sampled sources are not Vietnamese.*where="):
        NoisyDataset(data, tokenizer)
    noisy = begun(data, tokenizer, where=lambda row: row["from"] == "vi")
    assert column(noisy) == tokenizer(noisy_text(1) + TARGETS)["input_ids"]


def test_empty_and_repeated_sentences(tokenizer):
    sources = ["", *[SOURCES[0]] * 300]
    dataset = begun(tokenised(tokenizer, sources, sources), tokenizer, mix=1)
    noisy = column(dataset)
    assert noisy == [dataset[index]["input_ids"] for index in range(len(sources))]
    assert noisy[0] == tokenizer("")["input_ids"]
    assert len(set(map(tuple, noisy[1:]))) > 2


def test_mistakes_are_named(tokenizer, tmp_path):
    data = tokenised(tokenizer)
    gpt = transformers.GPT2LMHeadModel(transformers.GPT2Config(n_layer=1, n_embd=4, n_head=1, vocab_size=8))
    for mistake, message in [
        (lambda: NoisyDataset(tokenised(tokenizer, TARGETS, SOURCES), tokenizer), "not Vietnamese.*reversed"),
        (lambda: NoisyDataset(data, column="en"), "not Vietnamese"),
        (lambda: NoisyDataset(data, tokenizer)[0], "call begin_epoch"),
        (lambda: NoisyDataset(data), "tokenizer="),
        (lambda: NoisyDataset(data.remove_columns("input_ids"), tokenizer), "no column input_ids, only vi, en"),
        (lambda: NoisyDataset([{"translation": {"vi": "", "en": ""}}], column="translation"), "translation.vi"),
        (lambda: NoisyDataset([tokenizer(SOURCES[0], return_tensors="pt")], tokenizer), "one flat list"),
        (lambda: NoisyDataset(datasets.DatasetDict(train=data), tokenizer), "splits"),
        (lambda: NoisyDataset([], tokenizer), "no row"),
        (lambda: NoisyDataset(data, tokenizer, mix=50), "share from 0 to 1"),
        (lambda: NoisyDataset(data, tokenizer, "whisper"), "must be a Noise"),
        (lambda: NoisyDataset(NoisyDataset(data, tokenizer), tokenizer), "add it once"),
        (lambda: add_noise(recording_trainer(tokenizer, tmp_path, model=gpt)), "no encoder"),
    ]:
        with pytest.raises(PidaError, match=message):
            mistake()


def corrupt_rows(noise, rows, ids):
    return {"vi": noise(rows["vi"], ids=ids)}


def test_datasets_map_gives_the_same_text_in_several_processes():
    data = datasets.Dataset.from_dict({"vi": SOURCES * 3})
    for processes, batch_size in [(None, 1000), (2, 7)]:
        options = {"batched": True, "with_indices": True, "num_proc": processes, "batch_size": batch_size}
        assert list(data.map(partial(corrupt_rows, Noise()), **options)["vi"]) == Noise()(SOURCES * 3)


def test_the_fingerprint_follows_the_settings_and_nothing_else(tmp_path):
    used = Noise(protect=["ba", "má", "con"])
    before = Hasher.hash(used)
    used(SOURCES), used.signature
    assert Hasher.hash(used) == before
    code = "from datasets.fingerprint import Hasher; from pida_fairseq import Noise; "
    code += "print(Hasher.hash(Noise(protect=['con', 'ba', 'má'])))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == before
    settings = {"profile": "whisper", "k": 3, "temperature": 1, "rate": 0.2, "seed": 2, "table": "features"}
    others = [Noise(), *(Noise(**{name: value}) for name, value in settings.items())]
    assert len({before, *map(Hasher.hash, others)}) == len(others) + 1
