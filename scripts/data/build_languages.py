"""Rebuild what ships for languages written with spaces, or measure a table on recogniser output.

    python scripts/data/build_languages.py lexicon CMUDICT   # English words, from cmusphinx/cmudict's cmudict.dict
    python scripts/data/build_languages.py tables DATA       # English's table, and the weights for other languages
    python scripts/data/build_languages.py profiles DATA
    python scripts/data/build_languages.py recall DATA dev|test

DATA/languages holds LANGUAGE.CORPUS.RECOGNISER.tsv. Only `recall DATA test` reads a -test file.
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean

from pida_fairseq import Noise
from pida_fairseq.analysis.align import Alignment, align
from pida_fairseq.analysis.fit import fit_pairs
from pida_fairseq.analysis.mishearings import count_mishearings, ranks, recall
from pida_fairseq.analysis.pairs import read_pairs
from pida_fairseq.analysis.spans import SpanFinder
from pida_fairseq.files import read_lines
from pida_fairseq.languages.codes import FOLDER, OTHER
from pida_fairseq.languages.registry import load_language
from pida_fairseq.languages.spaced import lexicon
from pida_fairseq.neighbours import word_tables
from pida_fairseq.neighbours.catalogue import load_table, shipped_path
from pida_fairseq.neighbours.confusion import Model
from pida_fairseq.noise.profile import Profile, save_recogniser
from pida_fairseq.noise.recogniser import Recogniser

ARPABET = """AA:ɑ AE:æ AH:ʌ AH0:ə AO:ɔ AW:aʊ AY:aɪ B:b CH:tʃ D:d DH:ð EH:ɛ ER:əɹ EY:eɪ F:f G:ɡ HH:h IH:ɪ IY:i JH:dʒ
    K:k L:l M:m N:n NG:ŋ OW:oʊ OY:ɔɪ P:p R:ɹ S:s SH:ʃ T:t TH:θ UH:ʊ UW:u V:v W:w Y:j Z:z ZH:ʒ"""
AMERICAN = {"our": "or", "is(?=e|ing|ation)": "iz", "ys(?=e|ing)": "yz", "re(?=s?$)": "er", "ence": "ense"}
AMERICAN |= {"[ao]e": "e", "ll(?=ed|ing|er|or|ous)": "l", "mme": "m", "'": ""}
ENDINGS = {"'s": "z", "s": "z", "ed": "d", "d": "d", "ing": "ɪŋ", "ly": "li", "er": "əɹ", "ness": "nəs"}
ENGLISH_WORDS = 50_000
FITTED_ON = ("en.covost2.*.tsv", "en.librispeech.*.tsv")
RECOGNISERS = {
    "whisper": ("covost2", "whisper-large-v3"),
    "owsm": ("covost2", "owsm-ctc"),
    "wav2vec2": ("librispeech", "wavlm"),
}
# Round figures for the fits to lean on.
VAGUE_PRIOR = Recogniser(
    rate=0.05, numbers_read=0.1, syllable_error=0.02, syllable_rarity=1.5, deletion_share=0.1, insertion=0.002,
    repeat=0.0002, bunching=0.8, foreign_error=0.4, foreign_respelled=0.4, foreign_near_miss=0.4, foreign_split=0.2,
    acronym_error=0.3, acronym_spelled=0.3, short_dropped=0.005,
)  # fmt: skip


def build_lexicon(cmudict: Path) -> None:
    ipa, known = dict(entry.split(":") for entry in ARPABET.split()), {}
    for word, *phones in (line.partition("#")[0].split() for line in read_lines(cmudict)):
        known[word] = "".join(ipa.get(phone) or ipa[phone.rstrip("012")] for phone in phones)

    def guesses(word: str) -> Iterator[str | None]:
        yield known.get(word)
        yield from (known.get(re.sub(british, american, word)) for british, american in AMERICAN.items())
        for ending, sounds in ENDINGS.items():
            if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 2 and stem in known:
                yield known[stem] + sounds
        for at in range(len(word) - 3, 2, -1):
            if word[:at] in known and word[at:] in known:
                yield known[word[:at]] + known[word[at:]]

    def pronounce(words: Sequence[str]) -> list[str]:
        return [next(filter(None, guesses(word)), "") for word in words]

    lexicon.build_lexicon("en", {}, pronounce, ENGLISH_WORDS).save(lexicon.shipped_path("en"))


def files(data: Path, *patterns: str) -> list[Path]:
    paths = [path for pattern in patterns for path in sorted(data.glob(f"languages/{pattern}"))]
    if not paths:
        raise SystemExit(f"no {patterns[0]} in {data / 'languages'}")
    return paths


def aligned(*paths: Path) -> Iterator[Alignment]:
    return (align(pair, load_language(path.name[:2])) for path in paths for pair in read_pairs(path))


def build_tables(data: Path) -> None:
    english, paths = load_language("en"), files(data, *FITTED_ON)
    model = word_tables.adapt(Model(), count_mishearings(aligned(*paths)), english, stiffness=1.5)
    model.save(shipped_path("confusion-model", "en"))
    table = word_tables.build(word_tables.shipped_model(english), {"fitted on": [path.stem for path in paths]}, english)
    table.save(shipped_path("confusion", "en"))
    # Weights carry over to other languages. Adapting them to German did not help Spanish, nor the reverse.
    Model(model.weights).save(shipped_path("confusion-model", OTHER))


def build_profiles(data: Path) -> None:
    """Each fit is tested against the `mixed` that is in place, so this rewrites the shipped files but needs them."""

    def fit(pattern: str, prior: Recogniser) -> Recogniser:
        pairs = [pair for path in files(data, pattern) for pair in read_pairs(path)]
        return fit_pairs(pairs, SpanFinder(load_language(pattern[:2]), {}), prior).recognisers[0]

    # Outside English, most words that a lexicon lacks are compounds and inflections, which are heard better than names.
    errors = [fit(f"{code}.europarl-dev.whisper*.tsv", VAGUE_PRIOR).foreign_error for code in ("en", "de", "es")]
    factor = mean(errors[1:]) / errors[0]
    for name, (corpus, recogniser) in RECOGNISERS.items():
        english = fit(f"en.{corpus}.{recogniser}.tsv", VAGUE_PRIOR)
        provenance = f"Fitted on the output of {recogniser} for {corpus}, whose references have next to no digits. "
        if english.punctuation == "kept":
            english = replace(english, numbers_read=fit(f"en.europarl-dev.{recogniser}.tsv", english).numbers_read)
            provenance += "So numbers_read is from Europarl-ST's development set."
        else:
            english, provenance = replace(english, numbers_read=1.0), f"{provenance}It can write none."
        save_recogniser(english, provenance, FOLDER / "en" / f"{name}.json", "en")
        other = replace(english, foreign_error=round(english.foreign_error * factor, 4))
        other = replace(other, rate=round(mean(produced_rate(other, data, code) for code in ("de", "es")), 4))
        provenance = f"English's {name}, with foreign_error and rate as Whisper's German and Spanish suggest."
        save_recogniser(other, provenance, FOLDER / OTHER / f"{name}.json", "en")


def produced_rate(recogniser: Recogniser, data: Path, code: str) -> float:
    references = [pair.reference for pair in read_pairs(files(data, f"{code}.europarl-dev.*.tsv")[0])]
    noisy = Noise(Profile("other", (recogniser,), language=code), language=code).corrupt(references)
    return noisy.misheard_words / noisy.spoken_words


def one_word_substitutions(alignment: Alignment) -> Iterator[tuple[str, str]]:
    """A word of letters heard as one other, between two words that were heard right."""
    wrong, free = alignment.errors()
    unclear = {event.position for event in wrong}
    beside_insertion = {insertion.before - side for insertion in free for side in (0, 1)}
    for at, said, heard in wrong:
        if len(heard) == 1 and unclear.isdisjoint((at - 1, at + 1)) and at not in beside_insertion:
            keys = alignment.language.key(said), alignment.language.key(heard[0])
            if keys[0] != keys[1] and "".join(keys).replace("'", "").isalpha():
                yield keys


def report_recall(data: Path, split: str) -> None:
    print("file", "substitutions", "top 5", "of a word in the table", "top 5", "with both in it", "top 5", sep="\t")
    for path in files(data, f"*-{split}.*.tsv"):
        table = load_table("confusion", load_language(path.name[:2]))
        pairs = [pair for alignment in aligned(path) for pair in one_word_substitutions(alignment)]
        said = [pair for pair in pairs if pair[0] in table.rows]
        both = [pair for pair in said if pair[1] in table.rows]
        cells = (f"{len(some)}\t{recall(ranks(table, some))[5]:.3f}" for some in (pairs, said, both))
        print(path.stem, *cells, sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["lexicon", "tables", "profiles", "recall"])
    parser.add_argument("path", type=Path)
    parser.add_argument("split", nargs="?", choices=["dev", "test"], default="dev")
    args = parser.parse_args()
    if args.step == "recall":
        report_recall(args.path, args.split)
    else:
        {"lexicon": build_lexicon, "tables": build_tables, "profiles": build_profiles}[args.step](args.path)


if __name__ == "__main__":
    main()
