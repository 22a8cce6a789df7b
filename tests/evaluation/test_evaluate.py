"""`pida evaluate`, on speech from espeak-ng."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import unicodedata
from contextlib import closing

import numpy as np
import pytest
import sacrebleu
import soundfile
import soxr
from evaluating import column, evaluate, text_test_set, write_tsv  # noqa: F401
from tiny_models import PAIRS, save_mbart, save_wav2vec2, speak

from pida_fairseq.evaluation import audio
from pida_fairseq.evaluation.cascade import compare, score_all
from pida_fairseq.evaluation.huggingface_translator import HuggingFaceTranslator
from pida_fairseq.evaluation.manifest import Utterance, read_manifest, read_transcripts
from pida_fairseq.evaluation.models import PretrainedFiles, Settings

# ruff: noqa: F811
SOURCES, TARGETS = map(list, zip(*PAIRS, strict=True))


@pytest.fixture(scope="module")
def mbart(tmp_path_factory):
    return save_mbart(tmp_path_factory.mktemp("models") / "mbart")


@pytest.fixture(scope="module")
def ctc(tmp_path_factory):
    return save_wav2vec2(tmp_path_factory.mktemp("models") / "ctc")


@pytest.fixture
def manifest(tmp_path):
    rows = [(n, speak(source, tmp_path / f"{n}.wav").name, source, target) for n, (source, target) in enumerate(PAIRS)]
    return write_tsv(tmp_path / "test.tsv", "id audio reference translation", rows)


def test_whisper_to_translators_to_table(pida, manifest, mbart, tmp_path):
    untrained = save_mbart(tmp_path / "untrained", steps=0)
    out = tmp_path / "out"
    models = ["--recogniser", "openai/whisper-tiny", "--translator", untrained, "--translator", f"learned={mbart}"]
    table = pida("evaluate", manifest, "-o", out, *models).stdout

    results = json.loads((out / "results.json").read_text())
    costs = out / "learned" / "whisper-tiny.tsv"
    assert costs.read_text().split("\n")[0].split("\t") == (
        "id reference hypothesis translation clean_translation hypothesis_translation".split()
    )
    assert "cảm ơn" in column(costs, "hypothesis")[3].lower()
    assert column(costs, "clean_translation") == TARGETS
    assert 0 < results["wer"]["whisper-tiny"] < 1
    last = results["scores"][-1]
    assert (last["translator"], last["input"]) == ("learned", "whisper-tiny")
    bleu = sacrebleu.corpus_bleu(column(costs, "hypothesis_translation"), [TARGETS]).score
    assert (last["bleu"], last["bleu_gap"]) == pytest.approx((bleu, 100 - bleu))
    assert f"WER {results['wer']['whisper-tiny']:.2%}" in table
    assert ["learned", "100.00", f"{bleu:.2f}", f"{100 - bleu:.2f}"] in [row.split()[:4] for row in table.split("\n")]
    assert (out / "results.png").read_bytes().startswith(b"\x89PNG")


def test_english_speech_is_refused_unless_named_and_is_then_heard_as_english(evaluate, tmp_path):
    said = "Thank you very much, and I will see you in the morning."
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "130", "-w", tmp_path / "a.wav", said], check=True)
    manifest = write_tsv(tmp_path / "test.tsv", "audio reference translation", [("a.wav", said, SOURCES[0])])
    arguments = manifest, "--recogniser", "openai/whisper-tiny"
    assert "is English, not Vietnamese" in evaluate(*arguments, ok=False)
    assert evaluate(*arguments, "--language", "en")["wer"]["whisper-tiny"] < 0.5


def test_an_english_source_gets_its_own_tag(evaluate, mbart, tmp_path):
    arguments = *text_test_set(tmp_path, [pair[::-1] for pair in PAIRS]), "--translator", mbart, "--language", "en"
    assert "needs a --target-lang" in evaluate(*arguments, ok=False)
    assert len(evaluate(*arguments, "--target-lang", "vi_VN")["scores"]) == 2
    translator = HuggingFaceTranslator(PretrainedFiles(str(mbart)), Settings(language="en", target_lang="vi_VN"))
    assert (translator.tokenizer.src_lang, translator.tokenizer.tgt_lang) == ("en_XX", "vi_VN")


def test_a_ctc_model_hears_any_rate_and_length(evaluate, mbart, tmp_path):
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "130", "-w", tmp_path / "a.wav", "one two three"], check=True)
    samples, rate = soundfile.read(tmp_path / "a.wav")
    stereo = soxr.resample(np.stack([samples, samples], axis=1), rate, 48_000)
    soundfile.write(tmp_path / "b.flac", stereo, 48_000)
    soundfile.write(tmp_path / "c.wav", samples[:10], rate)
    rows = [(name, "one two three", "one two three") for name in ("a.wav", "b.flac", "c.wav")]
    manifest = write_tsv(tmp_path / "test.tsv", "audio reference translation", rows)
    results = evaluate(manifest, "--recogniser", "ctc=facebook/wav2vec2-base-960h", "--translator", mbart)
    heard = column(tmp_path / "out" / "mbart" / "ctc.tsv", "hypothesis")
    assert "TWO THREE" in heard[0]
    assert "TWO THREE" in heard[1]
    assert [summary["input"] for summary in results["scores"]] == ["clean", "ctc"]


def test_whisper_hears_past_thirty_seconds(evaluate, tmp_path):
    samples, rate = soundfile.read(speak(SOURCES[3], tmp_path / "a.wav"))
    soundfile.write(tmp_path / "a.wav", np.concatenate([samples, np.zeros(31 * rate), samples]), rate)
    manifest = write_tsv(tmp_path / "test.tsv", "audio reference translation", [("a.wav", *PAIRS[3])])
    evaluate(manifest, "--recogniser", "openai/whisper-tiny")
    assert column(tmp_path / "out" / "whisper-tiny.tsv", "hypothesis")[0].lower().count("ơn") == 2


def test_long_audio_is_cut_in_pauses_and_none_is_lost(tmp_path):
    samples = np.random.default_rng(0).uniform(-0.5, 0.5, 70 * 16_000).astype(np.float32)
    for second in (24, 50):
        samples[second * 16_000 : (second + 1) * 16_000] = 0
    soundfile.write(tmp_path / "long.wav", samples, 16_000, subtype="FLOAT")
    clips = list(audio.read_clips(tmp_path / "long.wav", 16_000))
    assert (np.cumsum([len(clip) for clip in clips]) // 16_000).tolist() == [24, 50, 70]
    np.testing.assert_allclose(np.concatenate(clips), samples, atol=1e-6)


def test_a_piped_wav_is_not_taken_for_a_damaged_one(tmp_path):
    piped = subprocess.run(["espeak-ng", "--stdout", "one two three"], capture_output=True, check=True).stdout
    (tmp_path / "piped.wav").write_bytes(piped)
    assert audio.duration(tmp_path / "piped.wav") > 0.5


@pytest.mark.parametrize("masks_padding", [False, True])
def test_a_transcript_does_not_depend_on_its_batch(evaluate, manifest, tmp_path, masks_padding):
    model = save_wav2vec2(tmp_path / "ctc", masks_padding)
    for size in (1, 4):
        evaluate(manifest, "--recogniser", model, "--batch-size", size, output=f"by-{size}")
    assert (tmp_path / "by-1" / "ctc.tsv").read_text() == (tmp_path / "by-4" / "ctc.tsv").read_text()


def cut_mp3_short(path):
    soundfile.write(path, *soundfile.read(path), format="MP3")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


DAMAGE = {
    "missing": lambda path: path.unlink(),
    "empty": lambda path: path.write_bytes(b""),
    "text": lambda path: path.write_text("<html>Not found</html>"),
    "header only": lambda path: soundfile.write(path, np.zeros(0), 16_000),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:20_000]),
    "MP3 cut short": cut_mp3_short,
    "not numbers": lambda path: soundfile.write(path, np.full(16_000, np.nan), 16_000, subtype="FLOAT"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_unreadable_audio_is_named_and_nothing_is_scored(evaluate, manifest, ctc, tmp_path, damage):
    DAMAGE[damage](tmp_path / "2.wav")
    assert f"cannot read the audio {tmp_path / '2.wav'}" in evaluate(manifest, "--recogniser", ctc, ok=False)
    assert not (tmp_path / "out" / "results.json").exists()


# The real command, which is killed outright as it opens its third clip.
KILLED_HALF_WAY = """
import os, signal, sys
from pida_fairseq.cli.main import main
from pida_fairseq.evaluation import audio
read_clips, lives = audio.read_clips, [1, 2]
def read_or_die(*arguments):
    lives.pop() if lives else os.kill(os.getpid(), signal.SIGKILL)
    return read_clips(*arguments)
audio.read_clips = read_or_die
main(sys.argv[1:])
"""


def test_a_killed_run_resumes_to_the_same_result(evaluate, manifest, ctc, mbart, tmp_path, monkeypatch):
    arguments = [manifest, "--recogniser", ctc, "--translator", mbart, "--batch-size", "2"]
    whole = evaluate(*arguments, output="whole")
    killed = subprocess.run([sys.executable, "-c", KILLED_HALF_WAY, "evaluate", *arguments, "-o", tmp_path / "out"])
    assert killed.returncode == -signal.SIGKILL

    opened, read_clips = [], audio.read_clips
    monkeypatch.setattr(audio, "read_clips", lambda path, rate: opened.append(path) or read_clips(path, rate))
    assert evaluate(*arguments) == whole
    assert len(opened) == 2
    assert (tmp_path / "out/mbart/ctc.tsv").read_bytes() == (tmp_path / "whole/mbart/ctc.tsv").read_bytes()


def replace_unnoticed(path, content):
    """Change a file, but not its size or its time."""
    before = path.stat()
    assert len(content) == before.st_size
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("change", ["nothing", "audio", "recogniser", "translator", "beam", "prefix", "reference"])
def test_the_cache_serves_only_what_is_unchanged(evaluate, manifest, ctc, mbart, tmp_path, change):
    ctc, mbart = shutil.copytree(ctc, tmp_path / "ctc"), shutil.copytree(mbart, tmp_path / "mbart")
    arguments = [manifest, "--recogniser", ctc, "--translator", mbart, "--beam", "1"]
    evaluate(*arguments)
    with closing(sqlite3.connect(tmp_path / "out" / "cache.sqlite")) as cache, cache:
        cache.execute("UPDATE results SET result = 'cached'")

    if change == "audio":
        replace_unnoticed(tmp_path / "0.wav", (tmp_path / "0.wav").read_bytes()[:-2] + b"\1\1")
    elif change in ("recogniser", "translator"):
        weights = (ctc if change == "recogniser" else mbart) / "model.safetensors"
        replace_unnoticed(weights, weights.read_bytes()[:-4] + bytes(4))
    elif change == "reference":
        manifest.write_text(manifest.read_text().replace("Hôm nay", "Hôm qua"))
    evaluate(*arguments, *{"beam": ["--beam", "2"], "prefix": ["--prefix", "vi: "]}.get(change, []))

    table = tmp_path / "out" / "mbart" / "ctc.tsv"
    served = [column(table, name).count("cached") for name in ("hypothesis", "clean_translation")]
    expected = {"nothing": [4, 4], "audio": [3, 4], "recogniser": [0, 4], "reference": [4, 3]}
    assert served == expected.get(change, [4, 0])


@pytest.mark.parametrize("family", ["mbart-50", "nllb", "m2m-100"])
def test_a_model_whose_tag_comes_first(evaluate, tmp_path, family):
    model = save_mbart(tmp_path / "model", family=family)
    arguments = [*text_test_set(tmp_path), "--translator", model]
    assert evaluate(*arguments)["scores"][0]["chrf"] == 100
    assert "no language tag e" in evaluate(*arguments, "--target-lang", "e", ok=False)


def test_empty_and_overlong_transcripts_keep_their_rows(evaluate, mbart, tmp_path):
    pairs = [*PAIRS[:3], ("", "")]
    hypotheses = ["", " ".join([SOURCES[0]] * 30), "ừ" * 300, SOURCES[3]]
    evaluate(*text_test_set(tmp_path, pairs, hypotheses), "--translator", mbart, "--beam", "1")
    table = tmp_path / "out" / "mbart" / "asr.tsv"
    assert column(table, "clean_translation") == [*TARGETS[:3], ""]
    empty, long, _, last = column(table, "hypothesis_translation")
    assert (empty, last) == ("", TARGETS[3])
    assert long.count(".") > 1  # the model knows only single sentences, so these are translations of several parts


def test_decomposed_text_gives_the_same_result(evaluate, mbart, tmp_path):
    decomposed = [unicodedata.normalize("NFD", source) for source in SOURCES]
    results = evaluate(*text_test_set(tmp_path, hypotheses=decomposed), "--translator", mbart)
    assert results["wer"] == {"asr": 0}
    assert results["scores"][1]["bleu_gap"] == 0


def test_gap_closed_is_the_gain_over_the_baselines_gap():
    utterances = [Utterance(str(n), "", f"a b c d e f g h i {n}") for n in range(20)]

    def system(wrong):
        return [" ".join(["x"] * wrong + utterance.translation.split()[wrong:]) for utterance in utterances]

    outputs = {"first": {"clean": system(1), "asr": system(5)}, "second": {"clean": system(1), "asr": system(2)}}
    first_clean, first, second_clean, second = compare(score_all(utterances, outputs, ter=True))
    assert (first["ter_gap"], second["ter_gap"], second["ter_gap_closed"]) == pytest.approx((40, 10, 0.75))
    gap = first_clean["bleu"] - first["bleu"]
    assert second["bleu_gap_closed"] == pytest.approx((second["bleu"] - first["bleu"]) / gap)
    assert (first["bleu_gap_closed"], first["p_bleu"], second_clean["p_bleu"]) == (None, None, 1)
    assert second["p_bleu"] < 0.05


def test_transcripts_are_matched_by_id_or_by_line(tmp_path):
    rows = [(7, '"Một', "One"), (7, '"Một', "One"), (8, "Hai", "Two")]
    utterances = read_manifest(write_tsv(tmp_path / "test.tsv", "id reference translation", rows))
    table = write_tsv(tmp_path / "asr.tsv", "id hypothesis", [(8.0, "hay"), (9, "spare"), (7, '"mốt'), (7, "")])
    assert read_transcripts(table, utterances) == ['"mốt', "", "hay"]
    (tmp_path / "asr.txt").write_bytes("mốt\r\n\r\nhay\r\n \r\n\r\n".encode("utf-8-sig"))
    assert read_transcripts(tmp_path / "asr.txt", utterances) == ["mốt", "", "hay"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "name a recogniser"),
        (["--transcripts", "short.txt"], "has 1 transcripts but the test set has 4"),
        (["--transcripts", "ids.tsv"], "lacks a transcript for id 1"),
        (["--transcripts", "other.tsv"], "another reference than row 1"),
        (["--transcripts", "asr.tsv", "--transcripts", "asr.tsv"], "'asr' is empty or taken"),
        (["--transcripts", "clean=asr.tsv"], "'clean' is empty or taken"),
        (["--transcripts", "asr.tsv", "--translator", "runs/best.pt"], "runs/best.pt: no such file"),
        (["--transcripts", "asr.tsv", "--translator", "."], "has no config.json"),
        (["--transcripts", "asr.tsv", "--translator", "./no/folder"], "which is no folder"),
        (["--transcripts", "asr.tsv", "--translator", "{ctc}"], "cannot load"),
        (["--recogniser", "{mbart}"], "cannot load"),
        (["--recogniser", "{ctc}", "--device", "abacus"], "device abacus"),
    ],
)
def test_mistakes_are_named(evaluate, manifest, ctc, mbart, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    text_test_set(tmp_path)
    (tmp_path / "short.txt").write_text("một\n")
    write_tsv(tmp_path / "ids.tsv", "id hypothesis", [(0, "một")])
    write_tsv(tmp_path / "other.tsv", "reference hypothesis", [("hai", "hai")] * 4)
    assert message in evaluate(manifest, *(option.format(ctc=ctc, mbart=mbart) for option in options), ok=False)


def test_a_recogniser_needs_audio(evaluate, ctc, tmp_path):
    assert "row 1 of the test set has no audio" in evaluate(text_test_set(tmp_path)[0], "--recogniser", ctc, ok=False)


def test_a_reversed_test_set_is_refused(evaluate, tmp_path):
    assert "swap" in evaluate(*text_test_set(tmp_path, [pair[::-1] for pair in PAIRS]), ok=False)


def test_a_damaged_cache_is_named(evaluate, manifest, ctc, tmp_path):
    (tmp_path / "cache.sqlite").write_text("not a database" * 100)
    assert "delete it" in evaluate(manifest, "--recogniser", ctc, output=".", ok=False)
