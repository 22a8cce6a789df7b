"""Write a corpus with 500,000 distinct words: python scripts/benchmarks/large_vocabulary.py CORPUS.vi OUT.vi

It is the corpus five times over, with each foreign word and each number turned into a new one until there are enough.
So names stand where they do in real text, but no cache can hold them all.
"""

import argparse
import random
import re
from itertools import count

from pida_fairseq.files import read_lines, write_text
from pida_fairseq.languages.registry import load_language

WORDS, COPIES = 535_000, 5  # some new words share a chunk, as in 1.250


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("output")
    args = parser.parse_args()
    lines, language, draw = read_lines(args.corpus), load_language(), random.Random(1)
    seen = {chunk for line in lines for chunk in line.split()}
    names = sorted(
        word.lower() for word in seen if word.isascii() and word.isalpha() and language.kind(word) == "foreign"
    )

    def renewed(found: re.Match[str]) -> str:
        word = found[0]
        if len(seen) >= WORDS or language.kind(word) == "syllable":
            return word
        for tries in count(1):
            joined = (draw.choice(names)[: draw.randint(3, 5)] + draw.choice(names)[-draw.randint(2, 4) :]).title()
            word = str(draw.randrange(10**tries)) if word.isdigit() else joined
            if word not in seen:
                break
        seen.add(word)
        return word

    lines += [re.sub(r"\b(?:[A-Za-z]+|\d+)\b", renewed, line) for line in lines * (COPIES - 1)]
    draw.shuffle(lines)
    write_text(args.output, "".join(f"{line}\n" for line in lines))
    print(f"{len(lines):,} sentences, {len({chunk for line in lines for chunk in line.split()}):,} distinct words")


if __name__ == "__main__":
    main()
