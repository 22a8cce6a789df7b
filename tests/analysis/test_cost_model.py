"""The mixed model of what each class of error costs."""

import json
import random

import numpy as np
import pytest

from pida_fairseq.analysis.impact import PAPER, TERMS, Observation, fit_cost

PLANTED = {**PAPER, "number": 30.0, "unrelated": 0.0}


def simulate(sentences, systems=("a", "b"), seed=0):
    """The sentence's own effect is three times the noise, so only a fit that uses it gets narrow intervals."""
    rng = np.random.default_rng(seed)
    rows = []
    for sentence in range(sentences):
        own, length = rng.normal(0, 9), rng.integers(10, 40)
        for system in systems:
            rates = {term: rng.poisson(0.6) / length for term in TERMS}
            expected = sum(PLANTED[term] * rate for term, rate in rates.items()) + 2 * (system == "b")
            rows.append(Observation(system, str(sentence), rates, expected + own + rng.normal(0, 3)))
    return rows


@pytest.mark.parametrize(
    ("systems", "model", "widest"), [("ab", "linear mixed effects", 25), ("a", "least squares", 60)]
)
def test_planted_coefficients_are_recovered(systems, model, widest):
    cost = fit_cost(simulate(400, systems))
    assert cost.model.startswith(model)
    assert cost.notes == []
    for term, fit in cost.coefficients.items():
        assert abs(fit.estimate - PLANTED[term]) < 0.8 * (fit.high - fit.low) < 0.8 * widest
    assert cost.coefficients["vowel"].p < 0.001 < cost.coefficients["unrelated"].p
    assert {name: round(fit.estimate) for name, fit in cost.systems.items()} == dict.fromkeys(systems[1:], 2)


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        (simulate(10), "20 usable rows"),
        ([row._replace(delta_ter=0.0) for row in simulate(30)], "never change the TER"),
        ([row._replace(rates={**row.rates, "tone": row.rates["vowel"]}) for row in simulate(30)], "told apart"),
        ([row._replace(delta_ter=row.delta_ter * 1e200) for row in simulate(30)], "did not converge"),
    ],
)
def test_no_figures_are_given_without_a_sound_fit(rows, note):
    cost = fit_cost(rows)
    assert (cost.model, cost.coefficients) == (None, {})
    assert note in cost.notes[0]


def test_a_class_that_never_occurs_is_left_out_and_named():
    cost = fit_cost([row._replace(rates={**row.rates, "number": 0}) for row in simulate(40)])
    assert set(TERMS) - set(cost.coefficients) == {"number"}
    assert "number (0)" in cost.notes[0]


def test_the_command_finds_what_a_word_for_word_translator_loses(pida, tmp_path):
    """A wrong vowel spoils its word's translation, so it costs 100 points; a wrong tone spoils nothing."""
    rng = random.Random(0)
    english = {"sau": "after", "sao": "star", "ma": "ghost", "mà": "ghost"}
    references = [rng.choices(["sau", "ma"], k=rng.randint(8, 14)) for _ in range(60)]
    for system in "ab":
        lines = ["id\treference\thypothesis\ttranslation\tclean_translation\thypothesis_translation"]
        for number, said in enumerate(references):
            heard = [{"sau": "sao", "ma": "mà"}[word] if rng.random() < 0.2 else word for word in said]
            clean, noisy = ([english[word] for word in words] for words in (said, heard))
            noisy += ["um"] * (rng.random() < 0.2)
            lines.append("\t".join([str(number), *map(" ".join, (said, heard, clean, clean, noisy))]))
        lines += ["60\t\từ\tyes\t\tyes", "61\tma\tmà\tghost\tghost\t" + "loop " * 301]
        (tmp_path / f"{system}.tsv").write_text("\n".join(lines), encoding="utf-8")
    (tmp_path / "c.tsv").write_text("reference\thypothesis\nma\tma\n")

    result = pida("analyze", "a.tsv", "b.tsv", "c.tsv", "--json", "--html", "page.html", cwd=tmp_path)
    cost = json.loads(result.stdout)["cost"]
    assert (cost["rows"], cost["model"], result.stderr) == (120, "linear mixed effects", "")
    assert {term: fit["estimate"] for term, fit in cost["coefficients"].items()} == pytest.approx(
        {"vowel": 100, "tone": 0}, abs=10
    )
    assert "c is left out" in cost["notes"][0]
    assert cost["notes"][1].endswith("300 words: 4")
    assert (tmp_path / "page.html").read_text(encoding="utf-8").count('class="interval"') == 2
    assert "95% interval" in pida("analyze", "a.tsv", cwd=tmp_path).stdout
