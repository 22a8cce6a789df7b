"""Tables and profiles as files. The samples in formats/ are version 1, which every later release must open."""

import json
import zipfile
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from noise_samples import SENTENCES, profile_file
from paths import ROOT

from pida_fairseq import Noise, PidaError
from pida_fairseq.neighbours.catalogue import SHIPPED, load_table
from pida_fairseq.neighbours.table import Table
from pida_fairseq.noise.profile import load_profile
from pida_fairseq.noise.recogniser import Recogniser
from pida_fairseq.vietnamese.spelling import word_key
from pida_fairseq.vietnamese.syllable import compose, legal_syllables

FORMATS = ROOT / "tests" / "formats"


def test_version_1_table_opens_whole():
    table = load_table(FORMATS / "table-v1.npz")
    assert (table.name, table.provenance) == ("sample", {"encoder": "model-written"})
    assert [table.ranked(word) for word in table.words] == [
        [("má", 1.0), ("mà", 0.5)],
        [("ma", 0.75), ("mà", 0.25)],
        [("ma", 0.5), ("má", -1.0)],
    ]


def test_version_1_profiles_open_whole():
    stored = json.loads((FORMATS / "profile-v1.json").read_bytes())
    fields = {name: value for name, value in stored.items() if name not in ("format", "version", "provenance")}
    assert fields.items() <= asdict(load_profile(FORMATS / "profile-v1.json").recognisers[0]).items()
    mixture = load_profile(FORMATS / "mixture-v1.json")
    assert (mixture.weights, [recogniser.repeat for recogniser in mixture.recognisers]) == ((0.75, 0.25), [0, 0])


@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_tables_give_every_legal_syllable_50_others(name):
    table = load_table(name)
    assert sorted(table.words) == sorted(map(compose, legal_syllables())) == sorted(map(word_key, table.words))
    assert table.neighbours.shape == (len(table.words), 50)
    assert (table.neighbours != np.arange(len(table.words))[:, None]).all()
    assert (np.diff(table.scores) <= 0).all()


def test_build_table_rebuilds_features(pida, tmp_path):
    pida("build-table", "--encoder", "features", "-o", tmp_path / "table")
    built, shipped = load_table(tmp_path / "table"), load_table("features")
    assert built.words == shipped.words
    assert np.allclose(built.scores, shipped.scores, atol=2e-4)
    assert (built.neighbours[:, :5] == shipped.neighbours[:, :5]).mean() > 0.99
    assert built.ranked("sử")[0] == ("xử", 1.0)


def altered_table(path, **arrays):
    with path.open("wb") as stream:
        np.savez(stream, **{**np.load(FORMATS / "table-v1.npz"), **arrays})
    return path


def as_array(data):
    return np.frombuffer(data, np.uint8)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"header": as_array(b'{"format": "pida-table", "version": 3}')}, "version 3 table; upgrade"),
        ({"header": as_array(b"[]")}, "not a neighbour table"),
        ({"neighbours": np.full((3, 2), 3)}, "not in its word list"),
        ({"scores": np.full((3, 2), np.nan)}, "not a number"),
        ({"scores": np.zeros((3, 1))}, "differ in shape"),
        ({"scores": np.array([print], object)}, "not a neighbour table"),
    ],
)
def test_bad_tables(tmp_path, arrays, message):
    with pytest.raises(PidaError, match=message):
        load_table(altered_table(tmp_path / "table", **arrays))


def test_a_garbled_array_header_is_refused(tmp_path):
    with zipfile.ZipFile(FORMATS / "table-v1.npz") as whole, zipfile.ZipFile(tmp_path / "table", "w") as garbled:
        for name in whole.namelist():
            garbled.writestr(name, whole.read(name).replace(b"}", b"("))
    with pytest.raises(PidaError, match="damaged"):
        load_table(tmp_path / "table")


@given(st.data())
def test_a_damaged_table_opens_the_same_or_is_refused(tmp_path_factory, data):
    content, path = (FORMATS / "table-v1.npz").read_bytes(), tmp_path_factory.getbasetemp() / "damaged"
    at = data.draw(st.integers(0, len(content) - 1))
    path.write_bytes(content[:at] + data.draw(st.binary(max_size=1)) + content[at + 1 :] * data.draw(st.booleans()))
    try:
        assert Table.read(path).digest == load_table(FORMATS / "table-v1.npz").digest
    except PidaError as error:
        assert str(path) in str(error)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"version": 3}', "upgrade"),
        ('{"version": 2}', 'and a "language"'),
        ('{"version": 1, "language": "en"}', 'and a "language"'),
        ('{"version": 1, "rate": 0.', "not a JSON profile"),
        ('{"name": "my-package"}', "not a profile"),
        ("[" * 100_000, "not a JSON profile"),
        ('{"version": 1, "sylable_error": 0}', "did you mean 'syllable_error'"),
        ('{"version": 1, "repeat": 0, "repeat": 1}', "given twice"),
        ('{"version": 1, "insertion": "5%"}', '"insertion" must be a number from 0 to 1'),
        ('{"version": 1, "case": "lower"}', "kept, dropped"),
        ('{"version": 1, "base": "self.json"}', "name itself"),
        ('{"version": 1, "base": {"whisper": -1}}', "weight of 'whisper'"),
        ('{"version": 1, "base": {"whisper": 1, "paper": 1}}', "cannot be mixed"),
    ],
    ids=range(13),
)
def test_bad_profiles(tmp_path, text, message):
    (tmp_path / "self.json").write_text(text)
    with pytest.raises(PidaError, match=message):
        load_profile(tmp_path / "self.json")


JSON = st.sampled_from([0, 1, 0.5, 2, 10, 1e-300, "paper", "dropped", "y", "mixed", None, True, [], {}, 10**400])


@given(st.dictionaries(st.sampled_from([*asdict(Recogniser()), "base"]), JSON | st.floats(0, 1), max_size=4))
def test_any_profile_works_or_is_refused(tmp_path_factory, fields):
    path = profile_file(tmp_path_factory.mktemp("profile"), **fields)
    try:
        assert all(Noise(path)(SENTENCES[-5:]))
    except PidaError as error:
        assert str(path) in str(error)
