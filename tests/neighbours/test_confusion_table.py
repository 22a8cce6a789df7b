"""The `confusion` and `frequent` tables."""

import random
from collections import Counter

import numpy as np
import pytest

from pida_fairseq.analysis.align import align
from pida_fairseq.analysis.mishearings import count_mishearings
from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.languages.registry import load_language
from pida_fairseq.neighbours import confusion, frequent
from pida_fairseq.neighbours.catalogue import load_table
from pida_fairseq.vietnamese.frequency import zipf
from pida_fairseq.vietnamese.syllable import compose, legal_syllables, parse


def top(table, word, count=5):
    return [neighbour for neighbour, _ in table.ranked(word)[:count]]


@pytest.mark.parametrize("name", ["confusion", "frequent"])
def test_every_legal_syllable_has_fifty_other_syllables(name):
    table = load_table(name)
    assert set(table.words) == set(map(compose, legal_syllables()))
    with_itself = np.sort(np.column_stack([table.neighbours, np.arange(len(table.words))]))
    assert with_itself.shape[1] == 51
    assert np.diff(with_itself).all()
    assert (np.diff(table.scores) <= 0).all()


@pytest.mark.parametrize(("said", "heard"), [("sau", "sao"), ("ma", "mà"), ("sử", "xử"), ("bang", "ban"), ("da", "ra")])
def test_well_known_confusions_are_in_the_top_five(said, heard):
    assert heard in top(load_table("confusion"), said)


def test_the_shipped_table_is_what_the_shipped_model_gives():
    """Fails when the parser or the frequencies change: run scripts/data/build_confusion.py."""
    shipped, rebuilt = load_table("confusion"), confusion.build(confusion.Model.shipped(), {}, load_language())
    assert rebuilt.words == shipped.words
    assert (rebuilt.neighbours == shipped.neighbours).mean() > 0.999  # near ties may fall either way
    assert np.abs(rebuilt.scores - shipped.scores).max() <= 1 / 64


def test_scores_at_half_temperature_are_the_fitted_probabilities():
    counts = {("ma", "mà"): 6000, ("ma", "ba"): 3000, ("ma", "khuỷnh"): 1000}  # the last is not in wordfreq
    ranked = confusion.build(
        confusion.adapt(confusion.Model.shipped(), counts, load_language()), {}, load_language()
    ).ranked("ma")[:3]
    assert {word: np.exp(score / 0.5) for word, score in ranked} == pytest.approx(
        {"mà": 0.6, "ba": 0.3, "khuỷnh": 0.1}, abs=0.015
    )


def test_only_mishearings_of_syllables_are_counted():
    rows = [
        ("anh sau hoà 40 feet đi", "anh sao hòa bốn mươi phít đi"),
        ("con ma", "con mà" + " ừ" * 20),
        ("Thuỷ", "thúy"),
    ]
    assert count_mishearings(align(Pair(*row)) for row in rows) == {("sau", "sao"): 0.4, ("thủy", "thúy"): 1}


def test_a_few_hundred_pairs_teach_a_habit_and_keep_the_rest(pida, tmp_path):
    """This recogniser writes h for v, as no shipped one does. The table must expect it of syllables it never saw."""
    shipped = load_table("confusion")
    common = set(shipped.words[:2500])
    habit = {word: compose(parse(word)._replace(onset="h")) for word in sorted(common) if parse(word).onset == "v"}
    habit = [(said, heard) for said, heard in habit.items() if heard in common]
    rows = random.Random(0).choices(habit[::2], k=200)
    lines = ["reference\thypothesis", *(f"anh {said} rồi\tanh {heard} rồi" for said, heard in rows)]
    (tmp_path / "pairs.tsv").write_text("\n".join(lines), encoding="utf-8")
    pida("build-table", "--pairs", "pairs.tsv", "-o", "mine.npz", cwd=tmp_path)

    mine = load_table(tmp_path / "mine.npz")
    before, after = (
        np.mean([top(table, said, 1) == [heard] for said, heard in habit[1::2]]) for table in (shipped, mine)
    )
    assert before < 0.1 < 0.8 < after
    assert "sao" in top(mine, "sau")
    assert mine.provenance["fitted on"] == ["pairs.tsv"]


def test_without_pairs_the_shipped_table_is_written(pida, tmp_path):
    pida("build-table", "--encoder", "confusion", "-o", tmp_path / "table.npz")
    assert load_table(tmp_path / "table.npz").digest == load_table("confusion").digest


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--pairs english.tsv -o out.npz", "no Vietnamese syllable"),
        ("--pairs english.tsv -o english.tsv", "also an input"),
        ("--encoder features --pairs english.tsv -o out.npz", "takes no --pairs"),
        ("--dialect vie-s -o out.npz", "--dialect needs --encoder xphonebert"),
        ("--encoder xphonebert --dialect hue -o out.npz", "no dialect 'hue'"),
        ("--encoder xphonebert -o absent/out.npz", "cannot write"),
    ],
)
def test_mistakes_get_one_line_and_write_nothing(pida, tmp_path, arguments, message):
    (tmp_path / "english.tsv").write_text("reference\thypothesis\ntheir house\tthere mouse\n")
    assert message in pida("build-table", *arguments.split(), ok=False, cwd=tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["english.tsv"]


def test_the_baseline_draws_by_frequency_alone_and_is_seeded():
    table = load_table("frequent")
    assert table.digest == frequent.build(load_language()).digest
    assert np.ptp(table.scores) == 0
    drawn = Counter(table.neighbours[:, :5].ravel().tolist())
    frequencies = np.array([10 ** zipf(word) for word in table.words[:4000]])
    assert np.corrcoef(frequencies, [drawn[row] for row in range(4000)])[0, 1] > 0.99
