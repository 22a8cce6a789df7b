"""`Noise`: what it leaves alone, and that its draws depend on nothing but their keys."""

import pickle
import random
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from noise_samples import ANY_LINE, PROFILES, SENTENCES, draws, profile_file

from pida_fairseq import Noise, PidaError
from pida_fairseq.noise.cache import Cache

LOUD = {profile: Noise(profile, rate=0.6) for profile in PROFILES}
MANY = SENTENCES * 8


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize(
    "kept",
    [
        "https://a.vn/x",
        "www.Bao.com",
        "bbc.co.uk",
        "youtu.be/Xa1",
        "An@b.vn,",
        "<b>Ngay</b>",
        "__source__",
        "{name}",
        "<mask>",
        "[vi_VN]",
        "%s",
    ],
)
def test_markup_survives(profile, kept):
    for text in (f"Ở {kept} nhà.", f"xem {kept}"):
        assert all(noisy.split().count(kept) == 1 for noisy in draws(Noise(profile, rate=1), text, 60))


def test_spaces_around_unedited_words_stay():
    text = "  COVID-19 <a>\u00a0tăng  3,5%\t{x} lúc 10:30, "
    pattern = r"  (COVID-19 )?<a>\u00a0\w* ( 3,5%)?\t{x}( \w+)?( 10:30,)? "
    assert [noisy for noisy in draws(LOUD["paper"], text) if not re.fullmatch(pattern, noisy)] == []


def test_a_deleted_word_takes_one_space_along(tmp_path):
    noise = Noise(profile_file(tmp_path, syllable_error=0.5, deletion_share=1))
    heard = set(draws(noise, "nhà cửa sạch"))
    assert heard == {"nhà cửa sạch", "nhà cửa", "nhà sạch", "cửa sạch", "nhà", "cửa", "sạch"}


@given(st.sampled_from(PROFILES), st.lists(ANY_LINE, max_size=6))
def test_any_text_keeps_its_lines_and_tabs_and_is_never_emptied(profile, lines):
    noisy = LOUD[profile](lines)
    assert [bool(line.strip()) for line in noisy] == [bool(line.strip()) for line in lines]
    for mark in "\t\u2028\x85\r":
        assert [line.count(mark) for line in noisy] == [line.count(mark) for line in lines]


@given(st.lists(ANY_LINE | st.text(st.characters()), max_size=6))
def test_paper_at_rate_0_gives_any_text_back(lines):
    assert Noise("paper", rate=0)(lines) == lines


@pytest.mark.parametrize("profile", PROFILES)
def test_odd_characters_and_long_words(profile):
    odd = ["٦ ² 😀 中文 " + "7" * 40, "ừ", "", "a" * 100_000, "\ud800 nhà", "nhà\nở"]
    for noisy in (LOUD[profile](odd, epoch) for epoch in range(30)):
        assert noisy[1] and noisy[2:4] == odd[2:4] and "\n" in noisy[5]


@pytest.mark.parametrize("profile", PROFILES)
def test_decomposed_text_gets_the_same_edits(profile):
    decomposed = LOUD[profile]([unicodedata.normalize("NFD", line) for line in MANY])
    assert [unicodedata.normalize("NFC", line) for line in decomposed] == LOUD[profile](MANY)


@pytest.mark.parametrize("typed", ["Đaị", "lựơng", "Ðà", "hoà", "kĩ"])
def test_odd_spellings_are_misheard_as_the_syllable_meant(typed):
    meant = {"Đaị": "Đại", "lựơng": "lượng", "Ðà": "Đà", "hoà": "hòa", "kĩ": "kỹ"}[typed]
    noisy = draws(LOUD["paper"], typed)
    assert meant not in noisy
    assert [text.replace(typed, meant) for text in noisy] == draws(LOUD["paper"], meant)


def test_noise_depends_on_id_epoch_and_seed_alone():
    whole = Noise()(MANY, epoch=2)
    order = random.Random(1).sample(range(len(MANY)), len(MANY))
    one_by_one = Noise()
    assert [one_by_one([MANY[at]], 2, [at])[0] for at in order] == [whole[at] for at in order]
    assert pickle.loads(pickle.dumps(one_by_one))(iter(MANY), 2) == whole
    assert Noise()(MANY * 30, 2)[: len(MANY)] == whole
    assert Noise()(MANY, epoch=3) != whole != Noise(seed=2)(MANY, epoch=2)
    assert len(set(draws(Noise(), SENTENCES[1], 20))) > 10


def test_a_full_cache_keeps_its_oldest_entries_and_its_size():
    cache = Cache(str, 100)
    assert [cache[number] for number in range(1000)] == list(map(str, range(1000)))
    assert len(cache) <= 100 and set(range(70)) <= cache.keys()


def test_threads_share_one_noise():
    noise = Noise()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda epoch: noise(MANY, epoch), range(8))) == [Noise()(MANY, e) for e in range(8)]


def test_global_generators_are_untouched():
    before = random.getstate(), np.random.get_state()[1].tolist()
    Noise()(SENTENCES)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "k must be"),
        ({"k": 51}, "from 1 to 50"),
        ({"k": 2.5}, "whole number"),
        ({"rate": 8.62}, "0.1 for 10%"),
        ({"rate": float("nan")}, "rate"),
        ({"temperature": 0}, "temperature"),
        ({"profile": "wisper"}, "no profile 'wisper'.*whisper"),
        ({"table": "nope"}, "no table 'nope'"),
        ({"protect": "missing.txt"}, "cannot read missing.txt"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(PidaError, match=message):
        Noise(**options)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["một câu"], "list of sentences"),
        ([["a", "a " * 600_000]], "sentence 2 is longer"),
        ([[None]], "must be a string"),
        ([["a", "b"], 1, [0]], "ids must be 2"),
    ],
)
def test_bad_calls(arguments, message):
    with pytest.raises(PidaError, match=message):
        LOUD["mixed"](*arguments)


def test_signature_names_every_setting(tmp_path):
    pattern = r"profile:paper\|table:features#\w{8}\|k:3\|temperature:0.5\|rate:0.0862\|seed:7\|version:[\d.]+"
    assert re.fullmatch(pattern, Noise("paper", k=3, seed=7).signature)
    (tmp_path / "mixed.json").write_text('{"version": 1, "base": "mixed", "repeat": 0}')
    assert Noise(tmp_path / "mixed.json").signature.startswith("profile:mixed#")
