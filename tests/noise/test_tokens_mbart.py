"""`TokenNoise.from_tokenizer` with mBART's real vocabulary."""

import pickle

import pytest
import torch
from mbart_tokenizer import mbart_tokenizer
from noise_samples import PROFILES, SENTENCES

from pida_fairseq import Noise, TokenNoise

MANY = [*SENTENCES, "ở __source__ nhà", "có <mask> người ở đây", "Hà\u00a0Nội\u200b đẹp", "ừ", ""] * 10


@pytest.mark.parametrize("profile", PROFILES)
def test_equals_tokenising_the_noisy_text(profile):
    noise, tokenizer = Noise(profile), mbart_tokenizer()
    op = TokenNoise.from_tokenizer(noise, tokenizer)
    for side in ("right", "left"):
        clean, expected = (
            tokenizer(text, padding=True, padding_side=side, return_tensors="pt") for text in (MANY, noise(MANY, 2))
        )
        noisy, lengths = op(clean.input_ids, torch.arange(len(MANY)), 2)
        assert noisy.tolist() == expected.input_ids.tolist()
        assert torch.equal(lengths, expected.attention_mask.sum(1))


def test_a_warm_up_and_pickling_change_nothing():
    tokenizer = mbart_tokenizer()
    batch = tokenizer(MANY, padding=True, return_tensors="pt").input_ids, range(len(MANY)), 1
    warm = TokenNoise.from_tokenizer(Noise(), tokenizer, corpus=reversed(SENTENCES))
    assert torch.equal(warm(*batch)[0], pickle.loads(pickle.dumps(warm))(*batch)[0])
