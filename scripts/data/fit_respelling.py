"""Fit the respelling model and report its held-out accuracy: python scripts/data/fit_respelling.py DATA"""

import argparse
import csv
import json
import math
import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from pida_fairseq.files import read_lines, write_text
from pida_fairseq.vietnamese import respelling
from pida_fairseq.vietnamese.respelling import Model, Window, Words, latin_parts, look_up, say, windows
from pida_fairseq.vietnamese.syllable import Syllable, compose, parse

# The onsets of a cluster, with spaces between, and a rhyme.
Sound = tuple[str, str]
Entry = tuple[str, list[Sound]]
Aligned = list[tuple[Window, str, str]]

ROUNDS = 4
MIN_COUNT = 2  # a context seen in one word alone would be a row of the list, not a statistic
PRIOR_WEIGHT = 4.0
MIN_SHARE = 0.08  # rarer answers are mostly faults of alignment
_CONSONANT = re.compile("ngh|[cgknpt]h|ng|tr|gi|[b-df-hj-np-tv-zđ]")
_BORROWED_LETTERS = {"z": "d", "j": "gi", "f": "ph", "y": "d", "k": "c", "gh": "g", "ngh": "ng"}


def rhyme_of(syllable: Syllable) -> str:
    return compose(syllable._replace(onset=""), final_i="i")


def read_sounds(spelling: str) -> list[Sound] | None:
    """The list writes clusters as `xtơ` or `xờ-tơ`, and uses z. None if it is still not Vietnamese without those."""
    sounds, cluster = [], []
    pieces = re.split("[- ]+", unicodedata.normalize("NFC", spelling.strip().lower()))
    for place, piece in enumerate(pieces):
        while not (syllable := parse(piece)) and (consonant := _CONSONANT.match(piece)) and piece[0] != "w":
            cluster.append(_BORROWED_LETTERS.get(consonant[0], consonant[0]))
            piece = piece[consonant.end() :]
        if syllable:
            cluster += [syllable.onset] if syllable.onset else []
            if rhyme_of(syllable) != "ờ" or place == len(pieces) - 1:
                sounds.append((" ".join(cluster), rhyme_of(syllable)))
                cluster = []
        elif piece:
            return None
    return sounds if all(parse(onset + "a") or parse(onset + "oa") for s in sounds for onset in s[0].split()) else None


def words_of(sounds: Iterable[Sound]) -> Words:
    return tuple(word for sound in sounds for word in respelling.join(*sound))


def read_entries(path: Path) -> tuple[list[Entry], int]:
    rows = [row for row in csv.reader(read_lines(path)[1:]) if len(row) == 2]
    entries = {}
    for word, spelling in rows:
        parts, sounds = latin_parts(word), read_sounds(spelling)
        if len(parts) == 1 and sounds and windows(parts[0]):
            entries[parts[0]] = sounds
    return list(entries.items()), len(rows)


def align(entry: Entry, score: Callable[[Window, str, str], float]) -> Aligned:
    """Give each vowel group at most one syllable more than it has letters, in the way that scores best."""
    letters, sounds = entry
    best: dict[int, tuple[float, Aligned]] = {0: (0.0, [])}
    for window in windows(letters):
        extended: dict[int, tuple[float, Aligned]] = {}
        for start, (total, path) in best.items():
            for end in range(start, min(start + len(window[1]) + 1, len(sounds)) + 1):
                onset, rhyme = sounds[start] if end > start else ("", "")
                rhymes = " ".join((rhyme, *words_of(sounds[start + 1 : end])))
                candidate = total + score(window, onset, rhymes)
                if end not in extended or candidate > extended[end][0]:
                    extended[end] = candidate, [*path, (window, onset, rhymes)]
        best = extended
    return best.get(len(sounds), (0.0, []))[1]


def scorer(aligned: Aligned) -> Callable[[Window, str, str], float]:
    onsets = Counter((window[0][-2:], onset) for window, onset, rhymes in aligned if rhymes)
    rhymes_seen = Counter((window[1], window[2][:1], rhymes) for window, _, rhymes in aligned)
    clusters = Counter(window[0][-2:] for window, _, _ in aligned)

    def score(window: Window, onset: str, rhymes: str) -> float:
        before, vowels, after, _ = window
        unseen = 0.1 ** (1 + rhymes.count(" ")) if rhymes else 1.0 if vowels == "e" else 0.01
        onset_share = (onsets[before[-2:], onset] + 0.01) / (clusters[before[-2:]] + 1) if rhymes else 1.0
        return math.log(onset_share * (rhymes_seen[vowels, after[:1], rhymes] + unseen))

    return score


def fit_table(examples: list[tuple[Words, str]]) -> dict[str, str]:
    """Smooth each context towards the next wider one, and keep it only where it changes the answer."""
    table: dict[str, str] = {}
    shares: dict[str, dict[str, float]] = {}
    for level in reversed(range(len(examples[0][0]))):
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        wider: dict[str, Counter[Words]] = defaultdict(Counter)
        for contexts, answer in examples:
            counts[contexts[level]][answer] += 1
            wider[contexts[level]][contexts[level + 1 :]] += 1
        for context, answers in counts.items():
            if answers.total() < MIN_COUNT or context in shares:
                continue
            usual_chain = wider[context].most_common(1)[0][0]
            prior = next((shares[key] for key in usual_chain if key in shares), {})
            smoothed = Counter({answer: PRIOR_WEIGHT * share for answer, share in prior.items()})
            smoothed.update(answers)
            top = smoothed.most_common(8)
            shares[context] = {answer: count / smoothed.total() for answer, count in top}
            likely = [answer for answer, share in shares[context].items() if share >= MIN_SHARE or answer == top[0][0]]
            best = "|".join(likely[:3])
            if any(best != look_up(table, chain) for chain in wider[context]):
                table[context] = best
    return dict(sorted(table.items()))


def fit(entries: list[Entry]) -> Model:
    """Hard EM, started from the words that have as many syllables as vowel groups."""
    aligned = [
        (window, *sound)
        for letters, sounds in entries
        if len(windows(letters)) == len(sounds)
        for window, sound in zip(windows(letters), sounds, strict=True)
    ]
    for _ in range(ROUNDS):
        score = scorer(aligned)
        aligned = [step for entry in entries for step in align(entry, score)]
    return {
        "onsets": fit_table([(respelling.onset_contexts(window), onset) for window, onset, said in aligned if said]),
        "rhymes": fit_table([(respelling.rhyme_contexts(window), rhymes) for window, _, rhymes in aligned]),
    }


def accuracy(model: Model, entries: list[Entry]) -> dict[str, float]:
    first = among = edits = found = syllables = 0
    for letters, sounds in entries:
        truth = words_of(sounds)
        guesses = [sum((say(window, way, model) for window in windows(letters)), ()) for way in respelling.WAYS]
        first += guesses[0] == truth
        among += truth in guesses
        edits += Levenshtein.distance(guesses[0], truth)
        found += sum(any(word in guess for guess in guesses) for word in truth)
        syllables += len(truth)
    return {
        "words right at the first guess": first / len(entries),
        "words right in one of four guesses": among / len(entries),
        "syllable error rate of the first guess": edits / syllables,
        "syllables found in some guess": found / syllables,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds lexicon/foreign-words.csv")
    parser.add_argument("-o", "--output", type=Path, default=respelling.MODEL)
    arguments = parser.parse_args()
    entries, rows = read_entries(arguments.data / "lexicon" / "foreign-words.csv")
    # Words that start alike stay on one side, so that a plural is not tested on its singular.
    is_held_out = [zlib.crc32(letters[:5].encode()) % 10 == 0 for letters, _ in entries]
    held_out = [entry for entry, held in zip(entries, is_held_out, strict=True) if held]
    training = [entry for entry, held in zip(entries, is_held_out, strict=True) if not held]
    if not held_out or not training:
        parser.error("too few usable rows in foreign-words.csv; each must look like container,công-tê-nơ")
    print(f"{len(entries)} of {rows} rows are usable; {len(held_out)} are held out")
    for measure, value in accuracy(fit(training), held_out).items():
        print(f"{measure}: {value:.3f}")
    write_text(arguments.output, json.dumps(fit(entries), ensure_ascii=False, indent=0, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
