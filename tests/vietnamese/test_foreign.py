import json
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from paths import ROOT

from pida_fairseq.vietnamese.foreign import is_acronym, near_misses, respellings, spellings, split_misses
from pida_fairseq.vietnamese.respelling import say, windows
from pida_fairseq.vietnamese.syllable import parse

LIMITS = {respellings: 4, spellings: 3, near_misses: 3, split_misses: 2}
LATIN_WORDS = st.text("abcdefghijklmnopqrstuvwxyzaeiouéü", min_size=2, max_size=16)


def written(function, word):
    return [" ".join(words) for _, words in function(word)]


@pytest.mark.parametrize(
    ("function", "word", "expected"),
    [
        (respellings, "feet", "phít"),
        (respellings, "paracetamol", "pa ra xê ta môn"),
        (respellings, "Mike", "mai"),
        (respellings, "Mike", "mi kê"),
        (respellings, "Super-G", "xu pơ gi"),
        (spellings, "BBC", "bê bê xê"),
        (spellings, "BBC", "bi bi xi"),
        (spellings, "U.S", "u s"),
        (spellings, "ĐH", "đ h"),
        (near_misses, "amoxicillin", "amoxicilin"),
        (near_misses, "Vinson", "vincent"),
        (near_misses, "Cañitas", "canitas"),
        (split_misses, "Washington", "washing ton"),
        (split_misses, "Müller-Lyer", "muller lyer"),
    ],
)
def test_alternatives(function, word, expected):
    assert expected in written(function, word)


@pytest.mark.parametrize("word", "BBC bbc HIV hiv at&t dna mri U.S AT&T USD HĐH CSGT KCNA G".split())
def test_acronyms(word):
    assert is_acronym(word)


@pytest.mark.parametrize("word", [*"NASA nasa UNESCO WASHINGTON web Tom gym feet york rock 中文 H5N1".split(), ""])
def test_words_that_are_not_spelled(word):
    assert not is_acronym(word)


@pytest.mark.parametrize("function", LIMITS)
def test_case_and_unicode_form_change_nothing(function):
    assert function("Zürich") == function("ZÜRICH") == function("zu\u0308rich") != []


@pytest.mark.parametrize("function", LIMITS)
@pytest.mark.parametrize("word", ["", "中文", "🙂", "B12", "ab" * 5000], ids=lambda word: word[:4])
def test_nothing_to_say(function, word):
    assert function(word) == []


@settings(max_examples=400)
@given(LATIN_WORDS)
def test_any_latin_word_gets_legal_syllables_and_another_spelling(word):
    assert respellings(word)
    assert all(parse(syllable) for _, words in respellings(word) for syllable in words)
    assert near_misses(word)
    assert all(len(words) == 1 and words[0] != word for _, words in near_misses(word))
    assert all(len(words) > 1 for _, words in split_misses(word))


@settings(max_examples=200)
@given(st.text() | LATIN_WORDS | st.text("aeywhrĐß-'. ", max_size=8))
def test_any_string_gives_well_formed_alternatives(word):
    assert is_acronym(word) in (True, False)
    for function, limit in LIMITS.items():
        found = function(word)
        weights = [weight for weight, _ in found]
        assert len({words for _, words in found}) == len(found) <= limit
        assert weights == sorted(weights, reverse=True)
        assert not found or sum(weights) == pytest.approx(1)
        assert all(each.isalpha() and each.islower() for _, words in found for each in words)


def test_the_hash_seed_changes_nothing():
    program = (
        "from pida_fairseq.vietnamese.foreign import *\n"
        "print(ascii([f(w) for f in (respellings, near_misses, split_misses) for w in ('metformin', 'Vinson')]))"
    )
    outputs = {
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1


def test_the_fit_learns_a_made_up_language(tmp_path):
    onsets = {"b": "b", "d": "đ", "l": "l", "m": "m", "n": "n", "s": "x"}
    sounds = {
        letter + vowel: onset + rhyme
        for letter, onset in onsets.items()
        for vowel, rhyme in {"a": "ơ", "o": "ư", "u": "ê"}.items()
    }
    rows = [f"{a}{b},{sounds[a]}-{sounds[b]}\n" for a in sounds for b in sounds if a + b != "doba"]
    (tmp_path / "lexicon").mkdir()
    (tmp_path / "lexicon/foreign-words.csv").write_text("original,transliteration\n" + "".join(rows), "utf-8")
    script = ROOT / "scripts/data/fit_respelling.py"
    report = subprocess.check_output([sys.executable, script, tmp_path, "-o", tmp_path / "model.json"], text=True)
    assert "words right at the first guess: 1.000" in report
    model = json.loads((tmp_path / "model.json").read_bytes())
    assert [say(window, 0, model) for window in windows("doba")] == [("đư",), ("bơ",)]
