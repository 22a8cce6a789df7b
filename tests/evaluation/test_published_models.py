"""Models laid out as they are published, where transformers' defaults would give a wrong result in silence."""

import json
import os
import runpy
import shutil
import sys

import pytest
import safetensors.torch
import sentencepiece
import torch
import transformers
from evaluating import column, evaluate, text_test_set, write_tsv  # noqa: F401
from huggingface_hub import snapshot_download
from paths import ROOT
from tiny_models import PAIRS, learn, save_mbart, save_wav2vec2, speak, train_sentencepiece

from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.models import PretrainedFiles
from pida_fairseq.evaluation.pretrained_tokenizer import load_tokenizer

# ruff: noqa: F811
SOURCES, TARGETS = map(list, zip(*PAIRS, strict=True))
LINES = (ROOT / "examples/quickstart/sample.tsv").read_text(encoding="utf-8").replace("\t", "\n").splitlines()
TAGS = {"src_lang": "vi_VN", "tgt_lang": "en_XX"}


def own_pieces(folder, lines):
    model = sentencepiece.SentencePieceProcessor(model_file=str(folder / "sentencepiece.bpe.model"))
    return model.encode(lines, out_type=str)


@pytest.fixture
def bpe_mbart(tmp_path):
    """As transformers 4 saved a slow tokenizer: the SentencePiece file and the name of a class."""
    (folder := tmp_path / "model").mkdir()
    train_sentencepiece(folder / "sentencepiece.bpe", [*LINES, *SOURCES, *TARGETS], 500)
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "MBartTokenizer"}))
    transformers.MBartConfig().save_pretrained(folder)
    return folder


@pytest.mark.parametrize("has_tokenizer_json", [False, True])
def test_an_mbart_with_bpe_pieces_is_cut_as_its_own_file_cuts(bpe_mbart, has_tokenizer_json):
    if has_tokenizer_json:
        load_tokenizer(PretrainedFiles(str(bpe_mbart))).save_pretrained(bpe_mbart)
    tokenizer = load_tokenizer(PretrainedFiles(str(bpe_mbart)), **TAGS)
    assert [tokenizer.tokenize(line) for line in LINES] == own_pieces(bpe_mbart, LINES)
    own = sentencepiece.SentencePieceProcessor(model_file=str(bpe_mbart / "sentencepiece.bpe.model"))
    # fairseq's ids are SentencePiece's plus one, and vi_VN is the 24th tag after them.
    assert tokenizer(LINES[0]).input_ids == [*(piece + 1 for piece in own.encode(LINES[0])), 2, len(own) + 24]


def test_it_is_evaluated_and_fine_tuned_so_and_stays_right(evaluate, bpe_mbart, tmp_path, monkeypatch):
    save_mbart(bpe_mbart, tokenizer=load_tokenizer(PretrainedFiles(str(bpe_mbart)), **TAGS))
    for language, lines in {"vi": SOURCES, "en": TARGETS}.items():
        (tmp_path / f"text.{language}").write_text("\n".join(lines), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    options = "--train text --valid text --model model -o tuned --epochs 1 --update-size 8 --mix 0"
    monkeypatch.setattr(sys, "argv", ["finetune.py", *options.split()])
    runpy.run_path(str(ROOT / "examples/huggingface/finetune.py"), run_name="__main__")
    assert json.loads((tmp_path / "tuned/trainer_state.json").read_text())["best_metric"] < 0.5

    scores = evaluate(*text_test_set(tmp_path), "--translator", "model", "--translator", "tuned")["scores"]
    assert [summary["chrf"] for summary in scores] == [100] * 4
    plain = transformers.AutoTokenizer.from_pretrained("tuned")
    expected = [*own_pieces(bpe_mbart, SOURCES[0]), "</s>", "vi_VN"]
    assert plain.convert_ids_to_tokens(plain(SOURCES[0]).input_ids) == expected


def test_a_tokenizer_that_cannot_be_made_to_agree_is_refused(bpe_mbart):
    train_sentencepiece(bpe_mbart / "sentencepiece.bpe", LINES, 500, add_dummy_prefix=False)
    with pytest.raises(PidaError, match=r"does not cut text as its sentencepiece\.bpe\.model does"):
        load_tokenizer(PretrainedFiles(str(bpe_mbart)))


def test_envit5_gets_its_label_and_its_own_is_not_scored(evaluate, tmp_path):
    sources, targets = [f"vi: {source}" for source in SOURCES], [f"en: {target}" for target in TARGETS]
    (folder := tmp_path / "envit5").mkdir()
    ids = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
    train_sentencepiece(folder / "spiece", (sources + targets) * 2, model_type="unigram", **ids)
    tokenizer = transformers.T5Tokenizer.from_pretrained(folder)
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 1, "num_heads": 4, "dropout_rate": 0.0}
    with torch.random.fork_rng():
        torch.manual_seed(1)
        config = transformers.T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **sizes)
        model = transformers.T5ForConditionalGeneration(config)
    # Without its label, this one translates nothing.
    lessons = tokenizer(sources + SOURCES, text_target=targets + ["vi:"] * 4, padding=True, return_tensors="pt")
    learn(model, lessons, 200).save_pretrained(folder)
    for options in ([], ["--prefix", "vi: "]):
        evaluate(*text_test_set(tmp_path), "--translator", folder, "--beam", 1, *options)
        assert column(tmp_path / "out/envit5/asr.tsv", "clean_translation") == TARGETS


@pytest.fixture
def spoken(tmp_path):
    speak(SOURCES[3], tmp_path / "a.wav")
    return write_tsv(tmp_path / "test.tsv", "audio reference translation", [("a.wav", *PAIRS[3])])


def test_a_whisper_from_before_generation_configs_writes_vietnamese(evaluate, spoken, tmp_path):
    published = snapshot_download("openai/whisper-tiny", allow_patterns=["*.json", "*.txt", "model.safetensors"])
    old = shutil.copytree(published, tmp_path / "old", ignore=shutil.ignore_patterns("generation_config.json"))
    evaluate(spoken, "--recogniser", old)
    assert "cảm ơn" in column(tmp_path / "out/old.tsv", "hypothesis")[0].lower()

    config = transformers.AutoConfig.from_pretrained(old, vocab_size=51864, encoder_layers=1, decoder_layers=1)
    transformers.WhisperForConditionalGeneration(config).save_pretrained(old)
    assert "choose a multilingual Whisper" in evaluate(spoken, "--recogniser", old, ok=False)


def test_mms_takes_its_vietnamese_adapter_or_is_refused(evaluate, spoken, tmp_path):
    folder = save_wav2vec2(tmp_path / "mms", masks_padding=True)
    letters = {"eng": "ab", "vie": "ơưđ"}
    for language in ("vie", "eng"):  # the model's own weights are those of English
        size = 5 + len(letters[language])
        config = transformers.AutoConfig.from_pretrained(folder, vocab_size=size, adapter_attn_dim=4)
        model = transformers.Wav2Vec2ForCTC(config)
        model.lm_head.bias.data[-1] = 100  # it hears only its last letter
        safetensors.torch.save_file(model._get_adapters(), folder / f"adapter.{language}.safetensors")
        model.save_pretrained(folder)
    marks = ["<pad>", "<s>", "</s>", "<unk>", "|"]
    vocabulary = {code: {token: at for at, token in enumerate([*marks, *own])} for code, own in letters.items()}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    transformers.Wav2Vec2CTCTokenizer(str(folder / "vocab.json"), target_lang="eng").save_pretrained(folder)
    evaluate(spoken, "--recogniser", folder)
    assert column(tmp_path / "out/mms.tsv", "hypothesis") == ["đ"]

    (folder / "vocab.json").write_text(json.dumps({"eng": vocabulary["eng"]}))
    assert "no adapter for Vietnamese" in evaluate(spoken, "--recogniser", folder, ok=False)


def test_a_comet_that_cannot_start_is_named_before_any_model_runs(evaluate, tmp_path, monkeypatch):
    (tmp_path / "comet-score").write_text(f"#!{sys.executable} -S\nimport pkg_resources\n")
    (tmp_path / "comet-score").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert "'setuptools<82'" in evaluate(*text_test_set(tmp_path), "--comet", ok=False)
    assert not (tmp_path / "out").exists()
