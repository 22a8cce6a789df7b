"""The training data: a joint SentencePiece model and fairseq's binary files."""

import subprocess
from pathlib import Path

import sentencepiece

from pida_fairseq.files import read_parallel, write_text

BASE_SUBSET, FINE_TUNING_SUBSET = "train", "tuning"


def prepare(data: Path, work: Path, pieces: int) -> None:
    done = work / "data" / f"prepared-{pieces}"
    if done.exists():
        return
    done.parent.mkdir(parents=True, exist_ok=True)
    general, fleurs = (
        read_parallel(data / f"mt/{name}.vi", data / f"mt/{name}.en") for name in ("train", "fleurs-train")
    )
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(general[0] + general[1]), model_prefix=work / "spm", vocab_size=pieces,
        model_type="bpe", minloglevel=2,
    )  # fmt: skip
    model = sentencepiece.SentencePieceProcessor(model_file=str(work / "spm.model"))
    write_text(work / "dict.txt", "".join(f"{model.id_to_piece(index)} 1\n" for index in range(3, len(model))))
    for language, lines, more in zip(("vi", "en"), general, fleurs, strict=True):
        for subset, sentences in ((BASE_SUBSET, lines), (FINE_TUNING_SUBSET, lines + more)):
            cut = model.encode(sentences, out_type=str)
            write_text(work / f"{subset}.{language}", "".join(" ".join(row) + "\n" for row in cut))
    # fairseq-preprocess only writes train, valid and test, so the fine-tuning set passes as test and is renamed.
    command = ["fairseq-preprocess", "-s", "vi", "-t", "en", "--joined-dictionary", "--srcdict", "dict.txt"]
    command += ["--trainpref", BASE_SUBSET, "--testpref", FINE_TUNING_SUBSET, "--destdir", "data", "--workers", "2"]
    for dictionary in done.parent.glob("dict.*.txt"):  # it refuses to overwrite those of a stopped run
        dictionary.unlink()
    subprocess.run(command, cwd=work, check=True, stdout=subprocess.DEVNULL)
    for path in done.parent.glob("test.*"):
        path.replace(path.with_name(path.name.replace("test", FINE_TUNING_SUBSET, 1)))
    for language in ("vi", "en"):
        for subset in (BASE_SUBSET, FINE_TUNING_SUBSET):
            (work / f"{subset}.{language}").unlink()
    done.touch()
