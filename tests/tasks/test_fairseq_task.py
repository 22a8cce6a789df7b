"""`fairseq-train --task noisy_translation`, judged by the batches that reach the model."""

import io
import re
import shutil
import unicodedata

import pytest
from fairseq_commands import fairseq, refusal
from fairseq_corpora import (
    ALONE,
    EN,
    LSTM,
    NOISY,
    RUNNING,
    SAMPLE_EN,
    SAMPLE_VI,
    TRANSFORMER,
    VI,
    binarise,
    generate,
    plain,
    train,
    write_lines,
)

from pida_fairseq import Noise
from pida_fairseq.files import DATA, read_lines
from pida_fairseq.vietnamese.syllable import parse

pytest_plugins = ["fairseq_corpora"]

ALL_ONCE = ("--pida-mix", 1, "--max-epoch", 1, "--disable-validation", "--no-save")


@pytest.fixture(scope="module")
def clean(binarised, tmp_path_factory):
    return train(binarised, task=plain(NOISY), folder=tmp_path_factory.mktemp("clean"))


@pytest.fixture(scope="module")
def noisy(binarised, tmp_path_factory):
    options = "--pida-k", 5, "--valid-subset", "valid+noise,valid"
    return train(binarised, *options, folder=tmp_path_factory.mktemp("noisy"))


def test_about_half_of_the_sources_are_the_text_renderers_noise_afresh_each_epoch(noisy, subwords):
    corrupted = []
    for epoch in (1, 2):
        rows = zip(noisy.sources(epoch), subwords.rows(VI), subwords.rows(Noise()(VI, epoch)), strict=True)
        assert all(seen in (written, heard) for seen, written, heard in rows)
        corrupted.append(
            [seen != written for seen, written in zip(noisy.sources(epoch), subwords.rows(VI), strict=True)]
        )
        assert 0.35 < sum(corrupted[-1]) / len(VI) < 0.65
    assert corrupted[0] != corrupted[1]


def test_targets_and_validation_stay_clean(noisy, clean):
    assert noisy.rows().keys() == clean.rows().keys()
    assert noisy.rows("valid") == clean.rows("valid")


def test_the_loss_falls(noisy):
    first, second = (sum(batch["loss"] for batch in noisy.batches() if batch["epoch"] == epoch) for epoch in (1, 2))
    assert second < first


def test_the_noisy_validation_copy_is_fixed_and_chooses_the_best_checkpoint(noisy, subwords):
    assert noisy.sources(1, "valid+noise") == noisy.sources(2, "valid+noise") == subwords.rows(Noise()(SAMPLE_VI))
    assert re.search(r"valid on 'valid\+noise' subset \|.* best_loss", noisy.log)


def test_the_log_opens_with_the_signature_the_coverage_and_three_examples(noisy):
    assert f"noise: {Noise().signature}|mix:0.5" in noisy.log
    assert re.search(r"source segmentation: sentencepiece, by .*spm\.model", noisy.log)
    assert 90 < float(re.search(r"the table covers ([\d.]+)%", noisy.log)[1]) < 100
    before, after = (re.findall(rf"\| {label}: +(.*)", noisy.log) for label in ("before", "after"))
    assert len(before) == 3 and set(before) <= set(VI)
    assert all(one != other for one, other in zip(before, after, strict=True))


def test_every_option_reaches_the_noise(binarised, subwords, tmp_path):
    options = "--pida-profile paper --pida-rate 0.4 --pida-k 3 --pida-temperature 0.2 --seed 7 --pida-mix 1".split()
    run = train(binarised, *options, folder=tmp_path)
    noise = Noise("paper", k=3, temperature=0.2, rate=0.4, seed=7)
    assert run.sources(2) == subwords.rows(noise(VI, 2))
    assert "paper takes the features table" in run.log
    # The corpus repeats its sentences.
    assert run.sources(1)[: len(SAMPLE_VI)] != run.sources(1)[-len(SAMPLE_VI) :]


def test_pida_rate_is_the_rate_asked_for_in_the_corrupted_sentences(subwords, tmp_path):
    # Under paper, names and numbers are marked but have no substitute.
    syllables = [line for line in SAMPLE_VI if all(parse(word.strip(".,?")) for word in line.split())]
    data = subwords.binarise(tmp_path, sources=syllables * 40, targets=["yes"] * len(syllables) * 40)
    run = train(data, "--pida-profile", "paper", "--pida-rate", 0.3, "--batch-size", 200, folder=tmp_path)
    assert run.figures("pida_rate") == [pytest.approx(0.3, rel=0.1)] * 2


def test_protected_words_and_a_named_table(binarised, subwords, tmp_path):
    protect = write_lines(tmp_path / "từ khoá.txt", ["bệnh nhân"])
    options = "--pida-profile", "paper", "--pida-rate", 1, "--pida-table", "confusion", "--pida-protect", protect
    run = train(binarised, *ALL_ONCE, *options, folder=tmp_path)
    assert run.sources(1) == subwords.rows(Noise("paper", rate=1, table="confusion", protect=protect)(VI))
    assert subwords.cut("bệnh nhân") in run.sources(1)[0]


@pytest.mark.parametrize("model", [TRANSFORMER, LSTM], ids=["transformer", "lstm"])
def test_without_noise_losses_are_those_of_translation(model, binarised, tmp_path):
    expected = train(binarised, task=plain(NOISY), model=model, folder=tmp_path / "plain").losses()
    assert len(expected) > 10
    for name, options in {"off": "--pida-mix 0", "perfect": "--pida-profile paper --pida-rate 0"}.items():
        assert train(binarised, *options.split(), model=model, folder=tmp_path / name).losses() == expected


def test_an_lstm_gets_noisy_rows_longest_first(binarised, subwords, tmp_path):
    run = train(binarised, *ALL_ONCE, model=LSTM, folder=tmp_path)
    assert run.sources(1) == subwords.rows(Noise()(VI))
    assert all(batch["lengths"] == sorted(batch["lengths"], reverse=True) for batch in run.batches())


def test_concat_is_the_clean_set_and_one_fixed_noisy_copy(binarised, subwords, tmp_path):
    rows = train(binarised, "--pida-mix", "concat", folder=tmp_path).rows()
    expected = [sorted(pair) for pair in zip(subwords.rows(VI), subwords.rows(Noise()(VI)), strict=True)]
    assert [sorted(sources) for _, sources in sorted(rows.items())] == expected * 2


@pytest.mark.parametrize("on_the_left", [True, False])
def test_padding_lengths_and_limits_hold_after_noise(on_the_left, binarised, subwords, tmp_path):
    limit = max(len(row.split()) for row in subwords.rows(VI))
    options = ["--required-seq-len-multiple", 4, "--max-source-positions", limit + -limit % 4, "--pida-rate", 0.9]
    run = train(binarised, *ALL_ONCE, *options, *([] if on_the_left else ["--left-pad-source"]), folder=tmp_path)
    assert max(len(row.split()) for row in subwords.rows(Noise(rate=0.9)(VI))) > limit + 4
    for batch in run.batches():
        for row, length in zip(batch["sources"], batch["lengths"], strict=True):
            content, padding = [piece for piece in row if piece != "<pad>"], ["<pad>"] * (len(row) - length)
            assert row == (padding + content if on_the_left else content + padding)
            assert len(row) % 4 == 0 and len(row) <= limit + -limit % 4 and content[-1] == "</s>"


def test_sentencepiece_without_its_model_takes_the_longest_match(binarised, subwords, tmp_path):
    data = shutil.copytree(binarised, tmp_path / "data")
    (tmp_path / "language.model").write_text("another program's file")
    run = train(data, *ALL_ONCE, folder=tmp_path / "guessed")
    assert "by longest match" in run.log
    assert not any("<unk>" in source for source in run.sources(1))
    texts = [subwords.model.decode(source.split()[:-1]) for source in run.sources(1)]
    # The rest need a letter that the model spells in bytes.
    assert sum(text == heard for text, heard in zip(texts, Noise()(VI), strict=True)) > 0.7 * len(VI)

    run = train(data, *ALL_ONCE, "--sentencepiece-model", binarised.parent / "spm.model", folder=tmp_path / "told")
    assert run.sources(1) == subwords.rows(Noise()(VI))


def subword_nmt(lines):
    from subword_nmt import apply_bpe, learn_bpe

    codes = io.StringIO()
    learn_bpe.learn_bpe(io.StringIO("\n".join(lines)), codes, 150)
    return apply_bpe.BPE(codes).process_line


@pytest.mark.parametrize("segmentation", ["subword-nmt", "words"])
def test_other_segmentations_give_the_same_text(segmentation, tmp_path):
    heard = Noise()(VI)
    cut = subword_nmt(VI + EN) if segmentation == "subword-nmt" else str
    common = [line.split()[0] for line in read_lines(DATA / "frequencies.tsv")]
    data = binarise(tmp_path, cut, pieces=cut(" ".join(heard + common)).split())
    run = train(data, *ALL_ONCE, folder=tmp_path)
    assert f"source segmentation: {segmentation}" in run.log
    texts = [source.replace("@@ ", "").removesuffix(" </s>") for source in run.sources(1)]
    # A name stays as it is if the dictionary lacks a syllable of its usual reading.
    assert sum(text == line for text, line in zip(texts, heard, strict=True)) >= 0.95 * len(VI)


def test_a_word_that_the_dictionary_lacks_is_never_written(tmp_path):
    run = train(binarise(tmp_path, str), *ALL_ONCE, "--pida-profile", "paper", "--pida-rate", 1, folder=tmp_path)
    assert not any("<unk>" in source for source in run.sources(1))
    assert run.sources(1) != [f"{line} </s>" for line in VI]


def test_awkward_sources_get_the_same_noise_as_text(subwords, tmp_path):
    awkward = [
        "ở __source__ nhà {name} <mask> [vi_VN] hôm nay",
        "COVID-19 tăng 3,5% lúc 10:30, xem https://a.vn/x <b>ngay</b>",
        "ừ",
        "",
        "huyết_áp ở Hà_Nội rất cao",
        "&quot; tôi đến paris lúc 10 : 30 &quot; .",
        'HÀ NỘI "Tôi (năm) Ðà Nẵng lựơng',
        "số ٦ và 🙂 中文 " + "1" * 40,
        unicodedata.normalize("NFD", "Bệnh nhân uống nhiều nước."),
    ]
    data = subwords.binarise(tmp_path, sources=awkward * 4, targets=EN[: len(awkward) * 4])
    run = train(data, *ALL_ONCE, "--pida-profile", "paper", "--pida-rate", 1, folder=tmp_path)
    texts = [subwords.model.decode(source.split()[:-1]) for source in run.sources(1)]
    assert texts == [unicodedata.normalize("NFC", line) for line in Noise("paper", rate=1)(awkward * 4)]
    assert all(text.split() for text, line in zip(texts, awkward * 4, strict=True) if line)
    assert "__source__" in texts[0] and "{name} <mask> [vi_VN]" in texts[0] and "https://a.vn/x" in texts[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-s en -t vi --pida-language vi", "not Vietnamese"),
        ("--pida-language en", "not English"),
        ("--pida-language zh", "without spaces"),
        ("--pida-language vi,en", "one code"),
        ("--pida-k 0", "k must be"),
        ("--pida-k 51 --pida-mix 0", "k must be"),
        ("--pida-rate 8.6", "rate"),
        ("--pida-rate nan", "rate"),
        ("--pida-temperature 0", "temperature"),
        ("--pida-mix 50", "mix"),
        ("--pida-mix half", "mix"),
        ("--pida-profile wisper", "wisper"),
        ("--pida-profile bad.txt", "bad.txt"),
        ("--pida-table nearest", "nearest"),
        ("--pida-table bad.txt", "bad.txt"),
        ("--pida-protect absent.txt", "absent.txt"),
        ("--sentencepiece-model bad.txt", "SentencePiece model bad.txt"),
        ("--load-alignments", "--load-alignments"),
    ],
)
def test_bad_input_is_refused_in_one_line_before_training(options, cause, binarised, tmp_path):
    (tmp_path / "bad.txt").write_text("not what was wanted")
    assert cause in refusal(train(binarised, *options.split(), folder=tmp_path, ok=False))


def test_the_sources_code_names_the_language(binarised, subwords, tmp_path):
    run = train(binarised, "-s", "en", "-t", "vi", "--pida-k", 5, *ALL_ONCE, folder=tmp_path)
    assert run.sources(1) == subwords.rows(Noise(language="en")(EN)) != subwords.rows(EN)


def test_a_code_that_names_no_language_is_vietnamese(subwords, tmp_path):
    data = subwords.binarise(tmp_path, languages=("src", "tgt"))
    run = train(data, "-s", "src", "-t", "tgt", *ALL_ONCE, folder=tmp_path)
    assert run.sources(1) == subwords.rows(Noise()(VI))


def test_english_training_data_is_refused_behind_a_vietnamese_validation_set(subwords, tmp_path):
    data = subwords.binarise(tmp_path, sources=SAMPLE_VI + EN * 2, targets=SAMPLE_EN + VI * 2)
    run = train(data, "--valid-subset", "valid+noise", folder=tmp_path, ok=False)
    assert "the source side of train is not Vietnamese" in refusal(run)


@pytest.fixture(scope="module")
def checkpoint_without_its_profile(binarised, tmp_path_factory):
    folder = tmp_path_factory.mktemp("profile")
    profile = shutil.copy(DATA / "profiles" / "phowhisper.json", folder / "mine.json")
    # --eval-bleu leaves numpy arrays in a checkpoint.
    options = "--pida-profile", profile, "--max-epoch", 1, "--eval-bleu", "--eval-bleu-args", '{"max_len_b": 3}'
    run = train(binarised, *options, folder=folder)
    profile.unlink()
    return run.checkpoint


@pytest.mark.parametrize("task", [NOISY, plain(NOISY)], ids=["noisy", "plain"])
def test_generate_reads_clean_text_even_of_the_training_set(task, checkpoint_without_its_profile, binarised, tmp_path):
    options = "--gen-subset", "train", "--remove-bpe", "sentencepiece"
    run = generate(binarised, checkpoint_without_its_profile, *options, task=task, folder=tmp_path)
    written = [line for line in run.lines("S") if "<0x" not in line]
    assert len(written) > 0.9 * len(VI) and set(written) <= set(VI)
    assert len(run.lines("D")) == len(VI)


def test_interactive_reads_clean_text(checkpoint_without_its_profile, binarised, subwords, tmp_path):
    options = "--input", write_lines(tmp_path / "in.vi", VI[:3])
    pieces = "--bpe", "sentencepiece", "--sentencepiece-model", binarised.parent / "spm.model"
    run = generate(binarised, checkpoint_without_its_profile, *options, *pieces, command="interactive", folder=tmp_path)
    assert run.lines("S") == [subwords.cut(line) for line in VI[:3]]
    assert len(run.lines("D")) == 3


def test_validate_scores_a_checkpoint_on_the_noisy_copy_as_training_did(noisy, binarised, tmp_path):
    options = *RUNNING, *ALONE, "--valid-subset", "valid+noise,valid", "--batch-size", 24
    run = fairseq("validate", binarised, *NOISY, "--path", noisy.checkpoint, *options, folder=tmp_path)
    pattern = r"valid on '(.*)' subset \| loss ([\d.]+)"
    assert re.findall(pattern, run.log) == re.findall(pattern, noisy.log)[-2:]


def test_generate_refuses_the_noisy_copy(noisy, binarised, tmp_path):
    run = generate(binarised, noisy.checkpoint, "--gen-subset", "valid+noise", folder=tmp_path, ok=False)
    assert "pida augment" in refusal(run)


def test_safe_loading_stays_on(binarised, tmp_path):
    import torch

    torch.save({"cfg": {}, "model": {}, "other": io.StringIO}, tmp_path / "odd.pt")
    run = generate(binarised, "odd.pt", folder=tmp_path, ok=False)
    assert "Weights only load failed" in run.log
