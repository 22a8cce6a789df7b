"""`pida evaluate`'s page and details. The sample text is model-written."""

import csv
import json
from html.parser import HTMLParser

import pytest
from evaluating import write_tsv

MARKUP = "<script>alert(1)</script> & {{ 7 * 7 }}"
ROWS = [
    ("Uống 5 mg mỗi ngày.", "Take 5 mg daily.", "uống năm mi li gam mỗi ngày", "Take five milligrams a day."),
    ("Kết quả là âm tính.", "The result is negative.", "kết quả là dương tính", f"The result is positive. {MARKUP}"),
    ("Ngừng thuốc ngay.", "Stop the warfarin now.", "ngừng thuốc ngay", "Stop the drug now."),
]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.marked = [], "", []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data
        if self.get_starttag_text() == "<mark>" and self.tags.count("mark") > len(self.marked):
            self.marked.append(data)


@pytest.fixture
def arguments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tsv(tmp_path / "test.tsv", "reference translation hypothesis", [row[:3] for row in ROWS])
    for name, column in (("clean.en", 1), ("heard.en", 3)):
        (tmp_path / name).write_text("".join(f"{row[column]}\n" for row in ROWS))
    (tmp_path / "terms.txt").write_text("warfarin\n")
    return ["test.tsv", "--transcripts", "asr=test.tsv", "--translations", "mt", "clean=clean.en", "asr=heard.en"]


def test_flagged_sentences_stand_beside_their_sources_as_text(pida, arguments, tmp_path):
    options = ["-o", "out", "--terms", "terms.txt", "--details", "out/flagged.tsv", "--html"]
    table = pida("evaluate", *arguments, *options).stdout
    results = json.loads((tmp_path / "out" / "results.json").read_bytes())
    assert results["spoken_wer"]["asr"] == pytest.approx(1 / 15)  # one of the words as they were spoken
    assert results["wer"]["asr"] > 0.3
    assert [(summary["sentences_changed"], summary["terms_share"]) for summary in results["scores"]] == [(0, 1), (1, 0)]

    page = Page(tmp_path / "out" / "results.html")
    assert "spoken 6.67%" in table and "spoken 6.67%" in page.text
    assert "img" in page.tags and "script" not in page.tags
    assert MARKUP in page.text and "opposite: negative → positive" in page.text
    assert {"âm", "dương", "positive", "negative", "warfarin"} <= set(page.marked)

    with open(tmp_path / "out" / "flagged.tsv", encoding="utf-8-sig", newline="") as file:
        wrong, lost = csv.DictReader(file, delimiter="\t")
    assert [wrong[name] for name in ("source", "reference", "transcript", "translation")] == list(ROWS[1])
    assert (lost["input"], lost["row"], lost["reason"]) == ("asr", "3", "term lost: warfarin")


def test_a_page_with_no_translator_has_the_error_rates(pida, arguments, tmp_path):
    pida("evaluate", *arguments[:3], "-o", "out", "--html", "page.html")
    assert "6.67%" in Page(tmp_path / "page.html").text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--html", "test.tsv"], "also an input"),
        (["--details", "out/asr.tsv"], "already one of the results"),
        (["--details", "nowhere/flagged.tsv"], "no folder"),
    ],
)
def test_a_bad_output_is_named_before_any_work(pida, arguments, tmp_path, options, message):
    assert message in pida("evaluate", *arguments, "-o", "out", *options, ok=False).stderr
    assert not (tmp_path / "out").exists()
