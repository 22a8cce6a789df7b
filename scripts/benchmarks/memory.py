"""The memory that a renderer takes over a stream of distinct words: python scripts/benchmark_memory.py text|tokens"""

import argparse
import random
import resource
import time

from pida_fairseq import Noise

SOUNDS = [onset + vowel for onset in "bcdfgklmnprstvz" for vowel in "aeiou"]
WORDS_A_BATCH = 2000


def word(index: int, syllables: list[str]) -> str:
    """Never the same twice. In turns of 100,000 they are names, numbers and compounds such as huyết_áp."""
    kind = index // 100_000 % 10
    if kind in (1, 6):
        return str(index * 7919)
    if kind == 3:
        return "_".join(syllables[at] for at in divmod(index, len(syllables)))
    scrambled = index * 7919 % len(SOUNDS) ** 4
    return "".join(SOUNDS[scrambled // len(SOUNDS) ** place % len(SOUNDS)] for place in range(4)).title()


def peak_mebibytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("renderer", choices=["text", "tokens"])
    parser.add_argument("--words", type=int, default=2_000_000)
    args = parser.parse_args()
    before = peak_mebibytes()
    corrupt = noise = Noise()
    if args.renderer == "tokens":
        import sentencepiece
        import torch
        from benchmark_tokens import sentencepiece_model

        from pida_fairseq import TokenNoise
        from pida_fairseq.noise.vocabulary import Vocabulary

        model = sentencepiece.SentencePieceProcessor(sentencepiece_model())
        before, pieces = peak_mebibytes(), [model.id_to_piece(index) for index in range(len(model))]
        op = TokenNoise(noise, Vocabulary(pieces, [2], 1, 0, model.encode_as_pieces))

        def corrupt(sentences: list[str]) -> None:
            rows = [torch.tensor(row) for row in model.encode(sentences)]
            op(torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=1), range(len(rows)), 1)

    started, draw, syllables = time.process_time(), random.Random(1), noise.settings.table.words[:4000]
    for start in range(0, args.words, WORDS_A_BATCH):
        words = [
            f"{draw.choice(syllables[:100])} {word(index, syllables)}" for index in range(start, start + WORDS_A_BATCH)
        ]
        corrupt([" ".join(words[at : at + 10]) for at in range(0, len(words), 10)])
    microseconds = (time.process_time() - started) / args.words * 1e6
    print(f"{args.words:,} distinct words: {peak_mebibytes() - before:.0f} MiB, {microseconds:.0f} µs a word")


if __name__ == "__main__":
    main()
