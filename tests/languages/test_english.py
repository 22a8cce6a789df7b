"""English, as it ships. The sentences are model-written."""

import json
import pickle
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from noise_samples import ANY_LINE, ENGLISH, SENTENCES, draws, profile_file

from pida_fairseq import Noise, PidaError, analyze, fit
from pida_fairseq.languages.registry import load_language
from pida_fairseq.neighbours.catalogue import load_table

LANGUAGE = load_language("en")
PERFECT = Noise("wav2vec2", rate=0, language="en")
NOISES = [Noise(rate=rate, k=k, language="en") for rate, k in ((0.05, 1), (0.4, 50), (1, 5))]
MEANT = """not No never don't Can’t n't without unable painless hypotension hypokalaemia non-steroidal two fifteen fifty
    first half twice mg tablets hours before AFTER stop increase left (not) n\u00adot""".split()
NEAR_MISSES = """knot know note now too for ate won't able possible legal tension hour's lift stomp tablet's sex-linked
    Kirchberg Nottingley Tenwick Twohig MGX""".split()
SIGNED = ["500mg", "0 , 5 ml", "HIV (-)", "> 7", "&lt; 5", "3.5%", "1 / 2", "10 - 6", "Rh-", "-7°C", "1,250", "Na+"]


def meaning_of(text):
    tokens = re.findall(r"[^\W\d_]+(?:['’][^\W\d_]+)*|[\d<>+%]|\(-\)|&[lg]t;", text.replace("\u00ad", ""))
    keys = map(LANGUAGE.key, tokens)
    return [key for key in keys if key in LANGUAGE.never_in_names or not key[0].isalpha() or key.startswith("hypo")]


@given(st.sampled_from(NOISES), st.lists(st.sampled_from(MEANT + NEAR_MISSES), max_size=10))
def test_meaningful_words_stay_exactly_at_any_rate(noise, words):
    sentence = " ".join(words)
    assert all(meaning_of(noisy) == meaning_of(sentence) for noisy in draws(noise, sentence, 40))


PERFECT_MIXTURE = Noise(rate=0, language="en")


@given(st.sampled_from(NOISES), st.lists(st.sampled_from(SIGNED + NEAR_MISSES), max_size=8))
def test_expressions_are_said_as_a_perfect_recogniser_says_them(noise, words):
    perfect, noisy = (draws(one, " and ".join(words), 40) for one in (PERFECT_MIXTURE, noise))
    assert list(map(meaning_of, noisy)) == list(map(meaning_of, perfect))


@given(st.lists(ANY_LINE, max_size=4))
def test_any_text_keeps_its_lines_and_can_be_aligned(lines):
    noisy = NOISES[1](lines)
    assert [bool(line.strip()) for line in noisy] == [bool(line.strip()) for line in lines]
    assert analyze([*ENGLISH * 3, *lines], [*ENGLISH * 3, *noisy], language="en").sentences == 3 * len(ENGLISH) + len(
        lines
    )


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Take 500mg, then 1 g.", "take five hundred milligrams then one gram"),
        ("(2.05%)", "two point zero five percent"),
        ("5-10 mg/kg", "five to ten milligrams per kilogram"),
        ("-7°C", "minus seven degrees celsius"),
        ("$1 or $5 million", "one dollar or five million dollars"),
        ("in 1995, by 1905, since 1900", "in nineteen ninety five by nineteen oh five since nineteen hundred"),
        ("(No. 7) or no. 12. No. Stop.", "no. seven or no. twelve no stop"),
        ("the 21st of 12,000", "the twenty first of twelve thousand"),
    ],
)
def test_numbers_are_read(written, said):
    assert set(draws(PERFECT, written, 20)) == {said}


@pytest.mark.parametrize(
    "written",
    "3,5|0 , 5 mg|10:30|10-6|10 - 6|1/2|120/80|007|.5|1 000|5m|b12|covid-19|(-)|rh-|na+|> 7|&lt; 5|5 ± 2|mg/kg|- 7|٦|"
    "5' 3\"|don &apos;t|do n't".split("|"),
)
def test_what_is_in_doubt_stays_as_written(written):
    assert PERFECT([f"Give {written} now."]) == [f"give {written} now"]


def test_a_negation_survives_tokenisation():
    for negated in ("don &apos;t", "can &apos;t", "won &apos;t", "n't"):
        assert all(negated in noisy for noisy in draws(NOISES[2], f"we {negated} operate here ."))


def test_words_are_misheard_as_sound_alikes():
    for said, heard in (("their", "there"), ("patients", "patience"), ("sea", "see"), ("the", "a")):
        assert heard in dict(load_table("confusion", LANGUAGE).ranked(said, 5))


def test_names_are_misheard_as_near_misses_words_and_pieces():
    heard = set(draws(Noise("whisper", rate=0.1, language="en"), "Bluebirk", 600))
    assert {"Bluebird", "Blue Birk"} <= heard
    assert any(LANGUAGE.kind(name) == "foreign" and name != "Bluebirk" for name in heard)


@pytest.mark.parametrize("profile", ["mixed", "whisper", "owsm", "wav2vec2"])
def test_a_rate_is_roughly_kept(profile):
    noisy = Noise(profile, rate=0.1, language="en").corrupt(ENGLISH * 30)
    assert 0.06 < noisy.misheard_words / noisy.spoken_words < 0.11  # the sample's words are commoner than most


def test_it_needs_no_extra_and_vietnamese_loads_none_of_it(tmp_path):
    barred = "import sys; sys.modules.update(dict.fromkeys('wordfreq phonemizer scipy torch'.split()))"
    code = f"""{barred}; from pida_fairseq import Noise
Noise()(['có 5 người']); assert not [name for name in sys.modules if 'languages.spaced' in name or 'num2words' in name]
print(*Noise('wav2vec2', rate=0, language='en')(['I have 5.']))"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=tmp_path)
    assert (result.stdout, result.stderr) == ("i have five\n", "")


def test_naming_vietnamese_changes_nothing_and_noise_pickles():
    assert Noise(language="vi_VN")(SENTENCES) == Noise()(SENTENCES)
    assert pickle.loads(pickle.dumps(NOISES[1]))(ENGLISH) == NOISES[1](ENGLISH)
    assert NOISES[1].signature.startswith("language:en|profile:mixed|") and "language" not in Noise().signature


@pytest.mark.parametrize(
    ("code", "cause"),
    [("zh", "Chinese is written without"), ("ja", "spaces"), ("th_TH", "spaces"), ("xx", "one of vi")],
)
def test_languages_that_cannot_be_had(code, cause):
    with pytest.raises(PidaError, match=cause):
        Noise(language=code)


def test_files_of_another_language_are_refused(tmp_path):
    load_table("confusion", LANGUAGE).save(table := tmp_path / "english.npz")
    english = profile_file(tmp_path, version=2, language="en", base="owsm")
    assert Noise(english, table=table, language="en")(ENGLISH) == Noise("owsm", language="en")(ENGLISH)
    for options in ({"table": table}, {"profile": english}):
        with pytest.raises(PidaError, match="for English, not Vietnamese"):
            Noise(**options)
    for options in ({"table": load_table("confusion")}, {"profile": profile_file(tmp_path, base="whisper")}):
        with pytest.raises(PidaError, match="for Vietnamese, not English"):
            Noise(**options, language="en")


def test_augment_finds_the_column_and_refuses_another_language(pida):
    table = "".join(f"{vi}\t{en}\n" for vi, en in zip(SENTENCES[:40], ENGLISH, strict=False))
    rows = [line.split("\t") for line in pida("augment", "--language", "en", stdin=table).stdout.splitlines()]
    assert list(zip(*rows, strict=True)) == [tuple(SENTENCES[:40]), tuple(Noise(language="en")(ENGLISH[:40]))]
    assert "not English" in pida("augment", "--language", "en", stdin="\n".join(SENTENCES), ok=False).stderr
    assert "--language" in pida("augment", stdin="\n".join(ENGLISH), ok=False).stderr


@pytest.mark.parametrize(
    "other",
    [
        "Der Arzt hat gesagt, dass ich die Tabletten nach dem Essen nehmen soll.",
        "Le médecin a dit que je dois prendre les comprimés après le repas.",
        "Врач сказал, что таблетки нужно принимать после еды.",
        "医生说我应该饭后吃药",
        SENTENCES[0],
    ],
)
def test_other_prose_is_refused_but_a_list_is_not(other):
    for refuse in (LANGUAGE.require, LANGUAGE.refuse_other_prose):
        with pytest.raises(PidaError, match="not English"):
            refuse([other], "it", "")
    LANGUAGE.refuse_other_prose(["enoxaparin 40 mg", "metoprolol", "Amlodipine, Losartan", "120/80"], "it", "")


def test_analysis_reads_numbers_and_classes_errors_by_pronunciation():
    said = ["We gave the ship 105 mg in 1995.", "We're sure the bat and the window of Kirchberg weigh 15 kg."]
    heard = ["we gave the sheep one hundred and five milligrams in nineteen ninety five"]
    heard += ["were sure the pat and the cat of kirkberg weigh fifty kilograms"]
    result = analyze(said, heard, language="en")
    classes = {(word, category) for category, word, _ in result.confusions}
    assert {("ship", "vowel"), ("bat", "consonant"), ("window", "unrelated"), ("kirchberg", "foreign")} <= classes
    assert result.spoken_errors == 6
    assert [(change.reference, change.hypothesis) for change in result.changed_quantities] == [
        ("15 kg", "fifty kilograms")
    ]
    with pytest.raises(PidaError, match="is English, not Vietnamese"):
        analyze(said, heard)


@given(st.integers(0, 10**10), st.integers(0, 1))
def test_a_number_in_words_has_its_value(number, dialect):
    assert LANGUAGE.phonology.number_value(LANGUAGE.speak(str(number), dialect).split()) == number


def test_a_fit_finds_the_recogniser_and_records_the_language(pida, tmp_path):
    said = ENGLISH * 10
    noisy = Noise("wav2vec2", rate=0.15, language="en").corrupt(said)
    heard, rate = noisy.sentences, noisy.misheard_words / noisy.spoken_words
    fitted = fit(said, heard, language="en")
    assert (fitted.recognisers[0].case, fitted.rate) == ("dropped", pytest.approx(rate, abs=0.02))
    fitted.save(profile := tmp_path / "mine.json")
    assert json.loads(profile.read_text()).items() >= {"version": 2, "language": "en"}.items()

    rows = "".join(f"{reference}\t{hypothesis}\n" for reference, hypothesis in zip(said[:90], heard, strict=False))
    (pairs := tmp_path / "pairs.tsv").write_text("reference\thypothesis\n" + rows, encoding="utf-8")
    options = "--profile", "whisper", profile, "--table", "confusion", "--draws", 1
    comparison = json.loads(pida("compare", pairs, "--language", "en", *options, "--json").stdout)
    assert comparison["best_profile"] == str(profile) and comparison["tables"][0]["recall"]["5"] > 0.7
    pida("analyze", pairs, "--language", "en", "--html", tmp_path / "page.html")
    assert "ɪ" in (tmp_path / "page.html").read_text(encoding="utf-8")
