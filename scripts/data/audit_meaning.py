"""Count the sentences whose meaning the noise changes: python scripts/data/audit_meaning.py CORPUS...

A recogniser that hears perfectly must keep every negator and every word that reverses an instruction. One that mishears
at any rate must then write the same negators, numbers, units, signs and such words as the perfect one, in their order.
"""

import argparse
import re
from collections import Counter
from functools import cache

from pida_fairseq import Noise
from pida_fairseq.files import read_lines
from pida_fairseq.languages.protocol import Language
from pida_fairseq.languages.registry import load_language
from pida_fairseq.vietnamese.meaning import DIRECTIONS, NEGATORS
from pida_fairseq.writing import visible

# These are also letters, which an expression or an abbreviation may say in full.
_NEVER_REWRITTEN = (NEGATORS | DIRECTIONS) - {"k", "ko", "kh", "hk"}
_TOKEN = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*|[\d<>+%±≤≥=~°$]")


@cache
def meaning_of_chunk(chunk: str, language: Language) -> list[str]:
    keys = map(language.key, _TOKEN.findall(visible(chunk)))
    return [key for key in keys if key in language.never_in_names or not key[0].isalpha()]


def meaning_of(text: str, language: Language) -> list[str]:
    return [key for chunk in text.split() for key in meaning_of_chunk(chunk, language)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--language", default="vi")
    args = parser.parse_args()
    lines, language = [line for path in args.corpora for line in read_lines(path)], load_language(args.language)
    never_rewritten = _NEVER_REWRITTEN if language.code == "vi" else language.phonology.negators
    perfect = [meaning_of(said, language) for said in Noise(rate=0, language=language.code)(lines)]
    lost = [
        line
        for line, said in zip(lines, perfect, strict=True)
        if never_rewritten & (Counter(meaning_of(line, language)) - Counter(said)).keys()
    ]
    print(f"rate 0: {len(lost)} of {len(lines):,} sentences", *lost[:5], sep="\n  ")
    for rate, k in ((None, 5), (1, 50)):
        heard = zip(lines, Noise(k=k, rate=rate, language=language.code)(lines), perfect, strict=True)
        changed = [f"{line}\n  → {noisy}" for line, noisy, said in heard if meaning_of(noisy, language) != said]
        print(f"rate {rate or 'of the profile'}, k {k}: {len(changed)} sentences", *changed[:5], sep="\n  ")


if __name__ == "__main__":
    main()
