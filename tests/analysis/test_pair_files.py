"""Pair files as people and spreadsheets save them."""

import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pida_fairseq.analysis.columns import read_columns
from pida_fairseq.analysis.pairs import Pair, read_pairs, read_parallel_pairs
from pida_fairseq.errors import PidaError

ROWS = [('"Tôi đi, anh ở', "tôi đi anh ở"), ('Nói "có"; rồi đi', ""), ("", "ừ"), ("một\u2028dòng\x85thôi", "một dòng")]
PLAIN = "reference\thypothesis\n" + "".join(f"{said}\t{heard}\n" for said, heard in ROWS)


def from_spreadsheet(**options):
    text = io.StringIO()
    csv.writer(text, **options).writerows([("reference", "hypothesis"), *ROWS])
    return text.getvalue()


def read(tmp_path, content, **options):
    path = tmp_path / "pairs.tsv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_pairs(path, **options)


SAVED = {
    "plain": PLAIN,
    "byte order mark and CRLF": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "no final newline": PLAIN.rstrip("\n"),
    "header in other case": PLAIN.replace("reference\thypothesis", " Reference \tHYPOTHESIS"),
    "other order, extra columns": "hypothesis\tid\treference\tnote\n" + "".join(f"{h}\t1\t{r}\n" for r, h in ROWS),
    "empty rows": PLAIN.replace("\n", "\n\n\t\n"),
    "title above": "Run 3, dev set\n\n" + PLAIN,
    "empty columns after": PLAIN.replace("\n", "\t\t\n"),
    "two files joined": PLAIN.replace("\n\từ", "\nreference\thypothesis\n\từ"),
    "commas": from_spreadsheet(),
    "semicolons": "sep=;\r\n" + from_spreadsheet(delimiter=";"),
    "tabs, quoted where needed": from_spreadsheet(delimiter="\t"),
    "tabs, all quoted": from_spreadsheet(delimiter="\t", quoting=csv.QUOTE_ALL),
    "compressed": gzip.compress(PLAIN.encode()),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_saved_form_gives_the_same_pairs(tmp_path, form):
    assert read(tmp_path, SAVED[form]) == [Pair(*row) for row in ROWS]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header"),
        ("tôi đi\ttôi đi\n", "no header that names the columns reference and hypothesis"),
        ("reference\thypothesis\n", "no reference text"),
        ("reference\thypothesis\tReference\na\tb\tc\n", "two columns are named reference"),
        ("reference\thypothesis\na\tb\nc d\n", "line 3: 1 columns but the header has 2"),
        ("reference,hypothesis\ntôi đi, anh ở,tôi đi\n", "line 2: 3 columns but the header has 2"),
        ('reference,hypothesis\na,b\n"tôi đi,tôi\nc,d\n', "line 3: .*close its quotes"),
        (PLAIN.encode("utf-16"), "line 1: not UTF-8"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(PidaError, match=message):
        read(tmp_path, content)


def test_extra_columns_are_read_where_they_exist(tmp_path):
    content = "ID\treference\thypothesis\tClean translation\n7\ta\tb\tc\n"
    (pair,) = read(tmp_path, content, extra=["id", "clean_translation", "translation"])
    assert pair.columns == {"id": "7", "clean_translation": "c"}
    assert read_columns(tmp_path / "pairs.tsv", ["id"]) == [{"id": "7"}]


def test_parallel_files_keep_empty_lines_and_must_match(tmp_path):
    said, heard = tmp_path / "said", tmp_path / "heard"
    said.write_text("a\n\nc\n")
    heard.write_text("\nb\nc\n")
    assert read_parallel_pairs(said, heard) == [Pair("a", ""), Pair("", "b"), Pair("c", "c")]
    heard.write_text("a\n")
    with pytest.raises(PidaError, match=r"3 lines .* has 1"):
        read_parallel_pairs(said, heard)


@given(st.sampled_from("\t,;"), st.text('ab \t,;"\r\n\u2028', max_size=30))
def test_any_text_gives_pairs_or_one_line_of_error(tmp_path_factory, delimiter, body):
    try:
        pairs = read(tmp_path_factory.getbasetemp(), f"reference{delimiter}hypothesis\n{body}")
    except PidaError as error:
        assert "\n" not in str(error)
    else:
        assert any(pair.reference.strip() for pair in pairs)


@pytest.mark.parametrize(
    ("rows", "references"),
    [
        ('"Vâng, tôi đi"\ta\n"Không, anh ở"\tb\n', ["Vâng, tôi đi", "Không, anh ở"]),
        ('"Vâng\ntôi đi"\ta\nAnh ở\tb\n', ["Vâng\ntôi đi", "Anh ở"]),
        ('"Vâng, tôi đi"\ta\nKhông, anh ở\tb\n', ['"Vâng, tôi đi"', "Không, anh ở"]),
        ('"Tôi đi\ta\nanh ở"\tb\n', ['"Tôi đi', 'anh ở"']),
    ],
)
def test_a_spreadsheets_quotes_are_told_from_a_speakers(tmp_path, rows, references):
    assert [pair.reference for pair in read(tmp_path, f"reference\thypothesis\n{rows}")] == references


def test_blank_lines_after_the_end_of_a_parallel_file_are_dropped(tmp_path):
    (tmp_path / "said").write_text("a\nb\n\n \n")
    (tmp_path / "heard").write_text("a\n\n")
    assert read_parallel_pairs(tmp_path / "said", tmp_path / "heard") == [Pair("a", "a"), Pair("b", "")]
