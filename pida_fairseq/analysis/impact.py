"""What each class of error costs a translation: the paper's linear mixed-effects model of ΔTER."""

import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from tqdm import tqdm

from pida_fairseq.analysis.align import align
from pida_fairseq.analysis.classify import CATEGORIES, classify
from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.errors import PidaError, require
from pida_fairseq.languages.protocol import Language

if TYPE_CHECKING:
    import numpy as np

TRANSLATIONS = ("translation", "clean_translation", "hypothesis_translation")
COLUMNS = ("id", *TRANSLATIONS)
TERMS = (*(category for category in CATEGORIES if category != "orthographic"), "deletions", "insertions")
# Nguyen et al. 2026. It has no `number` class, and found `unrelated` not significant.
PAPER = {"vowel": 97.66, "consonant": 71.84, "tone": 79.12, "foreign": 58.82, "deletions": 133.95, "insertions": 127.51}
MAX_TRANSLATION_WORDS = 300  # past this, TER takes many seconds a row, and the translator has probably looped
_FEWEST_ROWS = 30
_FEW_ROWS_FOR_A_TERM = 10


class Observation(NamedTuple):
    system: str
    sentence: str
    rates: Mapping[str, float]  # each term's count over the reference's length
    delta_ter: float  # in TER points


@dataclass(frozen=True)
class Coefficient:
    estimate: float
    low: float  # the 95% interval
    high: float
    p: float


@dataclass
class Cost:
    rows: int = 0
    model: str | None = None  # None if nothing could be fitted; the notes say why
    coefficients: dict[str, Coefficient] = field(default_factory=dict)
    systems: dict[str, Coefficient] = field(default_factory=dict)  # beside the first recogniser
    notes: list[str] = field(default_factory=list)


def estimate_cost(systems: Mapping[str, Sequence[Pair]], language: Language) -> Cost | None:
    """Fit the model to the recognisers whose pairs come with translations; None if none has its own translated."""
    missing = {name: [key for key in TRANSLATIONS if key not in pairs[0].columns] for name, pairs in systems.items()}
    if all(set(TRANSLATIONS[1:]) <= set(columns) for columns in missing.values()):
        return None
    try:
        require("statsmodels", "report")
    except PidaError as error:
        return Cost(notes=[str(error)])
    notes = [f"{name} is left out: it has no column {' or '.join(keys)}" for name, keys in missing.items() if keys]
    rows = [(name, pair) for name, pairs in systems.items() if not missing[name] for pair in pairs]
    ter = _sentence_ter()
    observed = [_observe(name, pair, ter, language) for name, pair in tqdm(rows, desc="TER", disable=None, leave=False)]
    if unusable := observed.count(None):
        reasons = f"an empty reference, a runaway hypothesis or a translation of over {MAX_TRANSLATION_WORDS} words"
        notes.append(f"rows left out for {reasons}: {unusable:,}")
    cost = fit_cost([observation for observation in observed if observation])
    cost.notes[:0] = notes
    return cost


def _sentence_ter() -> Callable[[str, str], float]:
    from sacrebleu.metrics import TER

    metric = TER()
    return cache(lambda output, reference: metric.sentence_score(output, [reference]).score)


def _observe(system: str, pair: Pair, ter: Callable[[str, str], float], language: Language) -> Observation | None:
    reference, clean, noisy = (pair.columns[name] for name in TRANSLATIONS)
    alignment = align(pair, language)
    if not alignment.reference or not reference.strip() or alignment.is_runaway:
        return None
    if max(len(text.split()) for text in (reference, clean, noisy)) > MAX_TRANSLATION_WORDS:
        return None
    counts = Counter(classify(*words, language) for words in alignment.substituted)
    counts.update(deletions=alignment.deletions, insertions=alignment.insertions)
    rates = {term: counts[term] / len(alignment.reference) for term in TERMS}
    sentence = pair.columns.get("id", "").strip() or " ".join(alignment.reference)
    return Observation(system, sentence, rates, ter(noisy, reference) - ter(clean, reference))


def fit_cost(observations: Sequence[Observation]) -> Cost:
    """ΔTER ~ each term's rate + the recogniser, with a random intercept for each sentence."""
    import numpy as np  # here, so that an analysis without translations starts sooner

    cost = Cost(rows=len(observations))
    if cost.rows < _FEWEST_ROWS:
        cost.notes.append(f"too little data: {cost.rows} usable rows, and the model needs at least {_FEWEST_ROWS}")
        return cost
    rows_with = {term: sum(row.rates[term] > 0 for row in observations) for term in TERMS}
    terms = [term for term in TERMS if rows_with[term]]
    systems = list(dict.fromkeys(row.system for row in observations))[1:]
    design = np.array(
        [[*(row.rates[term] for term in terms), *(row.system == name for name in systems), 1] for row in observations],
        float,
    )
    response = np.array([row.delta_ter for row in observations])
    if not terms or np.ptp(response) == 0:
        cost.notes.append("too little data: the recogniser makes no errors, or they never change the TER")
    elif np.linalg.matrix_rank(design) < design.shape[1]:
        cost.notes.append("too little data: some classes of error always come together, and cannot be told apart")
    elif fitted := _fit(response, design, [row.sentence for row in observations]):
        cost.model, coefficients = fitted
        cost.coefficients = dict(zip(terms, coefficients, strict=False))
        cost.systems = dict(zip(systems, coefficients[len(terms) :], strict=False))
        if thin := [f"{term} ({count})" for term, count in rows_with.items() if count < _FEW_ROWS_FOR_A_TERM]:
            cost.notes.append(f"too few rows to trust an estimate for {', '.join(thin)}")
    else:
        cost.notes.append("the fit did not converge; add sentences or recognisers")
    return cost


def _fit(response: "np.ndarray", design: "np.ndarray", sentences: list[str]) -> tuple[str, list[Coefficient]] | None:
    import numpy as np

    models = require("statsmodels.api", "report")
    groups = np.unique(sentences, return_inverse=True)[1]
    result: Any
    with warnings.catch_warnings():
        # statsmodels also warns of a variance at zero, which is a sound answer. Failure is read from the result.
        warnings.simplefilter("ignore")
        try:
            if groups.max() + 1 == len(groups):
                name, result = "least squares, since no sentence occurs twice", models.OLS(response, design).fit()
            else:
                name, result = "linear mixed effects", models.MixedLM(response, design, groups).fit(method="powell")
                if not result.converged:
                    return None
        except np.linalg.LinAlgError:
            return None
        table = np.column_stack([result.params, result.conf_int(), result.pvalues])[: design.shape[1]]
    return (name, [Coefficient(*row) for row in table.tolist()]) if np.isfinite(table).all() else None
