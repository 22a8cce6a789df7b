"""Parquet, through pyarrow. The schema, metadata, compression and row groups stay."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, Any

from pida_fairseq.corpora.fields import SAMPLE_ROWS, Field, Source
from pida_fairseq.corpora.job import Job, RowNoise
from pida_fairseq.errors import PidaError, require
from pida_fairseq.files import FilePath, keep_input

pa = require("pyarrow", "parquet")
pq = require("pyarrow.parquet", "parquet")

Run = Callable[[Iterable[Job[list[str]]]], Iterable[list[str]]]
Places = tuple[int, ...]  # of a column, then of a member in each struct below it

_BATCH_ROWS = 1000
_GROUP_BYTES = 64 << 20  # a larger row group is cut, since each is written from memory


def rewrite_parquet(path: FilePath, output: IO[bytes], source: Source, run: Run) -> None:
    """`run` gives the results of jobs, in order."""
    if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
        raise PidaError(
            f"cannot read {source.file}: Parquet must be one file on disk, not a pipe or a folder; name the file"
        )
    keep_input(path)
    try:
        with open(path, "rb") as stream:
            file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            _rewrite(file, _find_source(file, source), output, run)
    except (pa.ArrowException, UnicodeDecodeError, OSError) as error:
        if getattr(error, "errno", None):  # the system's, such as a full disk
            raise
        cause = " ".join(str(error).split())
        raise PidaError(f"cannot rewrite {source.file} as Parquet: {cause}; copy it again, or give --format") from error


def _rewrite(file: Any, places: Places, output: IO[bytes], run: Run) -> None:
    waiting: deque[tuple[int, Any]] = deque()

    def jobs() -> Iterator[Job[list[str]]]:
        first_row = 0
        for group in range(file.num_row_groups):
            for batch in file.iter_batches(_BATCH_ROWS, row_groups=[group], use_threads=False):
                waiting.append((group, batch))
                yield partial(_corrupt, [text or "" for text in _column(batch, places).to_pylist()], first_row)
                first_row += len(batch)

    with pq.ParquetWriter(output, file.schema_arrow, **_writer_options(file)) as writer:
        batches: list[Any] = []
        size = last_group = 0
        for noisy in run(jobs()):
            group, batch = waiting.popleft()
            if batches and (group != last_group or size > _GROUP_BYTES):
                writer.write_table(pa.Table.from_batches(batches))
                batches, size = [], 0
            batches.append(pa.RecordBatch.from_arrays(_replaced(batch.columns, places, noisy), schema=batch.schema))
            size, last_group = size + batch.nbytes, group
        if batches:
            writer.write_table(pa.Table.from_batches(batches))
        if hasattr(writer, "add_key_value_metadata"):  # what a writer added beside the schema's own
            pairs = (file.metadata.metadata or {}).items()
            known = {b"ARROW:schema", *(file.schema_arrow.metadata or {})}
            writer.add_key_value_metadata({key: value for key, value in pairs if key not in known})


def _corrupt(sentences: list[str], first_row: int, noise: RowNoise) -> list[str]:
    return noise(sentences, first_row)


def _writer_options(file: Any) -> dict[str, Any]:
    columns = [file.schema.column(place) for place in range(len(file.schema))]
    options = {
        "use_deprecated_int96_timestamps": any(column.physical_type == "INT96" for column in columns),
        "use_compliant_nested_type": not any(".list.item" in column.path for column in columns),
    }
    if not file.num_row_groups:
        return options
    chunks = map(file.metadata.row_group(0).column, range(len(columns)))
    codecs = {chunk.path_in_schema: chunk.compression.replace("UNCOMPRESSED", "NONE") for chunk in chunks}
    return options | {"compression": codecs if len(set(codecs.values())) > 1 else next(iter(codecs.values()))}


def _leaves(members: Iterable[Any], prefix: str = "", above: Places = ()) -> Iterator[tuple[str, Places, Any]]:
    for place, member in enumerate(members):
        if pa.types.is_struct(member.type):
            yield from _leaves(member.type, f"{prefix}{member.name}.", (*above, place))
        else:
            yield prefix + member.name, (*above, place), member.type


def _is_text(kind: Any) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return str(kind) in ("string", "large_string", "string_view")


def _find_source(file: Any, source: Source) -> Places:
    leaves = list(_leaves(file.schema_arrow))
    first = next(file.iter_batches(SAMPLE_ROWS, use_threads=False), None) if file.metadata.num_rows else None
    fields = [
        Field.of(name, _column(first, places).to_pylist() if first and _is_text(kind) else [])
        for name, places, kind in leaves
    ]
    name, places, kind = leaves[source.place_among(fields)]
    if first and not _is_text(kind):
        raise PidaError(f"column {name} of {source.file} holds {kind}, not text; name a --column of strings")
    return places


def _column(batch: Any, places: Places) -> Any:
    column = batch.column(places[0])
    for place in places[1:]:
        column = column.field(place)
    return column


def _replaced(columns: list[Any], places: Places, noisy: list[str]) -> list[Any]:
    old = columns[places[0]]
    if len(places) > 1:
        members = _replaced([old.field(place) for place in range(old.type.num_fields)], places[1:], noisy)
        new = pa.StructArray.from_arrays(members, fields=list(old.type), mask=old.is_null())
    else:
        are_null = old.is_null().to_pylist()
        new = pa.array([None if is_null else text for text, is_null in zip(noisy, are_null, strict=True)], old.type)
    return [*columns[: places[0]], new, *columns[places[0] + 1 :]]
