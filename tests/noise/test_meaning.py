"""The target never changes, so the noise must never lose, change or create what a sentence says."""

import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from meaning_samples import EXPRESSIONS, MEANT, NAMES, NEAR_MISSES, meaning_of
from noise_samples import PROFILES, draws, profile_file

from pida_fairseq import Noise, PidaError

NOISES = {
    (profile, rate, k): Noise(profile, k, rate=rate)
    for profile in PROFILES[1:]
    for rate, k in ((0, 5), (0.05, 1), (0.4, 50), (1, 5))
}


@given(st.sampled_from(list(NOISES)), st.lists(st.sampled_from(MEANT + NEAR_MISSES + NAMES), max_size=10))
def test_meaningful_words_stay_exactly_at_any_rate(settings, words):
    sentence = " ".join(words)
    assert all(meaning_of(noisy) == meaning_of(sentence) for noisy in draws(NOISES[settings], sentence, 40))


@given(st.sampled_from(list(NOISES)), st.lists(st.sampled_from(EXPRESSIONS + NEAR_MISSES), max_size=8))
def test_expressions_are_said_as_a_perfect_recogniser_says_them(settings, words):
    sentence = " và ".join(words)
    perfect, noisy = (draws(NOISES[one], sentence, 40) for one in ((settings[0], 0, 5), settings))
    assert list(map(meaning_of, noisy)) == list(map(meaning_of, perfect))


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("liều 0 , 5 mg", ["không phẩy năm", "0 , 5 mg"]),
        ("HIV (-), HBsAg (+).", ["âm tính", "(-)"]),
        ("Đội nhà thắng 10 - 6 hôm qua.", ["10 - 6"]),
        ("Nồng độ Na+ thấp", ["+", "cộng", "dương"]),
    ],
)
def test_no_sign_or_mark_of_an_expression_is_dropped(text, forms):
    assert [noisy for noisy in draws(NOISES["mixed", 1, 5], text) if not any(form in noisy for form in forms)] == []


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize(
    "kept",
    [
        "{{ Name }}",
        "{% if Paid %}",
        "{ Tên Khách }",
        "｟ph_1_beg｠Lưu｟ph_1_end｠",
        "⦅ph_1：Bệnh viện⦆",
        '<a href="Hà Nội">',
        "&lt; B &gt;",
        "[[ Tên ]]",
        "Nhà￭",
    ],
)
def test_placeholders_with_spaces_survive(profile, kept):
    assert all(kept in noisy for noisy in draws(Noise(profile, rate=1), f"Chào {kept} nhé.", 60))


def test_abbreviations_are_said_in_full():
    heard = {profile: set(draws(Noise(profile, rate=0), "BN ở TP.HCM, ko gặp BS.", 20)) for profile in PROFILES}
    assert heard["wav2vec2"] == {"bệnh nhân ở thành phố hồ chí minh không gặp bác sĩ"}
    assert heard["whisper"] == {"Bệnh nhân ở thành phố Hồ Chí Minh, không gặp bác sĩ."}
    assert heard["paper"] == {"BN ở TP.HCM, ko gặp BS."}


@pytest.mark.parametrize("header", ["", "spoken\twritten\n"])
def test_readings_with_their_columns_swapped_are_refused(tmp_path, header):
    (tmp_path / "readings.tsv").write_text(f"{header}tăng huyết áp\tTHA\nđái tháo đường\tĐTĐ\n", encoding="utf-8")
    with pytest.raises(PidaError, match="'THA' looks like the written form"):
        Noise(readings=tmp_path / "readings.tsv")


def test_one_term_among_others_may_be_said_as_its_acronym():
    noise = Noise("whisper", rate=0, readings={"THA": "tăng huyết áp", "cắt lớp": "CT"})
    assert noise(["chụp cắt lớp"]) == ["chụp CT"]


def test_the_users_readings_come_first_and_are_drawn_evenly(tmp_path):
    lines = '\ufeffWritten\tSpoken\r\n\r\nBN\tbên nhận\t\r\nkhoa  HSCC \thồi sức\tcấp cứu\r\n"zinc"\t"kẽm"\r\nZ.\tdét'
    (tmp_path / "readings.tsv").write_text(lines, encoding="utf-8", newline="")
    noise = Noise("wav2vec2", rate=0, readings=tmp_path / "readings.tsv")
    heard = Counter(draws(noise, "Zinc: BN vào (khoa HSCC) khoa Z.", 1000))
    halves = {f"kẽm bên nhận vào {said} khoa dét": pytest.approx(500, abs=60) for said in ("hồi sức", "cấp cứu")}
    assert heard == halves
    assert "|readings:" in noise.signature
    assert Noise("paper", rate=0, readings={"BN": "bên nhận"})(["có BN."]) == ["có bên nhận."]


@pytest.mark.parametrize("line", ["BN bệnh nhân", "BN,bệnh nhân", "\tbệnh nhân", "BN\t"])
def test_a_reading_needs_both_its_forms(line, tmp_path):
    (tmp_path / "readings.tsv").write_text(f"BS\tbác sĩ\n{line}\n", encoding="utf-8")
    with pytest.raises(PidaError, match="line 2: give a written form, then a tab"):
        Noise(readings=tmp_path / "readings.tsv")


@pytest.mark.parametrize("text", ["mười và sáu", "20 hay là 5", "mười , và sáu"])
def test_a_deletion_never_runs_two_numbers_together(text, tmp_path):
    noise = Noise(profile_file(tmp_path, base="wav2vec2", syllable_error=1, deletion_share=1))
    assert all(re.search("và|hay", noisy) for noisy in draws(noise, text))
