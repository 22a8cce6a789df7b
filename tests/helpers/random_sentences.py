"""Seeded sentences of real words, to fit profiles on."""

import random

from pida_fairseq.vietnamese.frequency import zipf_frequencies
from pida_fairseq.vietnamese.syllable import parse


def references(count):
    """Random syllables at their real frequencies, with a name, an acronym and a number in each sentence."""
    generator, frequencies = random.Random(1), zipf_frequencies()
    syllables = [word for word in frequencies if parse(word)]
    names = [word for word in frequencies if len(word) > 5 and word.isascii() and not parse(word)]
    words = generator.choices(syllables, [10 ** frequencies[word] for word in syllables], k=30 * count)
    sentences = []
    for start in range(0, len(words), 30):
        some = words[start : start + 30]
        some[5] = generator.choice(names[:200] if start % 60 else names).title() + ("", "ton")[start % 90 == 0]
        some[12] += ","
        some[15], some[24] = "".join(generator.sample("BCDFHNPRST", 3)), str(generator.randrange(2000))
        sentences.append(" ".join(some).capitalize()[0] + " ".join(some)[1:] + ".")
    return sentences
