"""Tiny binarised corpora from the quickstart's model-written sample, and the options of tiny models.

PYTEST_DONT_REWRITE: test modules import this before pytest loads it for its fixtures.
"""

import io
from collections import Counter

import pytest
import sentencepiece
from fairseq_commands import RECORDER, fairseq
from paths import ROOT

from pida_fairseq.files import read_lines

_PAIRS = [line.split("\t") for line in read_lines(ROOT / "examples" / "quickstart" / "sample.tsv")]
SAMPLE_VI, SAMPLE_EN = map(list, zip(*_PAIRS, strict=True))
COPIES = 4
VI, EN = SAMPLE_VI * COPIES, SAMPLE_EN * COPIES

TINY = (
    "--encoder-layers 1 --decoder-layers 1 --encoder-embed-dim 8 --decoder-embed-dim 8 --encoder-ffn-embed-dim 8 "
    "--decoder-ffn-embed-dim 8 --encoder-attention-heads 2 --decoder-attention-heads 2"
).split()
TRANSFORMER = ["--arch", "transformer", *TINY]
MBART = ["--arch", "mbart_large", *TINY, "--encoder-normalize-before", "--decoder-normalize-before"]
LSTM = "--arch lstm --encoder-embed-dim 8 --decoder-embed-dim 8 --decoder-out-embed-dim 8".split()
# Under fairseq's own tasks, which ours are compared with, a last batch must have the required multiple.
RUNNING = "--cpu --num-workers 0 --required-batch-size-multiple 1 --log-format simple".split()
TRAINING = [*RUNNING, *"--optimizer adam --lr 0.01 --batch-size 24 --max-epoch 2 --no-epoch-checkpoints".split()]
GENERATION = [*RUNNING, "--beam", "2", "--max-len-b", "6"]
ALONE = ["--distributed-world-size", "1"]

NOISY = "--task noisy_translation -s vi -t en".split()
MBART25 = "--task noisy_translation_from_pretrained_bart --langs de_DE,en_XX,vi_VN -s vi_VN -t en_XX".split()
MULTILINGUAL = (
    "--task noisy_translation_multi_simple_epoch --langs en_XX,vi_VN --lang-pairs en_XX-vi_VN,vi_VN-en_XX "
    "--encoder-langtok src --decoder-langtok"
).split()


def plain(task):
    """The same options, for fairseq's own task."""
    return [option.removeprefix("noisy_") for option in task]


def train(data, *options, folder, task=NOISY, model=TRANSFORMER, ok=True):
    return fairseq("train", data, *task, *model, *TRAINING, *ALONE, *RECORDER, *options, folder=folder, ok=ok)


def generate(data, checkpoint, *options, folder, task=NOISY, command="generate", ok=True):
    return fairseq(command, data, *task, "--path", checkpoint, *GENERATION, *ALONE, *options, folder=folder, ok=ok)


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def binarise(folder, cut, sources=VI, targets=EN, pieces=(), languages=("vi", "en"), options=()):
    """`cut` segments a line. The dictionary holds the pieces of the text and `pieces`; valid is the first 40 lines."""
    folder.mkdir(exist_ok=True)
    counts = Counter(pieces)
    for language, lines in zip(languages, (sources, targets), strict=True):
        lines = [cut(line) for line in lines]
        counts.update(piece for line in lines for piece in line.split())
        write_lines(folder / f"train.{language}", lines)
        write_lines(folder / f"valid.{language}", lines[: len(SAMPLE_VI)])
    write_lines(folder / "dict.txt", (f"{piece} 1" for piece in sorted(counts)))
    options = (
        *options,
        *"--trainpref train --validpref valid --srcdict dict.txt --joined-dictionary --destdir data".split(),
    )
    fairseq("preprocess", "-s", languages[0], "-t", languages[1], *options, folder=folder)
    return folder / "data"


class Subwords:
    """A SentencePiece model that can spell anything."""

    def __init__(self):
        self.file = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(SAMPLE_VI + SAMPLE_EN),
            model_writer=self.file,
            vocab_size=700,
            model_type="bpe",
            byte_fallback=True,
            minloglevel=2,
        )
        self.model = sentencepiece.SentencePieceProcessor(model_proto=self.file.getvalue())
        self.pieces = [self.model.id_to_piece(index) for index in range(3, len(self.model))]

    def cut(self, line):
        return " ".join(self.model.encode(line, out_type=str))

    def rows(self, lines):
        return [f"{self.cut(line)} </s>" for line in lines]

    def binarise(self, folder, **options):
        """With the model beside the data."""
        data = binarise(folder, self.cut, pieces=self.pieces, **options)
        (folder / "spm.model").write_bytes(self.file.getvalue())
        return data


@pytest.fixture(scope="session")
def subwords():
    return Subwords()


@pytest.fixture(scope="session")
def binarised(subwords, tmp_path_factory):
    return subwords.binarise(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="session")
def binarised_for_mbart(subwords, tmp_path_factory):
    return subwords.binarise(tmp_path_factory.mktemp("corpus"), languages=("vi_VN", "en_XX"))
