"""The two mBART tasks, in each of their layouts of tags."""

import re
from functools import partial

import pytest
import sacrebleu
from fairseq_commands import refusal
from fairseq_corpora import (
    COPIES,
    MBART,
    MBART25,
    MULTILINGUAL,
    SAMPLE_EN,
    SAMPLE_VI,
    VI,
    generate,
    plain,
    train,
    write_lines,
)

from pida_fairseq import Noise

pytest_plugins = ["fairseq_corpora"]

train_mbart25 = partial(train, task=MBART25, model=MBART)
train_multilingual = partial(train, task=MULTILINGUAL, model=MBART)


@pytest.mark.parametrize(("options", "start"), [([], ""), (["--prepend-bos"], "<s> ")], ids=["plain", "bos"])
def test_mbart25_keeps_its_tags_and_targets(options, start, binarised_for_mbart, subwords, tmp_path):
    run = train_mbart25(binarised_for_mbart, "--pida-mix", 1, *options, folder=tmp_path)
    for epoch in (1, 2):
        assert run.sources(epoch) == [f"{start}{row} [vi_VN]" for row in subwords.rows(Noise()(VI, epoch))]
    assert run.sources(2, "valid") == [f"{start}{row} [vi_VN]" for row in subwords.rows(SAMPLE_VI)]
    for _, line, target, decoder_input in run.rows():
        english = f"{start}{subwords.cut(SAMPLE_EN[line % len(SAMPLE_EN)])} </s>"
        assert (target, decoder_input) == (f"{english} [en_XX]", f"[en_XX] {english}")


@pytest.mark.parametrize(
    ("langs", "cause"), [("de_DE,en_XX,vi", "vi_VN is not in --langs"), ("", "--langs is missing")]
)
def test_mbart25_refuses_an_unknown_language(langs, cause, binarised_for_mbart, tmp_path):
    assert cause in refusal(train_mbart25(binarised_for_mbart, "--langs", langs, folder=tmp_path, ok=False))


def test_mbart25_learns_and_its_validation_bleu_counts_no_tags(subwords, tmp_path):
    data = subwords.binarise(tmp_path, sources=SAMPLE_VI[:8], targets=SAMPLE_EN[:8], languages=("vi_VN", "en_XX"))
    size = "--encoder-embed-dim 32 --decoder-embed-dim 32 --dropout 0 --max-epoch 50 --validate-interval 50".split()
    bleu = "--eval-bleu", "--eval-bleu-remove-bpe", "sentencepiece", "--eval-bleu-args", '{"beam": 2, "max_len_b": 25}'
    run = train_mbart25(data, *size, *bleu, "--save-interval", 50, "--eval-bleu-print-samples", folder=tmp_path)
    assert re.search("example reference: (.*)", run.log)[1] in SAMPLE_EN

    options = "--max-len-b", 25, "--gen-subset", "valid", "--remove-bpe", "sentencepiece"
    output = generate(data, run.checkpoint, *options, task=MBART25, folder=tmp_path)
    expected = sacrebleu.corpus_bleu(output.lines("D"), [output.lines("T")]).score
    assert output.lines("T") == SAMPLE_EN[:8] and expected > 10
    assert run.figures("bleu")[-1] == pytest.approx(expected, abs=0.01)

    source = write_lines(tmp_path / "in.vi", map(subwords.cut, SAMPLE_VI[:8]))
    typed = generate(
        data, run.checkpoint, *options, "--input", source, task=MBART25, command="interactive", folder=tmp_path
    )
    assert typed.lines("D") == output.lines("D")


LAYOUTS = {
    "mbart50": ("", "__vi_VN__ {} </s>"),
    "tag last": ("--lang-tok-style mbart --lang-tok-replacing-bos-eos", "{} [vi_VN]"),
    "target tag": ("--encoder-langtok tgt --left-pad-source False", "__en_XX__ {} </s>"),
    "sampled": ("--sampling-method temperature --virtual-epoch-size 200 --virtual-data-size 500", "__vi_VN__ {} </s>"),
}


@pytest.mark.parametrize(("options", "layout"), LAYOUTS.values(), ids=LAYOUTS)
def test_multilingual_corrupts_only_vietnamese_sources(options, layout, binarised_for_mbart, subwords, tmp_path):
    options = *options.split(), "--max-epoch", 3
    clean = train(binarised_for_mbart, *options, task=plain(MULTILINGUAL), model=MBART, folder=tmp_path / "clean")
    noise = "--pida-mix", 1, "--valid-subset", "valid+noise,valid"
    run = train_multilingual(binarised_for_mbart, *options, *noise, folder=tmp_path / "noisy")
    assert run.rows("valid") == clean.rows("valid")

    channel = Noise()
    written = [layout.format(subwords.cut(line)) for line in VI]
    for subset, clean_subset in (("train", "train"), ("valid+noise", "valid")):
        expected, corrupted = clean.rows(clean_subset), 0
        for (epoch, line, *_), sources in expected.items():
            if sources[0] == written[line]:
                # The second pair's ids start at 2 ** 40.
                (heard,) = channel([VI[line]], epoch if subset == "train" else 1, [(1 << 40) + line])
                sources[:] = [layout.format(subwords.cut(heard))] * len(sources)
                corrupted += 1
        assert 0.4 < corrupted / len(expected) < 0.6
        assert run.rows(subset) == expected


@pytest.mark.parametrize("left_pad", ["True", "False"])
def test_multilingual_corrupts_each_listed_language_in_its_own_way(left_pad, binarised_for_mbart, subwords, tmp_path):
    options = "--pida-language", "vi,en_XX", "--pida-mix", 1, "--max-epoch", 1, "--left-pad-source", left_pad
    rows = train_multilingual(binarised_for_mbart, *options, "--disable-validation", folder=tmp_path).rows()
    heard = {
        "__vi_VN__": ("__en_XX__", Noise(language="en")(SAMPLE_EN * COPIES)),
        "__en_XX__": ("__vi_VN__", Noise()(VI, 1, range(1 << 40, (1 << 40) + len(VI)))),
    }
    assert len(rows) == 2 * len(VI)
    for (_, line, target, _), sources in rows.items():
        tag, lines = heard[target.split()[0]]
        assert sources == [f"{tag} {subwords.cut(lines[line])} </s>"]


def test_multilingual_without_noise_has_the_losses_of_fairseqs_own(binarised_for_mbart, tmp_path):
    clean = train(binarised_for_mbart, task=plain(MULTILINGUAL), model=MBART, folder=tmp_path / "clean")
    for name, options in {"off": "--pida-mix 0", "perfect": "--pida-profile paper --pida-rate 0"}.items():
        assert (
            train_multilingual(binarised_for_mbart, *options.split(), folder=tmp_path / name).losses() == clean.losses()
        )


def test_multilingual_concat_over_shards_keeps_the_pairs_in_proportion(binarised_for_mbart, tmp_path):
    shards = f"{binarised_for_mbart}:{binarised_for_mbart}"
    rows = train_multilingual(shards, "--pida-mix", "concat", folder=tmp_path).rows()
    assert len(rows) == 4 * len(VI) and {len(sources) for sources in rows.values()} == {2}
    changed = {(epoch, target.split()[0]) for (epoch, _, target, _), sources in rows.items() if len(set(sources)) == 2}
    assert changed == {(1, "__en_XX__"), (2, "__en_XX__")}
    assert all(sorted(sources) == sorted(rows[(1, *key[1:])]) for key, sources in rows.items())


def test_multilingual_refuses_pairs_without_a_vietnamese_source(binarised_for_mbart, tmp_path):
    run = train_multilingual(binarised_for_mbart, "--lang-pairs", "en_XX-vi_VN", folder=tmp_path, ok=False)
    assert "no pair of --lang-pairs has a Vietnamese source" in refusal(run)


def test_multilingual_refuses_english_named_as_vietnamese(subwords, tmp_path):
    data = subwords.binarise(tmp_path, languages=("en_XX", "vi_VN"))
    assert "not Vietnamese" in refusal(train_multilingual(data, folder=tmp_path, ok=False))
