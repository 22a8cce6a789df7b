"""Wrong marks, case and spaces, and short words that are dropped. The sentences are model-written."""

import re
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from meaning_samples import EXPRESSIONS, MEANT, NAMES, NEAR_MISSES, meaning_of
from noise_samples import ANY_LINE, SENTENCES, draws
from random_sentences import references
from token_samples import encoded, padded, renderer

import pida_fairseq
from pida_fairseq import Noise
from pida_fairseq.noise.profile import Profile, load_profile
from pida_fairseq.noise.recogniser import Recogniser
from pida_fairseq.noise.say.slips import SLIPS

ALL = {slip.field: 0.2 for slip in SLIPS}
COMPOUNDS = "Họ mở website mới, rồi xem web site on-line ở Hà Nội."


def noise_with(options=None, start=None, **fields):
    return Noise(Profile("slips", (replace(start or Recogniser(rate=0.1), **fields),)), **(options or {}))


ONLY_SLIPS = noise_with(**ALL)
MARKS_AND_CASE = noise_with(**ALL | {"word_split": 0, "words_joined": 0, "hyphen_dropped": 0})


@pytest.mark.parametrize(
    ("field", "said", "written"),
    [
        ("comma_dropped", "Mưa to, gió lớn; em về.", "Mưa to gió lớn em về."),
        ("stop_dropped", "Mưa to. Em về.", "Mưa to. Em về"),
        ("comma_added", "Em về (nhà) ngủ.", "Em, về (nhà) ngủ."),
        ("stop_added", "Em về.", "Em. Về."),
        ("stop_added", "em về.", "em. về."),
        ("capital_dropped", "Em ở Hà Nội. Anh ở HUẾ.", "Em ở hà nội. Anh ở HUẾ."),
        ("capital_added", "Em ở nhà", "Em ở Nhà"),
        ("hyphen_dropped", "xem on-line, chích-chòe Bắc-Nam", "xem on line, chích chòe Bắc-Nam"),
        ("word_split", "mở (website)", "mở (web site)"),
        ("words_joined", "mở  Web site, nhé", "mở  Website, nhé"),
    ],
)
def test_each_slip(field, said, written):
    assert set(draws(noise_with(**{field: 1}), said, 20)) == {written}


@pytest.mark.parametrize("field", ["comma_added", "capital_added"])
def test_every_place_is_as_likely_and_the_rate_scales_it(field):
    noisy = draws(noise_with({"rate": 0.2}, **{field: 0.05}), "Em " + "về " * 8 + "nhà.", 4000)
    shares = [sum(line.split()[at] != "về" for line in noisy) / len(noisy) for at in range(1, 9)]
    assert shares == pytest.approx([0.1] * 8, abs=0.02)


def test_only_short_words_are_dropped():
    noisy = draws(noise_with(short_dropped=0.5), "sách của thầy không", 1000)
    assert set(noisy) == {"sách của thầy không", "sách thầy không"}
    assert noisy.count("sách thầy không") == pytest.approx(500, abs=60)


@pytest.mark.parametrize(
    "line",
    [
        "Không, uống ạ, đừng.",
        "hai, ba, bốn",
        "A, 5 mg, 3, 5 ml.",
        '<a href="Hà Nội, web site"> {{ Tên, web site }} https://a.vn/website,',
        "em về nhà , anh ở lại .",
        "Paracetamol, Website.",
    ],
)
def test_what_must_stay_stays(line):
    assert set(draws(noise_with({"protect": ["paracetamol", "website"]}, **ALL), line)) == {line}


def test_a_protected_word_is_not_made_by_a_join():
    assert set(draws(noise_with({"protect": ["website"]}, words_joined=1), "web site")) == {"web site"}


@given(st.lists(st.sampled_from([*MEANT, *NEAR_MISSES, *NAMES, *EXPRESSIONS, "nhà,", "không,"]), max_size=10))
def test_meaning_and_the_marks_beside_it_stay(words):
    sentence = " ".join(["Em", *words, "về!"])
    for noisy in draws(ONLY_SLIPS, sentence, 20):
        assert meaning_of(noisy) == meaning_of(sentence)
        assert re.findall(r"[,.]? không\b[,.]?", noisy) == re.findall(r"[,.]? không\b[,.]?", sentence)


@given(ANY_LINE)
def test_marks_and_case_leave_letters_and_spaces_alone(line):
    assert re.findall(r"\s+", MARKS_AND_CASE([line])[0]) == re.findall(r"\s+", line)


def test_rate_zero_paper_and_a_plain_style_make_none():
    lines, fields = [COMPOUNDS, *SENTENCES], ALL | {"short_dropped": 0.2}
    assert noise_with({"rate": 0}, **fields)(lines) == lines
    assert noise_with(start=load_profile("paper").recognisers[0], **fields)(lines) == Noise("paper")(lines)
    plain = noise_with(case="dropped", punctuation="dropped", **ALL)
    assert set(draws(plain, "Em về Hà Nội, anh ở lại.")) == {"em về hà nội anh ở lại"}


def test_tokens_agree_with_text():
    noise = noise_with(start=load_profile("whisper").recognisers[0], short_dropped=0.2, **ALL)
    lines = [COMPOUNDS] * 40 + SENTENCES * 3
    noisy, _ = renderer(noise, max_growth=20)(padded(encoded(lines)), torch.arange(len(lines)), 1)
    assert noisy.tolist() == padded(encoded(noise(lines))).tolist()


def test_fit_finds_each_chance():
    known = {slip.field: 0.3 if slip.suits else 0.02 for slip in SLIPS} | {"words_joined": 0.1}
    said = references(500) + [COMPOUNDS] * 1000
    profile = pida_fairseq.fit(said, noise_with(**known)(said))
    assert {field: getattr(profile.recognisers[0], field) for field in known} == pytest.approx(known, rel=0.25)
    assert profile.held_out.fitted < profile.held_out.default
