"""Compare our IPA with WikiPron's Hanoi pronunciations: python scripts/data/check_ipa.py wikipron.hanoi.tsv"""

import argparse
import re
from collections import defaultdict

from pida_fairseq.files import read_lines
from pida_fairseq.vietnamese.ipa import pronounce
from pida_fairseq.vietnamese.syllable import Syllable, parse


def without_notation(ipa: str) -> str:
    """Drop spaces, the marks for unreleased, fronted and centralised sounds, and the stop before an implosive."""
    return re.sub("[ \u031a\u031f\u0308]|^ʔ (?=[ɓɗ])", "", ipa.replace("ï", "i"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wikipron")
    listed: dict[Syllable, set[str]] = defaultdict(set)
    for line in read_lines(parser.parse_args().wikipron):
        word, ipa = line.split("\t")
        if syllable := parse(word):
            listed[syllable].add(without_notation(ipa))
    wrong = [syllable for syllable in listed if without_notation(str(pronounce(syllable))) not in listed[syllable]]
    for syllable in wrong:
        print(pronounce(syllable), *listed[syllable], sep="\t")
    print(f"{1 - len(wrong) / len(listed):.2%} of {len(listed)} legal syllables agree")


if __name__ == "__main__":
    main()
