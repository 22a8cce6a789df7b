"""Model-written sentences, and helpers for the tests of noise."""

import json

from hypothesis import strategies as st
from paths import ROOT

SAMPLE = ROOT / "examples/quickstart/sample.tsv"
SENTENCES = [line.split("\t")[0] for line in SAMPLE.read_text(encoding="utf-8").splitlines()] + [
    "COVID-19 tăng 3,5% lúc 10:30, xem https://a.vn/x <b>ngay</b>",
    '"Tôi (năm) HÀ NỘI, Hà Nội và quan hệ Mỹ-Trung…',
    "huyết_áp của bệnh_nhân ở Hà_Nội là 120/80 mmHg .",
    "Ngày 30/4/1975, Obama và NASA chi $30 cho 1.234.567 km² ở thế kỷ XIX!",
    "hoà bình , thuỷ thủ và kĩ sư &quot; nói &quot; lúc 10 : 30",
]
ENGLISH = [line.split("\t")[1] for line in SAMPLE.read_text(encoding="utf-8").splitlines()] + [
    "COVID-19 rose 3.5% at 10:30, see https://a.org/x <b>now</b>",
    "Don't give Mr Kirchberg 5-10 mg/kg of enoxaparin (a well-known drug) before the EKG!",
    "In 1995, NASA spent $5 million on 1,234,567 km² of HIGHWAY…",
    "i don &apos;t know , it &apos;s 0 , 5 or &lt; 7 .",
]
PROFILES = ["paper", "mixed", "phowhisper", "whisper", "wav2vec2"]

_PIECES = sorted({word for sentence in SENTENCES for word in sentence.split()})
_GAPS = st.sampled_from([" ", " ", " ", " ", "  ", "\t", "\u00a0", "\u2028", "\x85", "\r", "\u200b", ""])
ANY_LINE = st.lists(st.tuples(st.sampled_from(_PIECES) | st.text(max_size=6), _GAPS), max_size=12).map(
    lambda parts: "".join(word + gap for word, gap in parts).replace("\n", " ")
)


def profile_file(folder, **fields):
    path = folder / f"profile{len(list(folder.iterdir()))}.json"
    path.write_text(json.dumps({"version": 1, **fields}), encoding="utf-8")
    return path


def draws(noise, sentence, count=300):
    return noise([sentence] * count)


def words_of(sentences):
    return [word for sentence in sentences for word in sentence.split()]
