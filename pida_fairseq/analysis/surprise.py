"""How unexpected a recogniser's real output is under a profile: its negative log-likelihood, in bits a word.

It covers which words go wrong, in what way, which numbers are read aloud, and case, punctuation and spaces. Which
syllable takes a wrong one's place is the table's part, and is left out.
"""

from dataclasses import replace

import numpy as np

from pida_fairseq.analysis.evidence import FOREIGN_MIX, IS_SHORT, ZIPFS, Evidence, Trials
from pida_fairseq.analysis.fit_slips import places_of
from pida_fairseq.noise.draws import quality_factors
from pida_fairseq.noise.profile import Profile
from pida_fairseq.noise.recogniser import COMMON_SYLLABLE, UNLISTED_WORD, Recogniser
from pida_fairseq.noise.say.line import Slip
from pida_fairseq.noise.say.slips import SLIPS, can_make

# No outcome counts as less likely than this, or one exception would give a profile an infinite surprise.
_LEAST_FOR_A_WORD, _LEAST = 1e-4, 0.01
_STYLE_EXCEPTIONS = 0.1  # the share of sentences in which a recogniser departs from its own case or punctuation


def surprise(profile: Profile, evidence: Evidence) -> float:
    """Lower fits better. Each sentence draws one recogniser of a mixture, as it does in the noise."""
    parts = zip(profile.weights, profile.recognisers, strict=True)
    by_recogniser = [np.log(weight) + _log_chances(recogniser, evidence) for weight, recogniser in parts]
    return float(-np.logaddexp.reduce(by_recogniser).sum() / np.log(2) / evidence.total("words"))


def word_log_chances(trials: Trials, errors: np.ndarray, bunching: float) -> np.ndarray:
    """Of each sentence's right and wrong words, given each frequency group's chance of error at average quality."""
    factors = quality_factors(bunching) if bunching else np.ones(1)
    chances = np.outer(errors, factors).clip(_LEAST_FOR_A_WORD, 1 - _LEAST).astype(np.float32)
    by_quality = trials.wrong @ np.log(chances) + trials.right @ np.log1p(-chances)
    best = by_quality.max(axis=1)
    return best.astype(float) + np.log(np.exp(by_quality - best[:, None]).mean(axis=1))


def _log_chances(recogniser: Recogniser, evidence: Evidence) -> np.ndarray:
    """Of each sentence."""
    counts = evidence.counts

    def binomial(hits: str, trials: str, chance: float, least: float = _LEAST) -> np.ndarray:
        chance = min(max(chance, least), 1 - least)
        return counts[hits] * np.log(chance) + (counts[trials] - counts[hits]) * np.log1p(-chance)

    if recogniser.algorithm == "paper":  # every word is marked alike, and a name can only be deleted
        lost = recogniser.rate * recogniser.deletion_share
        recogniser = replace(
            recogniser, syllable_error=recogniser.rate, syllable_rarity=1, foreign_error=lost, acronym_error=lost
        )
    syllable_errors = recogniser.syllable_error * recogniser.syllable_rarity ** (COMMON_SYLLABLE - ZIPFS)
    short_dropped = recogniser.short_dropped * (recogniser.algorithm == "channel")
    short_errors = max(syllable_errors[IS_SHORT][1], 1e-9)  # at the frequency of most such words
    short_deleted = (short_errors * recogniser.deletion_share + short_dropped) / (short_errors + short_dropped)
    name_errors = recogniser.foreign_error * recogniser.foreign_rarity ** (UNLISTED_WORD - ZIPFS)
    mix = np.array([getattr(recogniser, way) for way in FOREIGN_MIX], float)
    mix = np.maximum(mix / (mix.sum() or 1), _LEAST)
    kept_styles = {
        "case": recogniser.case == "kept",
        "inner_marks": recogniser.punctuation == "kept",
        "final_mark": recogniser.punctuation != "dropped",
    }
    terms = [
        word_log_chances(evidence.syllables, syllable_errors + short_dropped * IS_SHORT, recogniser.bunching),
        word_log_chances(evidence.names, name_errors, 0),
        binomial("deleted", "clear_errors", recogniser.deletion_share),
        binomial("short_deleted", "short_clear_errors", short_deleted),
        binomial("insertion", "clear_gaps", recogniser.insertion, _LEAST_FOR_A_WORD),
        binomial("repeat", "clear_gaps", recogniser.repeat, _LEAST_FOR_A_WORD),
        binomial("numbers_read", "numbers", recogniser.numbers_read),
        binomial("acronyms_wrong", "acronyms", recogniser.acronym_error),
        binomial("acronyms_spelled", "acronyms_wrong", recogniser.acronym_spelled),
        *(counts[way] * np.log(share) for way, share in zip(FOREIGN_MIX, mix / mix.sum(), strict=True)),
        *(binomial(f"{mark}_kept", f"{mark}_said", kept, _STYLE_EXCEPTIONS) for mark, kept in kept_styles.items()),
        *(binomial(slip.field, places_of(slip), _chance(recogniser, slip), _least(slip)) for slip in SLIPS),
    ]
    return np.sum(terms, axis=0)


def _chance(recogniser: Recogniser, slip: Slip) -> float:
    if can_make(recogniser, slip):
        return getattr(recogniser, slip.field)
    always_dropped = {
        "capital_dropped": recogniser.case == "dropped",
        "comma_dropped": recogniser.punctuation != "kept",
        "hyphen_dropped": recogniser.punctuation != "kept",
        "stop_dropped": recogniser.punctuation == "dropped",
    }
    return always_dropped.get(slip.field, 0)


def _least(slip: Slip) -> float:
    return _LEAST if slip.suits else _LEAST_FOR_A_WORD
