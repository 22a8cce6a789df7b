"""`pida analyze`, through the command."""

import json
import os
from html.parser import HTMLParser

import pytest

PAIRS = """reference\thypothesis
Ngày sau, con ma sử dụng văn hoá.\tngày sao con mà xử dụng văn hóa
Cao 40 feet thì phải\tcao bốn mươi phít thì
Tôi đi\tanh đi
\từ
"""


@pytest.fixture
def pairs(tmp_path):
    path = tmp_path / "mine.tsv"
    path.write_text(PAIRS, encoding="utf-8")
    return path


def test_json_holds_the_standard_counts_and_the_classes(pida, pairs):
    result = json.loads(pida("analyze", pairs, "--json").stdout)
    counts = [result[name] for name in ("reference_words", "substitutions", "deletions", "insertions")]
    assert (counts, result["wer"], result["cost"]) == ([15, 7, 1, 2], 10 / 15, None)
    assert result["categories"] == dict.fromkeys(
        "vowel consonant tone foreign number unrelated orthographic".split(), 1
    )
    assert result["confusions"]["number"] == [{"reference": "40", "hypothesis": "bốn mươi", "count": 1}]


def test_a_wrong_dose_is_listed_and_a_rightly_read_one_is_not(pida, tmp_path):
    rows = "Uống 500mg.\tuống năm trăm mi li gam\nUống 5 mg.\tuống năm gam\n"
    (tmp_path / "doses.tsv").write_text("reference\thypothesis\n" + rows, encoding="utf-8")
    result = json.loads(pida("analyze", "doses.tsv", "--json", "--html", "page.html", cwd=tmp_path).stdout)
    assert (result["spoken_wer"], result["quantities"], result["quantities_changed"]) == (1 / 9, 2, 1)
    change = {"reference": "5 mg", "hypothesis": "năm gam", "origin": "doses.tsv, line 3"}
    assert result["changed_quantities"] == result["systems"][0]["changed_quantities"] == [change]
    assert "doses.tsv, line 3: 5 mg → năm gam" in pida("analyze", "doses.tsv", cwd=tmp_path).stdout
    assert "doses.tsv, line 3" in Page(tmp_path / "page.html").text


def test_two_parallel_files_give_the_same_result(pida, pairs, tmp_path):
    columns = zip(*(line.split("\t") for line in PAIRS.splitlines()[1:]), strict=True)
    for name, lines in zip(("said.txt", "mine.txt"), columns, strict=True):
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    parallel = pida("analyze", "--reference", "said.txt", "--hypothesis", "mine.txt", cwd=tmp_path)
    assert parallel.stdout == pida("analyze", pairs).stdout
    assert "66.67%" in parallel.stdout
    assert "sau → sao (1)" in parallel.stdout


def test_each_file_is_one_recogniser(pida, pairs, tmp_path):
    perfect = tmp_path / "perfect.csv"
    perfect.write_text("reference,hypothesis\nmột hai ba bốn năm,Một hai ba bốn năm.\n", encoding="utf-8")
    result = json.loads(pida("analyze", pairs, perfect, "--json").stdout)
    assert [(system["name"], system["wer"]) for system in result["systems"]] == [("mine", 10 / 15), ("perfect", 0)]
    assert result["wer"] == 10 / 20
    pida("analyze", perfect, "--html", tmp_path / "page.html")
    assert "0.0%" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_the_base_install_is_enough(pida, pairs):
    imports = pida("analyze", pairs, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    modules = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "rapidfuzz" in modules
    assert not modules & {"torch", "scipy", "statsmodels", "jinja2", "wordfreq", "jiwer"}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, text):
        self.text += text


def test_the_page_is_self_contained_and_shows_confusions(pida, pairs, tmp_path):
    pida("analyze", pairs, "--html", tmp_path / "page.html")
    page = Page(tmp_path / "page.html")
    assert not {name for name, _ in page.attributes} & {"src", "href"}
    assert {("title", "ngang → huyền: 1"), ("title", "s → x: 1"), ("title", "paper: 97.66")} <= set(page.attributes)
    assert "bốn mươi" in page.text


def test_each_recogniser_has_its_own_heat_maps(pida, pairs, tmp_path):
    (tmp_path / "other.tsv").write_text("reference\thypothesis\nsa sả\txa xả\n", encoding="utf-8")
    pida("analyze", pairs, tmp_path / "other.tsv", "--html", tmp_path / "page.html")
    cells = [value for _, value in Page(tmp_path / "page.html").attributes if str(value).startswith("s → x")]
    assert cells == ["s → x: 3", "s → x: 1", "s → x: 2"]


def test_transcripts_stay_text_in_the_page_and_the_terminal(pida, tmp_path):
    pairs = tmp_path / "<em>.tsv"
    pairs.write_text("reference\thypothesis\nmột con ma\t<script> con a\x1bc\n", encoding="utf-8")
    result = pida("analyze", pairs, "--html", tmp_path / "page.html")
    page = Page(tmp_path / "page.html")
    assert "<script>" in page.text
    assert not page.tags & {"script", "em"}
    assert "a\\x1bc" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give either PAIRS.tsv, or both"),
        (["--reference", "mine.tsv"], "give either PAIRS.tsv, or both"),
        (["absent.tsv"], "cannot read absent.tsv"),
        (["marks.tsv"], "references hold no words"),
        (["mine.tsv", "--html", "./mine.tsv"], "also an input"),
    ],
)
def test_mistakes_get_one_line(pida, pairs, tmp_path, arguments, message):
    (tmp_path / "marks.tsv").write_text("reference\thypothesis\n...\ta\n")
    assert message in pida("analyze", *arguments, ok=False, cwd=tmp_path).stderr
    assert pairs.read_text(encoding="utf-8") == PAIRS
