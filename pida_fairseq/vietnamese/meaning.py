"""The words whose loss or invention changes what a sentence says. All are word keys."""

NEGATORS = frozenset("không chưa chẳng chả đừng chớ vô bất phi ko".split())
NUMBER_WORDS = frozenset(
    """không một mốt hai ba bốn tư năm lăm nhăm sáu bảy bẩy tám chín mười mươi chục trăm nghìn ngàn vạn triệu tỷ
    linh lẻ rưỡi rưởi nửa phẩy âm""".split()
)
UNITS = frozenset(
    """mét lít gam gram gờ ram mon ki lô ký cân mi ly xen ty xăng cờ rô na nô đề héc ta tấn tạ yến lạng dặm độ
    vuông khối giây phút giờ tiếng ngày tuần tháng tuổi đồng đô la phần viên liều lần gói ống giọt vôn oát ca lo
    m km cm mm nm μm g kg mg mcg μg ng l ml dl cc mol mmol iu ui mmhg ha hz khz mhz ghz kw kwh mw kb mb gb tb
    kcal mph feet foot inch pound usd vnd vnđ eur euro""".split()
)
NEVER_CREATED = NEGATORS | NUMBER_WORDS
MEANINGFUL = NEVER_CREATED | UNITS


def may_be_heard_as(word: str, heard: str) -> bool:
    """Whether mishearing `word` as `heard` invents no negation or number, and swaps no unit for another."""
    return heard not in (MEANINGFUL if word in MEANINGFUL else NEVER_CREATED)
