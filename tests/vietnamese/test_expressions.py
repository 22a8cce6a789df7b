"""Expressions in sentences. The sentences are model-written."""

import re
import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pida_fairseq.vietnamese.abbreviations import abbreviations
from pida_fairseq.vietnamese.expressions import DIALECT_WEIGHTS, expression_at, may_start_expression, speak
from pida_fairseq.vietnamese.syllable import parse


def walk(chunks):
    at = 0
    while at < len(chunks):
        found = expression_at(chunks, at) if may_start_expression(chunks[at]) else None
        end = at + (found.length if found else 1)
        yield " ".join(chunks[at:end]), found
        at = end


def said(sentence):
    """The likeliest reading, with what is in doubt between ⟦ and ⟧."""
    words = []
    for written, found in walk(sentence.split()):
        if not found:
            words.append(written)
        else:
            inner = written[len(found.prefix) : len(written) - len(found.suffix)]
            words.append(
                found.prefix + (speak(found.scripts[0][1], 0) if found.scripts else f"⟦{inner}⟧") + found.suffix
            )
    return " ".join(words)


def rows(table):
    return [row.split(" → ") for row in table.strip().splitlines()]


READ = """
xếp thứ 1. → xếp thứ nhất.
vào tháng 4 năm nay → vào tháng tư năm nay
mỗi tháng 4 lần → mỗi tháng bốn lần
uống 02 viên → uống hai viên
khám ngày 8/10. → khám ngày tám tháng mười.
nghỉ ngày 1/5 → nghỉ ngày một tháng năm
ngày 1/2 viên → ngày một phần hai viên
ngày 30-4 → ngày ba mươi tháng tư
ngày 2-3 lần → ngày hai đến ba lần
mỗi ngày 5-10 ca → mỗi ngày năm đến mười ca
từ 6/2000 → từ tháng sáu năm hai nghìn
tháng 10, 2000 → tháng mười năm hai nghìn
tháng 1-6/2000 → tháng một đến tháng sáu năm hai nghìn
quý II/2000 → quý hai năm hai nghìn
Exforge 10/5 mg → Exforge mười trên năm mi li gam
huyết áp từ 14/9 → huyết áp từ mười bốn trên chín
sức cơ 4/5 → sức cơ bốn trên năm
có 7/11 bệnh nhân → có bảy trên mười một bệnh nhân
nhà ở 18/2 đường Láng → nhà ở mười tám trên hai đường Láng
pha tỉ lệ 1:20 → pha tỉ lệ một trên hai mươi
lúc 1:20 → lúc một giờ hai mươi phút
lúc 5:00 giờ sáng → lúc năm giờ sáng
thua 2-3. → thua hai ba.
lúc 8g tối → lúc tám giờ tối
thêm 8g muối → thêm tám gam muối
mạng 5g → mạng năm g
bé cao 1m3 → bé cao một mét ba
diện tích 1m2 → diện tích một mét vuông
tiêm chậm 5'. → tiêm chậm năm phút.
mạch 90 l/p → mạch chín mươi lần trên phút
thở oxy 3 l/p → thở oxy ba lít trên phút
thai 36w5d → thai ba mươi sáu tuần năm ngày
2 viên x 3 lần/ngày → hai viên nhân ba lần trên ngày
2 g cao khô của cây / kg → hai gam cao khô của cây trên ki lô gam
1/2-1 viên → một phần hai đến một viên
2 ½ viên → hai viên rưỡi
tốn $3 triệu. → tốn ba triệu đô la.
tốn $3 đô la → tốn ba đô la
giá 3tr5 → giá ba triệu rưỡi
giá 50k → giá năm mươi nghìn
chụp X quang → chụp ích quang
tiêm 2 mg IV → tiêm hai mi li gam i vê
thuốc cho giai đoạn III, IV → thuốc cho giai đoạn ba, bốn
giai đoạn IIB → giai đoạn hai b
thế kỷ xix → thế kỷ mười chín
vua Henry IV → vua Henry bốn
có 30 000 người → có ba mươi nghìn người
có 1,250 người → có một nghìn hai trăm năm mươi người
liều 0 , 25 mg → liều không phẩy hai mươi lăm mi li gam
BE là - 3,5 → BE là âm ba phẩy năm
HCV (-), HBV (+). → HCV âm tính, HBV dương tính.
Gram (-) → Gram âm
nhóm máu O+ → nhóm máu o dương
trẻ <2 tuổi → trẻ dưới hai tuổi
(p<0,01) → (p nhỏ hơn không phẩy không một)
khoảng ~5 ngày → khoảng năm ngày
3e-5 mol → ba nhân mười mũ trừ năm mon
còn ...7 người → còn ...bảy người
tổng đài 1800 1090 → tổng đài một tám không không một không chín không
thứ_4 → thứ tư
huyết_áp 12/8 → huyết_áp mười hai trên tám
"""
IN_DOUBT = """
tái khám ⟦15/3⟧.
sáng ⟦1/2⟧, tối
Glasgow ⟦15đ⟧
được ⟦8,5 đ⟧
sốt ngày ⟦3-5⟧ sau mổ
thắng ⟦10 - 6⟧
có ⟦10, 6⟧ người
năm ⟦2015 20⟧ người
có ⟦20 (5%)⟧.
nhóm ⟦1 - 20⟧ bệnh nhân
liều ⟦2 , 5 mg⟧
liều ⟦3.125 mg⟧
tỷ trọng ⟦1.025⟧.
nồng độ ⟦2.10-6 mol⟧
tiểu cầu ⟦150 x 109/L⟧
⟦10²⟧ tế bào
uống ⟦1½⟧ viên
uống ⟦5g⟧ sáng
thở ⟦20 l/p⟧
⟦130m⟧ công nhân
⟦- 2⟧ viên
⟦+ 20⟧ bệnh nhân
SARS-CoV ⟦-2⟧
Morphin ⟦IV⟧
nhiễm sắc thể ⟦XX⟧
⟦HBsAg-⟧,
đạm niệu ⟦(++)⟧
⟦500 ML⟧
phần tử thứ ⟦i⟧
bậc ⟦n-1⟧
tọa độ ⟦0, 0⟧
"""


@pytest.mark.parametrize(("written", "spoken"), rows(READ))
def test_the_neighbours_choose_the_sense(written, spoken):
    assert said(written) == spoken
    assert said(unicodedata.normalize("NFKC", written)) == spoken


@pytest.mark.parametrize("marked", IN_DOUBT.strip().splitlines())
def test_what_is_in_doubt_stays_as_written(marked):
    assert said(re.sub("[⟦⟧]", "", marked)) == marked


TOKENISED = """
5mg/kg/ngày → 5mg / kg / ngày
lúc 10:30 → lúc 10 : 30
ngày 2/9/2010 → ngày 2 / 9 / 2010
3-5% → 3 @-@ 5 %
5%-10% → 5 % @-@ 10 %
37°C → 37 ° C
20 m² → 20 m ²
20 m² → 20 m 2
US$5 triệu → US $ 5 triệu
$3-$5 → $ 3 @-@ $ 5
>=7 → &gt; = 7
+/-2 → + / - 2
HIV (-) → HIV ( - )
máu AB+ → máu AB +
chậm 3' → chậm 3 &apos;
COVID-19 → COVID @-@ 19
X-quang → X @-@ quang
độ II-III → độ II @-@ III
"""


@pytest.mark.parametrize(("raw", "tokenised"), rows(TOKENISED))
def test_tokenised_text_reads_like_raw_text(raw, tokenised):
    assert said(tokenised).lower() == said(raw).lower()
    assert "⟦" not in said(raw)


def test_ordinary_words_and_punctuation_are_no_expressions():
    sentence = "bố / mẹ và/hoặc HIV/AIDS ( xem ) - và &quot; vùng xa , loại vi khuẩn ha ha ."
    assert said(sentence) == sentence
    assert not any(map(may_start_expression, ["Paris", "Victoria,", ",", ".", "&quot;", "e-mail"]))


def test_a_count_never_sounds_like_a_guess():
    found = expression_at(["78", "người"], 0)
    assert all(
        "mươi" in speak(script, dialect) for _, script in found.scripts for dialect in range(len(DIALECT_WEIGHTS))
    )


@pytest.mark.parametrize("unit", ["9", "-", "1 ", "- ", "1 - ", "( ", "1 , ", "1/", "mg / ", "I - ", "< "])
def test_a_huge_line_is_covered_once(unit):
    chunks = (unit * 20_000).split()
    assert " ".join(written for written, _ in walk(chunks)) == " ".join(chunks)


ATOMS = """0 1 2 4 5 07 10 12 30 000 125 2020 , . - – @-@ / : ( ) + < > = &lt; &apos; ' % $ ± ~ # x ° ² ½ ٦ _ e m g
h k tr w mg l p C I II IV X A Rh ngày tháng năm thứ lúc từ quý là thắng pha máu viên triệu""".split()
SENTENCES = st.lists(st.sampled_from(ATOMS + [" "] * 40), max_size=14).map("".join) | st.text(max_size=20)


@settings(max_examples=1000, derandomize=True, deadline=None)
@given(SENTENCES)
@example("1a" * 40)
def test_every_digit_and_sign_is_inside_a_well_formed_expression(sentence):
    for written, found in walk(sentence.split()):
        if not found:
            assert not re.search("[0-9<>=+%±]|&lt;", written)
            continue
        assert written.startswith(found.prefix) and written.endswith(found.suffix)
        assert not re.search("[0-9<>=+%±]|&lt;", found.prefix + found.suffix)
        weights = [weight for weight, _ in found.scripts]
        assert weights == sorted(weights, reverse=True)
        assert not weights or sum(weights) == pytest.approx(1)
        for _, script in found.scripts:
            words = speak(script, 0)
            assert words == words.lower() and all(word.isalpha() for word in words.split(" "))


def test_abbreviations_are_said_in_syllables_and_are_not_words_themselves():
    table = abbreviations()
    assert table["TP . HCM"] == table["tp.hcm"] == ("thành phố Hồ Chí Minh",)
    assert table["ko"] == ("không",)
    assert not any(map(parse, table))
    words = {word for forms in table.values() for form in forms for word in form.split()}
    assert {word for word in words if not parse(word)} == {"lipid", "Dengue"}
