"""The words whose loss or invention changes what a sentence says. All are word keys."""

# With Southern and Central forms, and as they are typed in a chat.
NEGATORS = frozenset(
    "không chưa chẳng chả đừng chớ vô bất phi đâu khỏi hổng hông hong hăm nỏ khong ko k kh hok hem hk chua chx".split()
)
NUMBER_WORDS = frozenset(
    """không một mốt hai ba bốn tư năm lăm nhăm sáu bảy bẩy tám chín mười mươi hăm chục tá trăm nghìn ngàn vạn triệu
    tỷ linh lẻ rưỡi rưởi nửa phẩy chấm nhất nhì đôi mũ""".split()
)
SIGNS = frozenset("âm dương cộng trừ khoảng".split())
# These are units only side by side, as in mi li gam and đô la. Alone they are how names are spelled.
PARTS_OF_UNITS = frozenset("gờ ram mon ki lô mi ly xen ty xăng cờ rô na nô đề héc ta đô la ca lo xi xê am pe".split())
UNITS = PARTS_OF_UNITS | frozenset(
    """mét lít gam gram ký cân tấn tạ yến lạng dặm độ vuông khối giây phút giờ tiếng ngày tuần tháng tuổi đồng phần
    viên liều lần gói ống giọt thìa muỗng chén cốc lọ chai vỉ nhát vôn oát
    m km cm mm nm μm g kg mg mcg μg ng l ml dl cc mol mmol meq iu ui mmhg ha hz khz mhz ghz kw kwh mw kb mb gb tb
    kcal mph feet foot inch pound usd vnd vnđ eur euro""".split()
)
# Each has an opposite that reverses an instruction or a finding.
DIRECTIONS = frozenset(
    """dừng ngừng ngưng uống dùng cấm chống tránh kiêng trước sau tăng giảm nâng hạ thêm bớt trái phải trên dưới
    cao thấp hơn""".split()
)
MEANINGFUL = NEGATORS | NUMBER_WORDS | SIGNS | UNITS | DIRECTIONS
