"""Print a seeded sample of a corpus's expressions, in context, with their likeliest readings, for labelling.

python scripts/data/audit_readings.py DATA/mt/train.vi --size 100 --seed 1 [--moses]
"""

import argparse
import lzma
import random
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from pida_fairseq.expression import Expression
from pida_fairseq.languages.registry import load_language

WORDS_AROUND = 5


def sentences_of(path: Path, moses: bool) -> list[list[str]]:
    content = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    lines = unicodedata.normalize("NFC", content.decode("utf-8")).split("\n")
    if not moses:
        return [line.split() for line in lines]
    from sacremoses import MosesTokenizer

    tokenizer = MosesTokenizer("vi")
    return [tokenizer.tokenize(line, aggressive_dash_splits=True) for line in lines]


def expressions_in(chunks: list[str]) -> Iterator[tuple[int, Expression]]:
    language = load_language()
    at = 0
    while at < len(chunks):
        found = language.expression_at(chunks, at) if language.may_start_expression(chunks[at]) else None
        if found:
            yield at, found
        at += found.length if found else 1


def describe(chunks: list[str], at: int, expression: Expression) -> str:
    end = at + expression.length
    parts = chunks[max(0, at - WORDS_AROUND) : at], chunks[at:end], chunks[end : end + WORDS_AROUND]
    said = load_language().speak(expression.scripts[0][1], 0) if expression.scripts else "(unread)"
    return "{} ⟦{}⟧ {}\t{}".format(*map(" ".join, parts), said)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="one sentence a line, plain or .xz")
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--moses", action="store_true", help="tokenise with sacremoses first")
    args = parser.parse_args()
    found = [(chunks, *each) for chunks in sentences_of(args.corpus, args.moses) for each in expressions_in(chunks)]
    for chunks, at, expression in random.Random(args.seed).sample(found, min(args.size, len(found))):
        print(describe(chunks, at, expression))
    unread = sum(not expression.scripts for _, _, expression in found)
    print(f"{len(found):,} expressions in the corpus, {unread / max(len(found), 1):.1%} unread")


if __name__ == "__main__":
    main()
