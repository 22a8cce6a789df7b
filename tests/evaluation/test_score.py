"""`pida score`, against sacreBLEU itself. The sample text is model-written."""

import csv
import json
import os
import random
import sys
import unicodedata

import pytest
import sacrebleu
from comet_stand_in import COMET_STAND_IN
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.significance import PairedTest

import pida_fairseq
from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.metrics import score_totals, sentence_statistics
from pida_fairseq.evaluation.scores import score_systems

WORDS = "the doctor gave her two tablets of aspirin and did not ask why, although 15 people saw it.".split()
TEXT = st.text(max_size=30) | st.text("ab 😀", max_size=30)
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


@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=4))
def test_any_text_scores_as_in_sacrebleu(pairs):
    references, hypotheses = map(list, zip(*pairs, strict=True))
    for name, metric in METRICS.items():
        rows = sentence_statistics(name, references, hypotheses)
        assert rows.tolist() == metric()._extract_corpus_statistics(hypotheses, [references])
        expected = metric().corpus_score(hypotheses, [references]).score
        assert score_totals(name, rows.sum(axis=0)) == pytest.approx(expected)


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
    baseline, better, *_ = (line for line in table.splitlines() if ".txt" in line)
    assert "*" not in baseline
    assert "100.00 (100.00-100.00)  0.001*" in better
    assert "tok:13a" in table


def test_scoring_needs_no_torch(pida, tmp_path):
    (path := tmp_path / "text").write_text("a b c d\n")
    imports = pida("score", "--reference", path, path, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "sacrebleu" in imports
    assert "torch" not in imports


# Takes comet-score's arguments and writes its JSON. A translation scores 1 if it is the reference, else 0.5.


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


REFERENCES = ["Take 5 mg of warfarin.", "The test was negative.", "Take 40 mg twice a day.", "Check the heart rates."]
SYSTEM = ["Take 5 g of warfarin.", "The test was positive.", "Take forty milligrams b.i.d.", "Check the pulse."]


def read_details(path, delimiter="\t"):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def test_a_wrong_unit_and_an_opposite_change_sentences_but_not_the_bare_counts(score, tmp_path):
    wrong, right = score(REFERENCES, SYSTEM, REFERENCES, options=["--json", "--details", tmp_path / "flagged.tsv"])
    assert (wrong["sentences_changed"], wrong["quantities_changed"], wrong["polarity_changed"]) == (2, 1, 1)
    assert (wrong["numbers_lost"], wrong["negations_lost"], right["sentences_changed"]) == (0, 0, 0)
    assert wrong["terms"] is wrong["terms_share"] is None
    rows = read_details(tmp_path / "flagged.tsv")
    assert [(row["line"], row["reason"], row["translation"]) for row in rows] == [
        ("1", "unit: 5 mg → 5 g", SYSTEM[0]),
        ("2", "opposite: negative → positive", SYSTEM[1]),
    ]


@pytest.mark.parametrize(
    ("name", "content", "kept"),
    [
        ("terms.txt", "\ufeffWarfarin\r\n\r\nheart-rate\r\ninsulin\r\nwar\r\n", 1),
        ("terms.tsv", "warfarin\nheart rate\tpulse\n", 2),
        ("terms.txt", "warfarin\nheart rate,pulse\nheart, failing\n", 2),
        ("terms.csv", 'warfarin;\n"heart rate";pulse\n', 2),
    ],
)
def test_terms_are_counted_where_the_reference_has_them(score, tmp_path, name, content, kept):
    (tmp_path / name).write_bytes(content.encode())
    options = ["--json", "--terms", tmp_path / name, "--details", tmp_path / "flagged.csv"]
    (summary,) = score(REFERENCES, SYSTEM, options=options)
    assert (summary["terms"], summary["terms_kept"], summary["terms_share"]) == (2, kept, kept / 2)
    reasons = [row["reason"] for row in read_details(tmp_path / "flagged.csv", ",")]
    assert reasons[2:] == ["term lost: heart-rate"] * (2 - kept)


def test_another_language_is_not_counted_but_its_terms_are(score, tmp_path):
    texts = ["Nehmen Sie 5 mg Warfarin nicht ein."], ["Nehmen Sie 5 g Warfarin ein."]
    (tmp_path / "terms").write_text("Warfarin\n")
    (summary,) = score(*texts, options=["--json", "--terms", tmp_path / "terms"])
    assert summary["sentences_changed"] is summary["numbers"] is summary["negations_lost"] is None
    assert summary["terms_share"] == 1
    table = score(*texts, options=[])
    assert "not counted" in table and "0 of" not in table
    assert score(*texts, options=["--json", "--target-lang", "en"])[0]["sentences_changed"] == 1


def test_details_stay_text_in_a_spreadsheet(score, tmp_path):
    cells = ["=1+1", "+5 g", "-5 g", "@SUM(A1)", "1/2", "5 May", '"Take, =2+2; 5 g', "Take 5 g"]
    score(["Take 7 mg."] * len(cells), cells, options=["--details", tmp_path / "flagged.tsv"])
    written = [row["translation"] for row in read_details(tmp_path / "flagged.tsv")]
    assert written == [f"'{cell}" for cell in cells[:6]] + cells[6:]


def test_details_never_replace_an_input(score, tmp_path):
    assert "also an input" in score(REFERENCES, SYSTEM, options=["--details", tmp_path / "1.txt"], ok=False)
    assert (tmp_path / "1.txt").read_text().splitlines() == SYSTEM


def test_python_gives_what_the_command_does(score):
    results = pida_fairseq.score(REFERENCES, iter(SYSTEM), REFERENCES, terms=["warfarin", ("heart rate", "pulse")])
    for result, summary in zip(results, score(REFERENCES, SYSTEM, REFERENCES), strict=True):
        assert (result.bleu.score, result.chrf.p) == (summary["bleu"], summary["p_chrf"])
        assert (result.sentences_changed, result.terms_share) == (summary["sentences_changed"], 1)
    assert results[0].flagged[0].changes[0].kind == "unit"
    assert pida_fairseq.score("Take 5 mg.", "Take 5 g.")[0].sentences_changed == 1


@pytest.mark.parametrize("arguments", [([], []), (["a"],), (["a"], [["a"]]), (["a"], ["a", "b"])])
def test_python_refuses_what_cannot_be_scored(arguments):
    with pytest.raises(PidaError):
        pida_fairseq.score(*arguments)
