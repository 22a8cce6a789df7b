"""Check the recipe's raw text, and cut the training and validation sets into mBART's pieces."""

import sys
from pathlib import Path

import sentencepiece

from pida_fairseq import PidaError
from pida_fairseq.files import read_parallel, write_text


def encode(model_file: Path, text: Path, output: Path) -> None:
    model = sentencepiece.SentencePieceProcessor(model_file=str(model_file))
    output.mkdir(parents=True, exist_ok=True)
    for split in ("train", "valid"):
        sides = read_parallel(text / f"{split}.vi", text / f"{split}.en")
        for code, lines in zip(("vi_VN", "en_XX"), sides, strict=True):
            pieces = (" ".join(model.encode(line, out_type=str)) + "\n" for line in lines)
            write_text(output / f"{split}.{code}", "".join(pieces))
    # Read now, so that a fault in the test set shows before training. fairseq would end a line at a stray CR.
    for name in ("test", "test.asr") if (text / "test.asr.vi").exists() else ("test",):
        lines, _ = read_parallel(text / f"{name}.vi", text / "test.en")
        write_text(output / f"{name}.txt", "".join(" ".join(line.split()) + "\n" for line in lines))


if __name__ == "__main__":
    try:
        encode(*map(Path, sys.argv[1:]))
    except PidaError as error:
        sys.exit(str(error))
