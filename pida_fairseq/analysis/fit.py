"""Fit a profile to a recogniser's output."""

import math
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Any

import numpy as np

from pida_fairseq.analysis import fit_estimates as estimates
from pida_fairseq.analysis.evidence import FOREIGN_MIX, IS_SHORT, ZIPFS, Evidence, Trials, gather_evidence
from pida_fairseq.analysis.fit_slips import places_of
from pida_fairseq.analysis.fit_surface import case_and_punctuation, spelling_style
from pida_fairseq.analysis.pairs import Pair, evenly_spaced, pairs_of
from pida_fairseq.analysis.spans import SpanFinder
from pida_fairseq.analysis.surprise import surprise
from pida_fairseq.analysis.words import normalised_words
from pida_fairseq.files import FilePath
from pida_fairseq.languages.registry import load_language
from pida_fairseq.noise.profile import DEFAULT, Profile, load_profile, save_recogniser, shipped_names
from pida_fairseq.noise.recogniser import COMMON_SYLLABLE, UNLISTED_WORD, Recogniser
from pida_fairseq.noise.say.slips import SLIPS, can_make
from pida_fairseq.noise.text import Noise
from pida_fairseq.noise.word_lists import Readings, load_readings
from pida_fairseq.version import VERSION

FEWEST_TO_HOLD_OUT = 20  # pairs
# The shipped profile that a fit leans on is the one that punctuates alike.
_PRIOR_BY_PUNCTUATION = {"kept": "whisper", "final_stop": "phowhisper", "dropped": "wav2vec2"}
_SIMULATED_WORDS, _MOST_SIMULATED_SENTENCES = 100_000, 10_000
_LOWEST_RATE = 1e-4  # a profile whose rate is 0 cannot be scaled


@dataclass(frozen=True)
class HeldOut:
    """Surprise, in bits a word, at each half of the pairs. Lower fits better."""

    fitted: float  # of a profile fitted to the other half
    default: float


@dataclass(frozen=True)
class FittedProfile(Profile):
    """A profile, as `Noise` takes one, with what it rests on."""

    pairs_given: int = 0
    pairs_used: int = 0  # the others were empty, cut or looping
    held_out: HeldOut | None = None  # None for too few pairs

    def save(self, path: FilePath, source: str = "a recogniser's output") -> None:
        """Write the JSON file that `--profile` reads. `source` names the pairs in its provenance."""
        provenance = f"pida fit {VERSION}, on {self.pairs_used} of the {self.pairs_given} pairs of {source}"
        save_recogniser(self.recognisers[0], provenance, path, self.language)


def fit(
    references: str | Iterable[str],
    hypotheses: str | Iterable[str],
    *,
    readings: FilePath | Readings | None = None,
    language: str | None = None,
) -> FittedProfile:
    """Learn a profile from a recogniser's output, as `pida fit` does.

    Args:
        references: what was said, with its case, punctuation and digits.
        hypotheses: what the recogniser wrote for each.
        readings: further abbreviations, as a file or a dictionary such as `{"THA": ["tăng huyết áp"]}`.
        language: the code of the texts' language; Vietnamese by default.

    Returns:
        A profile for `Noise(profile)`, with `rate`, `held_out` and `save(path)`.
    """
    return fit_pairs(pairs_of(references, hypotheses), SpanFinder(load_language(language), load_readings(readings)))


def fit_pairs(pairs: Sequence[Pair], finder: SpanFinder, prior: Recogniser | None = None) -> FittedProfile:
    """Each estimate starts from `prior`, by default a shipped profile, and moves as far as the pairs support."""
    evidence = gather_evidence(pairs, finder)
    styles: dict[str, Any] = spelling_style(evidence.pairs, finder.language)
    recogniser = replace(_estimate(evidence, prior), **styles)
    recogniser = replace(recogniser, rate=_rounded(_produced_rate(recogniser, evidence, finder)))
    return FittedProfile(
        "fitted",
        (recogniser,),
        language=finder.language.code,
        pairs_given=len(pairs),
        pairs_used=len(evidence.pairs),
        held_out=_hold_out(evidence, prior),
    )


def _produced_rate(recogniser: Recogniser, evidence: Evidence, finder: SpanFinder) -> float:
    """The share of words that the noise really mishears in these references."""
    pairs, code = evidence.pairs, finder.language.code
    count = min(math.ceil(_SIMULATED_WORDS * len(pairs) / max(evidence.total("words"), 1)), _MOST_SIMULATED_SENTENCES)
    references = [pair.reference for pair in islice(cycle(evenly_spaced(pairs, count)), count)]
    unscaled = Profile("fitted", (replace(recogniser, rate=1.0),), language=code)  # its own rate scales nothing
    noisy = Noise(unscaled, readings=finder.readings, language=code).corrupt(references)
    return min(max(noisy.misheard_words / max(noisy.spoken_words, 1), _LOWEST_RATE), 1.0)


def _hold_out(evidence: Evidence, prior: Recogniser | None) -> HeldOut | None:
    # Recordings of one sentence stay together, or each half would have seen the other's words.
    texts = (" ".join(normalised_words(pair.reference)) for pair in evidence.pairs)
    is_first = np.array([zlib.crc32(text.encode(errors="replace")) % 2 == 0 for text in texts])
    if len(is_first) < FEWEST_TO_HOLD_OUT or is_first.all() or not is_first.any():
        return None
    halves = evidence.only(is_first), evidence.only(~is_first)
    bits = sum(
        surprise(Profile("half", (_estimate(seen, prior),)), unseen) * unseen.total("words")
        for seen, unseen in (halves, halves[::-1])
    )
    default = load_profile(DEFAULT, evidence.language.code)
    return HeldOut(fitted=bits / evidence.total("words"), default=surprise(default, evidence))


def _rounded(value: float) -> float:
    return float(f"{value:.4g}")


def _estimate(evidence: Evidence, prior: Recogniser | None) -> Recogniser:
    fields: dict[str, Any] = case_and_punctuation(evidence.total, len(evidence.pairs))
    prior = prior or _shipped_prior(fields["punctuation"], evidence.language.code)
    fields |= {name: _rounded(value) for name, value in _rates(evidence, prior).items()}
    recogniser = Recogniser(**fields)
    for slip in SLIPS:
        if can_make(recogniser, slip):
            made, places = evidence.total(slip.field), evidence.total(places_of(slip))
            fields[slip.field] = _rounded(estimates.share(made, places, getattr(prior, slip.field)))
    return Recogniser(**fields)


def _shipped_prior(punctuation: str, language: str) -> Recogniser:
    name = _PRIOR_BY_PUNCTUATION[punctuation]
    return load_profile(name if name in shipped_names(language) else "whisper", language).recognisers[0]


def _short_dropped(evidence: Evidence, deletion_share: float, prior: float) -> tuple[float, Trials]:
    """The deletions of short words beyond their share, and the trials that are left for the other errors to explain."""
    errors, deleted = evidence.total("short_clear_errors"), evidence.total("short_deleted")
    expected = (errors - deleted) * deletion_share / max(1 - deletion_share, 1e-9)
    right, wrong = evidence.syllables.right, evidence.syllables.wrong
    dropped = wrong * IS_SHORT * np.float32(max(deleted - expected, 0) / (errors + estimates.PRIOR_OBSERVATIONS))
    chance = estimates.rare_share(float(dropped.sum()), float((right + wrong)[:, IS_SHORT].sum()), prior)
    return chance, Trials(right + dropped, wrong - dropped)


def _rates(evidence: Evidence, prior: Recogniser) -> dict[str, float]:
    total, share, rare_share = evidence.total, estimates.share, estimates.rare_share
    deletion_share = share(total("deleted"), total("clear_errors"), prior.deletion_share)
    short_dropped, trials = _short_dropped(evidence, deletion_share, prior.short_dropped)
    syllables = estimates.Curve(prior.syllable_error, prior.syllable_rarity)
    syllables, bunching = estimates.curve_and_bunching(trials, COMMON_SYLLABLE - ZIPFS, syllables, prior.bunching)
    names = estimates.Curve(prior.foreign_error, prior.foreign_rarity)
    names = estimates.curve(evidence.names, UNLISTED_WORD - ZIPFS, names, bunching=0)
    names_heard, prior_mix = sum(map(total, FOREIGN_MIX)), sum(getattr(prior, way) for way in FOREIGN_MIX)
    return {
        "numbers_read": share(total("numbers_read"), total("numbers"), prior.numbers_read, 2),
        "syllable_error": syllables.error,
        "syllable_rarity": syllables.rarity,
        "deletion_share": deletion_share,
        "short_dropped": short_dropped,
        "insertion": rare_share(total("insertion"), total("clear_gaps"), prior.insertion),
        "repeat": rare_share(total("repeat"), total("clear_gaps"), prior.repeat),
        "bunching": bunching,
        "foreign_error": names.error,
        "foreign_rarity": names.rarity,
        **{way: share(total(way), names_heard, getattr(prior, way) / prior_mix) for way in FOREIGN_MIX},
        "acronym_error": share(total("acronyms_wrong"), total("acronyms"), prior.acronym_error),
        "acronym_spelled": share(total("acronyms_spelled"), total("acronyms_wrong"), prior.acronym_spelled),
    }
