"""Vietnamese speech with English translations, from a copy of the google/fleurs repository."""

import os
import shutil
import sys
import tarfile
import tempfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.cache import file_digest
from pida_fairseq.evaluation.manifest import Utterance, tidy, write_table
from pida_fairseq.files import check_output, read_lines, write_text
from pida_fairseq.files.quotes import unquote

SPLITS = ("train", "dev", "test")
_COLUMNS = 7  # id, file, raw transcription, normalised transcription, characters, samples, gender


def read_fleurs(root: Path, split: str, unpack_into: Path | None) -> list[Utterance]:
    """One utterance for each Vietnamese recording. With `unpack_into`, audio still in its archive is put there."""
    data = _data_folder(root)
    english = {sentence: text for sentence, _, text in _rows(data / "en_us" / f"{split}.tsv")}
    recordings = _rows(data / "vi_vn" / f"{split}.tsv")
    folder = data / "vi_vn" / "audio" / split
    archive = folder.with_suffix(".tar.gz")
    if unpack_into and not folder.is_dir() and archive.is_file():
        folder = _unpack(archive, unpack_into)
    utterances = [Utterance(key, text, english[key], folder / file) for key, file, text in recordings if key in english]
    if not utterances:
        raise PidaError(f"{data}: vi_vn and en_us share no sentence in {split}.tsv; download both again")
    if left_out := len(recordings) - len(utterances):
        print(f"FLEURS {split}: left out {left_out} of {len(recordings)} recordings with no English", file=sys.stderr)
    return utterances


def prepare_fleurs(root: Path, output: Path, splits: Sequence[str] | None = None) -> dict[str, list[Utterance]]:
    """Write SPLIT.tsv, SPLIT.vi and SPLIT.en into `output`, a row a recording, and return each split's utterances.

    `root` is a copy of google/fleurs. With no `splits`, all that it has are taken.
    """
    data = _data_folder(root)
    splits = splits or [split for split in SPLITS if (data / "vi_vn" / f"{split}.tsv").is_file()]
    if not splits:
        raise PidaError(f"{root} has no data/vi_vn/test.tsv or other split; name a copy of google/fleurs")
    prepared = {split: read_fleurs(root, split, output / "audio") for split in splits}
    for split in splits:
        for suffix in ("tsv", "vi", "en"):
            check_output(output / f"{split}.{suffix}")
    for split, utterances in prepared.items():
        columns = {
            "id": [utterance.id for utterance in utterances],
            "audio": [os.path.relpath(os.path.realpath(str(each.audio)), output.resolve()) for each in utterances],
            "reference": [utterance.reference for utterance in utterances],
            "translation": [utterance.translation for utterance in utterances],
        }
        write_table(output / f"{split}.tsv", columns)
        for language, column in {"vi": "reference", "en": "translation"}.items():
            write_text(output / f"{split}.{language}", "".join(f"{line}\n" for line in columns[column]))
    return prepared


def _data_folder(root: Path) -> Path:
    return root / "data" if (root / "data").is_dir() else root


def _rows(path: Path) -> list[tuple[str, str, str]]:
    rows = []
    for number, line in enumerate(read_lines(path), 1):
        fields = line.split("\t")
        if len(fields) == _COLUMNS:
            rows.append((fields[0], Path(fields[1]).name, tidy(unquote(fields[2]))))
        elif line.strip():
            raise PidaError(f"{path}, line {number}: {len(fields)} columns, not {_COLUMNS}; download the file again")
    return rows


def _unpack(archive: Path, parent: Path) -> Path:
    folder = parent / f"{archive.name.partition('.')[0]}-{file_digest(archive)[:12]}"
    if folder.is_dir():
        return folder
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=parent, prefix=".partial-") as temporary:
        aside = Path(temporary, "audio")
        aside.mkdir()
        try:
            with tarfile.open(archive) as members:
                for member in members:
                    # Only a file's own name is used, so no member can reach outside the folder.
                    if member.isfile() and (content := members.extractfile(member)):
                        with (aside / Path(member.name).name).open("wb") as file:
                            shutil.copyfileobj(content, file)
        except (tarfile.TarError, EOFError, zlib.error) as error:
            raise PidaError(f"{archive} is cut short or damaged; download it again") from error
        aside.rename(folder)
    return folder
