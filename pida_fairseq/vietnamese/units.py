"""What speakers say for units, currencies and signs."""

from functools import lru_cache

from pida_fairseq.expression import Choices
from pida_fairseq.vietnamese.choices import then


def _table(entries: str) -> dict[str, Choices]:
    """Read `symbol symbol = usual name / other name`, with semicolons between entries."""
    table = {}
    for entry in entries.split(";"):
        symbols, names = entry.split(" = ")
        usual, *others = (name.strip() for name in names.split(" / "))
        choices = [(0.7 if others else 1.0, usual), *((0.3 / len(others), name) for name in others)]
        table.update(dict.fromkeys(symbols.split(), choices))
    return table


CURRENCIES = _table(
    """$ = đô la / đô; US$ us$ = đô la mỹ / đô la; USD usd = đô la / đô la mỹ / u ét đê; € EUR eur = euro / ơ rô;
    £ = bảng / bảng anh; GBP gbp = bảng anh; đ ₫ = đồng; VND VNĐ vnd vnđ = đồng / việt nam đồng;
    A$ AU$ AUD$ AUD = đô la úc; CA$ C$ = đô la canada; NZ$ = đô la niu di lân; HK$ = đô la hồng kông; JPY = yên"""
)
# Case matters: 5G is no weight, Mg is magnesium, and mW is a billionth of MW.
UNITS = CURRENCIES | _table(
    """km Km KM = ki lô mét / cây số; m = mét; dm = đề xi mét; cm = xen ti mét / xăng ti mét; mm = mi li mét;
    μm = mi cờ rô mét; nm = na nô mét; ha = héc ta; ft feet foot = phít; inch = in / inh; lb lbs = pao; oz = ao xơ;
    mph = dặm một giờ / dặm trên giờ; kg Kg KG = ki lô gam / ký / cân; g gr gram = gam / gờ ram;
    mg = mi li gam / mi li gờ ram; mcg μg ug = mi cờ rô gam; ng = na nô gam; pg = pi cô gam; l L = lít;
    dl dL = đề xi lít; ml mL = mi li lít; μl μL uL = mi cờ rô lít; fl fL = phem tô lít; cc = xê xê / xi xi;
    mol = mon; mmol = mi li mon; μmol umol = mi cờ rô mon; nmol = na nô mon; pmol = pi cô mon;
    mEq meq = mi li đương lượng; IU UI iu ui = đơn vị quốc tế / đơn vị; U = đơn vị; mIU mUI = mi li đơn vị quốc tế;
    kcal Kcal = ki lô ca lo; mmHg mmhg = mi li mét thủy ngân; cmH2O cmh2o = xen ti mét nước; kPa kpa = ki lô pát can;
    Gy = gờ rây; dB = đề xi ben; ppm = phần triệu; h = giờ; ms = mi li giây; % = phần trăm; ‰ = phần nghìn; ° = độ;
    °C °c oC = độ xê / độ c; °F °f oF = độ ép / độ f; Hz hz = héc; kHz khz = ki lô héc; MHz Mhz mhz = mê ga héc;
    GHz Ghz ghz = ghi ga héc; W = oát; kW KW kw = ki lô oát; MW = mê ga oát; kWh KWh kwh = ki lô oát giờ;
    mV = mi li vôn; kV = ki lô vôn; mA = mi li am pe; mAh = mi li am pe giờ; KB kB = ki lô bai; MB = mê ga bai;
    GB gb = ghi ga bai; TB = tê ra bai; Mbps mbps = mê ga bít trên giây"""
)
LENGTHS = frozenset(("km", "m", "dm", "cm", "mm"))
UNITS |= {
    length + power: [(1.0, f"{UNITS[length][0][1]} {name}")]
    for length in LENGTHS
    for power, name in (("2", "vuông"), ("3", "khối"))
}
# With no number before them, these are as often letters, words or other abbreviations.
NEED_A_NUMBER = frozenset(
    """m g l h đ ha cc ms ng pg dl dm fl ug L U W GB gb KB KM MB MW TB IU UI iu ui oF oC ft feet foot inch Gy mA gr
    mol gram mg mm lb lbs oz""".split()
)
# Units that are read as they stand, or not at all: their case is lost, or speakers have no settled name for them.
UNREAD_UNITS = frozenset(
    """mM μM nM mOsm mosm mSv msv cGy cgy gy mCi mci MBq kDa kda MPa mpa hPa Pa psi rpm bpm Mb Gb Kb kb mb mw mv kv
    mah db miu mui μIU μiu μU kJ kj cal MG ML Ml CM MM CFU cfu ppb yd""".split()
)
# What is measured out, and so follows a dose, a range or a fraction.
MEASURES = frozenset(
    """giây phút giờ tiếng ngày tuần tháng năm tuổi lần lượt viên ống gói lọ chai hộp vỉ túi giọt liều mũi nhát thìa
    muỗng cốc ly chén bát tách lít mét dặm gam cân ký lạng tấn tạ độ điểm nhịp bữa buổi đợt vòng bước đồng
    đơn cữ miếng lát chu thang bình bịch típ tuýp hạt calo""".split()
)
# What is counted in whole numbers.
COUNTED = frozenset(
    """người bệnh bác ca trẻ con cái chiếc trường học sinh nhân công hộ mẫu bản phụ nam nữ dân du khách binh lính tế
    thành quả căn ngôi cuốn việc loài cặp câu""".split()
)
SCALES = frozenset(("nghìn", "ngàn", "triệu", "tỷ", "tỉ"))
# Safe only after a slash: 1980s is no time span.
_DIVISORS = UNITS | _table("s = giây; s2 = giây bình phương; min ph = phút; 24h = 24 giờ")
_DIVISORS |= {word: [(1.0, word)] for word in MEASURES | {"người", "ca", "con", "chiếc", "thùng", "đêm"}}
_RATES = _table("l/p l/ph = lần trên phút; ck/p ck/ph = chu kỳ trên phút")
SIGNS = _table(
    """- = âm / trừ; + = cộng; ± +/- = cộng trừ; < = nhỏ hơn / dưới; > = lớn hơn / trên; ~ ≈ = khoảng / xấp xỉ;
    ≤ <= = nhỏ hơn hoặc bằng; ≥ >= = lớn hơn hoặc bằng; # = số; × = nhân; ÷ = chia; & = và; v.v = vân vân"""
) | {"=": [(1.0, "bằng")]}


def is_divisor(symbol: str) -> bool:
    """Whether a symbol or word can follow the slash of a unit."""
    return symbol in _DIVISORS or symbol == "p"


@lru_cache(maxsize=1024)
def unit_names(symbol: str) -> Choices:
    """How `mg`, `mg/kg/ngày` or `lần/phút` is said; nothing for anything else."""
    first, *divisors = symbol.split("/")
    if first in UNITS:
        said = UNITS[first]
    elif divisors and (first in MEASURES or first in COUNTED or first in SCALES):
        said = [(1.0, first)]
    else:
        return []
    return then(said, *map(per, divisors))


def per(divisor: str) -> Choices:
    """How a slash and the unit after it are said."""
    return [(1.0, f"trên {_DIVISORS[divisor][0][1]}")] if divisor in _DIVISORS else []


def rate_names(symbol: str) -> Choices:
    """How a chart's `l/p` is said when it counts beats or breaths. For oxygen it is litres."""
    return _RATES.get(symbol, [])
