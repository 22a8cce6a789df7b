"""Inner-product search for each word's neighbours."""

import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from pida_fairseq.errors import PidaError, require
from pida_fairseq.neighbours.table import NEIGHBOURS


def unit_length(vectors: np.ndarray) -> np.ndarray:
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def nearest(queries: np.ndarray, candidates: np.ndarray, count: int = NEIGHBOURS) -> tuple[np.ndarray, np.ndarray]:
    """The indices and scores of each query's best candidates. Candidate i is the same word as query i."""
    count = min(count, len(candidates) - 1)
    # Looking further than needed lets ties at the cut go to the commoner word, as all other ties do.
    scores, found = _search(queries, candidates, min(2 * count, len(candidates)))
    scores = scores.round(4)
    # Homophones share a vector, so a word is told from its neighbours by identity, not by rank.
    is_itself = found == np.arange(len(queries))[:, None]
    order = np.lexsort((found, -scores, is_itself))[:, :count]
    return np.take_along_axis(found, order, 1), np.take_along_axis(scores, order, 1)


def require_faiss() -> None:
    """Say how to install FAISS if it is missing, without loading it."""
    if not find_spec("faiss"):
        require("faiss", "tables")


def _search(queries: np.ndarray, candidates: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """In a process of its own: on macOS, FAISS and torch each bring an OpenMP, and merely loading both can crash."""
    require_faiss()
    with tempfile.TemporaryDirectory() as folder:
        queries, candidates = (np.ascontiguousarray(vectors, np.float32) for vectors in (queries, candidates))
        np.savez(Path(folder, "question.npz"), queries=queries, candidates=candidates, count=count)
        program = Path(__file__).with_name("faiss_process.py")
        result = subprocess.run([sys.executable, program, folder], capture_output=True, errors="replace")
        if result.returncode:
            cause = result.stderr.strip().rpartition("\n")[2] or f"status {result.returncode}"
            raise PidaError(f"FAISS failed: {cause}; check that python -c 'import faiss' runs")
        with np.load(Path(folder, "answer.npz")) as answer:
            return answer["scores"], answer["found"]
