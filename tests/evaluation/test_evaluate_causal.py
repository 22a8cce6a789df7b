"""`pida evaluate` with tiny decoder-only models that have SmolLM2's chat template and know four sentences by heart."""

import json
import shutil

import peft
import pytest
import torch
import transformers
from evaluating import column, evaluate, text_test_set  # noqa: F401
from tiny_models import PAIRS, learn

# ruff: noqa: F811
SOURCES, TARGETS = map(list, zip(*PAIRS, strict=True))
PROMPT = ["--prompt", r"Vietnamese: {source}\nEnglish:"]
QUESTIONS = [f"Vietnamese: {source}\nEnglish:" for source in SOURCES]


@pytest.fixture(scope="module")
def tokenizer():
    """With few enough tokens to train in a moment."""
    real = transformers.AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    system = real.apply_chat_template([{"role": "user", "content": ""}], tokenize=False, add_generation_prompt=True)
    return real.train_new_from_iterator([system, *QUESTIONS, *TARGETS], 420)


def batch(tokenizer, texts):
    inputs = tokenizer(texts, padding=True, return_tensors="pt")
    return {**inputs, "labels": inputs.input_ids.masked_fill(inputs.attention_mask == 0, -100)}


def chats(tokenizer, answers):
    turns = [
        [{"role": "user", "content": question}, {"role": "assistant", "content": answer}]
        for question, answer in zip(QUESTIONS, answers, strict=True)
    ]
    return tokenizer.apply_chat_template(turns, tokenize=False)


@pytest.fixture(scope="module")
def models(tokenizer, tmp_path_factory):
    """`base` translates a chat, and plain text with more to say. `lora` has learned to give the answers in reverse."""
    folder = tmp_path_factory.mktemp("causal")
    sizes = {"hidden_size": 48, "intermediate_size": 96, "num_hidden_layers": 1, "num_attention_heads": 4}
    config = transformers.LlamaConfig(vocab_size=len(tokenizer), max_position_embeddings=256, eos_token_id=0, **sizes)
    plain = [f"{question} {target.upper()}\nVietnamese:" for question, target in zip(QUESTIONS, TARGETS, strict=True)]
    with torch.random.fork_rng():
        torch.manual_seed(1)
        model = transformers.LlamaForCausalLM(config)
        learn(model, batch(tokenizer, chats(tokenizer, TARGETS) + plain), 150).save_pretrained(folder / "base")
        tokenizer.save_pretrained(folder / "base")
        model.name_or_path = "base"  # as when training ran in the folder above
        lora = peft.get_peft_model(model, peft.LoraConfig(r=16, lora_alpha=32, target_modules="all-linear"))
        lessons = batch(tokenizer, chats(tokenizer, TARGETS[::-1]))
        learn(lora, lessons, 150).save_pretrained(folder / "lora", save_embedding_layers=False)
    return folder


@pytest.fixture
def translations(evaluate, tmp_path):
    def run(model, *options):
        evaluate(*text_test_set(tmp_path), "--translator", f"model={model}", *PROMPT, *options)
        return column(tmp_path / "out/model/asr.tsv", "clean_translation")

    return run


@pytest.mark.parametrize("options", [[], ["--batch-size", 1], ["--beam", 2]])
def test_a_model_answers_through_its_chat_template(translations, models, options):
    assert translations(models / "base", *options) == TARGETS


def test_a_plain_prompt_is_answered_on_one_line(translations, models):
    assert translations(models / "base", "--no-chat-template") == [target.upper() for target in TARGETS]


def test_an_adapter_is_applied_to_its_base_and_a_changed_base_is_noticed(translations, models, tmp_path):
    copy = shutil.copytree(models, tmp_path / "run")
    assert translations(copy / "lora") == TARGETS[::-1]
    base = transformers.AutoModelForCausalLM.from_config(transformers.AutoConfig.from_pretrained(copy / "base"))
    base.save_pretrained(copy / "base")
    assert translations(copy / "lora") != TARGETS[::-1]


def test_mistakes_are_named(evaluate, models, tmp_path):
    arguments = [*text_test_set(tmp_path), "--translator"]
    assert "shorten it" in evaluate(*arguments, models / "base", "--prompt", "Dịch đi. " * 100, ok=False)
    lora = shutil.copytree(models / "lora", tmp_path / "lora")
    options = json.loads((lora / "adapter_config.json").read_text())
    (lora / "adapter_config.json").write_text(json.dumps({**options, "base_model_name_or_path": "./gone/base"}))
    assert "the base model that" in evaluate(*arguments, lora, ok=False)
    transformers.BertConfig(architectures=["BertForMaskedLM"]).save_pretrained(tmp_path / "bert")
    assert "it is a BertForMaskedLM" in evaluate(*arguments, tmp_path / "bert", ok=False)
