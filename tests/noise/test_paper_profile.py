import math
from collections import Counter

import numpy as np
import pytest
from noise_samples import SENTENCES, draws, words_of

from pida_fairseq import Noise
from pida_fairseq.neighbours.catalogue import load_table
from pida_fairseq.noise.profile import load_profile


def is_near(count, total, share):
    return abs(count - total * share) <= 4 * math.sqrt(total * share * (1 - share)) + 1e-6


@pytest.mark.parametrize(("rate", "k", "temperature"), [(None, 5, 0.5), (0.3, 3, 0.02), (1, 10, 1.0), (0.5, 1, 0.3)])
def test_rate_deletions_and_neighbours_are_the_ones_asked_for(rate, k, temperature):
    total = 20 * 5000
    heard = Counter(words_of(draws(Noise("paper", k, temperature, rate), "không " * 20, 5000)))
    deleted, marked = total - heard.total(), total - heard.pop("không", 0)
    assert is_near(marked, total, 0.0862 if rate is None else rate)
    assert is_near(deleted, marked, load_profile("paper").recognisers[0].deletion_share)
    table = load_table("features")
    row = table.rows["không"]
    weights = np.exp(table.scores[row, :k].astype(float) / temperature)
    expected = dict(zip((table.words[at] for at in table.neighbours[row, :k]), weights / weights.sum(), strict=True))
    assert heard.keys() == expected.keys()
    assert all(is_near(heard[word], marked - deleted, share) for word, share in expected.items())


def test_words_are_marked_independently():
    rows = [row.split() for row in draws(Noise("paper", rate=0.3), "nhà " * 8, 20000)]
    wrong = np.array([[word != "nhà" for word in row] for row in rows if len(row) == 8])
    assert np.abs(np.corrcoef(wrong.T) - np.eye(8)).max() < 0.035


def test_substitutes_keep_case_and_punctuation():
    rows = [row.split() for row in draws(Noise("paper", rate=1), 'HÀ Hà "Tôi (năm)')]
    for upper, title, quoted, bracketed in (row for row in rows if len(row) == 4):
        assert upper.isupper() and upper != "HÀ"
        assert title.istitle() and title != "Hà"
        assert quoted[0] == '"' and quoted.istitle()
        assert bracketed[0] + bracketed[-1] == "()" and bracketed != "(năm)"


def test_every_syllable_of_a_marked_compound_is_replaced():
    rows = set(draws(Noise("paper", rate=1), "Huyết_áp", 1000)) - {"Huyết_áp"}
    firsts, seconds = ({row.split("_")[at] for row in rows} for at in (0, 1))
    assert firsts == {word.title() for word, _ in load_table("features").ranked("huyết", 5)}
    assert seconds == {word for word, _ in load_table("features").ranked("áp", 5)}


def test_numbers_and_names_are_only_ever_deleted():
    assert set(words_of(draws(Noise("paper", rate=1), "1975 Johnson ,"))) == {"1975", "Johnson", ","}


def test_rate_0_changes_nothing():
    assert Noise("paper", rate=0)(SENTENCES) == SENTENCES
