"""Words, alignment and the classes of substitution."""

import unicodedata

import jiwer
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pida_fairseq.analysis.align import MAX_WORDS, align
from pida_fairseq.analysis.classify import CATEGORIES, classify
from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.analysis.words import normalised_words
from pida_fairseq.errors import PidaError
from pida_fairseq.languages.registry import load_language

VIETNAMESE = load_language()


def errors(reference, hypothesis):
    events, free = align(Pair(reference, hypothesis)).events()
    wrong = [f"{word}>{' '.join(heard)}" for _, word, heard in events if heard != (word,)]
    return wrong + [f"+{word}@{before}" for before, word in free]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("COVID-19 tăng 3,5% lúc 10:30, còn -5.", "covid 19 tăng 3,5% lúc 10:30 còn -5"),
        ('"Tôi (năm) … HÀ\u00a0NỘI!', "tôi năm hà nội"),
        ("huyết_áp Mỹ-Trung hết.Rồi", "huyết áp mỹ trung hết rồi"),
        ("&quot; có &quot; o’clock", "có oclock"),
        ("Ðà\u200b Nẵng", "đà nẵng"),
        (unicodedata.normalize("NFD", "Việt hoà"), "việt hoà"),
    ],
)
def test_words_ignore_case_punctuation_and_unicode_form(text, words):
    assert normalised_words(text) == words.split()


@pytest.mark.parametrize(
    ("reference", "hypothesis", "expected"),
    [
        ("tôi đi sau anh", "tôi sao anh", ["đi>", "sau>sao"]),
        ("tôi sau đi anh", "tôi sao anh", ["sau>sao", "đi>"]),
        ("tôi sau anh", "tôi ừ sao anh", ["sau>sao", "+ừ@1"]),
        ("tôi sau anh", "tôi sao ừ anh", ["sau>sao", "+ừ@2"]),
        ("có 40 người", "có bốn mươi ngươi", ["40>bốn mươi", "người>ngươi"]),
        ("đi 25 km", "đi hai mươi lăm ki lô mét", ["25>hai mươi lăm", "km>ki lô mét"]),
        ("ở Canada lạnh", "ợ ca na đa lạnh", ["ở>ợ", "canada>ca na đa"]),
        ("đã 105 năm rồi nhé", "đã một trăm linh năm năm rồi nhá", ["105>một trăm linh năm", "nhé>nhá"]),
        ("ở Canada", "ở canada ừ", ["+ừ@2"]),
        ("", "ừ", ["+ừ@0"]),
        ("ừ", "", ["ừ>"]),
    ],
)
def test_ties_go_to_the_closest_sound_and_a_number_or_name_is_one_event(reference, hypothesis, expected):
    assert errors(reference, hypothesis) == expected


SENTENCES = st.lists(st.sampled_from("sau sao năm hai mươi hòa hoà 25 paris ma mà".split()), max_size=12).map(" ".join)


@settings(max_examples=600)
@given(SENTENCES, SENTENCES)
def test_counts_are_jiwers_and_events_spell_the_hypothesis(reference, hypothesis):
    ours, theirs = align(Pair(reference, hypothesis)), jiwer.process_words(reference, hypothesis)
    for name in ("substitutions", "deletions", "insertions"):
        assert getattr(ours, name) == getattr(theirs, name)
    events, free = ours.events()
    placed = [*free, *((position, word) for position, _, heard in events for word in heard)]
    assert [word for _, word in sorted(placed, key=lambda item: item[0])] == hypothesis.split()


@given(st.text(), st.text())
def test_any_text_aligns_and_every_substitution_has_a_class(reference, hypothesis):
    assert {classify(*words, VIETNAMESE) for words in align(Pair(reference, hypothesis)).substituted} <= set(CATEGORIES)
    assert errors(reference, unicodedata.normalize("NFD", reference)) == []


def test_a_loop_is_runaway_but_numbers_read_aloud_are_not():
    assert align(Pair("anh ấy ở Paris", "anh ấy ở pa ri" + " từ chốn" * 30)).is_runaway
    assert not align(Pair("1979 và 1985", "một nghìn chín trăm bảy chín và một nghìn chín trăm tám lăm")).is_runaway


def test_the_largest_alignment_works_and_a_larger_one_is_refused():
    largest = align(Pair("ma " * (MAX_WORDS // 2), "mà " * MAX_WORDS))
    assert (largest.substitutions, largest.deletions, largest.insertions) == (MAX_WORDS // 2, 0, MAX_WORDS // 2)
    with pytest.raises(PidaError, match="line 2: 10,001 words"):
        align(Pair("ma", "a " * (MAX_WORDS + 1), origin="line 2"))
    with pytest.raises(PidaError, match="without a space"):
        align(Pair("a" + "\u0301\u0323" * 100_000, "a"))


@pytest.mark.parametrize(
    ("category", "pairs"),
    {
        "vowel": "sau>sao ta>tai tai>tao hoa>ha của>cổ chọi>trở lông>lâm",
        "tone": "ma>mà kĩ>kỳ môt>một",
        "consonant": "sử>xử bang>ban ma>bà tan>bang dài>giải",
        "foreign": "feet>phít paris>pari phít>feet café>cà 北京>bắc",
        "number": "40>bốn ba>3 3,5>35 %>phần ٦>sáu",
        "unrelated": "đi>ba tôi>anh mở>nữa nghiêng>nghiêg sinh>sing nhà><unk>",
        "orthographic": "hoà>hòa thuỷ>thủy kĩ>kỹ đaị>đại lựơng>lượng",
    }.items(),
)
def test_classes(category, pairs):
    assert {pair: classify(*pair.split(">", 1), VIETNAMESE) for pair in pairs.split()} == dict.fromkeys(
        pairs.split(), category
    )
