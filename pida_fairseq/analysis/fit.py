"""Fit a profile to a recogniser's output."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pida_fairseq.analysis import fit_estimates as estimates
from pida_fairseq.analysis.align import Alignment, Event, align
from pida_fairseq.analysis.fit_surface import case_and_punctuation, spelling_style
from pida_fairseq.analysis.likeness import kind
from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.analysis.words import chunk_words
from pida_fairseq.errors import PidaError
from pida_fairseq.languages.protocol import Language
from pida_fairseq.languages.registry import load_language
from pida_fairseq.noise.profile import COMMON_SYLLABLE, UNLISTED_WORD, Recogniser, load_profile
from pida_fairseq.writing import split_punctuation

# The shipped profile that a fit leans on is the one that punctuates alike.
_PRIOR_BY_PUNCTUATION = {"kept": "whisper", "final_stop": "phowhisper", "dropped": "wav2vec2"}
_FOREIGN_MIX = ("foreign_respelled", "foreign_near_miss", "foreign_split")
_SAMPLE_PAIRS = 300


@dataclass
class Trials:
    """Words that could go wrong, by how rare each is."""

    rarities: list[float] = field(default_factory=list)
    wrong: list[bool] = field(default_factory=list)
    sentences: list[int] = field(default_factory=list)

    def add(self, rarity: float, is_wrong: bool, sentence: int) -> None:
        self.rarities.append(rarity)
        self.wrong.append(is_wrong)
        self.sentences.append(sentence)


@dataclass
class Evidence:
    language: Language
    syllables: Trials = field(default_factory=Trials)
    names: Trials = field(default_factory=Trials)
    counts: Counter[str] = field(default_factory=Counter)
    own_words: list[str] = field(default_factory=list)  # what the recogniser wrote and the reference did not
    sentences: int = 0

    def add(self, pair: Pair, alignment: Alignment) -> None:
        language = self.language
        events, insertions = alignment.events()
        # Alignment drops case, which helps to tell an acronym or a Roman numeral.
        chunks = [(chunk, words) for chunk in pair.reference.split() if (words := chunk_words(chunk))]
        written = [
            split_punctuation(chunk)[1] if len(words) == 1 else word for chunk, words in chunks for word in words
        ]
        self.counts["words"] += len(chunks)
        # Alignment blurs an error into those beside it, so its kind is only counted between words heard right.
        is_right = [True, *(_is_right(event, language) for event in events), True]
        for (at, word, heard), as_written in zip(events, written, strict=True):
            is_wrong = not is_right[at + 1]
            if heard != (word,):
                self.own_words += heard
            if kind(word, language) == "syllable":
                self.syllables.add(COMMON_SYLLABLE - language.zipf(language.key(word)), is_wrong, self.sentences)
                if is_right[at + 2] and language.key(word) not in language.meaningful:
                    self.counts["clear_gaps"] += not is_wrong
                    if is_wrong and is_right[at]:
                        self.counts.update(clear_errors=1, deleted=not heard)
            elif _is_read(as_written, language):
                if kind(word, language) == "number" and heard:
                    self.counts.update(numbers=1, numbers_read="number" not in map(language.kind, heard))
            elif kind(word, language) == "foreign":
                self._add_foreign(as_written, heard, is_wrong)
        for before, word in insertions:
            if is_right[before] and is_right[before + 1]:
                beside = [event.word for event in events[max(0, before - 1) : before + 1]]
                self.counts["repeat" if word in beside else "insertion"] += 1
        self.sentences += 1

    def _add_foreign(self, word: str, heard: tuple[str, ...], is_wrong: bool) -> None:
        as_syllables = all(kind(part, self.language) == "syllable" or len(part) == 1 for part in heard)
        if self.language.is_acronym(word):
            self.counts.update(acronyms=1, acronyms_wrong=is_wrong, acronyms_spelled=len(heard) > 1 and as_syllables)
            return
        self.names.add(UNLISTED_WORD - self.language.zipf(self.language.key(word)), is_wrong, self.sentences)
        if is_wrong and heard:
            self.counts[_FOREIGN_MIX[0 if as_syllables else 1 if len(heard) == 1 else 2]] += 1


def _is_read(word: str, language: Language) -> bool:
    expression = language.may_start_expression(word) and language.expression_at([word], 0)
    return bool(expression and expression.scripts)


def _is_right(event: Event, language: Language) -> bool:
    """Another spelling of the same word is no mishearing."""
    return event.heard == (event.word,) or [*map(language.key, event.heard)] == [language.key(event.word)]


def is_failure(alignment: Alignment) -> bool:
    """A loop, or most of a sentence missing: a fault of decoding or of the audio file, and no mishearing."""
    return (
        alignment.is_runaway or (not alignment.hypothesis) or alignment.deletions > max(5, len(alignment.reference) / 2)
    )


def fit(
    pairs: Sequence[Pair], prior: Recogniser | None = None, language: Language | None = None
) -> tuple[Recogniser, int]:
    """The recogniser that best explains the pairs, and how many of them it rests on."""
    sample = pairs[:: len(pairs) // _SAMPLE_PAIRS + 1]
    language = language or load_language()
    language.require((pair.reference for pair in sample), "the reference text", "give what was said, untranslated")
    evidence, usable = Evidence(language), []
    for pair in pairs:
        alignment = align(pair, language)
        if alignment.reference and not is_failure(alignment):
            evidence.add(pair, alignment)
            usable.append(pair)
    if not usable or np.mean(evidence.syllables.wrong or [True]) > 0.85:
        raise PidaError(
            "the hypotheses hardly match the references; check that each row holds one recording's two texts"
        )
    fields: dict[str, Any] = {**case_and_punctuation(usable), **spelling_style(evidence.own_words, language)}
    prior = prior or load_profile(_PRIOR_BY_PUNCTUATION[fields["punctuation"]]).recognisers[0]
    fields |= {name: float(f"{value:.4g}") for name, value in _rates(evidence, prior).items()}
    return Recogniser(**fields), len(usable)


def _rates(evidence: Evidence, prior: Recogniser) -> dict[str, float]:
    counts, syllables, names = evidence.counts, evidence.syllables, evidence.names
    error, rarity = estimates.rate_by_rarity(
        syllables.rarities, syllables.wrong, prior.syllable_error, prior.syllable_rarity
    )
    foreign_error, foreign_rarity = estimates.rate_by_rarity(
        names.rarities, names.wrong, prior.foreign_error, prior.foreign_rarity
    )
    errors = np.bincount(syllables.sentences, syllables.wrong)
    expected = np.bincount(syllables.sentences, error * rarity ** np.array(syllables.rarities))
    misheard = (
        sum(syllables.wrong) + sum(names.wrong) + counts["acronyms_wrong"] + counts["insertion"] + counts["repeat"]
    )
    names_heard, prior_mix = sum(counts[way] for way in _FOREIGN_MIX), sum(getattr(prior, way) for way in _FOREIGN_MIX)
    return {
        "rate": min(1.0, estimates.rare_share(misheard, counts["words"], prior.rate)),
        "numbers_read": estimates.share(counts["numbers_read"], counts["numbers"], prior.numbers_read, 2),
        "syllable_error": error,
        "syllable_rarity": rarity,
        "deletion_share": estimates.share(counts["deleted"], counts["clear_errors"], prior.deletion_share),
        "insertion": min(1.0, estimates.rare_share(counts["insertion"], counts["clear_gaps"], prior.insertion)),
        "repeat": min(1.0, estimates.rare_share(counts["repeat"], counts["clear_gaps"], prior.repeat)),
        "bunching": estimates.bunching(errors, expected, prior.bunching),
        "foreign_error": foreign_error,
        "foreign_rarity": foreign_rarity,
        **{way: estimates.share(counts[way], names_heard, getattr(prior, way) / prior_mix) for way in _FOREIGN_MIX},
        "acronym_error": estimates.share(counts["acronyms_wrong"], counts["acronyms"], prior.acronym_error),
        "acronym_spelled": estimates.share(counts["acronyms_spelled"], counts["acronyms_wrong"], prior.acronym_spelled),
    }
