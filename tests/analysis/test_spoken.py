"""Spoken WER, and the quantities that a recogniser changed."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from noise_samples import SENTENCES

import pida_fairseq
from pida_fairseq import Noise, PidaError
from pida_fairseq.languages.registry import load_language

VIETNAMESE = load_language()


def changes(result):
    return [f"{change.reference}>{change.hypothesis}" for change in result.changed_quantities]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Uống 500mg, 2 lần/ngày.", "uống năm trăm mi li gam hai lần một ngày"),
        ("Uống 500mg", "uống 500 mg"),
        ("Uống 0 , 5 mg", "Uống 0,5mg."),
        ("có 1.400 người", "có 1400 người"),
        ("có 40.000 người", "có 40 ngàn người"),
        ("giá 2 nghìn đồng", "giá hai ngàn đồng"),
        ("có 108 đĩa", "có một trăm lẻ 8 đĩa"),
        ("năm 1907", "năm một ngàn chín trăm linh bẩy"),
        ("năm 1975", "năm một chín bảy lăm"),
        ("năm 2010", "năm hai ngàn mười"),
        ("được 250 người", "được hai trăm rưỡi người"),
        ("lúc 10:30", "lúc 10h30"),
        ("tỷ số 21 - 20", "tỷ số hai mốt hai mươi"),
        ("hai mươi tư giờ", "hai mươi bốn giờ"),
        ("UBND TP.HCM họp", "uỷ ban nhân dân thành phố Hồ Chí Minh họp"),
        ("văn hoá", "văn hóa"),
    ],
)
def test_a_right_reading_is_no_error_in_either_direction(written, said):
    for reference, hypothesis in ((written, said), (said, written), (unicodedata.normalize("NFD", written), said)):
        result = pida_fairseq.analyze(reference, hypothesis)
        assert (result.spoken_wer, changes(result)) == (0, [])


@pytest.mark.parametrize(
    ("reference", "hypothesis", "change"),
    [
        ("Uống 500 mg nhé", "uống năm mươi mi li gam nhé", "500 mg>năm mươi mi li gam"),
        ("Uống 5 mg nhé", "uống 5 g nhé", "5 mg>5 g"),
        ("Uống 0,5 mg nhé", "uống năm mi li gam nhé", "0,5 mg>năm mi li gam"),
        ("Uống 0 , 5 mg nhé", "uống không năm mi li gam nhé", "0 , 5 mg>không năm mi li gam"),
        ("Uống 5 viên nhé", "uống năm mươi viên nhé", "5 viên>năm mươi viên"),
        ("có 5 người", "có năm mươi người", "5>năm mươi"),
        ("Uống 2-3 viên nhé", "uống 23 viên nhé", "2-3 viên>23 viên"),
        ("Uống 23 viên nhé", "uống 2 3 viên nhé", "23 viên>2 3 viên"),
        ("còn -5 độ", "còn năm độ", "-5 độ>năm độ"),
        ("còn 5 độ", "còn âm năm độ", "5 độ>âm năm độ"),
        ("đã 15 rồi", "đã mười năm rồi", "15>mười năm"),
        ("uống trong ba ngày", "uống trong bảy ngày", "ba ngày>bảy ngày"),
        ("uống trong ba ngày", "uống trong ba tuần", "ba ngày>ba tuần"),
        ("uống 2 lần/ngày", "uống hai lần một tuần", "2 lần/ngày>hai lần một tuần"),
        ("uống không phẩy năm lít", "uống năm lít", "không phẩy năm lít>năm lít"),
        ("có 12 người", "có người", "12>"),
    ],
)
def test_a_changed_quantity_is_an_error_and_is_listed(reference, hypothesis, change):
    result = pida_fairseq.analyze(reference, hypothesis)
    assert result.spoken_wer > 0
    assert (result.quantities, changes(result)) == (1, [change])


def test_a_lost_sign_counts_though_wer_cannot_see_it():
    result = pida_fairseq.analyze("xét nghiệm HIV (-) rồi", "xét nghiệm hiv rồi")
    assert (result.wer, result.quantities_changed) == (0, 1)


def test_in_a_code_only_the_number_is_a_quantity():
    result = pida_fairseq.analyze(["mắc COVID-19 rồi", "thiếu B12 rồi"], ["mắc cô vít mười chín rồi", "thiếu B1 rồi"])
    assert (result.quantities, changes(result)) == (2, ["B12>B1"])


def test_errors_beside_a_quantity_do_not_change_it():
    result = pida_fairseq.analyze(["cao 40 mét thôi", "một số năm nay không đi"], ["cáo bốn mươi mét thổi", "mốt số"])
    assert (result.quantities, changes(result)) == (1, [])
    assert result.spoken_errors == 2 + 5


def test_the_users_readings_count_and_an_ordinary_word_does_not_take_them():
    readings = {"XA": ["xạ ảnh"]}
    assert pida_fairseq.analyze("chụp XA rồi", "chụp xạ ảnh rồi").spoken_wer > 0
    assert pida_fairseq.analyze("chụp XA rồi", "chụp xạ ảnh rồi", readings=readings).spoken_wer == 0
    assert pida_fairseq.analyze("đi xa rồi", "đi xạ ảnh rồi", readings=readings).spoken_wer > 0


@pytest.mark.parametrize("profile", ["mixed", "wav2vec2"])
def test_text_at_rate_zero_has_no_spoken_errors(profile):
    sentences = [*SENTENCES, "Ngày 30/4/1975, lúc 11:30, BN uống 2,5 mg x 3 lần, giảm 10-15%."] * 10
    result = pida_fairseq.analyze(sentences, Noise(profile, rate=0)(sentences))
    assert result.wer > result.spoken_wer == 0


@settings(max_examples=300)
@given(st.integers(0, 10**12), st.integers(0, len(VIETNAMESE.dialect_weights) - 1))
def test_every_spoken_number_has_its_value(number, dialect):
    assert VIETNAMESE.phonology.number_value(VIETNAMESE.speak(str(number), dialect).split()) == number


PIECES = st.lists(st.sampled_from("2 30 4,5 mg / - (+) % BN hai mươi năm ngày IV ٦ 007 km² , ma".split()), max_size=9)


@settings(max_examples=120)
@given(PIECES.map(" ".join), PIECES.map(" ".join) | st.text())
def test_any_text_is_counted_and_a_copy_is_perfect(reference, hypothesis):
    reference += " ma"
    result = pida_fairseq.analyze(reference, hypothesis)
    assert result.quantities_changed <= result.quantities
    assert result.spoken_errors or not result.quantities_changed
    assert pida_fairseq.analyze(reference, reference).spoken_wer == 0


@pytest.mark.parametrize(
    ("references", "hypotheses", "message"),
    [
        (["ma", "mà"], ["ma"], "2 references but 1 hypotheses"),
        (["ma"], [float("nan")], "must be strings, not float"),
        ([], [], "no reference text"),
        ("...", "ma", "hold no words"),
        ("987654321987 ở " * 5000, "ma", "when read aloud"),
    ],
    ids=range(5),
)
def test_mistakes_in_python_are_named(references, hypotheses, message):
    with pytest.raises(PidaError, match=message):
        pida_fairseq.analyze(references, hypotheses)
