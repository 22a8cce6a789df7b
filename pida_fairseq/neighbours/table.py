"""The neighbour table and its file format."""

import hashlib
import json
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pida_fairseq.errors import PidaError
from pida_fairseq.files import FilePath, written_aside
from pida_fairseq.languages.registry import DEFAULT_LANGUAGE, load_language

FORMAT = "pida-table"
FORMAT_VERSION = 2  # adds the language. A Vietnamese table is still written as version 1, which any release reads
NEIGHBOURS = 50
MAX_BYTES = 1 << 28


@dataclass(frozen=True, eq=False)
class Table:
    """Each word's likeliest substitutes, best first."""

    name: str
    words: list[str]  # distinct word keys
    neighbours: np.ndarray  # [word, rank] indices into `words`
    scores: np.ndarray  # [word, rank]
    provenance: dict[str, Any]
    language: str = DEFAULT_LANGUAGE  # its code

    def __reduce__(self) -> tuple[type, tuple]:
        """Without the cached properties, so that a fingerprint of the pickle is stable."""
        return Table, (self.name, self.words, self.neighbours, self.scores, self.provenance, self.language)

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def digest(self) -> str:
        content = hashlib.sha256("\n".join(self.words).encode())
        content.update(self.neighbours.astype("<i4").tobytes())
        content.update(self.scores.astype("<f4").tobytes())
        return content.hexdigest()[:8]

    def ranked(self, word: str, count: int = NEIGHBOURS) -> list[tuple[str, float]]:
        """The best substitutes of `word` with their scores; none if the table lacks it."""
        row = self.rows.get(load_language(self.language).key(word))
        if row is None:
            return []
        substitutes = map(self.words.__getitem__, self.neighbours[row, :count].tolist())
        return list(zip(substitutes, self.scores[row, :count].tolist(), strict=True))

    def save(self, path: FilePath) -> None:
        version = 1 if self.language == DEFAULT_LANGUAGE else FORMAT_VERSION
        header = {"format": FORMAT, "version": version, "name": self.name, "provenance": self.provenance}
        header["language"] = self.language
        with written_aside(path) as aside, aside.open("wb") as stream:
            np.savez_compressed(
                stream,
                header=np.frombuffer(json.dumps(header, ensure_ascii=False).encode(), np.uint8),
                words=np.frombuffer("\n".join(self.words).encode(), np.uint8),
                neighbours=self.neighbours.astype(np.min_scalar_type(len(self.words))),
                scores=self.scores.astype(np.float32),
            )

    @classmethod
    def read(cls, path: FilePath) -> "Table":
        try:
            with Path(path).open("rb") as stream:
                with zipfile.ZipFile(stream) as archive:
                    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                        raise PidaError(f"{path} unpacks to over 256 MiB, the limit for a table")
                stream.seek(0)
                return cls._from_arrays(np.load(stream, allow_pickle=False), path)
        except PidaError:
            raise
        except Exception as error:  # zipfile, numpy and json raise a dozen kinds for a damaged file
            raise PidaError(
                f"{path} is not a neighbour table, or is damaged ({error}); make one with pida build-table"
            ) from error

    @classmethod
    def _from_arrays(cls, arrays: Any, path: FilePath) -> "Table":
        header = json.loads(arrays["header"].tobytes())
        if header["format"] != FORMAT:
            raise ValueError("another format")
        if header["version"] > FORMAT_VERSION:
            raise PidaError(f"{path} is a version {header['version']} table; upgrade pida-fairseq to read it")
        words = arrays["words"].tobytes().decode().split("\n")
        neighbours, scores = arrays["neighbours"], arrays["scores"]
        if not (neighbours.ndim == 2 and neighbours.shape == scores.shape and len(neighbours) == len(words)):
            raise ValueError("its arrays differ in shape")
        if neighbours.dtype.kind not in "iu" or not 0 <= neighbours.min() <= neighbours.max() < len(words):
            raise ValueError("a neighbour is not in its word list")
        if scores.dtype.kind != "f" or not np.isfinite(scores).all():
            raise ValueError("a score is not a number")
        language = DEFAULT_LANGUAGE if header["version"] == 1 else str(header["language"])
        return cls(str(header["name"]), words, neighbours, scores, dict(header["provenance"]), language)
