"""Training does what the log says: the rate, the examples, the noisy evaluation, and a stop where no noise arrives."""

import re

import datasets
import pytest
import torch
import transformers
from chat_trainer import corpus, messages, sft_trainer
from recording_trainer import LINES, SOURCES, TARGETS, noisy_text, pairs, recording_trainer, tokenised
from tiny_models import save_tokenizer

from pida_fairseq import Noise, PidaError
from pida_fairseq.integrations.huggingface import add_noise

ROWS = len(SOURCES)


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    return save_tokenizer(tmp_path_factory.mktemp("tokenizer"), LINES)


def tokenising(tokenizer, column="vi"):
    def collate(rows):
        tokens = [dict(tokenizer(row[column] or "", text_target=row["en"])) for row in rows]
        return transformers.DataCollatorForSeq2Seq(tokenizer)(tokens)

    return collate


def texts(sources=SOURCES):
    return datasets.Dataset.from_dict({"vi": sources, "copy": sources, "en": TARGETS})


@pytest.mark.parametrize("is_tokenised", [True, False])
def test_a_text_column_trains_with_noise(tokenizer, tmp_path, is_tokenised):
    options = {} if is_tokenised else {"data": texts(), "collator": tokenising(tokenizer)}
    trainer = recording_trainer(tokenizer, tmp_path, **options)
    add_noise(trainer, column="vi")
    trainer.train()
    trainer.evaluate()
    assert sorted(trainer.fed[:ROWS]) == pairs(tokenizer, noisy_text(1))
    assert sorted(trainer.fed[ROWS : 2 * ROWS]) == pairs(tokenizer, noisy_text(2))
    assert sorted(trainer.fed[2 * ROWS :]) == pairs(tokenizer, SOURCES, is_training=False)


def test_an_untokenised_column_also_trains_with_a_mix_of_zero(tokenizer, tmp_path):
    trainer = recording_trainer(tokenizer, tmp_path, texts(), collator=tokenising(tokenizer), num_train_epochs=1)
    add_noise(trainer, mix=0, column="vi")
    trainer.train()
    assert sorted(trainer.fed) == pairs(tokenizer, SOURCES)


def test_a_missing_source_stops_no_run(tokenizer, tmp_path):
    trainer = recording_trainer(tokenizer, tmp_path, texts([None, *SOURCES[1:]]), collator=tokenising(tokenizer))
    add_noise(trainer, mix=1, column="vi")
    trainer.train()
    assert sorted(trainer.fed[:ROWS]) == pairs(tokenizer, ["", *Noise()(SOURCES)[1:]])


@pytest.mark.parametrize(("column", "workers"), [("input_ids", 0), ("vi", 1)])
def test_the_logged_rate_is_that_of_the_rows_trained_on(tokenizer, tmp_path, column, workers):
    options = {"train_sampling_strategy": "sequential", "logging_steps": 5, "dataloader_num_workers": workers}
    trainer = recording_trainer(tokenizer, tmp_path, num_train_epochs=1, **options)
    add_noise(trainer, mix=1, column=column)
    trainer.train()
    parts = [Noise().corrupt(SOURCES[start:end], 1, range(start, end)) for start, end in [(0, 20), (20, 40), (0, 40)]]
    rates = [part.misheard_words / part.spoken_words for part in parts]
    assert [log["pida_rate"] for log in trainer.state.log_history] == pytest.approx(rates, abs=1e-4)


def test_three_sources_are_shown_before_and_after(tmp_path, capsys):
    add_noise(sft_trainer(tmp_path, corpus(messages)))
    shown = re.findall(r"^before: (.*)\nafter:  (.*)$", capsys.readouterr().err, re.MULTILINE)
    assert len(shown) == 3
    assert all(before in SOURCES and after not in SOURCES and "English" not in after for before, after in shown)


def test_a_collator_that_reads_another_column_is_stopped_before_the_first_step(tokenizer, tmp_path):
    trainer = recording_trainer(tokenizer, tmp_path, texts(), collator=tokenising(tokenizer, "copy"))
    add_noise(trainer, column="vi")
    with pytest.raises(PidaError, match=r"no noise reaches the model.*column="):
        trainer.train()
    assert not trainer.fed


def test_a_dataset_that_was_replaced_is_noticed(tokenizer, tmp_path):
    trainer = recording_trainer(tokenizer, tmp_path)
    add_noise(trainer)
    trainer.train_dataset = tokenised(tokenizer)
    with pytest.raises(PidaError, match=r"no noise reaches the model.*before add_noise"):
        trainer.train()


def test_tokens_that_cannot_be_rewritten_never_reach_the_model(tokenizer, tmp_path):
    pad = transformers.DataCollatorForSeq2Seq(tokenizer)
    trainer = recording_trainer(tokenizer, tmp_path, collator=lambda rows: pad(rows))
    add_noise(trainer, column="vi")
    with pytest.raises(PidaError, match="tokenizer="):
        trainer.train()


def test_noise_that_changes_nothing_is_refused(tokenizer, tmp_path):
    noise = Noise("paper", protect=re.findall(r"\w+", " ".join(SOURCES)))
    with pytest.raises(PidaError, match=r"changes none.*protect"):
        add_noise(recording_trainer(tokenizer, tmp_path), noise)


@pytest.mark.parametrize(
    ("rows", "mix", "options"),
    [(1, 0.5, {}), (2, 0.001, {}), (ROWS, 0, {}), (2, 1, {"rate": 0.0001}), (2, 1, {"rate": 0})],
)
def test_a_run_with_little_or_no_noise_by_choice_is_not_stopped(tokenizer, tmp_path, rows, mix, options):
    trainer = recording_trainer(tokenizer, tmp_path, tokenised(tokenizer).select(range(rows)), max_steps=1)
    add_noise(trainer, Noise("paper", **options), mix, column="vi")
    assert trainer.train().global_step == 1


def test_noisy_rows_may_be_a_part_of_the_data(tokenizer, tmp_path):
    trainer = recording_trainer(tokenizer, tmp_path, num_train_epochs=1, train_sampling_strategy="sequential")
    trainer.train_dataset = torch.utils.data.ConcatDataset([tokenised(tokenizer), add_noise(trainer)])
    trainer.train()
    assert sorted(trainer.fed[ROWS:]) == pairs(tokenizer, noisy_text(1))


def test_early_stopping_can_follow_a_fixed_noisy_copy(tmp_path):
    options = {"eval_strategy": "epoch", "save_strategy": "epoch", "metric_for_best_model": "noisy_loss"}
    options |= {"learning_rate": 0, "num_train_epochs": 5}
    extras = {"eval_dataset": corpus(messages), "callbacks": [transformers.EarlyStoppingCallback(1)]}
    trainer = sft_trainer(tmp_path, corpus(messages, SOURCES[:8]), trainer=extras, **options)
    add_noise(trainer, column="vi")
    trainer.train()
    clean = [[row["input_ids"], row["labels"]] for row in trainer.eval_dataset]
    noisy = sft_trainer(tmp_path, corpus(messages, Noise()(SOURCES))).train_dataset
    assert trainer.evaluated == (clean + [[row["input_ids"], row["labels"]] for row in noisy]) * 2
    metrics = trainer.evaluate()
    assert trainer.state.best_metric == metrics["eval_noisy_loss"] and "eval_loss" in metrics


def test_each_named_evaluation_set_gets_a_noisy_copy(tokenizer, tmp_path):
    trainer = recording_trainer(tokenizer, tmp_path)
    trainer.eval_dataset = {"news": trainer.eval_dataset}
    add_noise(trainer, mix=0, noisy_eval=True)
    assert {"eval_news_loss", "eval_news_noisy_loss"} <= trainer.evaluate().keys()
    assert sorted(trainer.fed[ROWS:]) == pairs(tokenizer, Noise()(SOURCES), is_training=False)
