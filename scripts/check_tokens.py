"""How often TokenNoise equals the tokenised text, for mBART: python scripts/check_tokens.py CORPUS.vi"""

import argparse

from benchmark_tokens import mbart_tokenizer, sentencepiece_model

from pida_fairseq import Noise, TokenNoise
from pida_fairseq.files import read_lines
from pida_fairseq.noise.profile import SHIPPED

BATCH = 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    lines, tokenizer = read_lines(parser.parse_args().corpus), mbart_tokenizer(sentencepiece_model())
    for profile in SHIPPED:
        noise, equal = Noise(profile), 0
        op = TokenNoise.from_tokenizer(noise, tokenizer)
        for start in range(0, len(lines), BATCH):
            text = lines[start : start + BATCH]
            ids = range(start, start + len(text))
            tokens, lengths = op(tokenizer(text, padding=True, return_tensors="pt").input_ids, ids, 1)
            rows = zip(tokens.tolist(), lengths.tolist(), tokenizer(noise(text, 1, ids)).input_ids, strict=True)
            equal += sum(row[:length] == expected for row, length, expected in rows)
        print(f"{profile}: {equal / len(lines):.3%} of {len(lines):,} sentences", flush=True)


if __name__ == "__main__":
    main()
