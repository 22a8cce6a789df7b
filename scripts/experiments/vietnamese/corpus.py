"""The training data, as fairseq's binary files in the base model's pieces."""

import random
import shutil
import subprocess
import tempfile
from pathlib import Path

import sentencepiece

from pida_fairseq import PidaError
from pida_fairseq.files import read_parallel, write_text

_MAX_WORDS = 60  # one paragraph among them would pad its whole batch, and take gigabytes
Pairs = list[tuple[str, str]]
SUBWORDS, DICTIONARIES = "spm.model", ("dict.vi.txt", "dict.en.txt")


def read_corpus(data: Path, name: str) -> Pairs:
    """Plain or compressed."""
    sides = [next(iter(sorted(data.glob(f"mt/{name}.{language}*"))), None) for language in ("vi", "en")]
    if None in sides:
        raise PidaError(f"{data} lacks mt/{name}.vi or mt/{name}.en")
    return list(zip(*read_parallel(*sides), strict=True))


def general_pairs(data: Path) -> Pairs:
    pairs = read_corpus(data, "train") + read_corpus(data, "more")
    return [pair for pair in pairs if max(len(text.split()) for text in pair) <= _MAX_WORDS]


def tuning_pairs(data: Path, count: int | None) -> Pairs:
    """FLEURS's training set, and a sample of the general pairs that brings it to `count`."""
    fleurs, general = read_corpus(data, "fleurs-train"), general_pairs(data)
    random.Random(1).shuffle(general)
    return (fleurs + general)[:count]


def learn_subwords(pairs: Pairs, pieces: int, folder: Path) -> None:
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(text for pair in pairs for text in pair), model_prefix=folder / "spm", vocab_size=pieces,
        model_type="bpe", minloglevel=2,
    )  # fmt: skip
    model = sentencepiece.SentencePieceProcessor(model_file=str(folder / SUBWORDS))
    for name in DICTIONARIES:
        write_text(folder / name, "".join(f"{model.id_to_piece(index)} 1\n" for index in range(3, len(model))))


def binarise(pairs: Pairs, vocabulary: Path, folder: Path) -> None:
    """With the SentencePiece model and dictionaries of the folder `vocabulary`. `folder` appears only once whole."""
    model = sentencepiece.SentencePieceProcessor(model_file=str(vocabulary / SUBWORDS))
    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        scratch = Path(name)
        for language, lines in zip(("vi", "en"), zip(*pairs, strict=True), strict=True):
            cut = model.encode(list(lines), out_type=str)
            write_text(scratch / f"train.{language}", "".join(" ".join(row) + "\n" for row in cut))
        command = ["fairseq-preprocess", "-s", "vi", "-t", "en", "--trainpref", "train", "--destdir", "data"]
        command += ["--srcdict", str(vocabulary / DICTIONARIES[0]), "--tgtdict", str(vocabulary / DICTIONARIES[1])]
        subprocess.run(command, cwd=scratch, check=True, capture_output=True)
        shutil.copyfile(vocabulary / SUBWORDS, scratch / "data" / SUBWORDS)
        (scratch / "data").rename(folder)
