"""`pida score`, against sacreBLEU itself. The sample text is model-written."""

import json
import os
import random
import sys
import unicodedata
from decimal import Decimal

import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.significance import PairedTest

from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.english_numbers import read_numbers
from pida_fairseq.evaluation.fidelity import COUNTS, fidelity_statistics
from pida_fairseq.evaluation.metrics import score_totals, sentence_statistics
from pida_fairseq.evaluation.scores import score_systems

WORDS = "the doctor gave her two tablets of aspirin and did not ask why, although 15 people saw it.".split()
METRICS = {"bleu": sacrebleu.BLEU, "chrf": sacrebleu.CHRF, "ter": sacrebleu.TER}


def sentences(count):
    draw = random.Random(0)
    return [" ".join(draw.choices(WORDS, k=draw.randint(4, 14))) for _ in range(count)]


def damaged(lines, rate, seed):
    draw = random.Random(seed)
    return [" ".join(draw.choice(WORDS) if draw.random() < rate else word for word in line.split()) for line in lines]


@pytest.fixture
def score(pida, tmp_path):
    """Run `pida score` on a reference and systems, each a list of lines or the bytes of a file."""

    def run(*texts, options=("--json",), **settings):
        paths = [tmp_path / f"{place}.txt" for place in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text if isinstance(text, bytes) else "".join(f"{line}\n" for line in text).encode())
        result = pida("score", "--reference", *paths, *options, **settings)
        if result.returncode:
            return result.stderr
        return json.loads(result.stdout) if "--json" in options else result.stdout

    return run


def test_scores_intervals_p_values_and_signatures_equal_sacrebleu(score):
    references = sentences(601)  # more than one chunk, and an odd count
    systems = [damaged(references, 0.3, 1), damaged(references, 0.29, 2), damaged(references, 0.1, 3)]
    ours = score(references, *systems, options=["--json", "--ter"])
    metrics = {name: metric(references=[references]) for name, metric in METRICS.items()}
    signatures, theirs = PairedTest(list(enumerate(systems)), metrics, None, test_type="bs")()
    for name, label in {"bleu": "BLEU", "chrf": "chrF2", "ter": "TER"}.items():
        for summary, result in zip(ours, theirs[label], strict=True):
            low, high = summary[f"{name}_interval"]
            assert summary[name] == pytest.approx(result.score, abs=1e-9)
            assert (high - low) / 2 == pytest.approx(result.ci, abs=1e-4)
            assert summary[f"p_{name}"] == pytest.approx(result.p_value)
            assert summary["signatures"][name] == signatures[label].format()
    assert ours[0]["p_bleu"] is None
    assert ours[1]["p_bleu"] > 0.05 > ours[2]["p_bleu"]


@given(st.lists(st.tuples(st.text(max_size=30), st.text(max_size=30)), min_size=1, max_size=4))
def test_any_text_scores_as_in_sacrebleu(pairs):
    references, hypotheses = map(list, zip(*pairs, strict=True))
    for name, metric in METRICS.items():
        totals = sentence_statistics(name, references, hypotheses).sum(axis=0)
        assert score_totals(name, totals) == pytest.approx(metric().corpus_score(hypotheses, [references]).score)


def test_identical_systems_are_not_significant(score):
    references = sentences(50)
    system = damaged(references, 0.3, 1)
    second = score(references, system, system)[1]
    assert second["p_bleu"] == second["p_chrf"] == 1


def test_one_sentence_proves_nothing():
    worse, better = score_systems(["he did not take the tablets"], [["she took it"], ["he did not take the tablets"]])
    assert better.summary(worse)["p_bleu"] == 1


def test_recordings_of_one_sentence_do_not_narrow_the_interval():
    references = sentences(40)
    system = damaged(references, 0.3, 1)
    (once,) = score_systems(references, [system])
    (thrice,) = score_systems(references * 3, [system * 3], ids=[str(n) for n in range(40)] * 3)
    assert thrice.summary(None)["bleu_interval"] == pytest.approx(once.summary(None)["bleu_interval"])


def test_empty_references_and_hypotheses_keep_rows_aligned(score):
    references = ["", "he took two tablets a day", "she did not ask why", ""]
    system = ["noise", "", "she did not ask why", ""]
    some, nothing = score(references, system, [""] * 4, options=["--json", "--ter"])
    assert some["bleu"] == pytest.approx(sacrebleu.corpus_bleu(system, [references]).score)
    assert (some["numbers_lost"], some["negations_lost"]) == (1, 0)
    assert (nothing["bleu"], nothing["chrf"], nothing["ter"]) == (0, 0, 100)


def test_a_byte_order_mark_crlf_and_decomposed_letters_change_nothing(score):
    lines = ["he took two\u2028tablets a day", "she did not\x85ask why in Huế"]
    saved = unicodedata.normalize("NFD", "\r\n".join(lines)).encode("utf-8-sig")
    assert score(lines, saved)[0]["chrf"] == 100


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ([["a", "b", "c"], ["a", "b"]], [], r"has 3 lines but"),
        ([["a", "b", "c"], ["a", "b"]], [], r"1.txt has 2"),
        ([[], []], [], "is empty"),
        ([["a"], "é\n".encode("cp1252")], [], "1.txt, line 1: not UTF-8"),
        ([["a " * 1001], ["a"]], ["--ter"], "too many for TER"),
        ([["a"], ["a"]], ["--comet"], "add --source"),
    ],
)
def test_bad_input_is_named(score, texts, options, message):
    assert message in score(*texts, options=options, ok=False)


def test_the_library_never_truncates():
    with pytest.raises(PidaError, match="2 references but 1"):
        score_systems(["a", "b"], [["a"]])


def test_the_table_marks_what_is_significant(score):
    references = sentences(50)
    table = score(references, damaged(references, 0.5, 1), references, options=[])
    baseline, better = (line for line in table.splitlines() if ".txt" in line)
    assert "*" not in baseline
    assert "100.00 (100.00-100.00)  0.001*" in better
    assert "tok:13a" in table


def test_scoring_needs_no_torch(pida, tmp_path):
    (path := tmp_path / "text").write_text("a b c d\n")
    imports = pida("score", "--reference", path, path, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "sacrebleu" in imports
    assert "torch" not in imports


# Takes comet-score's arguments and writes its JSON. A translation scores 1 if it is the reference, else 0.5.
COMET_STAND_IN = """
import argparse, json
parser = argparse.ArgumentParser()
for option in "-s", "-r", "--to_json", "--model", "--gpus":
    parser.add_argument(option, required=True)
parser.add_argument("-t", nargs="+")
parser.add_argument("--quiet", action="store_true")
args = parser.parse_args()
if args.model == "missing":
    raise KeyError("Model 'missing' not supported by COMET.")
rows = {t: [{"COMET": 1 if a == b else 0.5} for a, b in zip(open(t), open(args.r), strict=True)] for t in args.t}
json.dump(rows, open(args.to_json, "w"))
"""


def test_comet_goes_through_its_command(score, tmp_path):
    references = sentences(20)
    options = ["--json", "--comet", "--source", tmp_path / "0.txt"]
    environment = {**os.environ, "PATH": str(tmp_path)}
    assert "not on PATH" in score(references, references, options=options, env=environment, ok=False)
    (tmp_path / "comet-score").write_text(f"#!{sys.executable}{COMET_STAND_IN}")
    (tmp_path / "comet-score").chmod(0o755)
    worse, better = score(references, ["a\rb"] * 20, references, options=options, env=environment)
    assert (worse["comet"], better["comet"]) == (50, 100)
    assert better["p_comet"] < 0.05
    options += ["--comet-model", "missing"]
    assert "not supported" in score(references, references, options=options, env=environment, ok=False)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Twenty-five people and one hundred and three dogs", "25 103"),
        ("2.5 million, 2,500,000, two and a half million, two point five million", "2500000 " * 4),
        ("a million and a half, a hundred, two dozen, twelve hundred", "1500000 100 24 1200"),
        ("between one hundred and two hundred", "100 200"),
        ("one billion two hundred million and six", "1200000006"),
        ("five, six and seven eight", "5 6 7 8"),
        ("COVID-19 rose 3.50% at 10:30 on the 21st, or twenty-first", "19 3.5 10 30 21 21"),
        ("a two-year-old took .5mg in 1990,2000", "2 0.5 1990 2000"),
        ("at that point two men left", "2"),
        ("millions of people, someone often", ""),
        ("٦ ² 😀 一 " + "1234567890" * 4, "6 " + "1234567890" * 4),
    ],
)
def test_numbers_are_read_by_value(text, values):
    assert read_numbers(text) == [Decimal(value) for value in values.split()]


@pytest.mark.parametrize(
    ("reference", "hypothesis", "expected"),
    [
        ("Take 2 tablets for 1,000 days.", "take two tablets for a thousand days", {"numbers": 2}),
        ("&#91;It&#39;s fine&#93;", "[It's fine]", {}),
        ("Take 15 mg.", "Take 50 mg.", {"numbers": 1, "numbers_lost": 1, "numbers_invented": 1}),
        ("Take one tablet.", "Take tablets.", {"numbers": 1, "numbers_lost": 1}),
        ("5 by 5", "5", {"numbers": 2, "numbers_lost": 1}),
        ("On May 1, one of us left.", "On the first of May, somebody left.", {"numbers": 1}),
        ("No one came.", "Nobody came.", {"negations": 1}),
        ("It isn’t safe.", "It is not safe.", {"negations": 1}),
        ("It cannot be.", "It can &apos;t be .", {"negations": 1}),
        ("Do not drive.", "Drive.", {"negations": 1, "negations_lost": 1}),
        ("Note the knot at No. 5.", "Never note the knot at number 5.", {"numbers": 1, "negations_invented": 1}),
    ],
)
def test_numbers_and_negations_lost_and_invented(reference, hypothesis, expected):
    (row,) = fidelity_statistics([reference], [hypothesis])
    assert {name: count for name, count in zip(COUNTS, row, strict=True) if count} == expected


NUMBER_PIECES = "one twenty first hundred million point five and a half 1,000 .5 - , no n't ٦".split()


@given(st.lists(st.sampled_from(NUMBER_PIECES) | st.text(max_size=4)).map(" ".join))
def test_a_copy_of_the_reference_loses_and_invents_nothing(text):
    (row,) = fidelity_statistics([text], [text])
    assert not np.any(row[[1, 2, 4, 5]])
