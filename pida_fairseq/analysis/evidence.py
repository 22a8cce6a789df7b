"""What a recogniser did with each sentence, counted in the terms of a profile."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
from tqdm import tqdm

from pida_fairseq.analysis.align import Alignment, Event
from pida_fairseq.analysis.fit_slips import count_slips
from pida_fairseq.analysis.fit_surface import style_marks
from pida_fairseq.analysis.likeness import kind
from pida_fairseq.analysis.pairs import Pair, evenly_spaced
from pida_fairseq.analysis.spans import SpanFinder
from pida_fairseq.analysis.spoken import SpokenPair, as_spoken
from pida_fairseq.errors import PidaError
from pida_fairseq.languages.protocol import Language
from pida_fairseq.noise.recogniser import SHORT_WORD
from pida_fairseq.writing import Kind, split_punctuation

FOREIGN_MIX = ("foreign_respelled", "foreign_near_miss", "foreign_split")
# Words are grouped by their Zipf frequency, to the nearest of these.
_ZIPF_STEP = 0.25
ZIPFS = np.arange(0, 8.1, _ZIPF_STEP)
IS_SHORT = ZIPFS >= SHORT_WORD
_SAMPLE_PAIRS = 300
_MOST_WRONG = 0.85


@dataclass(frozen=True)
class Trials:
    """Words that could go wrong, as counts by [sentence, frequency group]."""

    right: np.ndarray
    wrong: np.ndarray

    def only(self, chosen: np.ndarray) -> "Trials":
        return Trials(self.right[chosen], self.wrong[chosen])


@dataclass(frozen=True)
class Evidence:
    language: Language
    pairs: list[Pair]  # without the failures
    syllables: Trials  # those that noise can mishear, so none that carries meaning or is in an expression
    names: Trials
    counts: Mapping[str, np.ndarray]  # for each sentence; zeros for a name that was never counted

    def only(self, chosen: np.ndarray) -> "Evidence":
        counts = _by_name(chosen.sum())
        counts.update((name, values[chosen]) for name, values in self.counts.items())
        pairs = list(compress(self.pairs, chosen))
        return replace(
            self, pairs=pairs, syllables=self.syllables.only(chosen), names=self.names.only(chosen), counts=counts
        )

    def total(self, name: str) -> int:
        return int(self.counts[name].sum())


def _by_name(sentences: int) -> dict[str, np.ndarray]:
    return defaultdict(lambda: np.zeros(sentences, np.int32))


def is_failure(alignment: Alignment) -> bool:
    """A loop, or most of a sentence missing: a fault of decoding or of the audio file, and no mishearing."""
    return (
        alignment.is_runaway or (not alignment.hypothesis) or alignment.deletions > max(5, len(alignment.reference) / 2)
    )


def gather_evidence(pairs: Sequence[Pair], finder: SpanFinder) -> Evidence:
    """Empty, cut and looping hypotheses are left out. The wrong language or the wrong columns are refused."""
    sample = [pair.reference for pair in evenly_spaced(pairs, _SAMPLE_PAIRS)]
    finder.language.require(sample, "the reference text", "give what was said, untranslated, or set the language")
    evidence = _gather(tqdm(pairs, desc="aligning", disable=None, leave=False, delay=1), finder)
    if evidence.total("wrong_words") >= _MOST_WRONG * evidence.total("spoken_words"):
        raise PidaError(
            "the hypotheses hardly match the references; check that each row holds one recording's two texts"
        )
    return evidence


def _gather(pairs: Iterable[Pair], finder: SpanFinder) -> Evidence:
    usable, tallies = [], []
    for pair in pairs:
        spoken = as_spoken(pair, finder)
        alignment = spoken.align()
        if alignment.reference and not is_failure(alignment):
            usable.append(pair)
            tallies.append(_Tally(finder).of(spoken, alignment))
    counts = _by_name(len(usable))
    for at, tally in enumerate(tallies):
        for name, count in tally.counts.items():
            counts[name][at] = count
    syllables, names = _trials([tally.syllables for tally in tallies]), _trials([tally.names for tally in tallies])
    return Evidence(finder.language, usable, syllables, names, counts)


def _trials(sentences: list[list[int]]) -> Trials:
    cells = np.zeros((len(sentences), 2 * len(ZIPFS)), np.float32)
    for row, outcomes in zip(cells, sentences, strict=True):
        if outcomes:
            row += np.bincount(outcomes, minlength=len(row))
    return Trials(right=cells[:, ::2], wrong=cells[:, 1::2])


@dataclass
class _Tally:
    """One sentence. A word's outcome is twice its frequency group, plus one if it is wrong."""

    finder: SpanFinder
    syllables: list[int] = field(default_factory=list)
    names: list[int] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def of(self, spoken: SpokenPair, alignment: Alignment) -> "_Tally":
        events, insertions = alignment.events()
        # Each word's is at its position plus one. The sentence's two edges count as right.
        is_right = [True, *(heard == (word,) for _, word, heard in events), True]
        self.counts.update(style_marks(spoken.pair))
        self.counts.update(count_slips(spoken.pair, self.finder.language))
        self.counts["words"] = sum(map(bool, map(self.finder.keys, spoken.pair.reference.split())))
        self.counts["spoken_words"], self.counts["wrong_words"] = len(events), is_right.count(False)
        by_kind = self._free_words(spoken, events)
        self._add_syllables(by_kind["syllable"], is_right)
        self._add_names(by_kind["foreign"], spoken)
        self._add_numbers(spoken, alignment)
        for before, word in insertions:
            if is_right[before] and is_right[before + 1]:
                beside = [event.word for event in events[max(0, before - 1) : before + 1]]
                self.counts["repeat" if word in beside else "insertion"] += 1
        return self

    def _free_words(self, spoken: SpokenPair, events: Sequence[Event]) -> Mapping[Kind, list[Event]]:
        """By kind, those that noise can mishear."""
        language, by_kind = self.finder.language, defaultdict(list)
        spans = zip(spoken.reference.spans, spoken.reference.places, strict=True)
        in_expressions = {at for span, place in spans if span.has_digits for at in place}
        for event in events:
            if event.word not in language.meaningful and event.position not in in_expressions:
                by_kind[kind(event.word, language)].append(event)
        return by_kind

    def _add_syllables(self, events: list[Event], is_right: list[bool]) -> None:
        last_free = -1  # noise deletes no word that follows a meaningful one, a number or a name
        for at, word, heard in events:
            is_right_before, is_wrong, is_right_after = is_right[at], not is_right[at + 1], is_right[at + 2]
            self.syllables.append(self._outcome(word, is_wrong))
            # Alignment blurs an error into those beside it, so its kind is only counted between right words.
            if is_right_after and not is_wrong:
                self.counts["clear_gaps"] += 1
            elif is_right_after and is_right_before and last_free == at - 1:
                group = "short_" if self.finder.language.zipf(word) >= SHORT_WORD else ""
                self.counts.update({f"{group}clear_errors": 1, f"{group}deleted": not heard})
            last_free = at

    def _add_names(self, events: list[Event], spoken: SpokenPair) -> None:
        if not events:
            return
        # Alignment drops case, which helps to tell an acronym.
        cased = {self.finder.keys(chunk): split_punctuation(chunk)[1] for chunk in spoken.pair.reference.split()}
        for event in events:
            if not spoken.reference.spans_in(range(event.position, event.position + 1)):
                self._add_foreign(event, cased.get((event.word,), event.word))

    def _outcome(self, key: str, is_wrong: bool) -> int:
        return 2 * round(self.finder.language.zipf(key) / _ZIPF_STEP) + is_wrong

    def _add_numbers(self, spoken: SpokenPair, alignment: Alignment) -> None:
        for span, place in zip(spoken.reference.spans, spoken.reference.places, strict=True):
            heard = [at for at in alignment.partners[place.start : place.stop] if at is not None]
            if span.kind == "expression" and span.has_number and heard:
                is_read = not spoken.hypothesis.has_digits(range(heard[0], heard[-1] + 1))
                self.counts.update(numbers=1, numbers_read=is_read)

    def _add_foreign(self, event: Event, as_written: str) -> None:
        language, heard = self.finder.language, event.heard
        is_wrong = heard != (event.word,)
        as_syllables = all(kind(part, language) == "syllable" or len(part) == 1 for part in heard)
        if language.is_acronym(as_written):
            self.counts.update(acronyms=1, acronyms_wrong=is_wrong, acronyms_spelled=len(heard) > 1 and as_syllables)
            return
        self.names.append(self._outcome(event.word, is_wrong))
        if is_wrong and heard:
            self.counts[FOREIGN_MIX[0 if as_syllables else 1 if len(heard) == 1 else 2]] += 1
