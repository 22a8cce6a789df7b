"""The paper's pipeline, on tiny models of the real classes."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from tiny_xphonebert import save_encoder, segmented
from tokenizers import Tokenizer

from pida_fairseq.errors import PidaError
from pida_fairseq.languages.registry import load_language
from pida_fairseq.neighbours import xphonebert
from pida_fairseq.neighbours.catalogue import load_table
from pida_fairseq.neighbours.inventory import paper_inventory
from pida_fairseq.neighbours.xphonebert_settings import Settings
from pida_fairseq.vietnamese.ipa import pronounce
from pida_fairseq.vietnamese.syllable import parse

# Left out of the dictionary, so that the G2P model must pronounce them. It is trained to say just this.
FOR_THE_MODEL = {"nguyễn": "ŋwiən˦ˀ˥", "ở": "ʔəː˧˩", "ma": "maː˧˧"}
SOUTHERN = {"nguyễn": "ŋwiəŋ˧˩"}


def save_g2p(folder):
    tokenizer = transformers.ByT5Tokenizer()
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 1, "num_heads": 4, "dropout_rate": 0.0}
    model = transformers.T5ForConditionalGeneration(
        transformers.T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **sizes)
    )
    lessons = {
        f"<{dialect}>: {word}": sounds
        for dialect, words in (("vie-n", FOR_THE_MODEL), ("vie-s", SOUTHERN))
        for word, sounds in words.items()
    }
    inputs = tokenizer(list(lessons), padding=True, add_special_tokens=False, return_tensors="pt")
    labels = tokenizer(list(lessons.values()), padding=True, return_tensors="pt")["input_ids"]
    optimiser = torch.optim.Adam(model.parameters(), 1e-2)
    for _ in range(250):
        optimiser.zero_grad()
        model(**inputs, labels=labels).loss.backward()
        optimiser.step()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


@pytest.fixture(scope="module")
def ipa():
    """Hanoi IPA for syllables. Other entries sound as they are spelled."""
    return {word: str(pronounce(parse(word))).replace(" ", "") if parse(word) else word for word in paper_inventory()}


@pytest.fixture(scope="module")
def settings(tmp_path_factory, ipa):
    folder = tmp_path_factory.mktemp("models")
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        save_g2p(folder / "g2p")
        save_encoder(folder / "encoder", ipa.values())
    listed = {word: sounds for word, sounds in ipa.items() if word not in FOR_THE_MODEL} | {"lancaster": "ǂa"}
    lines = (f"{word}\t{sounds},other\n" for word, sounds in listed.items())
    (folder / "vie-n.tsv").write_text("".join(lines), encoding="utf-8")
    return Settings(*(str(folder / name) for name in ("encoder", "g2p", "g2p", "vie-n.tsv")), "vie-n")


@pytest.fixture(scope="module")
def table(settings, tmp_path_factory):
    path = tmp_path_factory.mktemp("table") / "table.npz"
    options = [f"--{name.replace('_', '-')}={value}" for name, value in vars(settings).items()]
    command = [sys.executable, "-m", "pida_fairseq", "build-table", "--encoder", "xphonebert", "-o", path, *options]
    subprocess.run(command, check=True)
    return load_table(path)


def test_the_inventory_is_the_papers(ipa):
    assert len(ipa) == 9404


def test_scores_are_cosines_of_vectors_computed_one_syllable_at_a_time(table, settings, ipa):
    tokenizer = Tokenizer.from_file(f"{settings.model}/tokenizer.json")
    model = transformers.AutoModel.from_pretrained(settings.model)

    @torch.no_grad()
    def vector(word):
        states = model(torch.tensor([tokenizer.encode(segmented(ipa[word])).ids])).last_hidden_state
        return torch.nn.functional.normalize(states[0, 1:-1].mean(0), dim=0)

    assert table.scores.shape[1] == 50
    others = {word: vector(word) for word in table.words[:300] if word in ipa}
    for word in ["sau", "trường", *FOR_THE_MODEL]:
        ranked, own = dict(table.ranked(word)), vector(word)
        cosines = {other: float(own @ vector(other)) for other in ranked if other in ipa}
        assert cosines == pytest.approx({other: ranked[other] for other in cosines}, abs=2e-4)
        passed_over = [float(own @ others[other]) for other in others if other not in (word, *ranked)]
        assert max(passed_over) <= min(ranked.values()) + 2e-4


def test_a_homophone_is_a_neighbour_but_a_respelling_is_not(table):
    assert table.ranked("sử")[0] == ("xử", pytest.approx(1))
    assert table.ranked("hoà") == table.ranked("hòa")
    assert not {"hoà", "hòa"} & dict(table.ranked("hòa")).keys()
    assert (table.neighbours != np.arange(len(table.words))[:, None]).all()


def test_tones_tell_words_apart(table):
    assert all(score < 0.9999 for word, score in table.ranked("ma") if word in ("mà", "má"))
    assert len({tuple(table.ranked(word)) for word in ("ma", "mà", "má")}) == 3


def test_faiss_never_shares_a_process_with_its_caller():
    program = (
        "import sys, numpy; from pida_fairseq.neighbours.search import nearest;"
        "vectors = numpy.array([[1, 0], [0, 1], [0.8, 0.6]]);"
        "print(nearest(vectors, vectors)[0].tolist(), 'faiss' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[[2, 1], [2, 0], [0, 1]] False\n"


def test_the_dialect_reaches_the_g2p_model(settings):
    assert xphonebert.to_phonemes(["nguyễn"], replace(settings, dialect="vie-s")) == [segmented(SOUTHERN["nguyễn"])]


def test_an_unknown_phoneme_drops_a_foreign_entry_but_stops_a_syllable(table, settings, ipa, tmp_path):
    assert table.provenance["left out"] == ["lancaster"]
    dictionary = tmp_path / "dictionary.tsv"
    dictionary.write_text("".join(f"{word}\t{'ǂa' if word == 'ma' else 'a'}\n" for word in ipa), encoding="utf-8")
    with pytest.raises(PidaError, match="cannot read 'ǂ a', the phonemes of ma"):
        xphonebert.build(replace(settings, g2p_dictionary=str(dictionary)))


def test_another_language_gets_its_own_words_and_prompt(settings, tmp_path, monkeypatch):
    sounds = {"their": "ðɛɹ", "there": "ðɛɹ", "sea": "si", "ship": "ʃɪp"}
    monkeypatch.setattr(xphonebert, "paper_inventory", lambda language: list(sounds))
    (tmp_path / "en.tsv").write_text("".join(f"{word}\t{ipa}\n" for word, ipa in sounds.items()), encoding="utf-8")
    save_encoder(tmp_path / "encoder", sounds.values())
    english = replace(settings, model=str(tmp_path / "encoder"), g2p_dictionary=str(tmp_path / "en.tsv"))
    table = xphonebert.build(english, load_language("en"))
    assert (table.language, table.provenance["dialect"], table.ranked("their", 1)[0][0]) == ("en", "eng-us", "there")


def test_a_dictionary_with_its_columns_swapped_is_refused(settings, tmp_path):
    (tmp_path / "swapped.tsv").write_text("maː˧˧\tma\n", encoding="utf-8")
    with pytest.raises(PidaError, match="lists no Vietnamese word"):
        xphonebert.to_phonemes(["ma"], replace(settings, g2p_dictionary=str(tmp_path / "swapped.tsv")))


def test_a_folder_without_a_model_gets_a_cure(settings, tmp_path):
    with pytest.raises(PidaError, match=r"cannot load .* name a folder that holds it"):
        xphonebert.build(replace(settings, model=str(tmp_path)))


def test_several_ranks_build_once_and_keep_their_random_state(table, settings, tmp_path):
    variables = ("PIDA_XPHONEBERT", "PIDA_G2P_MODEL", "PIDA_G2P_TOKENIZER", "PIDA_G2P_DICTIONARY", "PIDA_DIALECT")
    environment = {**os.environ, **dict(zip(variables, vars(settings).values(), strict=True)), "PIDA_CACHE": tmp_path}
    program = (
        "import torch; from pida_fairseq.neighbours.catalogue import load_table; torch.manual_seed(0);"
        "print(load_table('xphonebert').digest, torch.rand(1).item())"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    ranks = [subprocess.Popen([sys.executable, "-c", program], env=environment, **pipes) for _ in range(2)]
    outputs, logs = zip(*(rank.communicate() for rank in ranks), strict=True)
    assert outputs[0] == outputs[1]
    assert outputs[0].startswith(table.digest)
    assert "".join(logs).count("building the xphonebert table") == 1
