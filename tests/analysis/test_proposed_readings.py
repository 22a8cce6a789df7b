"""`pida fit --readings-out`. The sentences are model-written."""

import pytest

from pida_fairseq import Noise
from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.analysis.readings import propose_readings
from pida_fairseq.analysis.spans import SpanFinder
from pida_fairseq.languages.registry import load_language

FRAMES = ["Hôm qua {} đã về", "Chúng tôi nói về {} rồi", "Anh ấy hỏi {} ở đâu", "Đó là {} của tôi"]


def pairs(written, *heard):
    """Each frame in turn, with the next of `heard`."""
    return [Pair(frame.format(written), frame.format(heard[at % len(heard)])) for at, frame in enumerate(FRAMES)]


def proposed(rows):
    return propose_readings(rows, SpanFinder(load_language(), {}))


@pytest.mark.parametrize(
    ("written", "heard"),
    [
        ("KPHC", ["khoa phục hồi chung"]),
        ("XA", ["xạ ảnh"]),
        ("SÂG", ["siêu âm gan"]),
        ("NICU", ["hồi sức sơ sinh"]),
        ("insulin", ["in su lin", "in xu lin"]),
        ("PCR", ["pê xê rờ", "pi xi a"]),
    ],
)
def test_what_is_steadily_said_another_way_is_proposed(written, heard):
    assert proposed(pairs(written, *heard)) == {written: heard}


@pytest.mark.parametrize(
    ("written", "heard"),
    [
        ("KRL", ["không rõ lắm"]),
        ("BNG", ["ba ngày gần"]),
        ("Obama", ["ô ba ma"]),
        ("MLL", ["mi li lít"]),
        ("mg", ["mờ gờ"]),
        ("B12", ["bê mười ba"]),
        ("progesterone", ["cholesterol"]),
        ("aspirin", ["ăn cơm"]),
        ("bệnh", ["bê anh"]),
        ("insulin", ["in su lin", "insulin", "insulin", "insulin"]),
        ("NICU", ["ni cô", "đi cứu", "ních cu", "như cũ"]),
        ("UBND", ["ủy ban nhân dân"]),
    ],
)
def test_mishearings_changes_of_meaning_and_known_readings_are_not(written, heard):
    assert proposed(pairs(written, *heard)) == {}


def test_one_sentence_recorded_often_proves_nothing():
    assert proposed(pairs("KPHC", "khoa phục hồi chung")[:1] * 9) == {}


def test_the_file_is_one_that_the_other_commands_read(pida, tmp_path):
    rows = "".join(f"{pair.reference}\t{pair.hypothesis}\n" for pair in pairs("KPHC", "khoa phục hồi chung"))
    (tmp_path / "pairs.tsv").write_text("reference\thypothesis\n" + rows, encoding="utf-8")
    pida("fit", "pairs.tsv", "-o", "mine.json", "--readings-out", "readings.tsv", cwd=tmp_path)
    assert (tmp_path / "readings.tsv").read_text(encoding="utf-8") == "KPHC\tkhoa phục hồi chung\n"
    assert (
        '"spoken_wer": 0.0,'
        in pida("analyze", "pairs.tsv", "--readings", "readings.tsv", "--json", cwd=tmp_path).stdout
    )
    assert Noise(rate=0, readings=tmp_path / "readings.tsv")(["ở KPHC"]) == ["ở khoa phục hồi chung"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "name a file to write"),
        ("--readings-out pairs.tsv", "also an input"),
        ("-o same --readings-out ./same", "two outputs"),
    ],
)
def test_mistakes_get_one_line_and_write_nothing(pida, tmp_path, arguments, message):
    (tmp_path / "pairs.tsv").write_text("reference\thypothesis\ntôi ở nhà\ttôi ở nhà\n", encoding="utf-8")
    assert message in pida("fit", "pairs.tsv", *arguments.split(), ok=False, cwd=tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["pairs.tsv"]
