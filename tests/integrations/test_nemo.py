"""Batches from NeMo's real loader. scripts/environments/test_nemo.sh runs these in an environment that has NeMo."""

import pickle
import re
import subprocess
import sys
from itertools import islice

import numpy as np
import pytest
from paths import ROOT

pytest.importorskip("nemo", reason="scripts/environments/test_nemo.sh runs these")

import transformers
from nemo.collections.common.data.lhotse import get_lhotse_dataloader_from_config
from nemo.collections.common.data.lhotse.cutset import read_cutset_from_config
from nemo.collections.common.tokenizers import SentencePieceTokenizer
from omegaconf import OmegaConf
from tiny_models import train_sentencepiece

import pida_fairseq.integrations.nemo  # noqa: F401
from pida_fairseq import Noise, PidaError
from pida_fairseq.files import read_lines
from pida_fairseq.noise.draws import chosen_sentences

EXAMPLES = ROOT / "examples"
SAMPLE = [line.split("\t") for line in read_lines(EXAMPLES / "quickstart" / "sample.tsv")]
SOURCES = [source for source, _ in SAMPLE]
TARGETS = [f"{number} {target}" for number, (_, target) in enumerate(SAMPLE)]


def write_pair(folder, name, sources=SOURCES, targets=TARGETS):
    for language, lines in {"vi": sources, "en": targets}.items():
        (folder / f"{name}.{language}").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return {"source_paths": str(folder / f"{name}.vi"), "target_paths": str(folder / f"{name}.en")}


def expected(epoch, noise=None, share=0.5, sources=SOURCES, first_id=0):
    noise, ids = noise or Noise(), first_id + np.arange(len(sources))
    chosen = chosen_sentences(ids, share, noise.settings.seed, epoch)
    return np.where(chosen, noise(sources, epoch, ids), sources).tolist()


class Examples:
    def __getitem__(self, examples):
        return {"examples": tuple(examples)}


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    lines = [*SOURCES, *TARGETS, *map(str.lower, SOURCES)]
    return SentencePieceTokenizer(str(train_sentencepiece(tmp_path_factory.mktemp("spm") / "spm", lines, 400)))


@pytest.fixture
def loader(tmp_path, tokenizer):
    def build(source=None, rank=0, ranks=1, others=(), **options):
        source = {"type": "noisy_txt_pair", "target_language": "en", **write_pair(tmp_path, "train"), **(source or {})}
        config = {"input_cfg": [source, *others], "prompt_format": "t5nmt", "use_multimodal_sampling": True}
        config |= {"batch_size": 8, "num_workers": 0, "shuffle": False, "shard_seed": 0, **options}
        return get_lhotse_dataloader_from_config(OmegaConf.create(config), rank, ranks, Examples(), tokenizer)

    return build


def take(loader, count=None):
    return list(islice((example for batch in loader for example in batch["examples"]), count))


def sources_of(examples):
    return [example.source.text for example in examples]


def test_each_pass_has_fresh_noise_in_the_tokens_and_clean_targets(loader, tokenizer, capsys):
    examples = take(loader(), 2 * len(SOURCES))
    assert sources_of(examples) == expected(1) + expected(2)
    assert SOURCES != expected(1) != expected(2)
    assert [example.target.text for example in examples] == TARGETS * 2
    for example, source, target in zip(examples, expected(1), TARGETS, strict=False):
        assert example.context_ids.tolist() == tokenizer.text_to_ids(f"<en> {source}")
        assert example.answer_ids.tolist() == tokenizer.text_to_ids(target)
    assert f"{Noise().signature}|mix:0.5\nbefore: " in capsys.readouterr().err


@pytest.mark.parametrize(("workers", "rank", "ranks", "batch_size"), [(0, 0, 1, 8), (2, 0, 1, 3), (2, 1, 2, 5)])
def test_workers_ranks_and_batches_change_no_noise(loader, workers, rank, ranks, batch_size):
    options = {"num_workers": workers, "batch_size": batch_size, "shuffle": True, "shard_seed": "randomized"}
    batches = loader(rank=rank, ranks=ranks, force_finite=True, **options)
    for epoch in (1, 2):
        seen = {(example.source.text, example.target.text) for example in take(batches)}
        assert seen == set(zip(expected(epoch), TARGETS, strict=True))


def test_a_resumed_run_goes_on_from_its_epoch(loader):
    assert sources_of(take(loader({"pida_first_epoch": 3}), 2 * len(SOURCES))) == expected(3) + expected(4)


def test_looking_ahead_for_buckets_uses_up_no_epoch(loader):
    options = {"use_bucketing": True, "num_buckets": 2, "num_cuts_for_bins_estimate": 200, "bucket_buffer_size": 20}
    batches = loader({"pida_mix": 1}, concurrent_bucketing=False, **options)
    assert set(sources_of(take(batches, 8))) <= set(expected(1, share=1))


def test_shuffled_shards_keep_their_ids_and_equal_lines_get_their_own_noise(loader, tmp_path):
    long = SOURCES * 15  # over one block
    for shard in range(3):
        write_pair(tmp_path, f"part{shard}", long, [f"{shard} {line}" for line in range(len(long))])
    paths = {"source_paths": f"{tmp_path}/part_OP_0..2_CL_.vi", "target_paths": f"{tmp_path}/part_OP_0..2_CL_.en"}
    examples = take(loader(paths, force_finite=True, shuffle=True, shard_seed=1))
    by_place = {tuple(map(int, example.target.text.split())): example.source.text for example in examples}
    shards = [[by_place[shard, line] for line in range(len(long))] for shard in range(3)]
    assert shards == [expected(1, sources=long, first_id=shard << 40) for shard in range(3)]
    assert shards[0] != shards[1]


def test_options_come_from_the_configuration(loader):
    options = {"profile": "paper", "k": 3, "temperature": 1.0, "rate": 0.4, "seed": 7, "protect": ["bác", "sĩ"]}
    batches = loader({"pida_mix": 1, "pida_table": None, **{f"pida_{key}": value for key, value in options.items()}})
    assert sources_of(take(batches, len(SOURCES))) == Noise(**options)(SOURCES)


def test_readings_come_from_the_configuration(loader, tmp_path):
    (tmp_path / "readings.tsv").write_text("QXZ\tquy ích dét\n", encoding="utf-8")
    paths = write_pair(tmp_path, "short", [f"Bệnh nhân đã được đưa vào QXZ. {source}" for source in SOURCES])
    batches = loader({**paths, "pida_mix": 1, "pida_rate": 0, "pida_readings": str(tmp_path / "readings.tsv")})
    assert any("quy ích dét" in source for source in sources_of(take(batches, len(SOURCES))))


def test_blank_sources_stay_blank_and_hide_no_text(loader, tmp_path):
    sources = [""] * 400 + SOURCES
    paths = write_pair(tmp_path, "blank", sources, ["a"] * len(sources))
    assert sources_of(take(loader(paths, force_finite=True))) == expected(1, sources=sources)


def test_concat_is_the_clean_set_and_one_fixed_copy(loader):
    examples = take(loader({"pida_mix": "concat"}), 4 * len(SOURCES))
    assert sources_of(examples) == (SOURCES + Noise()(SOURCES)) * 2
    assert [example.target.text for example in examples] == TARGETS * 4


def test_other_sources_and_tags_are_left_alone(loader, tmp_path):
    plain = {"type": "txt_pair", "tags": {"kind": "plain"}, **write_pair(tmp_path, "plain")}
    examples = take(loader({"tags": {"kind": "noisy"}}, others=[plain], force_finite=True))
    assert sources_of(example for example in examples if example.kind == "plain") == SOURCES
    assert sources_of(example for example in examples if example.kind == "noisy") == expected(1)


def test_the_source_pickles_for_spawned_workers(tmp_path):
    cuts, _ = read_cutset_from_config({"input_cfg": [{"type": "noisy_txt_pair", **write_pair(tmp_path, "train")}]})
    assert sources_of(islice(pickle.loads(pickle.dumps(cuts)), len(SOURCES))) == expected(1)


def test_bad_input_is_refused_before_training(loader, tmp_path):
    english = write_pair(tmp_path, "reversed", TARGETS, SOURCES)
    for source, message in [
        (english, "not Vietnamese.*swap source_paths"),
        ({"pida_kk": 3}, "no option pida_kk"),
        ({"pida": {"k": 3}}, "no option pida;"),
        ({"type": "txt_pair", "pida_mix": 0.5}, "adds no noise.*noisy_txt_pair"),
        ({"pida_profile": "paper", "pida_protect": re.findall(r"\w+", " ".join(SOURCES))}, "changes none"),
        ({"pida_mix": 50}, "share from 0 to 1"),
    ]:
        with pytest.raises(PidaError, match=message):
            loader(source)
    assert sources_of(take(loader({**english, "pida_mix": 0}), len(TARGETS))) == TARGETS


def test_the_example_trains_a_t5(tmp_path):
    write_pair(tmp_path, "train")
    (tmp_path / "t5").mkdir()
    special = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
    train_sentencepiece(tmp_path / "t5" / "spiece", [*SOURCES, *TARGETS, "<en>"], 400, **special)
    tokenizer = transformers.T5Tokenizer.from_pretrained(tmp_path / "t5")
    tokenizer.save_pretrained(tmp_path / "t5")
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 2}
    config = transformers.T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **sizes)
    transformers.T5ForConditionalGeneration(config).save_pretrained(tmp_path / "t5")
    options = ["--model", "t5", "--steps", "30", "--learning-rate", "1e-2", "-o", "tuned", "input_cfg.0.pida_k=10"]
    command = [sys.executable, EXAMPLES / "nemo" / "train.py", *options]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert f"{Noise(k=10).signature}|mix:0.5" in result.stderr
    losses = [float(line.split()[-1]) for line in result.stdout.splitlines() if line.startswith("step ")]
    assert len(losses) == 30 and losses[-1] < losses[0] - 0.5
    assert transformers.AutoModelForSeq2SeqLM.from_pretrained(tmp_path / "tuned").config.d_model == 32


def test_files_of_unequal_length_are_refused(loader, tmp_path):
    with pytest.raises(PidaError, match=r"has 40 lines but .* has 39"):
        loader(write_pair(tmp_path, "short", targets=TARGETS[1:]))


def test_the_language_is_an_option(loader, tmp_path):
    source = write_pair(tmp_path, "reversed", TARGETS, SOURCES) | {"pida_language": "en"}
    assert sources_of(take(loader(source), 40)) == expected(1, Noise(language="en"), sources=TARGETS)
