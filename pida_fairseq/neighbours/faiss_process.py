"""Run by `search.nearest` as a program: FOLDER holds the question, and gets the answer."""

import sys
from pathlib import Path

import faiss
import numpy as np

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    with np.load(folder / "question.npz") as question:
        candidates = question["candidates"]
        index = faiss.IndexFlatIP(candidates.shape[1])
        index.add(candidates)
        scores, found = index.search(question["queries"], int(question["count"]))
    np.savez(folder / "answer.npz", scores=scores, found=found)
