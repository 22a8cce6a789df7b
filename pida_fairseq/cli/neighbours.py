import argparse
import sys
from functools import lru_cache

import numpy as np

from pida_fairseq.cli.noise_arguments import add_sampling_arguments
from pida_fairseq.errors import PidaError
from pida_fairseq.files import read_lines
from pida_fairseq.languages.registry import load_language
from pida_fairseq.neighbours.catalogue import load_table
from pida_fairseq.noise.checks import check_sampling
from pida_fairseq.noise.hearing import softmax
from pida_fairseq.noise.options import DEFAULT_TABLE
from pida_fairseq.writing import split_punctuation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words", nargs="*", metavar="WORD", help="words, or syllables in Vietnamese (default: one a line on stdin)"
    )
    add_sampling_arguments(parser)


def run(args: argparse.Namespace) -> None:
    check_sampling(args.k, args.temperature)
    language = load_language(args.language)
    table = load_table(args.table or DEFAULT_TABLE, language)
    words = " ".join(args.words or read_lines("-")).split()

    @lru_cache(1 << 16)
    def lines_of(word: str) -> str:
        if not (ranked := table.ranked(split_punctuation(word)[1], args.k)):
            return ""
        substitutes, scores = zip(*ranked, strict=True)
        chances = softmax(np.array(scores), args.temperature)
        return "".join(f"{word}\t{heard}\t{chance:.6g}\n" for heard, chance in zip(substitutes, chances, strict=True))

    missing = []
    for word in words:
        if lines := lines_of(word):
            sys.stdout.write(lines)
        else:
            missing.append(word)
    if missing:
        others = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
        held = f"{language.name} {'syllables' if language.has_syllables else 'words'}"
        message = f"table {table.name} has no neighbours for {missing[0]!r}{others}; it holds {held}"
        if len(missing) == len(words):
            raise PidaError(message)
        print(f"pida neighbours: {message}", file=sys.stderr)
