"""examples/mbart/finetune.sh, on a tiny mBART with the real vocabulary, laid out like the published archives."""

import re
import shutil
import sys

import pytest
import sentencepiece
from fairseq_commands import RECORDER, program
from fairseq_corpora import SAMPLE_EN, SAMPLE_VI, TINY, write_lines
from mbart_tokenizer import sentencepiece_path
from paths import ROOT

from pida_fairseq import Noise

RECIPE = ROOT / "examples" / "mbart" / "finetune.sh"
LANGS_25 = re.search(r"^ *langs=(.*)$", RECIPE.read_text(), re.MULTILINE)[1].split(",")
LINES = 4

# The published files predate hydra: they hold `args`, meters, and a row for <mask>, in torch's old format.
PRETRAIN = """
import sys, torch
from fairseq import options, tasks
from fairseq.logging.meters import AverageMeter

args = options.parse_args_and_arch(options.get_training_parser(), sys.argv[1:])
model = tasks.get_task("translation_from_pretrained_bart").setup_task(args).build_model(args)
history = [{"criterion_name": "", "optimizer_name": "", "lr_scheduler_state": {}, "num_updates": 9}]
extra = {"train_iterator": {"epoch": 5, "iterations_in_epoch": 0}, "train_meters": {"loss": AverageMeter()}}
state = {"args": args, "model": model.state_dict(), "optimizer_history": history, "extra_state": extra}
torch.save(state, "model.pt", _use_new_zipfile_serialization=False)
"""


@pytest.fixture(scope="module")
def model():
    return sentencepiece.SentencePieceProcessor(model_file=str(sentencepiece_path()))


@pytest.fixture(scope="module")
def mbart25(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mbart cc25")
    shutil.copy(sentencepiece_path(), folder / "sentence.bpe.model")
    write_lines(folder / "dict.txt", (f"{piece} 1" for piece in model.id_to_piece(list(range(3, len(model))))))
    shutil.copy(folder / "dict.txt", folder / "dict.en_XX.txt")
    task = "--task translation_from_pretrained_bart -s en_XX -t en_XX --langs".split()
    shape = "--arch mbart_large --encoder-normalize-before --decoder-normalize-before".split()
    program(sys.executable, "-c", PRETRAIN, ".", *task, ",".join(LANGS_25), *shape, *TINY, folder=folder)
    (folder / "dict.en_XX.txt").unlink()
    return folder


@pytest.fixture
def text(tmp_path):
    folder = tmp_path / "raw text"
    folder.mkdir()
    for split, count in {"train": LINES, "valid": 1, "test": 1}.items():
        write_lines(folder / f"{split}.vi", SAMPLE_VI[:count])
        write_lines(folder / f"{split}.en", SAMPLE_EN[:count])
    return folder


def finetune(pretrained, text, *options, ok=True, **environment):
    small = *TINY, *RECORDER, "--max-epoch", 1, "--num-workers", 0
    return program("bash", RECIPE, pretrained, text, "work", *small, *options, folder=text.parent, ok=ok, **environment)


def evaluate_from(folder, checkpoint):
    """`pida evaluate` with no word on the checkpoint's other files. Returns the run."""
    write_lines(folder / "asr.tsv", ["reference\ttranslation\thypothesis", "Xin chào.\tHello.\txin chào"])
    options = "--transcripts", "asr.tsv", "--translator", checkpoint, "--beam", 1, "-o", "results"
    return program(sys.executable, "-m", "pida_fairseq", "evaluate", "asr.tsv", *options, folder=folder)


def cut(model, lines):
    return [" ".join(pieces) for pieces in model.encode(lines, out_type=str)]


def test_mbart25_with_the_papers_settings_and_again_to_resume(mbart25, model, text):
    # The paper's table needs XPhoneBERT's weights.
    run = finetune(mbart25, text, "--pida-table", "features", "--pida-rate", 0.5, NOISE="paper")
    assert "profile:paper" in run.log and re.search("Loaded checkpoint .*cc25.*model.pt", run.log)
    lines = SAMPLE_VI[:LINES] + Noise("paper", rate=0.5)(SAMPLE_VI[:LINES])
    assert sorted(run.sources(1)) == sorted(f"{row} </s> [vi_VN]" for row in cut(model, lines))
    assert "BLEU" in run.log
    assert "en_XX" not in (run.folder / "work" / "test.en").read_text(encoding="utf-8")

    again = finetune(mbart25, text, "--pida-table", "features", "--pida-rate", 0.5, "--max-epoch", 2, NOISE="paper")
    assert re.search("Loaded checkpoint .*checkpoint_last.pt", again.log)
    assert sorted(again.sources(1)) == sorted(again.sources(2))


def test_mbart50_with_the_default_noise_and_a_recognisers_output(mbart25, model, text, tmp_path):
    mbart50 = shutil.copytree(mbart25, tmp_path / "mbart50")
    (mbart50 / "dict.txt").rename(mbart50 / "dict.en_XX.txt")
    write_lines(mbart50 / "ML50_langs.txt", LANGS_25)
    (text / "test.asr.vi").write_bytes("\ufeffbác sĩ khuyên\rbệnh nhân\r\n".encode())
    run = finetune(mbart50.name, text, "--pida-mix", 1)
    assert run.sources(1) == [f"__vi_VN__ {row} </s>" for row in cut(model, Noise()(SAMPLE_VI[:LINES]))]
    assert run.sources(1, "valid+noise") == run.sources(1)[:1]
    for name in ("test.en", "test.asr.en"):
        (translation,) = (run.folder / "work" / name).read_text(encoding="utf-8").removesuffix("\n").split("\n")
        assert "en_XX" not in translation and f"work/{name}" in run.log

    shutil.rmtree(mbart50)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    evaluate_from(elsewhere, run.folder / "work" / "checkpoints" / "checkpoint_best.pt")
    assert (elsewhere / "results" / "checkpoints-checkpoint_best" / "asr.tsv").exists()


def test_files_of_unequal_length_are_refused_before_training(mbart25, text):
    write_lines(text / "test.en", SAMPLE_EN[:2])
    assert re.search("has 1 lines but .* has 2", finetune(mbart25, text, ok=False).log.splitlines()[-1])


def test_missing_weights_are_refused(text):
    assert "model.pt is missing" in finetune(text, text, ok=False).log
