"""Model-written words that carry meaning or sound as if they did, and what a sentence means."""

import re

from pida_fairseq.languages.registry import load_language

LANGUAGE = load_language()
MEANT = (
    "không chưa Đừng hổng hông chả mười mươi mốt trăm lít mét thìa muỗng giờ dừng uống trước SAU tăng giảm trái phải "
    "âm dương chống không_có trước-sau (không) kh\u00adông kh\u200bông \u200bchưa"
).split()
NEAR_MISSES = (
    "khổng khôn chứa trưa chằng đường bà hay hải nằm sao chính tắm mời trạm thì muốn khổng_lồ Mỹ-Trung".split()
)
NAMES = "Obama Tuvalu Bahamas Philippines Chua-Ming Nam-gil JKM Kong Hai-an Bali Mettler".split()
EXPRESSIONS = [
    "500mg",
    "0 , 5 ml",
    "HIV (-)",
    "> 7",
    "&lt; 5",
    "3,5%",
    "1 / 2 viên",
    "10 - 6",
    "Rh-",
    "-7°C",
    "ko",
    "1,250",
]


def meaning_of(text):
    """In order: the meaningful words, and every digit and sign."""
    tokens = re.findall(r"[^\W\d_]+|[\d<>+%±]|\(-\)|&[lg]t;", re.sub("[\u00ad\u200b]", "", text))
    return [key for key in map(LANGUAGE.key, tokens) if key in LANGUAGE.never_in_names or not key.isalpha()]
