"""`TokenNoise` on every kind of vocabulary and device. Needs neither fairseq nor a download."""

import copy
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from noise_samples import ENGLISH, PROFILES, SENTENCES
from token_samples import EOS, MODEL, PAD, PIECES, TAG, UNK, encoded, padded, renderer
from torch.utils._python_dispatch import TorchDispatchMode

from pida_fairseq import Noise, PidaError, TokenNoise
from pida_fairseq.noise import batches, tokens
from pida_fairseq.noise.say import chunks
from pida_fairseq.noise.vocabulary import Vocabulary

MANY = SENTENCES * 5
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def hear_with_torch(op, spoken):
    heard = op.tensor_on(spoken.values.device).splice(spoken.values, spoken.runs, spoken.rows * spoken.width)
    return heard.view(spoken.rows, spoken.width)


def spoken_batch(op, clean, rooms=None):
    said = op.sayer.say(clean.numpy(), list(range(len(clean))), 1, np.ones(len(clean), bool), rooms)
    return op.sayer.lay_out(said, False, np.arange(len(clean)))


@pytest.fixture(params=["numpy", "torch", pytest.param("cuda", marks=needs_cuda)])
def device(request, monkeypatch):
    """`torch` is the GPU's code, run on the CPU."""
    if request.param == "torch":
        monkeypatch.setattr(TokenNoise, "hear", hear_with_torch)
    return "cuda" if request.param == "cuda" else "cpu"


@pytest.mark.parametrize("left", [False, True])
@pytest.mark.parametrize(("profile", "language"), [*((name, "vi") for name in PROFILES), ("mixed", "en")])
def test_equals_tokenising_the_noisy_text(device, profile, language, left):
    noise, lines = Noise(profile, rate=0.3, language=language), MANY if language == "vi" else ENGLISH * 5
    op, clean = renderer(noise, max_growth=20), padded(encoded(lines), left).to(device)
    original = clean.clone()
    for epoch in (1, 2):
        noisy, lengths = op(clean, torch.arange(len(lines)), epoch)
        expected = encoded(noise(lines, epoch))
        assert noisy.tolist() == padded(expected, left).tolist()
        assert lengths.tolist() == list(map(len, expected))
        assert noisy.device == lengths.device == clean.device
    assert torch.equal(clean, original)


def test_batching_padding_and_full_caches_change_nothing(device, monkeypatch):
    expected = encoded(Noise()(MANY))
    monkeypatch.setattr(batches, "_CACHED_WORDS", 50)
    monkeypatch.setattr(chunks, "CACHED_CHUNKS", 50)
    op = renderer(Noise(), max_growth=20)
    for ids in np.array_split(np.random.default_rng(1).permutation(len(MANY)), 40):
        clean = padded(encoded([MANY[at] for at in ids]), width=130).int().to(device)
        noisy, _ = op(clean, ids.tolist(), 1)
        assert noisy.dtype == torch.int32
        assert noisy.tolist() == padded([expected[at] for at in ids]).tolist()


def test_any_segmentation_of_a_word_is_recognised(device):
    op = renderer(Noise("paper", rate=1))
    as_bytes = [MODEL.piece_to_id(piece) for piece in ["▁", *(f"<0x{byte:02X}>" for byte in "bệnh".encode())]]
    noisy, _ = op(padded([MODEL.encode("bệnh"), as_bytes]).to(device), [5, 5], 1)
    assert noisy[0].tolist() == noisy[1].tolist() != padded([MODEL.encode("bệnh")])[0].tolist()


@pytest.mark.parametrize("limits", [{"max_length": 14}, {"max_growth": 1.5}])
def test_a_row_that_would_outgrow_its_limit_stays_clean(device, limits):
    sentences = ["Có 1.234.567.891 người.", "Tôi sống."]
    noisy, _ = renderer(Noise("wav2vec2", rate=0), **limits)(padded(encoded(sentences)).to(device), [0, 1], 1)
    assert noisy.tolist() == padded(encoded([sentences[0], "tôi sống"])).tolist()


def test_a_batch_of_numbers_stays_within_the_stated_multiple(device):
    clean = padded(encoded([f"có {7919 * row} người và {row}%" for row in range(1, 200)])).to(device)
    noisy, _ = renderer(Noise("wav2vec2"))(clean, range(len(clean)), 1)
    assert clean.numel() < noisy.numel() <= tokens.MAX_GROWTH * clean.numel()


def test_chosen_rows_counts_and_width(device):
    op, clean = renderer(Noise("paper", rate=1), pad_to_multiple_of=8), encoded(["tôi , ở <b> nhà"] * 2)
    result = op.corrupt(padded(clean).to(device), [0, 1], 1, np.array([False, True]))
    assert result.tokens[0, : result.lengths[0]].tolist() == clean[0]
    assert (int(result.misheard_words), int(result.spoken_words), result.tokens.shape[1] % 8) == (3, 3, 0)


@pytest.mark.parametrize("rows", [[[EOS]], [[PAD, PAD]], [[PAD, PAD], [TAG, EOS]]])
def test_batches_without_words(device, rows):
    noisy, lengths = renderer(Noise())(torch.tensor(rows, device=device), range(len(rows)), 1)
    kept = [[token for token in row if token != PAD] for row in rows]
    assert [row[:length] for row, length in zip(noisy.tolist(), lengths.tolist(), strict=True)] == kept


ARBITRARY = {name: renderer(Noise(rate=0.5)) for name in ("numpy", "torch")}


@given(st.lists(st.lists(st.integers(2, len(PIECES) - 1) | st.sampled_from([UNK, EOS, TAG]), min_size=1), min_size=1))
def test_arbitrary_batches(rows):
    outputs = []
    for name, op in ARBITRARY.items():
        with pytest.MonkeyPatch.context() as patch:
            if name == "torch":
                patch.setattr(TokenNoise, "hear", hear_with_torch)
            outputs.append(op(padded(rows), range(len(rows)), 1)[0].tolist())
    assert outputs[0] == outputs[1]
    for clean, noisy in zip(rows, outputs[0], strict=True):
        assert [token for token in noisy if token in (UNK, EOS, TAG)] == [t for t in clean if t in (UNK, EOS, TAG)]
        assert any(token > TAG for token in noisy) == any(token > TAG for token in clean)


@pytest.mark.parametrize(
    ("pieces", "clean", "noisy"),
    [
        ("▁H à ▁N ội ▁h ▁hà ▁n ộ i", "▁H à ▁N ội", "▁hà ▁n ội"),
        ("H@@ à N@@ ội h@@ nộ@@ n@@", "H@@ à N@@ ội", "h@@ à n@@ ội"),
        ("Hà Nội hà", "Hà Nội", "hà Nội"),
        ("▁Hà ▁Nội ▁hà", "▁Hà <unk> ▁Hà ▁Nội", "▁Hà <unk> ▁hà ▁Nội"),
    ],
)
def test_longest_match_or_else_the_word_is_kept(device, pieces, clean, noisy):
    pieces = ["<unk>", "<pad>", *pieces.split()]
    op = TokenNoise(Noise("wav2vec2", rate=0), Vocabulary(pieces, [], PAD, UNK, None))
    result, _ = op(torch.tensor([[pieces.index(piece) for piece in clean.split()]], device=device), [0], 1)
    assert [pieces[token] for token in result[0]] == noisy.split()


def test_it_is_a_module_without_state_that_can_be_copied():
    op, clean = renderer(Noise()), padded(encoded(SENTENCES))
    expected = op(clean, range(len(clean)), 1)[0]
    assert not op.state_dict()
    assert torch.equal(copy.deepcopy(op)(clean, range(len(clean)), 1)[0], expected)


def test_hear_takes_at_most_50_operations_and_never_reads_the_device():
    """A meta tensor has no values, so any operation that needed one on the host would fail."""
    op, operations = renderer(Noise()), []
    spoken = spoken_batch(op, padded(encoded(MANY)))
    spoken = replace(spoken, values=spoken.values.to("meta"))
    op.tensor_on(spoken.values.device)

    class Counting(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
            operations.append(operation)
            return operation(*args, **(kwargs or {}))

    with Counting():
        assert op.hear(spoken).shape == (len(MANY), spoken.width)
    assert 10 < len(operations) <= 50


def test_a_draw_that_outgrows_its_room_says_its_longest_spans_as_written(device):
    op = renderer(Noise("wav2vec2", rate=0), max_growth=20)
    clean, expected = (encoded([text]) for text in ("Có 3 người và 987 654 321 con.", "có ba người và 987 654 321 con"))
    spoken = spoken_batch(op, padded(clean), rooms=np.array([len(expected[0])]))
    assert op.hear(replace(spoken, values=spoken.values.to(device))).tolist() == expected


def test_an_expression_that_cannot_be_spelled_stays_whole(device):
    pieces = ["<unk>", "<pad>", "Liều", "liều", "0", ",", "5", "mg"]
    op = TokenNoise(Noise("wav2vec2", rate=0), Vocabulary(pieces, [], PAD, UNK, None))
    assert op(torch.tensor([[2, 4, 5, 6, 7]], device=device), [0], 1)[0].tolist() == [[3, 4, 5, 6, 7]]


def test_bad_input():
    op = renderer(Noise())
    with pytest.raises(PidaError, match="ids must be 2"):
        op(padded(encoded(SENTENCES[:2])), torch.arange(3), 1)
    with pytest.raises(PidaError, match=r"\[batch, time\]"):
        op(torch.tensor([5, 6]), [0], 1)
    for token in (len(PIECES), -100):
        with pytest.raises(PidaError, match="not in the tokenizer's vocabulary"):
            op(torch.tensor([[token]]), [0], 1)
    with pytest.raises(PidaError, match="byte-level"):
        Vocabulary(["<pad>", "Ġnh", "Ãł"], [], 0, None, None)


@needs_cuda
@pytest.mark.parametrize("profile", PROFILES)
def test_cuda_gives_the_cpus_output(profile):
    op, clean = renderer(Noise(profile)), padded(encoded(MANY * 10), left=True)
    ids = torch.arange(len(clean)) * 7919 + (1 << 40)
    for epoch in (1, 2):
        on_cpu, on_gpu = op(clean, ids, epoch), op(clean.cuda(), ids.cuda(), epoch)
        assert all(torch.equal(ours, theirs.cpu()) for ours, theirs in zip(on_cpu, on_gpu, strict=True))


@needs_cuda
def test_hear_never_waits_for_the_gpu():
    op = renderer(Noise())
    spoken = spoken_batch(op, padded(encoded(MANY)))
    on_gpu = replace(spoken, values=spoken.values.cuda())
    op.hear(on_gpu)
    torch.cuda.set_sync_debug_mode("error")
    try:
        heard = op.hear(on_gpu)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert torch.equal(heard.cpu(), op.hear(spoken))
