"""Inner-product search for each word's neighbours."""

import numpy as np

from pida_fairseq.errors import require
from pida_fairseq.neighbours.table import NEIGHBOURS


def unit_length(vectors: np.ndarray) -> np.ndarray:
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def nearest(queries: np.ndarray, candidates: np.ndarray, count: int = NEIGHBOURS) -> tuple[np.ndarray, np.ndarray]:
    """The indices and scores of each query's best candidates. Candidate i is the same word as query i."""
    faiss = require("faiss", "tables")
    index = faiss.IndexFlatIP(candidates.shape[1])
    if faiss.get_num_gpus():
        index = faiss.index_cpu_to_all_gpus(index)
    index.add(np.ascontiguousarray(candidates, np.float32))
    count = min(count, len(candidates) - 1)
    # Looking further than needed lets ties at the cut go to the commoner word, as all other ties do.
    scores, found = index.search(np.ascontiguousarray(queries, np.float32), min(2 * count, len(candidates)))
    scores = scores.round(4)
    # Homophones share a vector, so a word is told from its neighbours by identity, not by rank.
    is_itself = found == np.arange(len(queries))[:, None]
    order = np.lexsort((found, -scores, is_itself))[:, :count]
    return np.take_along_axis(found, order, 1), np.take_along_axis(scores, order, 1)
