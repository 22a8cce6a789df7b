import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pida_fairseq.vietnamese.numbers import MAX_READINGS, MAX_WORDS, readings

DIGITS = {word: value for value, word in enumerate("không một hai ba bốn năm sáu bảy tám chín".split())}
DIGITS |= {"mốt": 1, "tư": 4, "lăm": 5}
SCALES = {"nghìn": 10**3, "ngàn": 10**3, "triệu": 10**6}


def said(word):
    return [" ".join(words) for _, words in readings(word)]


def integer_of(words):
    """Read a number back as a listener would. Digits side by side, as in "bảy tám", take successive places."""
    total = hundreds = rest = 0
    open_tens = False
    for word in words:
        if word in DIGITS:
            rest = rest + DIGITS[word] if open_tens else rest * 10 + DIGITS[word]
        elif word in ("mười", "mươi"):
            rest = rest * 100 + 10 if word == "mười" else rest * 10
        elif word == "trăm":
            hundreds, rest = rest * 100, 0
        elif word == "tỷ":
            total, hundreds, rest = (total + hundreds + rest) * 10**9, 0, 0
        elif word in SCALES:
            total, hundreds, rest = total + (hundreds + rest) * SCALES[word], 0, 0
        else:
            assert word in ("linh", "lẻ")
        open_tens = word in ("mười", "mươi")
    return total + hundreds + rest


# The likeliest reading, then others that must be offered.
TABLE = """
0 | không
15 | mười lăm
21 | hai mươi mốt | hai mốt
24 | hai mươi tư | hai mươi bốn | hai tư
78 | bảy mươi tám | bảy tám
105 | một trăm linh năm | một trăm lẻ năm
1.000 | một nghìn | một ngàn
1,000 | một nghìn
1.050 | một nghìn không trăm năm mươi
2.500.000 | hai triệu năm trăm nghìn
7,000,000,000,000 | bảy nghìn tỷ
2008 | hai nghìn không trăm linh tám | hai ngàn không trăm lẻ tám | hai không không tám
1978 | một nghìn chín trăm bảy mươi tám | một nghìn chín trăm bảy tám | một chín bảy tám
0,05 | không phẩy không năm
0.5 | không chấm năm | không phẩy năm
.5 | không chấm năm
0.125 | không chấm một trăm hai mươi lăm | không phẩy một hai năm
3,25 | ba phẩy hai mươi lăm | ba phẩy hai năm
1.200,5 | một nghìn hai trăm phẩy năm
1,200.5 | một nghìn hai trăm chấm năm
007 | không không bảy
0912.345.678 | không chín một hai ba bốn năm sáu bảy tám
+84912345678 | cộng tám bốn chín một hai ba bốn năm sáu bảy tám
3,5% | ba phẩy năm phần trăm
-7°C | âm bảy độ xê | âm bảy độ c
37oC | ba mươi bảy độ xê
≥18 | lớn hơn hoặc bằng mười tám
p<0,05 | p nhỏ hơn không phẩy không năm
30/4 | ba mươi tháng tư
2/9 | hai tháng chín | mùng hai tháng chín | hai trên chín
02/09/2000 | hai tháng chín năm hai nghìn
2000-04-30 | ba mươi tháng tư năm hai nghìn
4/1990 | tháng tư năm một nghìn chín trăm chín mươi
10h30 | mười giờ ba mươi phút | mười giờ rưỡi
08:05 | tám giờ năm phút | tám giờ không năm
07h | bảy giờ
1/2 | một phần hai | một trên hai
3⁄4 | ba phần tư
7/10 | bảy trên mười
1:1000 | một trên một nghìn
120/80 | một trăm hai mươi trên tám mươi
2-3 | hai đến ba | hai tới ba
70–90% | bảy mươi đến chín mươi phần trăm
0,5-1mg | không phẩy năm đến một mi li gam
2-1 | hai một
$30 | ba mươi đô la
50.000đ | năm mươi nghìn đồng
100m | một trăm mét
1m75 | một mét bảy mươi lăm | một mét bảy lăm
5mg/kg/ngày | năm mi li gam trên ki lô gam trên ngày
250mg/5ml | hai trăm năm mươi mi li gam trên năm mi li lít
5000/mm3 | năm nghìn trên mi li mét khối
5G | năm g
km2 | ki lô mét vuông
km/h | ki lô mét trên giờ
lần/phút | lần trên phút
% | phần trăm
= | bằng
USD | đô la
m | mét | m
XIX | mười chín
xxi | hai mươi mốt
XI | mười một | xi
IV | bốn | iv
XV-XVI | mười lăm đến mười sáu
COVID-19 | covid mười chín
H5N1 | h năm n một
A380 | a ba trăm tám mươi | a ba tám không
3x4 | ba nhân bốn
"""


@pytest.mark.parametrize("row", TABLE.strip().splitlines())
def test_readings(row):
    word, likeliest, *others = row.split(" | ")
    assert said(word)[0] == likeliest
    assert set(others) <= set(said(word))


@pytest.mark.parametrize(
    "word",
    [
        *"1,250 1.125% 1,2,3 10-6 555-1234 1-1/2 30/4-1/5 11⁄2 12/25/2020 $10m 10^9 x=-5 +-5 A340-600 ٦ ²".split(),
        *"vi xi Vi Xi IIII Mg nhà và/hoặc Paris -".split(),
        "",
        "1234567890" * 4,
        "9" * 5000,
    ],
    ids=lambda word: word[:12],
)
def test_no_reading_where_the_value_is_in_doubt_or_there_is_none(word):
    assert readings(word) == []


def test_a_dose_is_never_a_date():
    assert not any("tháng" in reading for word in ("1/2", "1/4", "3/4", "120/80") for reading in said(word))


@settings(max_examples=500)
@given(
    st.integers(0, 2200) | st.text("000145", min_size=1, max_size=15).map(int) | st.integers(0, 10**15 - 1),
    st.booleans(),
)
def test_every_reading_gives_the_integer_back_in_one_dialect(number, grouped):
    found = readings(f"{number:,}".replace(",", ".") if grouped else str(number))
    assert found
    for _, words in found:
        assert integer_of(words) == number
        assert not ({"nghìn", "linh"} & set(words) and {"ngàn", "lẻ"} & set(words))


@given(st.integers(0, 999), st.text("0015", min_size=1, max_size=2) | st.text("0015", min_size=4, max_size=6))
def test_decimals_keep_their_zeros(whole, decimals):
    found = said(f"{whole},{decimals}")
    assert found
    for reading in found:
        left, right = (part.split() for part in reading.split(" phẩy "))
        assert (integer_of(left), integer_of(right)) == (whole, int(decimals))
        if decimals[0] == "0":
            assert len(right) == len(decimals)


@settings(max_examples=500)
@given(st.text() | st.text("00112345789.,-/:%$+hmgxXI⁄²٦ ", max_size=12))
@example("1a" * 24)
def test_any_string_gives_well_formed_readings(word):
    found = readings(word)
    weights = [weight for weight, _ in found]
    assert len({words for _, words in found}) == len(found) <= MAX_READINGS
    assert weights == sorted(weights, reverse=True)
    assert not found or sum(weights) == pytest.approx(1)
    for _, words in found:
        assert 0 < len(words) <= MAX_WORDS
        assert all(unicodedata.normalize("NFC", each.lower()) == each for each in words)
        assert not any(character.isdigit() for each in words for character in each)
