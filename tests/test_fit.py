"""`pida fit`, and the measures of realism."""

import random
from dataclasses import asdict, replace

import numpy as np
import pytest
from noise_samples import SENTENCES

from pida_fairseq import Noise
from pida_fairseq.analysis.fit import fit
from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.analysis.realism import Realism, average_precision, compare
from pida_fairseq.noise.profile import Profile, Recogniser, load_profile
from pida_fairseq.vietnamese.frequency import zipf_frequencies
from pida_fairseq.vietnamese.syllable import parse

KNOWN = Recogniser(
    case="dropped", punctuation="final_stop", tone_marks="hoà", final_i="i", numbers_read=0.6, syllable_error=0.06,
    syllable_rarity=1.6, deletion_share=0.2, insertion=0.006, repeat=0.003, bunching=0.5, foreign_error=0.6,
    foreign_rarity=1.5, foreign_respelled=0.55, foreign_near_miss=0.3, foreign_split=0.15, acronym_error=0.5,
    acronym_spelled=0.7,
)  # fmt: skip


def references(count):
    """Random syllables at their real frequencies, with a name, an acronym and a number in each sentence."""
    generator, frequencies = random.Random(1), zipf_frequencies()
    syllables = [word for word in frequencies if parse(word)]
    names = [word for word in frequencies if len(word) > 5 and word.isascii() and not parse(word)]
    words = generator.choices(syllables, [10 ** frequencies[word] for word in syllables], k=30 * count)
    sentences = []
    for start in range(0, len(words), 30):
        some = words[start : start + 30]
        some[5] = generator.choice(names[:200] if start % 60 else names).title() + ("", "ton")[start % 90 == 0]
        some[12] += ","
        some[15], some[24] = "".join(generator.sample("BCDFHNPRST", 3)), str(generator.randrange(2000))
        sentences.append(" ".join(some).capitalize()[0] + " ".join(some)[1:] + ".")
    return sentences


def pairs_from(recogniser, count):
    said = references(count)
    return list(map(Pair, said, Noise(Profile("known", (recogniser,)))(said)))


def test_a_known_profile_comes_back():
    fitted = asdict(fit(pairs_from(KNOWN, 4000))[0])
    assert fitted.pop("rate") == pytest.approx(0.1, abs=0.02)
    known = {name: getattr(KNOWN, name) for name in fitted}
    assert fitted == {name: v if isinstance(v, str) else pytest.approx(v, rel=0.15) for name, v in known.items()}


@pytest.mark.parametrize("name", ["whisper", "phowhisper", "wav2vec2"])
def test_a_hundred_pairs_are_enough_and_loops_do_not_lead(name):
    known = replace(load_profile(name).recognisers[0], syllable_error=0.06)
    pairs = pairs_from(known, 100)
    fitted, used = fit(pairs)
    assert (fitted.case, fitted.punctuation) == (known.case, known.punctuation)
    assert fitted.syllable_error == pytest.approx(0.06, rel=0.3)
    faulty = [Pair(SENTENCES[0], "bác sĩ " * 100), Pair(SENTENCES[2], ""), Pair("", "ừ")]
    assert fit(pairs + faulty) == (fitted, used)


def test_what_the_pairs_do_not_show_comes_from_the_shipped_profile():
    fitted, shipped = fit([Pair("tôi ở nhà", "tôi ở nhà")])[0], load_profile("wav2vec2").recognisers[0]
    assert (fitted.foreign_respelled, fitted.numbers_read) == (shipped.foreign_respelled, shipped.numbers_read)
    assert fitted.syllable_error == pytest.approx(shipped.syllable_error, rel=0.1)


def test_the_command_writes_a_profile_that_augment_reads(pida, tmp_path):
    pairs, profile = tmp_path / "pairs.tsv", tmp_path / "mine.json"
    rows = "".join(f"{pair.reference}\t{pair.hypothesis}\n" for pair in pairs_from(KNOWN, 100))
    pairs.write_text("reference\thypothesis\n" + rows, encoding="utf-8")
    pida("fit", pairs, "-o", profile)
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
    assert compare([Pair(said, "tôi có hai mươi con mẹo")], drawn) == Realism(pytest.approx((1 + 2 / 5) / 2), 2 / 3)
