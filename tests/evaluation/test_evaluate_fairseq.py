"""`pida evaluate` with tiny fairseq models that have learned four sentences by heart."""

import io
import json
import shutil
import subprocess
import sys

import pytest
import sentencepiece
from evaluating import column, evaluate, text_test_set  # noqa: F401
from sacremoses import MosesTokenizer
from subword_nmt.apply_bpe import BPE
from subword_nmt.learn_bpe import learn_bpe
from tiny_models import PAIRS, train_sentencepiece

from pida_fairseq.evaluation.fairseq_text import Preparation

# ruff: noqa: F811
SOURCES, TARGETS = map(list, zip(*PAIRS, strict=True))
TRAINING = """--arch transformer --encoder-layers 1 --decoder-layers 1 --encoder-embed-dim 32 --decoder-embed-dim 32
    --encoder-ffn-embed-dim 64 --decoder-ffn-embed-dim 64 --encoder-attention-heads 2 --decoder-attention-heads 2
    --dropout 0 --optimizer adam --lr 0.005 --batch-size 4 --max-update 250 --num-workers 0 --cpu
    --disable-validation --no-epoch-checkpoints --log-format none"""
TASKS = {
    "sentencepiece": "--task noisy_translation --pida-mix 0 -s vi -t en",
    "subword-nmt": "--task translation -s vi -t en",
    "words": "--task translation -s vi -t en",
    "mbart-25": "--task translation_from_pretrained_bart -s vi_VN -t en_XX --langs en_XX,vi_VN",
    "mbart-50": "--task translation_multi_simple_epoch --lang-pairs vn-en_XX --lang-dict pretrained/langs.txt "
    "--encoder-langtok src --decoder-langtok --bpe sentencepiece --sentencepiece-model pretrained/joint.model",
}
# Importing fairseq takes longer than training these, so one process runs every command.
RUN_EACH = """
import importlib, json, sys
from fairseq.tasks.translation_from_pretrained_bart import TranslationFromPretrainedBARTTask
TranslationFromPretrainedBARTTask.args = property(lambda task: task.cfg)  # it cannot train without
for command, *sys.argv[1:] in json.loads(sys.argv[1]):
    importlib.import_module(f"fairseq_cli.{command}").cli_main()
"""


def segmenter(kind, data):
    if kind not in ("words", "subword-nmt"):
        model = sentencepiece.SentencePieceProcessor(model_file=str(train_sentencepiece(data / "joint")))
        return lambda text: " ".join(model.encode(text, out_type=str))
    moses = MosesTokenizer("en")
    if kind == "words":
        return lambda text: moses.tokenize(text.lower(), return_str=True)
    with (data / "bpecodes").open("w+", encoding="utf-8") as codes:
        learn_bpe(io.StringIO("\n".join(SOURCES + TARGETS)), codes, 30)
        bpe = BPE(codes)
    return lambda text: bpe.segment(moses.tokenize(text, return_str=True))


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """A folder for each of `TASKS`, with data/ and model/checkpoint_last.pt."""
    root = tmp_path_factory.mktemp("fairseq")
    (root / "pretrained").mkdir()  # mBART-50's languages and pieces are far from the data, as in our recipe
    (root / "pretrained" / "langs.txt").write_text("en_XX\nvn\n")
    commands = []
    for kind, task in TASKS.items():
        (data := root / kind / "data").mkdir(parents=True)
        segment = segmenter(kind, root / "pretrained" if kind == "mbart-50" else data)
        source, target = {"mbart-25": ("vi_VN", "en_XX"), "mbart-50": ("vn", "en_XX")}.get(kind, ("vi", "en"))
        for language, lines in {source: SOURCES, target: TARGETS}.items():
            (data / f"text.{language}").write_text("".join(f"{segment(line)}\n" for line in lines) * 100)
        files = ["--trainpref", data / "text", "--validpref", data / "text", "--destdir", data]
        commands.append(["preprocess", "-s", source, "-t", target, "--joined-dictionary", *files])
        commands.append(["train", f"{kind}/data", "--save-dir", root / kind / "model", *f"{task} {TRAINING}".split()])
    subprocess.run([sys.executable, "-c", RUN_EACH, json.dumps(commands, default=str)], cwd=root, check=True)
    return root


@pytest.mark.parametrize("kind", TASKS)
def test_a_checkpoint_translates_raw_text_with_no_options(evaluate, runs, tmp_path, kind):
    evaluate(*text_test_set(tmp_path), "--beam", "1", "--translator", runs / kind / "model" / "checkpoint_last.pt")
    translations = column(tmp_path / "out" / "model-checkpoint_last" / "asr.tsv", "clean_translation")
    assert translations == [target.lower() if kind == "words" else target for target in TARGETS]


def test_moved_files_are_asked_for_and_a_changed_dictionary_is_noticed(evaluate, runs, tmp_path):
    data = shutil.copytree(runs / "sentencepiece" / "data", tmp_path / "a" / "b" / "data")
    checkpoint = shutil.copy(runs / "sentencepiece" / "model" / "checkpoint_last.pt", data.parent / "best.pt")
    subwords = (data / "joint.model").rename(tmp_path / "elsewhere.model")
    arguments = [*text_test_set(tmp_path), "--translator", checkpoint, "--fairseq-data", data, "--beam", "1"]
    assert "add --fairseq-data" in evaluate(*arguments[:5], ok=False)
    assert "name it with --subwords" in evaluate(*arguments, ok=False)
    other = train_sentencepiece(tmp_path / "other", ["một hai ba"])
    assert "no SentencePiece model that fits" in evaluate(*arguments, "--subwords", other, ok=False)
    assert evaluate(*arguments, "--subwords", subwords)["scores"][0]["chrf"] == 100

    dictionary = data / "dict.en.txt"
    dictionary.write_text("".join(reversed(dictionary.read_text().splitlines(keepends=True))))
    assert evaluate(*arguments, "--subwords", subwords)["scores"][0]["chrf"] < 50


def test_a_damaged_checkpoint_and_a_missing_language_are_named(evaluate, runs, tmp_path):
    checkpoint = runs / "mbart-50" / "model" / "checkpoint_last.pt"
    arguments = [*text_test_set(tmp_path), "--translator"]
    assert "no pair from Vietnamese to fr_XX" in evaluate(*arguments, checkpoint, "--target-lang", "fr_XX", ok=False)
    (tmp_path / "half.pt").write_bytes(checkpoint.read_bytes()[:10_000])
    assert f"cannot load {tmp_path / 'half.pt'}" in evaluate(*arguments, tmp_path / "half.pt", ok=False)


def test_a_file_that_is_no_checkpoint_gets_one_line(pida, tmp_path):
    arguments = text_test_set(tmp_path)
    result = pida("evaluate", *arguments, "--translator", arguments[0], "-o", tmp_path / "out", ok=False)
    assert "asr.tsv: " in result.stderr


@pytest.mark.parametrize(
    ("symbols", "encoded"),
    [
        (["Vâng", ",", "&quot;", "ạ"], ["&quot;", "Vâng", ",", "ạ"]),
        (["vâng", ",", '"', "ạ"], ['"', "vâng", ",", "ạ"]),
        (['"Vâng,', ",", "ạ"], ['"Vâng,', "ạ"]),
    ],
)
def test_text_is_prepared_as_the_dictionary_was(symbols, encoded):
    assert Preparation(symbols, None, []).encode('"Vâng, ạ') == encoded


def test_a_word_segmented_dictionary_gets_its_compounds():
    preparation = Preparation(["Huyết_áp", "huyết_áp_cao", "bác_sĩ", "cao", ",", "ạ"], None, [])
    assert preparation.encode("Huyết áp, bác sĩ ạ, huyết áp cao") == "Huyết_áp , bác_sĩ ạ , huyết_áp_cao".split()


@pytest.mark.parametrize(("capitalised", "first", "translation"), [(1, "tôi", "Yes, sir"), (40, "Tôi", "yes, sir")])
def test_a_truecased_dictionary_gets_truecased_text(capitalised, first, translation):
    preparation = Preparation(["tôi", ",", "Tôi", "Lan", "lan"], None, [], [100, 90, capitalised, 9, 2])
    assert [preparation.encode(text)[0] for text in ("Tôi đây", "Lan đây")] == [first, "Lan"]
    assert preparation.decode(["yes", ",", "sir"]) == translation
