"""Changes that matter are flagged, and paraphrases are not. The sentences are model-written."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pida_fairseq.evaluation.english.detection import is_english
from pida_fairseq.evaluation.english.numbers import read_numbers
from pida_fairseq.evaluation.fidelity import COUNTS, compare_sentences, fidelity_statistics

HARMFUL = """
Take 5 mg. | Take 5 g. | unit: 5 mg → 5 g
Give 50 mcg. | Give fifty milligrams. | unit: 50 mcg → fifty milligrams
Give 5 mg/kg. | Give 5 mg. | unit: 5 mg/kg → 5 mg
Glucose was 7 mmol/L. | Glucose was 7 mg/dL. | unit
Take 2 teaspoons. | Take 2 tablespoons. | unit
Take 2 tablets. | Take 2 capsules. | unit
Inject 10 units. | Inject 10 mL. | unit
It was 39 °C. | It was 39 °F. | unit
Use 5 mM salt. | Use 5 mm salt. | unit
The area is 4 cm2. | The area is 4 cm. | unit
The count is 200 cells/mm3. | The count is 200 cells/mL. | unit
It affects 5%. | It affects 5. | unit
A child aged 6 months. | A child aged 6 years. | unit
Come back in a week. | Come back in a month. | unit
It lasts several days. | It lasts several weeks. | unit
The dose is in mg. | The dose is in micrograms. | unit
It was 5 (cm). | It was 5 (mm). | unit
On the 3rd day. | In the 3rd week. | unit
Store at -20 °C. | Store at 20 °C. | sign: -20 °c → 20 °c
r = 0.4 | r = − 0.4 | sign
The score was minus two. | The score was two. | sign
It ranged from -5 to -3. | It ranged from -5 to 3. | sign
It was 66 ± 8. | It was 66 - 8. | sign
Take 15 mg. | Take 50 mg. | value: 15 mg → 50 mg
Take 2.5 mg. | Take 2-5 mg. | value
Take half a tablet. | Take a tablet. | value
Take 1/2 tablet. | Take 1/4 tablet. | value
Take 1½ tablets. | Take 11/2 tablets. | value
Stage III cancer. | Stage II cancer. | value
Take vitamin B12. | Take vitamin B6. | value
In the first trimester. | In the second trimester. | value
Seen in March 2020. | Seen in May 2020. | value
Take 2 tablets. | Take tablets. | quantity lost: 2 tablets
Take it twice a day. | Take it once a day. | frequency: twice → once
Take it twice daily. | Take it twice weekly. | frequency: daily → weekly
Take it b.i.d. | Take it t.i.d. | frequency
Take it every 8 hours. | Take it for 8 hours. | frequency
Take it every 8 hours. | Take it twice a day. | frequency
Take it every other day. | Take it every day. | frequency
Take 5 mg a day. | Take 5 mg. | frequency lost: a day
Take it 3 times a day. | Take it 3 times an hour. | frequency
Take 2 tablets for 5 days. | Take 5 tablets for 2 days. | value
Give 5 mg of morphine and 10 mg of codeine. | Give 10 mg of morphine and 5 mg of codeine. | swap: 5 mg → 10 mg
Give 5 mg of morphine and 10 mg of codeine. | Give codeine 5 mg, and morphine 10 mg. | swap
There were 16 men and 38 women. | The group had thirty-eight males and sixteen females. | swap
The pressure was 120/80. | The pressure was 80/120. | swap
It fell from 9 to 4. | It went down from four to nine. | swap
A, B and C scored 1.5, 2.5 and 3.5. | A, B and C scored 2.5, 1.5 and 3.5. | swap
The test was negative. | The test was positive. | opposite: negative → positive
She is HIV+ now. | She is HIV-negative now. | opposite
Increase the dose. | Cut the dosage. | opposite
Take it before meals. | After meals, take it. | opposite
Stop taking it. | Keep taking it. | opposite
The left kidney. | The right kidney. | opposite
It is benign. | It is cancerous. | opposite
He has hypoglycaemia. | He has hyperglycemia. | opposite
He has hypertension. | He has low blood pressure. | opposite
The scan was normal. | The scan was abnormal. | opposite
A non-invasive test. | An invasive test. | opposite
It is effective. | It is ineffective. | opposite
Give it by mouth. | Give it intravenously. | opposite
Take it with food. | Take it on an empty stomach. | opposite
p < 0.05 | p > 0.05 | opposite
Take at least 2. | Take at most 2. | opposite
Take no more than 2. | Take no fewer than 2. | opposite
Raise the insulin and lower the steroid. | Lower the insulin and raise the steroid. | opposite
Children under 5. | Children aged 5. | limit lost
Do not drive. | Drive. | negation lost: not drive
Don't stop the drug. | Stop the drug. | negation lost
Avoid alcohol. | Drink alcohol. | negation lost
Take no more than 2. | Take more than 2. | negation lost
Patients with diabetes. | Patients without diabetes. | negation added
It is not safe. | It is harmless. | negation lost
He denies pain. | He reports pain. | negation lost
Group O+. | Group O-. | opposite
It did not increase. | It decreased. | opposite
Take aspirin, but do not take warfarin. | Do not take aspirin, but take warfarin. | negation lost
"""
HARMLESS = """
Take 40 mg. | Take forty milligrams.
Take 0.5 g. | Take 500mg.
Give 50 µg. | Give fifty microgrammes.
Drink 1.5 L. | Drink one and a half litres.
Give 5 mL. | Give 5 cc.
A 5-mg tablet. | A tablet of five milligrams.
Give 15 mg/kg/day. | Give a daily dose of 15 milligrams per kilogram.
Give 12 g/kg/day or 24 g/kg/day. | Give 12 or 24 g / kg / day.
BMI was 25 kg/m². | BMI was 25 kilograms per square metre.
It was 120/80 mmHg. | It was 120 over 80 millimeters of mercury.
It was 38.5°C. | It was thirty-eight point five degrees Celsius.
It was 38.5°C. | It was 38,5 degrees.
Use 5 mM salt. | use 5 mm salt
Use 5 mM salt. | Use 5 mmol/L salt.
Give 1,000 IU. | Give one thousand international units.
A pulse of 80 bpm. | A pulse of 80 beats/min.
It affects 5-10%. | It affects between five per cent and ten percent.
It affects 24, 5%. | It affects 24.5%.
Half of them left. | 50% of them left.
Take ½ tablet. | Take half a tablet.
Take 1 1/2 tablets. | Take 1.5 pills.
2/3 recovered. | Two thirds recovered.
1/3 recovered. | A third recovered.
3/6 recovered. | Three out of six recovered.
Wait 30 minutes. | Wait half an hour.
Wait 90 min. | Wait an hour and a half.
Wait 1/2 hour. | Wait 30 min.
Mind one's diet. | Mind your diet.
It was 5 (cm). | It was 5 cm.
Wait 7 days. | Wait a week.
Wait 1 second. | Wait one second.
Store at −20 °C. | Store at minus twenty degrees centigrade.
It was 66 ± 8 years. | It was 66 years plus or minus 8.
Take it twice daily. | Take it two times a day.
Take it twice daily. | Take it b.i.d.
Take it 3 times/day. | Take it every eight hours.
Take it q8h. | Take it 8-hourly.
Take it every 4-6 hours. | Take it every four to six hours.
Take 5 mg once a day. | Take 5 mg daily.
Take 2 tablets a day. | Each day, take two tablets.
Take up to 4 g per day. | Take no more than 4 g in 24 hours.
Do not take more than 2. | Take at most two.
Do not exceed 2 tablets. | Do not take over two tablets.
Patients aged ≥ 60. | Patients 60 years or older.
Children under 5 years old. | Children younger than five.
p<0.05 | p less than 0.05
Type II diabetes. | Type 2 diabetes.
On day 3. | On the third day.
From 1/2018 to 6/2019. | From January 2018 to June 2019.
On 5 June 1987. | On June 5th, nineteen eighty-seven.
COVID-19 spread. | Covid 19 spread.
Only one patient died. | A single patient died.
Give 5 mg of morphine and 10 mg of codeine. | Give 10 mg of codeine and 5 mg of morphine.
The rate was 5% in men and 10% in women. | In women the rate was 10%, and in men 5%.
There were 16 males and 38 females. | Women numbered 38, men 16.
It rose from 5 to 10. | It increased to 10 from 5.
There were 14 cases (42.4%). | There were 42.4% (14 cases).
10 of 52 patients died. | Of 52 patients, 10 died.
Take 5 mg on day 1, 10 mg on day 2. | Take 10 mg on day 2, 5 mg on day 1.
The scan was abnormal. | The scan was not normal.
2 to 3 million cases. | Two million to three million cases.
It isn't safe. | It is unsafe.
It can't be cured. | It is incurable.
It is not uncommon. | It is common.
There was no fever. | Fever was absent.
Fever was not present. | Fever was absent.
Do not drink alcohol. | Avoid alcohol.
Do not stop the drug. | Continue the drug.
Stop the drug. | Discontinue the drug.
He has neither fever nor pain. | He has no fever or pain.
It is not only cheap but also safe. | It is cheap and safe.
Reduce the dose prior to surgery. | Lower the dose preoperatively.
He has hypertension. | He has high blood pressure.
Pain was higher in smokers than in others. | Pain was lower in others than in smokers.
Wash before eating. | Eat, but wash first.
Raise the insulin and lower the steroid. | Reduce the steroid and increase the insulin.
"""


def rows(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


def reasons(reference, translation):
    ((comparison,),) = compare_sentences([reference], [[translation]])
    return [str(change) for change in comparison.changes]


@pytest.mark.parametrize(("reference", "translation", "reason"), rows(HARMFUL))
def test_a_change_that_matters_is_flagged_with_its_reason(reference, translation, reason):
    assert any(given.startswith(reason) for given in reasons(reference, translation)), reasons(reference, translation)
    assert reasons(translation, reference)


@pytest.mark.parametrize(("reference", "translation"), rows(HARMLESS))
def test_a_paraphrase_is_not_flagged(reference, translation):
    assert reasons(reference, translation) == reasons(translation, reference) == []


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Twenty-five people and one hundred and three dogs", "25 103"),
        ("2.5 million, 2,500,000, two and a half million, two point five million", "2500000 " * 4),
        ("a million and a half, a hundred, two dozen, twelve hundred", "1500000 100 24 1200"),
        ("between one hundred and two hundred", "100 200"),
        ("one billion two hundred million and six", "1200000006"),
        ("five, six and seven eight", "5 6 7 8"),
        ("COVID-19 rose 3.50% at 10:30 on the 21st, or twenty-first", "19 3.5 10 30 21 21"),
        ("a two-year-old took .5mg in 1990,2000", "2 0.5 1990 2000"),
        ("at that point two men left", "2"),
        ("millions of people, someone often", ""),
        ("٦ ² 😀 一 " + "1234567890" * 4, "6 " + "1234567890" * 4),
    ],
)
def test_numbers_are_read_by_value(text, values):
    assert read_numbers(text) == [Decimal(value) for value in values.split()]


@pytest.mark.parametrize(
    ("reference", "hypothesis", "expected"),
    [
        ("Take 2 tablets for 1,000 days.", "take two tablets for a thousand days", {"numbers": 2}),
        ("&#91;It&#39;s fine&#93;", "[It's fine]", {}),
        ("Take 15 mg.", "Take 50 mg.", {"numbers": 1, "numbers_lost": 1, "numbers_invented": 1}),
        ("Take one tablet.", "Take tablets.", {"numbers": 1, "numbers_lost": 1}),
        ("5 by 5", "5", {"numbers": 2, "numbers_lost": 1}),
        ("On May 1, one of us left.", "On the first of May, somebody left.", {"numbers": 1}),
        ("No one came.", "Nobody came.", {"negations": 1}),
        ("It isn’t safe.", "It is not safe.", {"negations": 1}),
        ("It cannot be.", "It can &apos;t be .", {"negations": 1}),
        ("Do not drive.", "Drive.", {"negations": 1, "negations_lost": 1}),
        ("Note the knot at No. 5.", "Never note the knot at number 5.", {"numbers": 1, "negations_invented": 1}),
    ],
)
def test_numbers_and_negations_lost_and_invented(reference, hypothesis, expected):
    (row,) = fidelity_statistics([reference], [hypothesis])
    assert {name: count for name, count in zip(COUNTS[:6], row, strict=False) if count} == expected


PIECES = """one twenty first second hundred million point five and a half 1,000 .5 0 - , no n't ٦ mg / per day twice
    every ½ ² m2 less than not unsafe safe before after higher lower between to ( + ) quarter stop hourly""".split()
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map(" ".join)


@given(TEXTS, TEXTS)
def test_any_two_texts_compare_and_a_copy_changes_nothing(text, other):
    copy, different = (
        dict(zip(COUNTS, row, strict=True)) for row in fidelity_statistics([text] * 2, [f"{text} ", other])
    )
    assert not any(count for name, count in copy.items() if "_" in name)
    assert different["sentences_changed"] == bool(reasons(text, other))


@pytest.mark.parametrize(
    ("reference", "english"),
    [
        ("Take 5 mg.", True),
        ("Paracetamol 500 mg, 5 µg/kg", True),
        ("Dr Nguyễn Văn Đức works at Bạch Mai.", True),
        ("Nehmen Sie 5 mg ein.", False),
        ("Der Test war negativ.", False),
        ("Uống 5 mg.", False),
        ("Prenez 5 mg par jour.", False),
        ("No tome más de 5 mg.", False),
        ("Minum 5 mg dua kali sehari.", False),
        ("每天服用5毫克。", False),
        ("Принимайте 5 мг.", False),
        ("Ota kaksi tablettia aamulla ruoan kanssa. " * 6, False),
    ],
)
def test_english_is_told_from_other_languages(reference, english):
    assert is_english([reference]) == english


def test_a_language_tag_overrules_the_text():
    assert all(is_english(["Uống 5 mg."], tag) for tag in ("en", "en_XX", "eng_Latn", "__en__"))
    assert not any(is_english(["Take 5 mg."], tag) for tag in ("de", "ben_Beng"))
