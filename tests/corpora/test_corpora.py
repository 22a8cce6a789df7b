"""`pida augment` on corpora as people keep them. The sentences are model-written."""

import csv
import gzip
import io
import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pida_fairseq import Noise, PidaError
from pida_fairseq.corpora.job import RowNoise
from pida_fairseq.corpora.stream import augment_file
from pida_fairseq.languages.registry import load_language

VI = ["Mỗi ngày uống 2 viên, trước bữa sáng.", "Chị ấy đến Berlin năm 1998.", 'Cháu nói "đau bụng" suốt đêm qua.']
EN = ["Take 2 tablets a day, before breakfast.", "She came to Berlin in 1998.", 'He said "tummy ache" all last night.']
IDS = ["501", "502", "503"]
NOISE = Noise("wav2vec2")


@pytest.fixture(scope="module")
def augment(tmp_path_factory):
    def run(name, text, noise=NOISE, output="out", **options):
        folder = tmp_path_factory.mktemp("corpus")
        (folder / name).write_bytes(text.encode())
        augment_file(RowNoise(noise, 1, 0), folder / name, folder / output, **options)
        return (folder / output).read_bytes().decode()

    return run


def noisy(sentences=VI, first_id=0):
    return NOISE(sentences, 1, range(first_id, first_id + len(sentences)))


def lines(*columns, between="\t", end="\n"):
    return "".join(between.join(row) + end for row in zip(*columns, strict=True))


def table(*columns, header=None, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([*([header] if header else []), *zip(*columns, strict=True)])
    return text.getvalue()


def json_lines(sentences, **style):
    rows = zip(IDS, sentences, EN, strict=True)
    return "".join(json.dumps({"id": id, "translation": {"en": en, "vi": vi}}, **style) + "\n" for id, vi, en in rows)


def plain_csv(vi):
    """Quoted where the clean text needs it, since a field keeps its quotes."""
    cells = [
        '"' + new.replace('"', '""') + '"' if {",", '"'} & set(old) else new for old, new in zip(VI, vi, strict=True)
    ]
    return lines(cells, table(EN).splitlines(), between=",")


# Each form: its file's name, the first sentence's id, and its text round any sentences.
FORMS = {
    "text": ("a.txt", 0, lines),
    "tabs in text": ("a.txt", 0, lambda vi: lines(vi, EN)),
    "ids first": ("a.tsv", 0, lambda vi: lines(IDS, vi, EN)),
    "English first": ("a.tsv", 0, lambda vi: lines(EN, vi)),
    "two Vietnamese columns": ("a.tsv", 0, lambda vi: lines(vi, VI)),
    "TSV header": ("a.tsv", 1, lambda vi: "Vietnamese\tEnglish\n" + lines(vi, EN)),
    "unusual header": ("a.tsv", 1, lambda vi: "utt_2\tgloss\n" + lines(vi, EN)),
    "Vietnamese header": ("a.txt", 1, lambda vi: "Tiếng Việt\tTiếng Anh\n" + lines(vi, EN)),
    "header of one column": ("a.tsv", 1, lambda vi: "Nội dung\n" + lines(vi)),
    "title": ("a.tsv", 3, lambda vi: "Khoa Nhi, 2024\n\t\nSTT\tCâu gốc\n" + lines(IDS, vi)),
    "TSV from Windows": ("a.tsv", 1, lambda vi: "\ufeffen\tvi\r\n" + lines(EN, vi, end="\r\n")[:-2]),
    "TSV all quoted": ("a.tsv", 0, lambda vi: table(vi, EN, delimiter="\t", quoting=csv.QUOTE_ALL)),
    "TSV with a line break": ("a.tsv", 0, lambda vi: lines(vi, ['"Take 2\ntablets."', *EN[1:]])),
    "TSV with a tab in a field": ("a.tsv", 0, lambda vi: lines(['"Take\t2."', *EN[1:]], vi)),
    "TSV with a quotation": ("a.tsv", 0, lambda vi: lines(['"Take two.', EN[1], 'All night."'], vi)),
    "bars": ("a.txt", 0, lambda vi: lines(vi, EN, between=" ||| ")),
    "bars, English first": ("a.txt", 0, lambda vi: lines(EN, vi, between="|||", end="\r\n")),
    "CSV": ("a.csv", 0, lambda vi: "vi,en\n" + plain_csv(vi)),
    "CSV without a header": ("a.csv", 0, plain_csv),
    "CSV joined": ("a.csv", 0, lambda vi: "Source,Target\n" + plain_csv(vi) + "Source,Target\n"),
    "CSV from Excel": (
        "A.CSV",
        0,
        lambda vi: "\ufeffsep=;\r\n" + table(IDS, EN, vi, header=["Mã", "Dịch", "Gốc"], delimiter=";", quoting=1),
    ),
    "CSV from pandas": ("a.csv", 0, lambda vi: table(IDS, vi, EN, header=["", "0", "1"], quoting=csv.QUOTE_ALL)),
    "CSV typed with spaces": (
        "a.csv",
        0,
        lambda vi: "id, vi\n" + lines(IDS, table(vi, quoting=1).splitlines(), between=", "),
    ),
    "JSON Lines": ("a.jsonl", 0, lambda vi: json_lines(vi, ensure_ascii=False)),
    "JSON escaped": ("a.jsonl", 0, lambda vi: json_lines(vi, separators=(",", ":"))),
    "JSON from Windows": ("a.jsonl", 0, lambda vi: "\ufeff" + json_lines(vi).replace("\n", "\r\n").rstrip()),
    "JSON by content": ("a.txt", 0, json_lines),
    "JSON spelt oddly": (
        "a.ndjson",
        0,
        lambda vi: "".join(f' {{ "n":1.50E+3 ,"a":{{"vi":[]}},"vi" :{json.dumps(v)},"u":"\\/"}}\n' for v in vi),
    ),
    "JSON arrays": ("a", 0, lambda vi: "".join(json.dumps(row) + "\n" for row in zip(EN, vi, strict=True))),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_source_changes_and_no_other_byte(augment, form):
    name, first_id, write = FORMS[form]
    assert augment(name, write(VI)) == write(noisy(first_id=first_id)) != write(VI)


@pytest.mark.parametrize(
    ("form", "column"),
    [("JSON Lines", "translation.vi"), ("JSON Lines", "3"), ("CSV", "VI"), ("CSV", "1"), ("title", "câu gốc")],
)
def test_a_column_by_name_or_number(augment, form, column):
    name, first_id, write = FORMS[form]
    assert augment(name, write(VI), column=column) == write(noisy(first_id=first_id))


@pytest.mark.parametrize("form", ["text", "ids first", "TSV header", "JSON Lines", "CSV"])
def test_the_command_rewrites_its_input_and_reads_a_pipe(pida, tmp_path, form):
    name, first_id, write = FORMS[form]
    path, expected = tmp_path / f"{name}.gz", write(noisy(first_id=first_id))
    path.write_bytes(gzip.compress(write(VI).encode()))
    pida("augment", path, "-o", path, "--profile", "wav2vec2")
    assert gzip.decompress(path.read_bytes()).decode() == expected
    flags = ["--format", "csv"] if form == "CSV" else []
    assert pida("augment", "--profile", "wav2vec2", *flags, stdin=write(VI)).stdout == expected


def test_rows_without_a_source_pass_through(augment):
    odd = '{"translation": null}\n\n{"translation": {"vi": null}}\n{"translation": {"vi": ""}}\n{"id": "9"}\n'
    assert augment("a.jsonl", odd + json_lines(VI)) == odd + json_lines(noisy(first_id=5))
    odd = "en,vi\nYes.,\n\nNo.\n"
    assert augment("a.csv", odd + table(EN, VI, quoting=1)) == odd + table(EN, noisy(first_id=3), quoting=1)


@pytest.mark.parametrize("name", ["a.txt", "a.tsv", "a.csv", "a.jsonl"])
@pytest.mark.parametrize("text", ["", "\n\n", "\ufeff"])
def test_an_empty_file_stays(augment, name, text):
    assert augment(name, text) == text


def test_ids_run_on_across_blocks_and_line_breaks(augment):
    many = ["Dòng đầu có 3 chữ,\nrồi đến dòng sau.", *VI] * 1100
    assert augment("a.csv", table(many, header=["vi"], quoting=1)) == table(noisy(many), header=["vi"], quoting=1)


class Replacing:
    """A stand-in for noise that writes whatever a test needs."""

    language = load_language()

    def __init__(self, text):
        self.text = text

    def __call__(self, sentences, epoch, ids):
        return [self.text if sentence in VI else sentence for sentence in sentences]


CELL = st.text('aà ,;"\\/\t\n\u2028{}', max_size=8)


@given(CELL, CELL, CELL, st.sampled_from(",;"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_any_csv_keeps_its_other_fields(augment, before, after, text, delimiter, quoting):
    columns = [[f"x{before}"] * 3, VI, [f"x{after}"] * 3]
    written = table(*columns, header=["a", "vi", "b"], delimiter=delimiter, quoting=quoting)
    result = augment("a.csv", written, Replacing(f"ừ{text}"), column="vi")
    rows = list(csv.reader(io.StringIO(result, newline=""), delimiter=delimiter))
    assert rows == [["a", "vi", "b"], *[[f"x{before}", f"ừ{text}", f"x{after}"]] * 3]


JSON = st.recursive(
    st.none() | st.floats(allow_nan=False) | CELL,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("vi") | CELL, inner, max_size=2),
    max_leaves=4,
)


@given(JSON, JSON, CELL, st.booleans())
def test_any_json_keeps_its_other_values(augment, before, after, text, escapes):
    def write(source):
        return json.dumps({"a": before, "t": [before, {"vi": source}], "b": after}, ensure_ascii=escapes) + "\n"

    assert augment("a.jsonl", write(VI[0]), Replacing(text), column="t.2.vi") == write(text)


def test_noise_makes_no_spreadsheet_formula(augment):
    assert augment("a.csv", table(VI, EN), Replacing("=A1")) == table(VI, EN)


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("a.csv", table(VI, VI, header=["said", "heard"]), {}, r"2 columns of Viet.* 1 \(said\), 2 \(heard\)"),
        ("a.tsv", lines(IDS, EN), {}, r"no column of Vietnamese.* 1 \(501\), 2 \(Take"),
        ("a.jsonl", json_lines(VI), {"column": "vi"}, r"no column vi;.* 3 \(translation.vi\)"),
        ("a.jsonl", json_lines(VI), {"column": "translation.en"}, "translation.en of .* is English"),
        ("a.jsonl", '{"id": "a1", "tokens": [5, 9]}\n', {}, "no column of Vietnamese"),
        ("a.jsonl", json_lines(VI) + '{"id": \n', {}, "line 4: not valid JSON"),
        ("a.jsonl", json_lines(VI) + '{"translation": "ừ"}\n', {}, "line 4: translation.vi is not a string"),
        ("a.jsonl", "[" * 100_000, {}, "not valid JSON"),
        ("a.json", json.dumps([{"vi": VI[0]}, {"vi": VI[1]}]), {}, "jq -c"),
        ("a.txt", json.dumps([{"vi": VI[0]}], indent=2), {}, "jq -c"),
        ("a.txt", json.dumps(VI, indent=2), {}, "jq -c"),
        ("a.txt", table(VI, EN), {}, "looks like CSV; give --format csv"),
        ("a", table(IDS, VI, delimiter=";"), {}, "looks like CSV"),
        ("a.csv", table(VI, EN) + '"Tôi đi,I go\n', {}, "line 4: .*close the field's quotes"),
        ("a.csv", "vi,en\n" + table(VI, EN) + "Vâng, tôi đi,I go\n", {}, "line 5: 3 columns where the table has 2"),
        ("a.tsv", lines(VI, EN), {"output": "b.csv"}, "would hold tsv"),
        ("a.csv", table(VI, EN), {"output": "b.jsonl.gz"}, "would hold csv"),
        ("a.txt", lines(VI), {"output": "b.parquet"}, "would hold text"),
        ("a.csv", table(VI, EN), {"output": "b.xlsx"}, "would hold csv"),
        ("a.srt", f"1\r\n00:00:02,000 --> 00:00:04,250\r\n{VI[0]}\r\n\r\n", {}, "subtitles"),
        ("a.txt", f"WEBVTT\n\n00:02.000 --> 00:04.250\n{VI[0]}\n", {}, "subtitles"),
        ("a.tmx", f'<?xml version="1.0"?>\n<seg>{VI[0]}</seg>\n', {}, "XML"),
        ("a.vi", "Tiêm 2@@ 5@@ 0 ml mỗi giờ .\n", {}, r"pieces \(@@\).*sed"),
        ("a.tsv", "▁Tiêm ▁2 50 ▁ml\t▁In ject ▁it\n", {}, "spm_decode"),
        ("a.vi", "Tiêm in ##sul ##in mỗi giờ\n", {}, "pieces"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_would_be_garbled_is_refused_with_the_cure(augment, name, text, options, message):
    with pytest.raises(PidaError, match=message):
        augment(name, text, **options)


@pytest.mark.parametrize(
    "text",
    [
        "Le patient est arrivé à l'hôpital ce matin.",
        "Je suis à Paris.",
        "Der Patient hat seit drei Tagen Fieber.",
        "她每天早上吃两片药。",
        "Больной принимает лекарство каждый день.",
        "Você já não está com febre há dois dias.",
        "Pacjent od trzech dni ma wysoką gorączkę.",
        "the nurse said that he was fine",
        "She lives in Hà Nội and works in Đà Nẵng.",
    ],
)
def test_prose_in_another_language_is_refused(augment, text):
    with pytest.raises(PidaError, match="not Vietnamese"):
        augment("a.txt", text)


@pytest.mark.parametrize(
    "text",
    [
        "amoxicillin\nvitamin a\nvitamin e\nco-trimoxazole 480 mg\nmilk of magnesia\nα-tocopherol\n" * 5,
        "Aspirin, Ibuprofen, Metformin, Insulin, Warfarin, Digoxin, Heparin.",
        "3,5\n120/80\n1.000,25\n12,75\n2015\n",
        "moi ngay uong hai vien thuoc sau bua an cho den khi het dau.",
        "Team dev cần fix bug login và deploy the build to staging server.",
        "Vâng,tôi đi",
        "Vâng, tôi đi.\nKhông, anh ở lại.\nTăng 3,5 lần.",
        "{name} đã đến\n[Nhạc] buồn quá @@ thôi",
        "Xin chào\nHôm nay chị thấy trong người thế nào?",
        unicodedata.normalize("NFD", VI[0]),
        VI[0].upper(),
    ],
    ids=range(11),
)
def test_lists_and_untidy_vietnamese_are_plain_text(augment, text):
    assert augment("a.txt", text).split("\n") == noisy(text.split("\n"))
