"""`pida evaluate` with translators that run elsewhere: a server, and files."""

import threading

import pytest
from chat_server import CutShort, chat_server, server  # noqa: F401
from evaluating import column, evaluate, text_test_set, write_tsv  # noqa: F401
from tiny_models import PAIRS

from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.chat import key_variable
from pida_fairseq.evaluation.prompt import fill

# ruff: noqa: F811
SOURCES, TARGETS = map(list, zip(*PAIRS, strict=True))
MANY = [(f"Uống {number} viên thuốc.", f"Take {number} tablets.") for number in range(40)]


def translate(turn):
    return dict(PAIRS + MANY).get(turn.rpartition("\n")[2], "Pardon?")


@pytest.fixture
def arguments(server, tmp_path):
    server.reply = translate
    return [*text_test_set(tmp_path), "--translator", f"{server.url}#org/big"]


def test_sources_go_several_at_a_time_and_are_asked_once(evaluate, server, arguments):
    together = threading.Barrier(len(PAIRS), timeout=20)
    server.reply = lambda turn: (together.wait(), f"<think>Hmm.\n</think>\n{translate(turn)}")[1]
    arguments += ["--prompt", r"In English:\n{source}", "--system-prompt", "You translate."]
    assert [(each["translator"], each["chrf"]) for each in evaluate(*arguments)["scores"]] == [("big", 100)] * 2
    asked = {tuple(turn["content"] for turn in request["messages"]) for request in server.requests}
    assert asked == {("You translate.", f"In English:\n{source}") for source in SOURCES}
    assert {(request["model"], request["temperature"]) for request in server.requests} == {("org/big", 0)}
    evaluate(*arguments)
    assert len(server.requests) == 4
    evaluate(*arguments, "--prompt", "Translate.")
    assert len(server.requests) == 8


def test_a_failure_gives_the_servers_words_and_the_run_resumes(evaluate, server, arguments):
    server.explanation = "The model\ndoes not exist."
    server.reply = lambda turn: 404 if len(server.requests) == 3 else translate(turn)
    assert "404 The model does not exist." in evaluate(*arguments, "--batch-size", 1, ok=False)
    assert evaluate(*arguments, "--batch-size", 1)["scores"][0]["chrf"] == 100
    assert len(server.requests) == 5


def test_options_that_a_model_refuses_are_left_out(evaluate, server, arguments):
    server.refuses = {"max_tokens", "temperature"}
    assert evaluate(*arguments, "--batch-size", 1)["scores"][0]["chrf"] == 100
    assert len(server.requests) == 5


def test_a_busy_server_gets_the_pause_that_it_asks_for(evaluate, server, arguments):
    server.extra_headers = {"Retry-After": "1"}
    server.reply = lambda turn: 429 if len(server.requests) == 1 else translate(turn)
    evaluate(*arguments, "--batch-size", 1)
    assert server.requests[1]["time"] - server.requests[0]["time"] >= 1


@pytest.mark.parametrize("answer", ["", None, CutShort("Take")])
def test_an_answer_that_is_not_whole_is_never_kept(evaluate, server, arguments, tmp_path, answer):
    text_test_set(tmp_path, MANY)
    server.reply = lambda turn: answer
    assert "cut-off answer for 40 of 40" in evaluate(*arguments, ok=False)
    server.reply = lambda turn: answer if turn.endswith(MANY[0][0]) else translate(turn)
    evaluate(*arguments)
    assert column(tmp_path / "out/big/asr.tsv", "clean_translation")[:2] == ["", MANY[1][1]]
    server.requests, server.reply = [], translate
    assert evaluate(*arguments)["scores"][0]["chrf"] == 100
    assert len(server.requests) == 1


def test_each_server_gets_its_own_key_and_no_other(evaluate, server, arguments, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "MEDSAGE_API_KEY"):
        monkeypatch.setenv(name, "foreign")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: foreign\nX-Key: foreign")
    monkeypatch.setenv(f"PIDA_KEY_127_0_0_1_{server.server_port}", "own-key")
    with chat_server() as other:
        evaluate(*arguments, "--translator", f"other={other.url}#small")
    assert {headers["Authorization"] for headers in server.headers} == {"Bearer own-key"}
    assert {headers["Authorization"] for headers in other.headers} == {None}
    assert not any("foreign" in str(headers) for headers in server.headers + other.headers)

    server.reply, server.explanation = lambda turn: 401, "Wrong key: own-key."
    error = evaluate(*arguments, output="new", ok=False)
    assert f"put its key in PIDA_KEY_127_0_0_1_{server.server_port}" in error and "own-key" not in error


def test_sentences_do_not_follow_a_redirect(evaluate, server, arguments):
    with chat_server() as other:
        server.reply, server.extra_headers = lambda turn: 307, {"Location": f"{other.url}/chat/completions"}
        assert "307" in evaluate(*arguments, ok=False)
    assert not other.requests


def test_hosts_that_look_alike_have_keys_of_their_own():
    assert key_variable("https://api.example.com/v1") == "PIDA_KEY_API_EXAMPLE_COM"
    assert key_variable("https://api-example.com/v1") == "PIDA_KEY_API__EXAMPLE_COM"
    for address in ("https://me:secret@example.com/v1", "https://example.com/v1?key=secret", "http://", "http://a:b"):
        with pytest.raises(PidaError, match="address") as error:
            key_variable(address)
        assert "secret" not in str(error.value)


@pytest.mark.parametrize(
    ("template", "filled"),
    [
        (r"Vietnamese: {vi}\nEnglish:", "Vietnamese: {x} \\n ạ\nEnglish:"),
        ("Keep {name}: {source}", "Keep {name}: {x} \\n ạ"),
        ("Translate.", "Translate.\n{x} \\n ạ"),
        ("Translate: ", "Translate: {x} \\n ạ"),
    ],
)
def test_the_source_stays_text_in_a_prompt(template, filled):
    assert fill(template, r"{x} \n ạ") == filled


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "good.en").write_bytes("\r\n".join(TARGETS).encode("utf-8-sig"))
    (tmp_path / "short.en").write_text("One line.\n")
    write_tsv(tmp_path / "poor.tsv", "output", [["Pardon?"], *([target] for target in TARGETS[1:])])


def test_files_made_elsewhere_get_the_gap_table(evaluate, arguments, files, tmp_path):
    made_elsewhere = ["--translations", "agency", "asr=poor.tsv", "clean=good.en"]
    clean, heard, _, served = evaluate(*arguments[:3], *made_elsewhere, *arguments[3:])["scores"]
    assert (clean["translator"], clean["chrf"]) == ("agency", 100)
    assert heard["chrf_gap"] == 100 - heard["chrf"] > 0
    assert served["chrf_gap_closed"] == 1
    assert column(tmp_path / "out/agency/asr.tsv", "hypothesis_translation")[0] == "Pardon?"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--translations a clean=good.en", "--translations NAME clean=FILE asr=FILE"),
        ("--translations clean=good.en asr=good.en", "--translations NAME clean=FILE asr=FILE"),
        ("--translations a clean=good.en asr=short.en", "has 1 translations but the test set has 4"),
        ("--translations a clean=good.en asr=asr.tsv", "columns output"),
        ("--translations a clean=good.en asr=good.en --prompt Translate", "a prompt needs"),
        ("--translator URL", "v1#MODEL"),
        ("--translator URL#big --prompt {vi}{en}", "write {source}"),
        ("--translator URL#big --target-lang de", "give a --prompt"),
    ],
)
def test_mistakes_are_named_before_anything_is_sent(evaluate, server, arguments, files, options, message):
    assert message in evaluate(*arguments[:3], *options.replace("URL", server.url).split(), ok=False)
    assert not server.requests


@pytest.mark.parametrize("name", ["asr", "big/asr"])
def test_an_input_is_never_replaced_and_nothing_runs(evaluate, server, tmp_path, name):
    (tmp_path / "big").mkdir()
    manifest = text_test_set(tmp_path)[0].rename(tmp_path / f"{name}.tsv")
    before = manifest.read_bytes()
    options = "--transcripts", manifest, "--translator", f"{server.url}#big"
    assert "also an input" in evaluate(manifest, *options, output=".", ok=False)
    assert manifest.read_bytes() == before and not server.requests
