"""Noise under the real SFTTrainer. What the model is fed must be what the trainer itself makes of the noisy text."""

import unicodedata

import peft
import pytest
import torch
import transformers
from chat_trainer import (
    PROMPT,
    assistant,
    corpus,
    messages,
    prompt_and_completion,
    record,
    sft_trainer,
    smol_tokenizer,
    tiny_llama,
    training_options,
    user,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from recording_trainer import SOURCES, TARGETS, noisy_text
from tiny_models import train_sentencepiece

from pida_fairseq import Noise, PidaError
from pida_fairseq.integrations.huggingface import NoisyDataset, add_noise

ROWS = len(SOURCES)


def plain_prompt(source, target):
    return {"prompt": PROMPT.format(source), "completion": f" {target}"}


def bare_turn(source, target):
    return {"messages": [user(source), assistant(target)]}


def quoted_in_vietnamese(source, target):
    return {"messages": [user(f'Hãy dịch câu "{source}" sang tiếng Anh'), assistant(target)]}


def with_system_and_earlier_turn(source, target):
    """The first sentence of the corpus is also the example in the system prompt, and the earlier turn."""
    system = {"role": "system", "content": f"Bạn là phiên dịch viên.\n{PROMPT.format(SOURCES[0])} {TARGETS[0]}"}
    return {"messages": [system, *messages(SOURCES[0], TARGETS[0])["messages"], *messages(source, target)["messages"]]}


def formatted(source, target):
    return {"text": f"{PROMPT.format(source)} {target}"}


def prepared(folder, form, sources, targets=TARGETS, **options):
    """The rows as the SFTTrainer makes them without noise."""
    rows = sft_trainer(folder, corpus(form, sources, targets), **options).train_dataset
    return [[row["input_ids"], row["labels"]] for row in rows]


def rows_of(dataset):
    return [[row["input_ids"], row["labels"]] for row in dataset]


@pytest.mark.parametrize(
    ("form", "column", "options"),
    [
        (messages, "vi", {}),
        (messages, None, {"assistant_only_loss": True}),
        (prompt_and_completion, "vi", {"dataloader_num_workers": 1}),
        (prompt_and_completion, None, {"completion_only_loss": False}),
        (plain_prompt, "vi", {}),
        (plain_prompt, None, {}),
        (plain_prompt, "prompt", {}),
        (bare_turn, None, {}),
        (quoted_in_vietnamese, None, {}),
        (with_system_and_earlier_turn, "vi", {"assistant_only_loss": True}),
        (with_system_and_earlier_turn, None, {}),
        (formatted, "vi", {}),
        (lambda vi, en: {"en": en}, "vi", {"trainer": {"formatting_func": lambda row: f"{row['vi']} = {row['en']}"}}),
    ],
)
def test_only_the_source_is_noisy_and_each_epoch_differs(tmp_path, form, column, options):
    trainer = sft_trainer(tmp_path, corpus(form), **options)
    add_noise(trainer, **({"column": column} if column else {}))
    trainer.train()
    assert SOURCES != noisy_text(1) != noisy_text(2)
    assert sorted(trainer.fed[:ROWS]) == sorted(prepared(tmp_path, form, noisy_text(1), **options))
    assert sorted(trainer.fed[ROWS:]) == sorted(prepared(tmp_path, form, noisy_text(2), **options))


def test_lora_without_padding_trains_on_noise(tmp_path):
    lora = {"peft_config": peft.LoraConfig(r=1, target_modules=["v_proj"], task_type="CAUSAL_LM")}
    options = {"padding_free": True, "max_length": None, "num_train_epochs": 1}
    trainer = sft_trainer(tmp_path, corpus(prompt_and_completion, SOURCES[:3]), trainer=lora, **options)
    trainer.is_quick = False
    add_noise(trainer, mix=1, column="vi")
    trainer.train()
    assert sorted(trainer.fed) == sorted(prepared(tmp_path, prompt_and_completion, Noise()(SOURCES[:3])))
    assert any(weight.any() for name, weight in trainer.model.named_parameters() if "lora_B" in name)


@pytest.mark.parametrize("form", [messages, prompt_and_completion, plain_prompt, bare_turn, formatted])
def test_an_answer_that_repeats_the_source_stays_clean(tmp_path, form):
    targets = [f"{source} {target}" for source, target in zip(SOURCES[:5], TARGETS, strict=False)]
    targets += SOURCES[5:10] + TARGETS[10:]
    noisy = add_noise(sft_trainer(tmp_path, corpus(form, SOURCES, targets)), mix=1, column="vi")
    assert rows_of(noisy) == prepared(tmp_path, form, Noise()(SOURCES), targets)


@pytest.mark.parametrize("form", [messages, prompt_and_completion, formatted])
def test_rows_that_translate_into_vietnamese_stay_clean(tmp_path, form, capsys):
    data = corpus(form, SOURCES + TARGETS, TARGETS + SOURCES).remove_columns("vi").add_column("vi", SOURCES * 2)
    noisy = add_noise(sft_trainer(tmp_path, data), mix=1, column="vi")
    assert rows_of(noisy) == prepared(tmp_path, form, Noise()(SOURCES) + TARGETS, TARGETS + SOURCES)
    assert "of the sampled rows stay clean" in capsys.readouterr().err


def test_a_source_whose_words_are_in_the_template_changes_only_in_its_place(tmp_path):
    sources = ["tiếng Anh", "dịch câu", "an", *SOURCES[3:]]
    noise = Noise("paper", rate=1)
    noisy = add_noise(sft_trainer(tmp_path, corpus(quoted_in_vietnamese, sources)), noise, 1, column="vi")
    assert all(clean != heard for clean, heard in zip(sources, noise(sources), strict=True))
    assert rows_of(noisy) == prepared(tmp_path, quoted_in_vietnamese, noise(sources))


def test_a_source_that_the_prompt_gives_twice_is_noisy_in_both_places(tmp_path):
    def twice(source, target):
        return {"prompt": f"Read: {source}\nNow translate: {source}\n", "completion": target}

    noisy = add_noise(sft_trainer(tmp_path, corpus(twice)), mix=1, column="vi")
    assert rows_of(noisy) == prepared(tmp_path, twice, Noise()(SOURCES))


def test_a_source_is_found_in_a_prompt_whose_marks_were_composed(tmp_path):
    decomposed = [unicodedata.normalize("NFD", source) for source in SOURCES]
    data = corpus(messages).remove_columns("vi").add_column("vi", decomposed)
    noisy = add_noise(sft_trainer(tmp_path, data), mix=1, column="vi")
    assert rows_of(noisy) == prepared(tmp_path, messages, Noise()(SOURCES))


def test_prompts_that_vary_need_a_column(tmp_path):
    def varied(source, target):
        templates = ["Translate this: {}", "Please put {} into English for me", "{}\nEnglish:"]
        return {"messages": [user(templates[TARGETS.index(target) % 3].format(source)), assistant(target)]}

    with pytest.raises(PidaError, match=r"differ in more than their source.*column='vi'"):
        add_noise(sft_trainer(tmp_path, corpus(varied)))
    noisy = add_noise(sft_trainer(tmp_path, corpus(varied)), mix=1, column="vi")
    assert rows_of(noisy) == prepared(tmp_path, varied, Noise()(SOURCES))


def test_noise_never_pushes_the_answer_past_max_length(tmp_path):
    sources = [f"{source} Số {1900 + at}." for at, source in enumerate(SOURCES)]
    clean, noisy = (prepared(tmp_path, messages, texts) for texts in (sources, Noise()(sources)))
    limit = sorted(len(tokens) for tokens, _ in clean)[3 * ROWS // 4]
    rows = rows_of(add_noise(sft_trainer(tmp_path, corpus(messages, sources), max_length=limit), mix=1, column="vi"))
    outcomes = set()
    for row, before, after in zip(rows, clean, noisy, strict=True):
        if len(before[0]) <= limit:
            outcomes.add(fits := len(after[0]) <= limit)
            assert row == (after if fits else before)
        else:
            assert len(row[0]) <= limit and row[0][-1] == before[0][limit - 1]
    assert outcomes == {True, False}


def test_rows_without_a_source_stay_as_they_are(tmp_path):
    data = corpus(messages).map(lambda row, at: {"vi": [None, "", row["vi"]][min(at, 2)]}, with_indices=True)
    trainer = sft_trainer(tmp_path, data, num_train_epochs=1)
    add_noise(trainer, mix=1, column="vi")
    trainer.train()
    assert sorted(trainer.fed) == sorted(prepared(tmp_path, messages, SOURCES[:2] + Noise()(SOURCES)[2:]))


def masked(source, target, width=None):
    """As people tokenise for a plain Trainer: prompt and answer apart, and no loss on the prompt."""
    tokenizer = smol_tokenizer()
    prompt, answer = tokenizer([PROMPT.format(source) + " ", target + tokenizer.eos_token])["input_ids"]
    padding = max(0, (width or 0) - len(prompt + answer))
    return {
        "input_ids": prompt + answer + [tokenizer.pad_token_id] * padding,
        "attention_mask": [1] * len(prompt + answer) + [0] * padding,
        "labels": [-100] * len(prompt) + answer + [-100] * padding,
    }


@pytest.mark.parametrize(("column", "width"), [("vi", None), ("input_ids", None), ("vi", 400)])
def test_a_plain_trainer_keeps_the_users_own_tokens_and_mask(tmp_path, column, width):
    tokenizer = smol_tokenizer()
    collator = transformers.default_data_collator if width else transformers.DataCollatorForSeq2Seq(tokenizer)
    arguments = transformers.TrainingArguments(str(tmp_path), **training_options())
    data = corpus(lambda source, target: masked(source, target, width))
    trainer = record(transformers.Trainer(tiny_llama(tokenizer), arguments, collator, data, processing_class=tokenizer))
    add_noise(trainer, column=column)
    trainer.train()
    assert sorted(trainer.fed[ROWS:]) == sorted(rows_of(map(masked, noisy_text(2), TARGETS)))


@pytest.mark.parametrize("column", ["vi", "input_ids"])
def test_a_collator_that_applies_the_chat_template_gets_noisy_messages(tmp_path, column):
    tokenizer = smol_tokenizer()

    def collate(rows):
        chats = [row["messages"] for row in rows]
        batch = tokenizer.apply_chat_template(chats, padding=True, return_tensors="pt", return_dict=True)
        return {**batch, "labels": batch["input_ids"]}

    arguments = transformers.TrainingArguments(str(tmp_path), **training_options(num_train_epochs=1))
    trainer = record(transformers.Trainer(tiny_llama(tokenizer), arguments, collate, corpus(messages)))
    add_noise(trainer, column=column)
    trainer.train()
    assert sorted(trainer.fed) == sorted(prepared(tmp_path, messages, noisy_text(1)))


def test_a_plain_loop_takes_tensors(tmp_path):
    data = sft_trainer(tmp_path, corpus(prompt_and_completion)).train_dataset.with_format("torch")
    noisy = NoisyDataset(data, smol_tokenizer(), mix=1, column="vi")
    noisy.begin_epoch(1)
    assert all(isinstance(row["labels"], torch.Tensor) for row in noisy)
    rows = [[values.tolist() for values in row] for row in rows_of(noisy)]
    assert rows == prepared(tmp_path, prompt_and_completion, Noise()(SOURCES))


@pytest.fixture(scope="module", params=["byte-level", "legacy SentencePiece", "SentencePiece"])
def any_tokenizer(request, tmp_path_factory):
    if request.param == "byte-level":
        return smol_tokenizer()
    folder = tmp_path_factory.mktemp("llama")
    train_sentencepiece(folder / "tokenizer", SOURCES + TARGETS, 600, byte_fallback=True)
    return transformers.LlamaTokenizer.from_pretrained(folder, legacy=request.param.startswith("legacy"))


@settings(max_examples=15)
@given(
    before=st.sampled_from(["", "<s>", "<s>[INST] ", 'Dịch "', "翻译", "Tôi nói:\n\n"]),
    after=st.sampled_from(["\n", " [/INST] ", '" =', "</s><s>", "\nEnglish: "]),
    ending=st.sampled_from(["", " 😀", " 3,5 mg"]),
)
def test_any_tokenizer_and_template_keep_the_rest(any_tokenizer, before, after, ending):
    def tokenised(source, target):
        prompt, answer = any_tokenizer([before + source + after, target], add_special_tokens=False)["input_ids"]
        return {"vi": source, "input_ids": prompt + answer, "labels": [-100] * len(prompt) + answer}

    sources = [source + ending for source in SOURCES[:12]]
    noisy = NoisyDataset(list(map(tokenised, sources, TARGETS)), any_tokenizer, mix=1, column="vi")
    noisy.begin_epoch(1)
    assert list(noisy) == list(map(tokenised, Noise()(sources), TARGETS))


def test_what_cannot_work_is_refused_with_the_cure(tmp_path):
    reversed_pairs = corpus(messages, TARGETS, SOURCES)
    for data, options, column, message in [
        (corpus(messages), {"packing": True}, "vi", "packing=False"),
        (corpus(messages), {"max_length": 30}, "vi", "none of the sampled rows.*raise max_length"),
        (corpus(messages).remove_columns("vi"), {}, "vi", "no column vi.*keep that column"),
        (corpus(lambda _, en: messages(SOURCES[0][::-1], en)), {}, "vi", "do not hold the whole source"),
        (corpus(messages, SOURCES[:1] * 4), {}, "input_ids", "do not differ.*column='vi'"),
        (corpus(formatted), {}, "input_ids", "no encoder.*column='vi'"),
        (reversed_pairs, {}, "input_ids", "not Vietnamese"),
    ]:
        with pytest.raises(PidaError, match=message):
            add_noise(sft_trainer(tmp_path, data, **options), column=column)
    packed = sft_trainer(tmp_path, corpus(messages), packing=True)
    clean = list(packed.train_dataset)
    assert list(add_noise(packed, mix=0, column="vi")) == clean
