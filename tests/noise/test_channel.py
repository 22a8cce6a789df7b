"""The kinds of noise, one at a time."""

import re
from collections import Counter

import numpy as np
import pytest
from noise_samples import PROFILES, SENTENCES, draws, profile_file, words_of

from pida_fairseq import Noise
from pida_fairseq.languages.registry import load_language
from pida_fairseq.neighbours.catalogue import load_table
from pida_fairseq.noise.say.slips import SLIPS
from pida_fairseq.vietnamese.numbers import readings
from pida_fairseq.vietnamese.spelling import word_key
from pida_fairseq.vietnamese.syllable import parse
from pida_fairseq.writing import split_punctuation


def keys(text):
    return [word_key(split_punctuation(word)[1]) for word in text.replace("_", " ").split()]


@pytest.mark.parametrize(
    ("profile", "text", "written"),
    [
        ("whisper", '"Tôi ở Mỹ-Trung, Paris!"', '"Tôi ở Mỹ-Trung, Paris!"'),
        ("phowhisper", '"Tôi ở Mỹ-Trung, Paris!"', "tôi ở mỹ trung paris."),
        ("wav2vec2", '"Tôi ở Mỹ-Trung, Paris!"', "tôi ở mỹ trung paris"),
        ("phowhisper", "&quot; Hà_Nội &quot; , nhé ?", "hà_nội nhé ."),
        ("phowhisper", "không có dấu", "không có dấu"),
        ("wav2vec2", "Ðà Nẵng", "đà nẵng"),
        ("wav2vec2", "...", "..."),
        ("wav2vec2", "kh\u00adông \u200bđến", "không đến"),
        ("wav2vec2", "L\u0300a \u0301ba", "l\u0300a \u0301ba"),
    ],
)
def test_surface_form_at_rate_0(profile, text, written):
    assert set(draws(Noise(profile, rate=0), text, 20)) == {written}


def test_numbers_are_read_in_their_variants_at_rate_0():
    heard = Counter(draws(Noise("wav2vec2", rate=0), "2024", 4000))
    for weight, words in readings("2024"):
        assert heard[" ".join(words)] / 4000 == pytest.approx(weight, abs=0.03)


@pytest.mark.parametrize("word", ["3.10-5", "1,2,3", "1,250", "9" * 70])
def test_a_number_in_doubt_stays_as_written(word):
    assert set(draws(Noise("wav2vec2"), word)) == {word}


@pytest.mark.parametrize("word", ["Zolpidextrin", "zolpidextrin"])
def test_unlisted_names_follow_the_profiles_mix(tmp_path, word):
    def heard(**mix):
        fields = {"foreign_respelled": 0, "foreign_error": 1, "case": "dropped"} | mix
        return [text.split() for text in draws(Noise(profile_file(tmp_path, **fields)), word)]

    assert all(len(words) > 2 and all(map(parse, words)) for words in heard(foreign_respelled=1))
    assert all(len(words) == 1 and words != [word.lower()] for words in heard(foreign_near_miss=1))
    assert all(len(words) == 2 and "".join(words).isascii() for words in heard(foreign_split=1))
    assert 60 < heard(foreign_respelled=1, foreign_error=0.7).count([word.lower()]) < 120


def test_acronyms_are_spelled(tmp_path):
    heard = draws(Noise(profile_file(tmp_path, acronym_error=1, case="dropped")), "BBC")
    assert {"bi bi xi", "bê bê xê"} <= set(heard)


def test_rare_syllables_go_wrong_more_often():
    common, rare = (300 - draws(Noise("whisper"), word).count(word) for word in ("của", "xuyết"))
    assert rare > 3 * common > 0


def test_errors_bunch_in_bad_sentences(tmp_path):
    def spread(bunching):
        noise = Noise(profile_file(tmp_path, syllable_error=0.05, bunching=bunching))
        errors = np.array([60 - text.split().count("nhà") for text in draws(noise, "nhà " * 60, 3000)])
        assert errors.mean() == pytest.approx(3, rel=0.08)
        return errors.var() / errors.mean()

    assert spread(0) == pytest.approx(0.95, abs=0.1)
    assert spread(0.8) > 2.5


def test_insertions_and_repeats(tmp_path):
    heard = Counter(draws(Noise(profile_file(tmp_path, insertion=0.1, repeat=0.2)), "Nhà.", 4000))
    assert heard.pop("Nhà.") == pytest.approx(2800, abs=120)
    assert heard.pop("Nhà nhà.") == pytest.approx(800, abs=100)
    assert heard and all(re.fullmatch(r"Nhà \w+\.", text) for text in heard)


def test_each_sentence_draws_one_recogniser_of_a_mixture(tmp_path):
    noise = Noise(profile_file(tmp_path, base={"whisper": 1, "wav2vec2": 3}), rate=0)
    heard = Counter(draws(noise, "Hà Nội, Huế.", 4000))
    assert heard == {"Hà Nội, Huế.": pytest.approx(1000, abs=110), "hà nội huế": pytest.approx(3000, abs=110)}


def test_every_kind_of_noise_can_be_switched_off(tmp_path):
    off = dict.fromkeys(["numbers_read", "syllable_error", "insertion", "repeat", "foreign_error", "acronym_error"], 0)
    off |= dict.fromkeys(["short_dropped", *(slip.field for slip in SLIPS)], 0)
    noise = Noise(profile_file(tmp_path, base="mixed", case="kept", punctuation="kept", **off))
    assert noise(SENTENCES * 20) == SENTENCES * 20


@pytest.mark.parametrize("profile", PROFILES)
def test_rate_k_and_temperature_work_under_every_profile(profile):
    def substitutes(**options):
        heard = Counter(words_of(draws(Noise(profile, table="confusion", **options), "chia " * 20, 2000)))
        del heard["chia"]
        return heard

    assert substitutes(rate=0.1).total() / substitutes(rate=0.05).total() == pytest.approx(2, rel=0.15)
    assert substitutes(rate=0.2, k=3).keys() <= {word for word, _ in load_table("confusion").ranked("chia", 3)} | set(
        load_language().stray_words
    )
    assert len(substitutes(rate=0.2, k=20)) > len(substitutes(rate=0.2)) > len(substitutes(rate=0.2, temperature=1e-4))


def test_substitutes_take_the_profiles_spelling(tmp_path):
    def heard(text, **style):
        noise = Noise(profile_file(tmp_path, syllable_error=1, **style), k=50, table="features", temperature=9)
        return set(words_of(draws(noise, text, 3000)))

    assert {"hòa", "kỹ"} <= heard("hoa kỉ") - {"hoà", "kĩ"}
    assert {"hoà", "kĩ"} <= heard("hoa kỉ", tone_marks="hoà", final_i="i") - {"hòa", "kỹ"}
    assert "kỳ" not in heard("kì")


def test_compounds_are_misheard_syllable_by_syllable():
    heard = {tuple(text.split()[0].split("_")) for text in draws(Noise("wav2vec2", rate=0.3), "huyết_áp")}
    assert all(len(parts) == 2 and all(map(parse, parts)) for parts in heard)
    assert {(first == "huyết", second == "áp") for first, second in heard} >= {(True, False), (False, True)}


@pytest.mark.parametrize("profile", PROFILES)
def test_protected_words_are_never_misheard(tmp_path, profile):
    (tmp_path / "protect.txt").write_bytes("\ufeffInsulin\r\n\r\nhuyết áp, HOÀ \r\n".encode())
    noise = Noise(profile, rate=1, protect=tmp_path / "protect.txt")
    heard = {tuple(keys(text)) for text in draws(noise, "insulin, Huyết áp hòa huyết_áp")}
    assert heard == {("insulin", "huyết", "áp", "hòa", "huyết", "áp")}
