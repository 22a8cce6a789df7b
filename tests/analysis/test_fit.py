"""`pida fit` and `pida compare`."""

import json
import os
import re
from dataclasses import asdict, replace

import numpy as np
import pytest
from noise_samples import SENTENCES
from random_sentences import references

import pida_fairseq
from pida_fairseq import Noise
from pida_fairseq.analysis.align import align
from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.analysis.realism import Realism, average_precision, measure_realism
from pida_fairseq.neighbours.catalogue import load_table
from pida_fairseq.noise.profile import Profile, load_profile
from pida_fairseq.noise.recogniser import Recogniser

KNOWN = Recogniser(
    case="dropped", punctuation="final_stop", tone_marks="hoà", final_i="i", numbers_read=0.6, syllable_error=0.06,
    syllable_rarity=1.6, deletion_share=0.2, insertion=0.006, repeat=0.003, bunching=0.5, foreign_error=0.6,
    foreign_rarity=1.5, foreign_respelled=0.55, foreign_near_miss=0.3, foreign_split=0.15, acronym_error=0.5,
    acronym_spelled=0.7, short_dropped=0.03,
)  # fmt: skip


def pairs_from(recogniser, count):
    said = references(count)
    return list(map(Pair, said, Noise(Profile("known", (recogniser,)))(said)))


def fit(pairs):
    return pida_fairseq.fit([pair.reference for pair in pairs], [pair.hypothesis for pair in pairs])


def write(path, pairs):
    rows = "".join(f"{pair.reference}\t{pair.hypothesis}\n" for pair in pairs)
    path.write_text("reference\thypothesis\n" + rows, encoding="utf-8")
    return path


def test_a_known_profile_comes_back():
    fitted = asdict(fit(pairs_from(KNOWN, 4000)).recognisers[0])
    del fitted["rate"]
    assert fitted.pop("word_split") < 0.05  # a name heard in pieces may look like one
    known = {name: getattr(KNOWN, name) for name in fitted}
    assert fitted == {name: v if isinstance(v, str) else pytest.approx(v, rel=0.15) for name, v in known.items()}


@pytest.mark.parametrize("name", ["whisper", "phowhisper", "wav2vec2"])
def test_a_hundred_pairs_are_enough_and_loops_do_not_lead(name):
    known = replace(load_profile(name).recognisers[0], syllable_error=0.06)
    pairs = pairs_from(known, 100)
    fitted = fit(pairs).recognisers[0]
    assert (fitted.case, fitted.punctuation) == (known.case, known.punctuation)
    assert fitted.syllable_error == pytest.approx(0.06, rel=0.3)
    faulty = [Pair(SENTENCES[0], "bác sĩ " * 100), Pair(SENTENCES[2], ""), Pair("", "ừ")]
    assert fit(pairs + faulty) == replace(fit(pairs), pairs_given=103)


def test_a_fitted_profile_makes_noise_at_its_rate_even_in_bad_audio(tmp_path):
    """Here many words' chances reach 1, which a plain average would miss."""
    bad = replace(KNOWN, syllable_error=0.25, syllable_rarity=2, bunching=0.9, deletion_share=0.05)
    said = references(1000)
    real = Noise(Profile("bad", (bad,))).corrupt(said)
    profile = pida_fairseq.fit(said, real.sentences)
    made = Noise(profile, seed=7).corrupt(said)
    assert made.misheard_words / made.spoken_words == pytest.approx(profile.rate, rel=0.06)
    assert made.misheard_words == pytest.approx(real.misheard_words, rel=0.1)
    profile.save(tmp_path / "bad.json")
    assert Noise(tmp_path / "bad.json", seed=7)(said) == made.sentences


def test_a_right_reading_is_not_fitted_as_a_mishearing():
    said = [f"BN uống {dose} mg ở UBND rồi về nhà" for dose in range(100)]
    profile = pida_fairseq.fit(said, Noise("wav2vec2", rate=0)(said))
    assert profile.rate < 0.01
    assert profile.recognisers[0].numbers_read > 0.95


def test_one_sentence_many_times_is_not_held_out_from_itself():
    assert fit([Pair("tôi ở nhà", "tôi ở nhá")] * 50).held_out is None


def test_what_the_pairs_do_not_show_comes_from_the_shipped_profile():
    fitted, shipped = fit([Pair("tôi ở nhà", "tôi ở nhà")]).recognisers[0], load_profile("wav2vec2").recognisers[0]
    assert (fitted.foreign_respelled, fitted.numbers_read) == (shipped.foreign_respelled, shipped.numbers_read)
    assert fitted.syllable_error == pytest.approx(shipped.syllable_error, rel=0.1)


def test_the_command_writes_a_profile_that_augment_reads(pida, tmp_path):
    pairs, profile = tmp_path / "pairs.tsv", tmp_path / "mine.json"
    printed = pida("fit", write(pairs, pairs_from(KNOWN, 100)), "-o", profile).stdout
    fitted, default = map(float, re.search(r"([\d.]+) fitted, ([\d.]+) for the default", printed).groups())
    assert fitted < default
    assert pida("augment", "--profile", profile, "--rate", 0, stdin="Hà Nội, nhé!").stdout == "hà nội nhé."
    assert "pairs.tsv" in pida("fit", pairs, "-o", pairs, ok=False).stderr


@pytest.mark.parametrize(
    ("row", "message"), [("It is late.\tit is late", "not Vietnamese"), ("Tôi ở nhà.\tI am home.", "hardly match")]
)
def test_the_wrong_columns_are_refused(pida, tmp_path, row, message):
    (tmp_path / "pairs.tsv").write_text(f"reference\thypothesis\n{row}\n", encoding="utf-8")
    assert message in pida("fit", tmp_path / "pairs.tsv", "-o", tmp_path / "out.json", ok=False).stderr


def test_average_precision_shares_ties():
    assert average_precision(np.array([3, 2, 2, 0]), np.array([1, 1, 0, 1])) == pytest.approx((1 + 2 / 3 + 3 / 4) / 3)


def test_realism_counts_words_that_a_draw_got_wrong_the_same_way():
    said = "tôi có 20 con mèo"
    drawn = [[Pair(said, "tôi có hai mươi con mèo")], [Pair(said, "tối có hai chục con mèo")]]
    realism = measure_realism([align(Pair(said, "tôi có hai mươi con mẹo"))], [[align(pair)] for [pair] in drawn])
    assert realism == Realism(pytest.approx((1 + 2 / 5) / 2), 2 / 3)


@pytest.mark.parametrize("name", ["whisper", "wav2vec2", "paper"])
def test_compare_names_the_profile_and_table_that_made_the_output(pida, tmp_path, name):
    said = references(60)
    pairs = write(tmp_path / "pairs.tsv", map(Pair, said, Noise(name, seed=5)(said)))
    result = json.loads(pida("compare", pairs, "--draws", 1, "--json").stdout)
    assert (result["best_profile"], result["best_table"]) == (name, "features" if name == "paper" else "confusion")
    own = next(profile for profile in result["profiles"] if profile["name"] == name)
    assert own["spoken_wer"] == pytest.approx(result["real"]["spoken_wer"], rel=0.35)


def test_compare_counts_syllables_heard_as_other_syllables(pida, tmp_path):
    first, *_, tenth = (word for word, _ in load_table("confusion").ranked("sau", 10))
    heard = [first, tenth, "nghiêng", "khuếch"]
    rows = [*(Pair("anh ấy sau này", f"anh ấy {word} này") for word in heard), Pair("hoà 4", "hòa bốn")]
    arguments = ["compare", write(tmp_path / "pairs.tsv", rows), "--profile", "mixed", "--table", "confusion"]
    result = json.loads(pida(*arguments, "--json").stdout)
    assert (result["substitutions"], result["tables"][0]["recall"]) == (4, {"1": 0.25, "5": 0.25, "50": 0.5})
    printed = pida(*arguments).stdout
    assert f"anh ấy {first} này" in printed
    assert printed.endswith("Best profile: mixed. Best table: confusion.\n")


def test_compare_needs_only_the_base_install_and_no_errors(pida, tmp_path):
    pairs = write(tmp_path / "pairs.tsv", [Pair("tôi ở nhà", "tôi ở nhà")])
    result = pida("compare", pairs, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    assert "tables cannot be compared" in result.stdout
    modules = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "rapidfuzz" in modules
    assert not modules & {"torch", "scipy", "statsmodels", "jinja2", "wordfreq", "faiss"}
