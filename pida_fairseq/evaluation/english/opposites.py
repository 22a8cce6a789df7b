"""Words that reverse an instruction or a finding when one is put for another."""

from functools import lru_cache
from typing import NamedTuple

AMOUNT = "amount"

# Each scale lists its sides, and each side its synonyms. A word that ends in + also takes -s, -ed and -ing.
# On these scales, "not" one side does not mean the other.
_GRADED = {
    AMOUNT: """increase+ raise+ rise+ rose risen elevate+ elevation boost+ escalate+ augment+ heighten+ grow+ grew grown
        climb+ gain+ enhance+ enlarge+ prolong+ lengthen+ extend+ upregulate+ double+ high higher highest more most
        greater greatest large larger largest big bigger biggest longer longest older heavier above beyond exceed+
        excess excessive over minimum upward upwards many much > ≥
        | decrease+ reduce+ reduction lower+ low lowest fall+ fell fallen drop dropped dropping decline+ diminish+
        lessen+ lose+ lost loss taper+ shrink+ shrank shorten+ downregulate+ halve+ cut less least fewer fewest lesser
        small smaller smallest shorter shortest younger lighter below beneath under upto within maximum downward
        downwards few little deficient deficiency < ≤""",
    "extreme": "maximum maximal max maximise+ maximize+ highest | minimum minimal minimise+ minimize+ lowest",
    "order": """before beforehand prior pre preceding previous previously earlier early until within ago
        | after afterwards afterward post following subsequent subsequently later late""",
    "rank": "first initial | last final",
    "quality": """improve+ improvement better best good well relieve+ alleviate+ favourable favorable
        beneficial benefit+
        | worsen+ worse worst bad badly poor poorly deteriorate+ deterioration aggravate+ exacerbate+ harm+ harmful""",
    "severity": "mild mildly slight slightly minor | moderate moderately | severe severely serious seriously major",
    "course": "acute acutely | chronic chronically",
    "frequency": """always | often usually frequent frequently common commonly commonest | sometimes occasionally
        | rare rarely rarest seldom uncommon""",
    "schedule": "prn | regularly",
    "share": "all | some few",
    "duration": "long | short brief",
    "lasting": "permanent permanently | temporary temporarily transient",
    "speed": "fast faster quick quickly rapid rapidly accelerate+ | slow+ slower slowly gradual gradually",
    "strength": "strong stronger strongly strengthen+ | weak weaker weakly weaken+",
    "age": "old older oldest elderly | young younger youngest",
    "patient": "adult adults | child children paediatric pediatric",
    "sex": "male males man men boy boys | female females woman women girl girls",
    "side": "left | right | bilateral",
    "height": "upper superior top up | lower inferior bottom down",
    "front": "anterior front ventral | posterior back dorsal",
    "distance": "proximal | distal",
    "middle": "medial | lateral",
    "depth": "deep | superficial shallow",
    "inside": "internal internally inner inside | external externally outer outside",
    "width": "wide wider widen+ dilate+ dilation dilatation | narrow+ narrower constrict+ constriction",
    "thickness": "thick thicker | thin thinner",
    "warmth": "hot warm+ heat+ | cold cool+",
    "wetness": "wet moist | dry",
    "beat": "systolic systole | diastolic diastole",
    "origin": "primary | secondary",
    "breath": "inhale+ inhalation inspiration inspiratory | exhale+ exhalation expiration expiratory",
    "effect": """stimulate+ activate+ activation induce+ promote+ cause+ agonist agonists
        | inhibit+ inhibition suppress+ block+ prevent+ antagonist antagonists""",
    "adding": "add+ insert+ | remove+ subtract+",
    "stay": "admit admitted admission inpatient inpatients | discharge+ outpatient outpatients",
    "time of day": """morning mornings breakfast am
        | noon midday lunch afternoon evening evenings dinner night nightly bedtime pm""",
    "meal": "breakfast | lunch | dinner supper",
    "route": """oral orally po swallow+ | intravenous intravenously iv | intramuscular intramuscularly im
        | subcutaneous subcutaneously sc | topical topically | rectal rectally | vaginal vaginally
        | sublingual sublingually | intrathecal intrathecally | chew+""",
}
# On these it does: "not present" is "absent".
_EITHER_OR = {
    "result": "positive positively positivity seropositive | negative negatively negativity seronegative inverse",
    "presence": "present presence detected | absent absence missing lack+ undetected",
    "going on": """start+ begin+ began begun beginning initiate+ initiation commence+ continue+ continuation resume+
        restart+ keep+ maintain+ persist+ persistent
        | stop stops stopped stopping discontinue+ discontinuation cease+ cessation quit halt+ suspend+ pause+ hold
        withhold+ withheld withdraw+ withdrawn terminate+ end+ finish+ avoid+ skip skipped resolve+""",
    "taking": """take+ took taken use+ give+ gave given administer+ prescribe+
        | stop discontinue+ hold withhold+ withheld avoid+ skip skipped omit omitted""",
    "permission": """allow+ permit permits permitted indicated recommend+ advise+ encourage+
        | forbid forbids forbidden prohibit+ ban banned contraindicated discourage+""",
    "need": "required mandatory compulsory necessary | optional unnecessary",
    "safety": "safe safely safer harmless | dangerous unsafe harmful hazardous risky toxic",
    "tumour": "benign noncancerous | malignant malignancy cancerous",
    "resistance": "sensitive susceptible sensitivity susceptibility | resistant resistance refractory",
    "inclusion": "include+ inclusion confirm+ | exclude+ exclusion except",
    "outcome": "succeed+ success successful successfully pass+ | fail+ failure unsuccessful",
    "life": "alive survive+ survival live+ | dead die died dies death deaths mortality",
    "truth": "true correct correctly right | false wrong wrongly incorrect incorrectly",
    "consent": "accept+ agree+ approve+ | reject+ refuse+ deny denied denies disagree+",
    "likeness": "same similar identical equal | different differ+",
    "opening": "open+ | close+ shut",
    "stomach": "fed full | fasting empty",
    "extent": "complete completely total fully | partial partially partly incomplete",
}
# A word that starts with one of these is on a side of a scale of its own, named by the rest of the word.
_PREFIXES = [
    *(("hyper", "hypo"), ("pre", "post"), ("ante", "post"), ("tachy", "brady"), ("over", "under"), ("micro", "macro")),
    *(("intra", "extra"), ("endo", "exo"), ("uni", "bi"), ("homo", "hetero"), ("ipsi", "contra"), ("ad", "ab")),
    *(("supra", "infra"), ("pro", "retro"), ("up", "down")),
]
_TIMED = ("operat", "op", "surg", "natal", "partum", "treat", "prandial", "menopaus", "interven", "test", "exposure")
_NOT_NEGATED = tuple(
    """under unit union unique univ unif unil unip until unless uncle none inpatient invaluable inflamma indifferent
    insur inten inter intra inform indica indiv indust infant initia innov instan instru invas invest invol import
    impair immun immedia implant improv incident ingredient inhal inher inhib inject incis increa includ
    intest""".split()
)
_ADJECTIVE_ENDINGS = tuple(
    "ble bly bility ent ently ence ency ant ance ive ate ately al ar ect ectly ete ure ile id".split()
)
_NEGATED_STEMS = {
    "a": ("symptom", "typical", "febrile", "septic", "vascular", "symmetr", "traumatic", "rrhythm"),
    "an": ("aerobic", "icteric", "ovulat"),
    "ab": ("normal",),
    "dis": ("satisf", "agree", "advantage", "appear", "comfort", "connect", "abilit", "proportion", "similar", "like"),
    "mal": ("nourish", "absor", "function"),
}


class Side(NamedTuple):
    scale: str
    number: int


def _forms(word: str) -> list[str]:
    if not word.endswith("+"):
        return [word]
    word = word.removesuffix("+")
    stem = word.removesuffix("e")
    return [word, f"{word}s", f"{stem}es", f"{stem}ed", f"{stem}ing"]


def _listed_sides() -> dict[str, list[Side]]:
    listed: dict[str, list[Side]] = {}
    for scale, sides in (_GRADED | _EITHER_OR).items():
        for number, words in enumerate(sides.split("|")):
            for form in {form for word in words.split() for form in _forms(word)}:
                listed.setdefault(form, []).append(Side(scale, number))
    return listed


LISTED = _listed_sides()
EITHER_OR = frozenset(_EITHER_OR)
_ANY_PREFIX = tuple(prefix for pair in _PREFIXES for prefix in pair)


@lru_cache(maxsize=1 << 15)
def sides_of(word: str) -> tuple[Side, ...]:
    """Where a word stands on each scale that it is on."""
    sides = list(LISTED.get(word, ()))
    if word.startswith(_ANY_PREFIX):
        for pair in _PREFIXES:
            for number, prefix in enumerate(pair):
                if word.startswith(prefix) and len(rest := word.removeprefix(prefix)) > 1:
                    sides.append(Side(f"{pair[0]}-{rest[:4]}", number))
                    if pair[0] == "hyper" and not rest.startswith("thes"):  # "hypertension" is "high blood pressure"
                        sides.append(Side(AMOUNT, number))
                    elif pair[0] == "pre" and rest.startswith(_TIMED):
                        sides.append(Side("order", number))
    return tuple(sides)


@lru_cache(maxsize=1 << 15)
def negated_word(word: str) -> str | None:
    """The "safe" of "unsafe", the "normal" of "abnormal" and the "painful" of "painless"."""
    if len(word) < 6 or word.startswith(_NOT_NEGATED):
        return None
    if word.startswith(("un", "non")):
        return word.removeprefix("non") if word[0] == "n" else word.removeprefix("un")
    if word.startswith(("in", "imp", "imm", "irr", "ill")) and word.endswith(_ADJECTIVE_ENDINGS):
        return word[2:]
    if word.endswith("less") and word not in ("regardless", "nevertheless"):
        return word.removesuffix("less") + "ful"
    for prefix, stems in _NEGATED_STEMS.items():
        if word.startswith(prefix) and word.startswith(stems, len(prefix)):
            return word.removeprefix(prefix)
    return None
