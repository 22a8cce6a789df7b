"""`pida augment` on Parquet."""

import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from noise_samples import SENTENCES

from pida_fairseq import Noise

VI = (SENTENCES * 60)[:2500]


def corpus(sentences, kind):
    pairs = [{"en": "It is in the bag.", "vi": sentence} for sentence in sentences]
    pairs[3], pairs[4]["vi"], pairs[5]["vi"] = None, None, ""
    columns = {
        "id": pa.array(range(len(pairs)), pa.uint32()),
        "translation": pa.array(pairs, pa.struct([("en", pa.string()), pa.field("vi", kind, metadata={"a": "b"})])),
        "tags": [["a", "b"]] * len(pairs),
        "when": pa.array([datetime.datetime(2020, 1, 2)] * len(pairs), pa.timestamp("ns", "Asia/Bangkok")),
    }
    return pa.table(columns, metadata={"huggingface": "{}"})


def layout(path):
    metadata = pq.read_metadata(path)
    groups = [metadata.row_group(group) for group in range(metadata.num_row_groups)]
    codecs = [groups[0].column(place).compression for place in range(metadata.num_columns)]
    pairs = {key: value for key, value in metadata.metadata.items() if key != b"ARROW:schema"}
    return [group.num_rows for group in groups], codecs, pairs, str(metadata.schema).splitlines()[1:]


@pytest.mark.parametrize(
    ("kind", "options", "flags"),
    [
        (pa.string(), {"compression": "zstd"}, []),
        (pa.large_string(), {"compression": {"id": "gzip"}, "use_compliant_nested_type": False}, ["--workers", 2]),
        (pa.string(), {"compression": "lz4"}, ["--column", "translation.vi"]),
    ],
)
def test_only_the_source_changes(pida, tmp_path, kind, options, flags):
    path, clean = tmp_path / "a.parquet", corpus(VI, kind)
    with pq.ParquetWriter(path, clean.schema, **options) as writer:
        writer.write_table(clean, row_group_size=1200)
        writer.add_key_value_metadata({"ward": "children"})
    before, schema = layout(path), pq.read_schema(path)
    pida("augment", path, "-o", path, *flags)
    assert pq.read_table(path).equals(corpus(Noise()(VI), kind))
    assert pq.read_schema(path).equals(schema, check_metadata=True)
    assert layout(path) == before


def test_a_categorical_column_under_another_name_goes_to_stdout(pida, tmp_path):
    pq.write_table(pa.table({"text": pa.array(SENTENCES).dictionary_encode()}), tmp_path / "a.bin")
    written = pq.read_table(pa.py_buffer(pida("augment", tmp_path / "a.bin", "--format", "parquet", stdin=b"").stdout))
    assert written.schema == pq.read_schema(tmp_path / "a.bin")
    assert written["text"].to_pylist() == Noise()(SENTENCES)


def test_an_empty_table_stays(pida, tmp_path):
    pq.write_table(empty := corpus(VI, pa.string()).slice(0, 0), tmp_path / "a.parquet")
    pida("augment", tmp_path / "a.parquet", "-o", tmp_path / "b.parquet")
    assert pq.read_table(tmp_path / "b.parquet").equals(empty)


def test_refusals_name_the_cure(pida, tmp_path):
    pq.write_table(corpus(VI, pa.string()), path := tmp_path / "a.parquet")
    data = path.read_bytes()
    assert b"--format parquet" in pida("augment", stdin=data, ok=False).stderr
    assert b"name the file" in pida("augment", "--format", "parquet", stdin=data, ok=False).stderr
    assert "would hold parquet" in pida("augment", path, "-o", tmp_path / "b.csv", ok=False).stderr
    assert "uint32, not text" in pida("augment", path, "--column", "id", ok=False).stderr
    assert "No such file" in pida("augment", tmp_path / "b.parquet", ok=False).stderr
    path.write_bytes(data[:-100])
    assert "copy it again" in pida("augment", path, "-o", path, ok=False).stderr
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [data[:-100]]
