"""scripts/medsage.py, against a stand-in for a chat server on loopback."""

import os
import subprocess
import sys

import pytest
from chat_server import CutShort, server  # noqa: F401
from evaluating import write_tsv
from paths import ROOT
from tiny_models import PAIRS

# ruff: noqa: F811
SCRIPT = ROOT / "scripts" / "medsage.py"
LINES = [PAIRS[0][0], "", *(source for source, _ in PAIRS[1:])]
NOISY = [line.lower() for line in LINES]


@pytest.fixture
def medsage(server, tmp_path):
    """Returns the noisy lines, or the error."""
    (tmp_path / "train.vi").write_text("".join(f"{line}\n" for line in LINES), encoding="utf-8")
    write_tsv(tmp_path / "pairs.tsv", "reference hypothesis", [("Sau đó anh về.", "sao đó anh về")])

    def run(*options, ok=True):
        files = ["train.vi", "--examples", "pairs.tsv", "-o", "noisy.vi", "--requests", "1"]
        address = ["--server", f"http://127.0.0.1:{server.server_port}/v1/", "--model", "tiny"]
        result = subprocess.run(
            [sys.executable, SCRIPT, *files, *address, *options],
            cwd=tmp_path,
            env={**os.environ, "MEDSAGE_API_KEY": "test-key", "no_proxy": "127.0.0.1"},
            capture_output=True,
            text=True,
        )
        assert (result.returncode == 0) == ok, result.stderr
        assert len(result.stderr.splitlines()) == 1
        return (tmp_path / "noisy.vi").read_text(encoding="utf-8").splitlines() if ok else result.stderr

    return run


def test_the_model_gets_rates_examples_and_the_sentence(medsage, server):
    assert medsage() == NOISY
    system, *turns = server.requests[0]["messages"]
    assert "replaces 25.0" in system["content"]
    assert [turn["content"] for turn in turns] == ["Sau đó anh về.", "sao đó anh về", LINES[0]]
    assert (server.requests[0]["model"], server.headers[0]["Authorization"]) == ("tiny", "Bearer test-key")


def test_a_sentence_is_never_its_own_example(medsage, server, tmp_path):
    write_tsv(tmp_path / "pairs.tsv", "reference hypothesis", [(LINES[0], "hôm nai trời rất đẹp")])
    medsage()
    assert [len(request["messages"]) for request in server.requests] == [2, 4, 4, 4]


def test_a_stopped_run_resumes_and_a_changed_one_starts_again(medsage, server, tmp_path):
    server.reply = lambda sentence: 401 if sentence == LINES[3] else sentence.lower()
    assert "401" in medsage(ok=False)
    assert not (tmp_path / "noisy.vi").exists()
    server.requests, server.reply = [], str.lower
    assert medsage() == NOISY
    assert len(server.requests) == 2
    medsage("--model", "other")
    assert len(server.requests) == 2 + 4


def test_a_busy_server_is_asked_again(medsage, server):
    server.reply = lambda sentence: 429 if len(server.requests) == 1 else sentence.lower()
    assert medsage() == NOISY


@pytest.mark.parametrize("answer", [None, "I cannot help with that.", f"Here it is:\n{LINES[2]}"])
def test_chatter_never_reaches_the_corpus(medsage, server, answer):
    server.reply = lambda sentence: answer if sentence == LINES[2] else sentence.lower()
    assert medsage() == [*NOISY[:2], LINES[2], *NOISY[3:]]


def test_a_line_left_clean_is_asked_for_again(medsage, server):
    server.reply = lambda sentence: {LINES[2]: "", LINES[3]: CutShort(NOISY[3][:-6])}.get(sentence, sentence.lower())
    assert medsage() == [*NOISY[:2], *LINES[2:4], NOISY[4]]
    server.requests, server.reply = [], str.lower
    assert medsage() == NOISY
    assert len(server.requests) == 2


def test_the_source_is_never_replaced(medsage, server):
    assert "also an input" in medsage("-o", "train.vi", ok=False)
    assert not server.requests


def test_a_model_that_cannot_do_it_is_refused(medsage, server):
    server.reply = lambda sentence: "Sorry."
    assert "no transcript for 4 of 4" in medsage(ok=False)
