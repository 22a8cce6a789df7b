"""Languages that are built on first use, here from a short list of words. The sentences are model-written."""

import logging
import shutil
import sys

import pytest
from noise_samples import ENGLISH, draws

from pida_fairseq import Noise, PidaError
from pida_fairseq.cli.main import main
from pida_fairseq.languages import registry
from pida_fairseq.languages.codes import LANGUAGES
from pida_fairseq.languages.spaced import description, lexicon
from pida_fairseq.neighbours.catalogue import load_table
from pida_fairseq.neighbours.table import Table

pytest.importorskip("wordfreq")
pytest.importorskip("phonemizer")
pytestmark = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")

GERMAN = "Der Arzt hat gesagt, dass ich die große Tablette nicht vor dem Essen nehmen soll."


def forget_languages():
    registry.load_language.cache_clear()
    registry._language.cache_clear()


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PIDA_CACHE", str(folder := tmp_path_factory.mktemp("cache")))
        patch.setattr(lexicon, "WORDS", 3000)
        yield folder
    forget_languages()


def test_german_is_built_once_and_then_needs_no_extra(cache, monkeypatch):
    heard = draws(Noise(rate=0.3, language="de"), GERMAN)
    assert len(set(heard)) > 100 and all("nicht vor" in line for line in heard)
    assert "das" in dict(load_table("confusion", registry.load_language("de")).ranked("dass", 5))
    files = {path: path.stat().st_mtime_ns for path in cache.glob("*-de-*.npz")}
    forget_languages()
    for module in ("wordfreq", "phonemizer.backend"):
        monkeypatch.setitem(sys.modules, module, None)
    assert draws(Noise(rate=0.3, language="deu_Latn"), GERMAN) == heard
    assert len(files) == 2 and files == {path: path.stat().st_mtime_ns for path in cache.glob("*-de-*.npz")}
    with pytest.raises(PidaError, match=r"\[languages\]"):
        Noise(language="sv")


def test_german_keeps_its_sharp_s():
    german = registry.load_language("de")
    assert list(map(german.key, ["GROSS", "Straße", "heisst", "muss", "Aussage"])) == [
        "groß", "straße", "heißt", "muss", "aussage",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("code", "written", "said"),
    [
        ("de", "2,5 mg, 23 % und 12.000 €.", "zwei komma fünf milligramm dreiundzwanzig prozent und zwölftausend euro"),
        ("de", "am 3. Mai 1995 nur 1 mg, 3.5 und 3,500", "am 3. mai 1995 nur 1 mg 3.5 und 3,500"),
        (
            "es",
            "33% de 2024, no 21, 200 ni 1.500",
            "treinta y tres por ciento de dos mil veinticuatro no 21 200 ni 1.500",
        ),
        ("fr", "71 €, 80 mg, 21 ou 1 500", "soixante et onze euros quatre vingts milligrammes 21 ou 1 500"),
        ("it", "23 kg e 2.000, non 123", "ventitré chilogrammi e duemila non 123"),
        ("pt", "5-10 ml, não 2 ou 300", "cinco a dez mililitros não 2 ou 300"),
        ("nl", "Neem 2,5 mg of 30.", "neem 2,5 mg of 30"),
    ],
)
def test_numbers_are_read_only_where_they_are_sure(code, written, said):
    assert Noise("wav2vec2", rate=0, language=code)([written]) == [said]


@pytest.mark.parametrize(
    ("code", "sentence", "kept"),
    [
        ("fr", "Il n'est pas possible de donner trois comprimés ici.", ["n'est pas", "trois", "comprimés"]),
        ("fr", "il n&apos; est jamais venu ici .", ["n&apos;", "jamais"]),
        ("de", "Er gab ihr keine dreihundertvierzig Stück.", ["keine", "dreihundertvierzig"]),
        ("de", "Setzen Sie es am Montag im April ab.", ["montag", "april ab"]),
        ("es", "Vuelva el lunes o en marzo.", ["lunes", "marzo"]),
        ("it", "Il medico non ha dato ventitré gocce.", ["non", "ventitré", "gocce"]),
    ],
)
def test_meaning_is_kept(code, sentence, kept):
    assert all(part in line.lower() for line in draws(Noise(rate=1, k=50, language=code), sentence) for part in kept)


def test_a_language_without_a_description_says_so_and_keeps_its_numbers(caplog):
    with caplog.at_level(logging.WARNING):
        heard = draws(Noise(rate=0.5, language="ru"), "Врач сказал, что нужно пять или 2,5 таблетки.")
    assert "Russian has no list of negators" in caplog.text
    assert len(set(heard)) > 50 and all("пять" in line and "2,5 таблетки" in line.lower() for line in heard)


def test_related_languages_are_told_apart():
    samples = {
        "de": [GERMAN],
        "en": ENGLISH,
        "es": ["El médico dijo que no debo tomar las pastillas antes de la comida y que vuelva en una semana."],
        "it": ["Il medico ha detto che non devo prendere le pillole prima di mangiare e di tornare tra una settimana."],
        "pt": ["O médico disse que eu não devo tomar os comprimidos antes da refeição e para voltar em uma semana."],
    }
    for code in samples:
        language = registry.load_language(code)
        assert [other for other, sample in samples.items() if language.share_of(sample)] == [code]


def test_a_table_adapts_to_a_recognisers_habit(tmp_path):
    rows = f"{GERMAN}\t{GERMAN.replace('Arzt', 'Markt')}\n" * 20
    (pairs := tmp_path / "pairs.tsv").write_text("reference\thypothesis\n" + rows, encoding="utf-8")
    assert main(["build-table", "--language", "de", "--pairs", str(pairs), "-o", str(tmp_path / "mine.npz")]) == 0
    shipped, table = load_table("confusion", registry.load_language("de")), Table.read(tmp_path / "mine.npz")
    assert (table.language, table.ranked("arzt", 1)[0][0]) == ("de", "markt")
    assert shipped.ranked("arzt", 1)[0][0] != "markt"


def test_the_papers_algorithm_takes_neighbours_by_sound_alone():
    table = Noise("paper", language="de").settings.table
    assert (table.name, table.ranked("dass", 1)) == ("features", [("das", 1.0)])


def test_every_listed_language_has_words_and_a_voice():
    import wordfreq
    from phonemizer.backend import EspeakBackend

    assert LANGUAGES.keys() <= wordfreq.available_languages().keys()
    assert {names.voice or code for code, names in LANGUAGES.items()} <= EspeakBackend.supported_languages().keys()


@pytest.mark.parametrize("text", ["[meaning]\nnegatros = nie", "negators = nie", "[numbers]\nleft_as_written = ("])
def test_a_faulty_description_is_named(text, tmp_path, monkeypatch):
    monkeypatch.setattr(description, "FOLDER", tmp_path)
    (tmp_path / "pl.ini").write_text(text)
    with pytest.raises(PidaError, match=r"pl\.ini"):
        description.read_description("pl")


@pytest.mark.parametrize(
    "listed", ["nie żad*", "Nie, żad*", '"nie", "żad*"', "nie żad*  # checked", "nie\n  z\u0307ad*", "\xa0nie; żad*"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_language_file_as_people_type_it(tmp_path, monkeypatch, listed, line_end):
    monkeypatch.setattr(description, "FOLDER", tmp_path)
    (tmp_path / "pl.ini").write_text(f"[meaning]\nunits =\nnegators = {listed}\n", "utf-8", newline=line_end)
    assert description.read_description("pl").meaning == description.Meaning(negators="nie żad*")
