"""Results of slow stages, each kept under a key of all that it was made from."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from pida_fairseq.errors import PidaError
from pida_fairseq.version import VERSION

Item = TypeVar("Item")


def digest(*values: object) -> str:
    """A hash of values that JSON can hold."""
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """A hash of a file's content. Its size and time could stay the same when the content changes."""
    content = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            content.update(block)
    return content.hexdigest()


def run_cached(
    cache: Path,
    stage: object,
    items: Mapping[str, Item],
    process: Callable[[list[Item]], Sequence[str | None]],
    batch_size: int,
    label: str,
) -> dict[str, str]:
    """Process the items that `stage` has not seen, in order. `items` and the result are keyed by the item's content.

    Each batch is stored whole or not at all, so a run that resumes forms the same batches as one that never stopped.
    An item for which `process` gives None is neither stored nor returned, so the next run tries it again.
    """
    prefix = digest(VERSION, stage)
    try:
        with closing(sqlite3.connect(cache, timeout=60)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS results (stage, item, result, PRIMARY KEY (stage, item))")
            results = dict(store.execute("SELECT item, result FROM results WHERE stage = ?", [prefix]))
            missing = [key for key in items if key not in results]
            with tqdm(desc=label, total=len(items), initial=len(items) - len(missing), disable=None) as progress:
                for start in range(0, len(missing), batch_size):
                    keys = missing[start : start + batch_size]
                    made = zip(keys, process([items[key] for key in keys]), strict=True)
                    batch = {key: result for key, result in made if result is not None}
                    with store:
                        store.executemany(
                            "REPLACE INTO results VALUES (?, ?, ?)", [(prefix, *b) for b in batch.items()]
                        )
                    results.update(batch)
                    progress.update(len(keys))
    except sqlite3.Error as error:
        raise PidaError(f"cannot use the cache {cache}: {error}; if it is damaged, delete it") from error
    return {key: results[key] for key in items if key in results}
