import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pida_fairseq.vietnamese.ipa import pronounce
from pida_fairseq.vietnamese.meaning import MEANINGFUL
from pida_fairseq.vietnamese.spelling import kind_of, word_key
from pida_fairseq.vietnamese.syllable import compose, legal_syllables, parse
from pida_fairseq.writing import split_punctuation


@pytest.mark.parametrize(
    ("word", "parts", "ipa"),
    [
        ("nghiêng", ("ng", "", "iê", "ng", "ngang"), "ŋ i ə ŋ ˧˧"),
        ("khuya", ("kh", "w", "iê", "", "ngang"), "x w i ə ˧˧"),
        ("quyết", ("c", "w", "iê", "t", "sắc"), "k w i ə t ˧˦"),
        ("quốc", ("c", "w", "ô", "c", "sắc"), "k u ə k ˧˦"),
        ("gì", ("gi", "", "i", "", "huyền"), "z i ˨˩"),
        ("gia", ("gi", "", "a", "", "ngang"), "z aː ˧˧"),
        ("giũ", ("gi", "", "u", "", "ngã"), "z u ˦ˀ˥"),
        ("giếng", ("gi", "", "iê", "ng", "sắc"), "z i ə ŋ ˧˦"),
        ("sau", ("s", "", "ă", "w", "ngang"), "s a w ˧˧"),
        ("sao", ("s", "", "a", "w", "ngang"), "s aː w ˧˧"),
        ("học", ("h", "", "o", "c", "nặng"), "h a w k͡p ˧˨ʔ"),
        ("ảnh", ("", "", "a", "nh", "hỏi"), "ʔ a j ŋ̟ ˧˩"),
        ("rượu", ("r", "", "ươ", "w", "nặng"), "z i ə w ˧˨ʔ"),
    ],
)
def test_parts_and_sound(word, parts, ipa):
    assert parse(word) == parts
    assert compose(parse(word)) == word
    assert str(pronounce(parse(word))) == ipa


@pytest.mark.parametrize("style", [("hòa", "usual"), ("hoà", "i"), ("hòa", "y")])
def test_every_legal_syllable_reads_back(style):
    assert [syllable for syllable in legal_syllables() if parse(compose(syllable, *style)) != syllable] == []


@pytest.mark.parametrize("word", ["", "cat", "màt", "ngi", "ci", "lancaster", "máà", "fan", "qa", "a1"])
def test_illegal_spellings(word):
    assert parse(word) is None


@pytest.mark.parametrize(
    "spellings",
    ["hòa hoà HOÀ", "thủy thuỷ", "kỹ kĩ", "quý quí", "đại Đaị", "lượng lựơng", "đà Ðà Đà", "paris PARIS"],
)
def test_one_key_however_typed(spellings):
    words = spellings.split()
    assert {word_key(unicodedata.normalize(form, word)) for word in words for form in ("NFC", "NFD")} == {words[0]}


def test_different_words_keep_different_keys():
    assert len({word_key(word) for word in ["tai", "tay", "hui", "huy", "cuốc", "quốc", "sử", "xử"]}) == 8


@pytest.mark.parametrize(
    ("chunk", "parts", "kind"),
    [
        ('"Tôi,', ('"', "Tôi", ","), "syllable"),
        ("&quot;nhà&quot;.", ("&quot;", "nhà", "&quot;."), "syllable"),
        ("huyết_áp", ("", "huyết_áp", ""), "syllable"),
        ("(-3,5%)", ("(", "-3,5%", ")"), "number"),
        ("paris", ("", "paris", ""), "foreign"),
        ("中文。", ("", "中文", "。"), "symbol"),
    ],
)
def test_punctuation_and_kind(chunk, parts, kind):
    assert split_punctuation(chunk) == parts
    assert kind_of(parts[1]) == kind


def test_meaningful_words_are_keys():
    assert [word for word in MEANINGFUL if word_key(word) != word] == []


@given(st.text())
def test_any_text_is_parsed_or_declined(text):
    assert "".join(split_punctuation(text)) == text
    assert kind_of(text) in ("syllable", "number", "foreign", "symbol")
    if syllable := parse(text):
        assert parse(word_key(text)) == syllable
