"""Compare profiles with a real recogniser's output on the same references.

python scripts/compare_noise.py PAIRS.tsv [PAIRS.tsv ...] --profile paper mixed --examples 3
"""

import argparse
from collections.abc import Iterable

from pida_fairseq import Noise, PidaError
from pida_fairseq.analysis.align import align
from pida_fairseq.analysis.classify import CATEGORIES
from pida_fairseq.analysis.pairs import Pair, read_pairs
from pida_fairseq.analysis.realism import compare, simulate
from pida_fairseq.analysis.summary import Summary


def row(name: str, pairs: Iterable[Pair], *measures: str) -> str:
    summary = Summary.of(map(align, pairs))
    classes = [f"{count / max(1, summary.substitutions):.0%}" for count in summary.categories.values()]
    return "| " + " | ".join([name, *measures, f"{summary.wer:.1%}", *classes]) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", nargs="+")
    parser.add_argument("--profile", nargs="+", default=["paper", "mixed"])
    parser.add_argument("--table")
    parser.add_argument("--k", type=int, default=5)
    parser.add_argument("--draws", type=int, default=40)
    parser.add_argument("--examples", type=int, default=0, help="sentences to show side by side")
    parser.add_argument("--without-loops", action="store_true", help="leave out looping hypotheses")
    args = parser.parse_args()
    noises = {profile: Noise(profile, args.k, table=args.table) for profile in args.profile}
    print(*(noise.signature for noise in noises.values()), sep="\n")
    for path in args.pairs:
        real = [pair for pair in read_pairs(path) if not (args.without_loops and align(pair).is_runaway)]
        references = [pair.reference for pair in real]
        columns = [path.rsplit("/", 1)[-1], "average precision", "wrong words written", "WER", *CATEGORIES]
        print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|\n{row('real', real, '', '')}")
        for name, noise in noises.items():
            draws = simulate(noise, references, args.draws)
            realism = compare(real, draws)
            measures = f"{realism.average_precision:.3f}", f"{realism.wrong_words_written:.3f}"
            print(row(name, (pair for draw in draws for pair in draw), *measures))
        for index, pair in enumerate(real[: args.examples]):
            print(f"\n{'reference':12}{pair.reference}\n{'real':12}{pair.hypothesis}")
            for name, noise in noises.items():
                print(f"{name:11} {noise([pair.reference], ids=[index])[0]}")


if __name__ == "__main__":
    try:
        main()
    except PidaError as error:
        raise SystemExit(error) from None
