"""Long texts are cut by arrays, and must give what `str.split` gives."""

import random
from itertools import accumulate

import pytest
from noise_samples import SENTENCES

from pida_fairseq import Noise
from pida_fairseq.noise.say import chunks
from pida_fairseq.noise.splitting import single_spaced, split


@pytest.mark.parametrize("seed", range(5))
def test_arrays_cut_as_str_split_does(seed):
    rng = random.Random(seed)
    # Words that differ only at, or after, the last byte that arrays compare.
    stems = ["", "a" * 7, "a" * 14, "a" * 15, "a" * 16, "ữ" * 5]
    endings = ["a", "b", "\0", "ÿ", "\ud800", "😀", "ab", "\u200b"]
    gaps = [" "] * 20 + ["  ", "\t", "\xa0", "\u3000", "\x1c", "\n"]
    sentences = [
        "".join(rng.choice(stems) + rng.choice(endings) + rng.choice(gaps) for _ in range(rng.randrange(9)))[:-1]
        for _ in range(2000)
    ]
    row = split(list(map(single_spaced, sentences)))
    assert row.written == " ".join(sentences).split()
    assert row.bounds == list(accumulate((len(sentence.split()) for sentence in sentences), initial=0))
    assert [row.sample[place] for place in row.in_sample] == row.written
    assert len(row.sample) < len(row.written)


def test_a_long_text_gets_the_noise_of_its_sentences_alone(monkeypatch):
    sentences = [*SENTENCES, "", " ", "Bác  sĩ\tJohnson "] * 60
    together = Noise(rate=0.4)(sentences)
    monkeypatch.setattr(chunks, "CACHED_CHUNKS", 30)
    noise = Noise(rate=0.4)
    assert together == [noise([sentence], ids=[number])[0] for number, sentence in enumerate(sentences)]


def test_an_interrupted_call_leaves_no_trace():
    class Interrupting(list):
        def append(self, item):
            if len(self) == 5 and not hasattr(self, "has_interrupted"):
                self.has_interrupted = True
                raise KeyboardInterrupt
            super().append(item)

    noise = Noise(rate=0.4)
    noise.channel.speaker._chunks.kinds = Interrupting()
    with pytest.raises(KeyboardInterrupt):
        noise(SENTENCES)
    assert noise(SENTENCES) == Noise(rate=0.4)(SENTENCES)
