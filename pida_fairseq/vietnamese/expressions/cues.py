"""The words that choose an expression's sense. The lists are model-written."""

import re

from pida_fairseq.vietnamese.syllable import parse
from pida_fairseq.vietnamese.units import COUNTED, MEASURES, SCALES


def _by_word(**lists: str) -> dict[str, str]:
    return {word.replace("_", " "): cue for cue, words in lists.items() for word in words.split()}


def _by_phrase(**lists: str) -> dict[str, dict[str, list[str]]]:
    """Topics by a phrase's last syllable, then by the syllable before it, which is "" for any other."""
    topics: dict[str, dict[str, list[str]]] = {}
    for topic, phrases in lists.items():
        for phrase in phrases.split():
            first, _, last = phrase.rpartition("_")
            topics.setdefault(last, {"": []}).setdefault(first, []).append(topic)
    return topics


# By the last syllable before the expression: "đoạn" stands for "giai đoạn".
_BEFORE = _by_word(
    day="ngày hôm",
    first_days="mùng mồng",
    daypart="sáng trưa chiều tối đêm",
    month="tháng",
    year="năm",
    quarter="quý quí",
    ordinal="thứ",
    clock="lúc hồi",
    since="từ đến tới vào trước sau hết",
    about="khoảng tầm chừng",
    duration="trong chậm mất chờ đợi vòng",
    every="mỗi một hàng hằng mọi",
    value="là bằng mức còn xuống đạt score = < > ≤ ≥ <= >= ~ ± +/-",
    series="kỷ kỉ khóa khoá chương hội dây",
    label="""đoạn độ loại type typ típ tuýp týp nhóm lô phần cấp hạng bậc điều mục lần chiến kỳ kì pha lớp tập khu
    lục tố""",
    numbered="số bảng hình hệ tuyến trang phòng tư định luật quyết",
    ray="tia chụp phim",
    route="tiêm truyền đường",
    pole="cực rh ion gram tích",
    symbol="dấu",
    scale=" ".join(SCALES) + " trăm chục mươi mười",
)
_AFTER = (
    dict.fromkeys(COUNTED, "counted")
    | dict.fromkeys(MEASURES, "measure")
    | dict.fromkeys(SCALES, "scale")
    | _by_word(
        month="tháng",
        year="năm",
        hour="giờ",
        minute="phút",
        degree="độ điểm",
        scale="billion million bn",
        daypart="sáng trưa chiều tối đêm khuya utc gmt am pm a.m p.m est edt bst cet pst pdt",
        currency="đô usd bảng euro dollar đôla",
        ray="quang",
        street="đường phố hẻm ngõ",
    )
)
COUNTING = frozenset(("counted", "measure", "scale", "month", "year", "hour", "minute", "degree", "currency"))
PERIODS = frozenset(("day", "daypart", "month", "year", "ordinal"))
# What the words nearby are about.
TOPICS = _by_phrase(
    score="""thắng thua hòa hoà tỷ_số tỉ_số dẫn_trước đánh_bại bại séc set trận gỡ bàn_thắng ghi_bàn cầu_thủ đội
    chung_cuộc bỏ_phiếu phiếu sân""",
    ratio="tỷ_lệ tỉ_lệ pha hiệu_giá loãng tỷ_số tỉ_số",
    dose="uống liều tiêm truyền thuốc viên bôi sốt",
    pressure="huyết_áp ha mmhg",
    grade="sức_cơ cơ_lực thị_lực điểm đau vas apgar glasgow",
    share="tỷ_lệ tỉ_lệ chiếm đạt",
    clock="giờ lúc utc gmt",
    numerals="ii iii",
    royal="vua hoàng_đế giáo_hoàng nữ_hoàng quốc_vương sa_hoàng pharaon pharaoh công_tước",
    network="mạng sóng sim công_nghệ điện_thoại di_động lte wifi",
    address="nhà_ở địa_chỉ số_nhà hẻm ngõ",
    height="cao dài sâu",
    area="diện_tích rộng thể_tích dung_tích",
    money="giá lương tiền phí tốn trả mua bán đồng",
    blood="máu rh",
    pregnancy="thai",
    pulse="mạch tim nhịp tần_số",
    oxygen="oxy ôxy oxi o2 ô_xy lưu_lượng",
    telephone="gọi tổng_đài điện_thoại hotline đường_dây sđt liên_hệ",
    other="thời_điểm địa_điểm đặc_điểm quan_điểm",
)
# Only these texts have more than one sense, so only for them are topics looked up.
needs_topics = re.compile(r"[-+/].|.[-+/]|[:'IVXivx(]|[0-9] ?[gkKpwW]$|[0-9]m[0-9]|[0-9] [0-9]").search


def as_before(core: str, role: str, suffix: str) -> str:
    """What a chunk says of the expression that follows it."""
    if role == "punctuation" or suffix:
        return "edge"
    word = core.rpartition("_")[2]
    if cue := _BEFORE.get(word.lower()):
        return cue
    if role != "word":
        return "unit" if role == "number" and word[-1:].islower() else role
    if word[-1:] in ("=", "<", ">"):
        return "value"
    return "word" if not word.isupper() and parse(word.lower()) else "name"


def as_after(core: str, role: str, prefix: str) -> str:
    """What a chunk says of the expression that it follows."""
    if role == "punctuation" or prefix:
        return "edge"
    word = core.partition("_")[0].partition("/")[0].lower()
    return _AFTER.get(word) or {"unit": "measure", "number": "number"}.get(role, "word")
