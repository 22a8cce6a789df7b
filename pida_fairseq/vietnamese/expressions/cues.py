"""The words that choose an expression's sense. The lists are model-written."""

from pida_fairseq.vietnamese.syllable import parse
from pida_fairseq.vietnamese.units import COUNTED, MEASURES, SCALES


def _by_word(**lists: str) -> dict[str, str]:
    return {word.replace("_", " "): cue for cue, words in lists.items() for word in words.split()}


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
    duration="trong mỗi chậm mất chờ đợi vòng",
    value="là bằng mức còn xuống dưới trên đạt score = < > ≤ ≥ <= >= ~ ± +/-",
    series="kỷ kỉ khóa khoá chương hội dây",
    label="""đoạn độ loại type typ típ tuýp týp nhóm lô phần cấp hạng bậc điều mục lần chiến kỳ kì pha lớp tập vùng khu
    lục bảng hình số tuyến hệ tố""",
    ray="tia chụp phim",
    route="tiêm truyền đường",
    pole="cực rh ion",
    symbol="dấu",
    network="mạng sóng sim",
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
        daypart="sáng trưa chiều tối đêm khuya utc gmt am pm a.m p.m est edt bst cet pst pdt",
        currency="đô usd bảng euro dollar đôla",
        ray="quang",
        street="đường phố hẻm ngõ",
    )
)
COUNTING = frozenset(("counted", "measure", "scale", "month", "year", "hour", "minute", "currency"))
# What the words nearby are about.
TOPICS = _by_word(
    score="""thắng thua hòa hoà tỷ_số tỉ_số dẫn_trước đánh_bại bại séc set trận gỡ bàn_thắng ghi_bàn hiệp cầu_thủ đội
    chung_cuộc bỏ_phiếu phiếu sân""",
    ratio="tỷ_lệ tỉ_lệ pha hiệu_giá loãng tỷ_số tỉ_số",
    dose="uống liều tiêm truyền thuốc viên bôi sốt",
    measure="huyết_áp ha sức_cơ cơ_lực thị_lực điểm đau vas apgar glasgow tỷ_lệ tỉ_lệ chiếm đạt mmhg",
    address="nhà_ở địa_chỉ số_nhà hẻm ngõ",
    height="cao dài sâu",
    area="diện_tích rộng thể_tích dung_tích",
    money="giá lương tiền phí tốn trả mua bán đồng",
    blood="máu rh",
    pregnancy="thai",
    pulse="mạch tim nhịp tần_số",
    oxygen="oxy ôxy oxi o2 ô_xy lưu_lượng",
    telephone="gọi tổng_đài điện_thoại hotline đường_dây sđt liên_hệ",
)


def as_before(core: str, role: str, suffix: str) -> str:
    """What a chunk says of the expression that follows it."""
    if role == "punctuation" or suffix:
        return "edge"
    word = core.rpartition("_")[2]
    if cue := _BEFORE.get(word.lower()):
        return cue
    if role != "word":
        return "unit" if role == "number" and word[-1:].isalpha() else role
    if word[-1:] in ("=", "<", ">"):
        return "value"
    return "word" if word.islower() and parse(word) else "name"


def as_after(core: str, role: str, prefix: str) -> str:
    """What a chunk says of the expression that it follows."""
    if role == "punctuation" or prefix:
        return "edge"
    word = core.partition("_")[0].partition("/")[0].lower()
    return _AFTER.get(word) or {"unit": "measure", "number": "number"}.get(role, "word")
