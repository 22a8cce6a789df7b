"""What speakers say for units, currencies and signs."""

from pida_fairseq.vietnamese.syllable import parse

Choices = list[tuple[float, str]]


def _table(entries: str) -> dict[str, Choices]:
    """Read `symbol symbol = usual name / other name`, with semicolons between entries."""
    table = {}
    for entry in entries.split(";"):
        symbols, names = entry.split(" = ")
        usual, *others = (name.strip() for name in names.split("/"))
        choices = [(0.7 if others else 1.0, usual), *((0.3 / len(others), name) for name in others)]
        table.update(dict.fromkeys(symbols.split(), choices))
    return table


CURRENCIES = _table(
    """$ = đô la / đô; US$ us$ = đô la mỹ / đô la; USD usd = đô la / đô la mỹ / u ét đê; € EUR eur = euro / ơ rô;
    £ = bảng / bảng anh; GBP gbp = bảng anh; đ ₫ = đồng; VND VNĐ vnd vnđ = đồng / việt nam đồng;
    A$ AUD$ AUD = đô la úc; CA$ C$ = đô la canada; NZ$ = đô la niu di lân; JPY = yên"""
)
# Case matters: 5G is no weight, Mg is magnesium, and mW is a billionth of MW.
_UNITS = CURRENCIES | _table(
    """km Km KM = ki lô mét / cây số; m = mét; dm = đề xi mét; cm = xen ti mét / xăng ti mét; mm = mi li mét;
    μm = mi cờ rô mét; nm = na nô mét; ha = héc ta; ft = phít; mph = dặm một giờ / dặm trên giờ;
    kg Kg KG = ki lô gam / ký / cân; g gr = gam / gờ ram; mg = mi li gam / mi li gờ ram; mcg μg = mi cờ rô gam;
    ng = na nô gam; l L = lít; dl dL = đề xi lít; ml mL = mi li lít; μl μL = mi cờ rô lít; cc = xê xê / xi xi;
    mmol = mi li mon; μmol = mi cờ rô mon; IU UI = đơn vị quốc tế / đơn vị; kcal Kcal = ki lô ca lo;
    mmHg mmhg = mi li mét thủy ngân; h = giờ; ms = mi li giây; % = phần trăm; ‰ = phần nghìn; ° = độ;
    °C °c oC = độ xê / độ c; °F °f oF = độ ép / độ f; Hz hz = héc; kHz khz = ki lô héc; MHz Mhz mhz = mê ga héc;
    GHz Ghz ghz = ghi ga héc; W = oát; kW KW kw = ki lô oát; MW = mê ga oát; kWh KWh kwh = ki lô oát giờ;
    kV = ki lô vôn; KB kB = ki lô bai; MB = mê ga bai; GB = ghi ga bai; TB = tê ra bai"""
)
_UNITS |= {
    length + power: [(1.0, f"{_UNITS[length][0][1]} {name}")]
    for length in ("km", "m", "dm", "cm", "mm")
    for power, name in (("2", "vuông"), ("3", "khối"))
}
# Safe only after a slash: 1980s is no time span.
_DIVISORS = _UNITS | _table("s = giây; s2 = giây bình phương; min = phút")
_DIVISORS |= {word: [(1.0, word)] for word in "giây phút giờ ngày tuần tháng năm lần lít người".split()}
SIGNS = _table(
    """- – − = âm / trừ; + = cộng; ± +/- = cộng trừ; < = nhỏ hơn / dưới; > = lớn hơn / trên; ~ ≈ = khoảng / xấp xỉ;
    ≤ <= = nhỏ hơn hoặc bằng; ≥ >= = lớn hơn hoặc bằng; # = số; × = nhân; ÷ = chia; & = và;
    v.v = vân vân"""
) | {"=": [(1.0, "bằng")]}


def then(*parts: Choices | str) -> Choices:
    """Every way to say the parts one after another; none, if a part has none."""
    said = [(1.0, "")]
    for part in parts:
        choices = [(1.0, part)] if isinstance(part, str) else part
        said = [(weight * share, f"{start} {words}") for weight, start in said for share, words in choices]
    return said


def unit_names(symbol: str) -> Choices:
    """How `mg`, `mg/kg/ngày` or `lần/phút` is said; nothing for anything else."""
    first, *divisors = symbol.split("/")
    if first in _UNITS:
        said = _UNITS[first]
    elif divisors and parse(first) and divisors[0] in _DIVISORS:
        said = [(1.0, first)]
    else:
        return []
    for divisor in divisors:
        if divisor not in _DIVISORS and not parse(divisor):
            return []
        said = then(said, "trên", _DIVISORS[divisor][:1] if divisor in _DIVISORS else divisor)
    return said
