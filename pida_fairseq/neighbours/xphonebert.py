"""The `xphonebert` encoder, the paper's pipeline: CharsiuG2P, XPhoneBERT, mean pooling, then FAISS."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from tqdm import tqdm

from pida_fairseq.errors import PidaError, require
from pida_fairseq.files import read_lines
from pida_fairseq.languages.protocol import Language
from pida_fairseq.languages.registry import load_language
from pida_fairseq.neighbours.inventory import paper_inventory
from pida_fairseq.neighbours.search import nearest, require_faiss, unit_length
from pida_fairseq.neighbours.table import Table
from pida_fairseq.neighbours.xphonebert_settings import Settings
from pida_fairseq.writing import fold

_BATCH = 128
_MOST_UNREADABLE = 0.1
_MAX_IPA_BYTES = 128


def build(settings: Settings, language: Language | None = None) -> Table:
    language = language or load_language()
    settings = settings.for_language(language)
    for module in ("torch", "transformers", "segments", "wordfreq"):
        require(module, "xphonebert")  # before minutes of work, not after
    require_faiss()
    spellings: dict[str, str] = {}
    for entry in paper_inventory(language):
        spellings.setdefault(language.key(entry), entry)  # hòa and hoà are one word, and never each other's substitute
    tokenizer, model = load_phoneme_tokenizer(settings.model), _load("AutoModel", settings.model)
    phonemes = dict(zip(spellings, to_phonemes(list(spellings.values()), settings), strict=True))
    unreadable = _unreadable(phonemes, tokenizer, language)
    left_out = set(unreadable)
    words = [word for word in phonemes if word not in left_out]
    vectors = unit_length(embed([phonemes[word] for word in words], tokenizer, model))
    provenance = {"encoder": "xphonebert", "inventory": "wordfreq 3.1.1", **asdict(settings), "left out": unreadable}
    return Table("xphonebert", words, *nearest(vectors, vectors), provenance, language.code)


def load_phoneme_tokenizer(name: str) -> Any:
    """tokenizer.json as it stands. AutoTokenizer would rebuild it as RoBERTa's, which drops all but ASCII phonemes."""
    return _load("PreTrainedTokenizerFast", name, unk_token="<unk>", pad_token="<pad>")


def to_phonemes(words: Sequence[str], settings: Settings) -> list[str]:
    """Each word's phonemes with spaces between, as XPhoneBERT was trained to read them."""
    ipa = _read_dictionary(settings) if settings.g2p_dictionary else {}
    if unknown := [word for word in words if word not in ipa]:
        tokenizer = _load("AutoTokenizer", settings.g2p_tokenizer)
        model = _load("T5ForConditionalGeneration", settings.g2p_model)
        for batch in _batches(unknown, "pronouncing"):
            prompts = [f"<{settings.dialect}>: {word}" for word in batch]
            inputs = tokenizer(prompts, padding=True, add_special_tokens=False, return_tensors="pt").to(model.device)
            outputs = model.generate(**inputs, num_beams=1, do_sample=False, max_length=_MAX_IPA_BYTES)
            ipa.update(zip(batch, tokenizer.batch_decode(outputs.tolist(), skip_special_tokens=True), strict=True))
    segment = require("segments", "xphonebert").Tokenizer()

    def segmented(sounds: str) -> str:
        try:
            return segment(sounds, ipa=True)
        except IndexError:  # a tie bar with no sound after it
            return ""

    return [segmented(ipa[word]) for word in words]


def embed(phonemes: Sequence[str], tokenizer: Any, model: Any) -> np.ndarray:
    """The mean of the last layer over each word's own positions: no special tokens, no padding."""
    vectors: dict[str, np.ndarray] = {}
    with require("torch", "xphonebert").inference_mode():
        for batch in _batches(list(dict.fromkeys(phonemes)), "encoding"):  # homophones get exactly one vector
            inputs = tokenizer(batch, padding=True, return_special_tokens_mask=True, return_tensors="pt").to(
                model.device
            )
            own = (inputs["attention_mask"] * (1 - inputs["special_tokens_mask"])).unsqueeze(-1)
            states = model(input_ids=inputs["input_ids"], attention_mask=inputs["attention_mask"]).last_hidden_state
            vectors.update(zip(batch, ((states.float() * own).sum(1) / own.sum(1)).cpu().numpy(), strict=True))
    return np.stack([vectors[sounds] for sounds in phonemes])


def _unreadable(phonemes: dict[str, str], tokenizer: Any, language: Language) -> list[str]:
    """Entries with no phonemes or an unknown one, whose vectors would mean nothing. No syllable may be one.

    A language's whole words take in names and loans, so a few of those may be.
    """
    encoded = tokenizer(list(phonemes.values()), add_special_tokens=False)["input_ids"]
    unreadable = [word for word, ids in zip(phonemes, encoded, strict=True) if not ids or tokenizer.unk_token_id in ids]
    syllables = [word for word in unreadable if language.kind(word) == "syllable"]
    if len(syllables) > (0 if language.has_syllables else _MOST_UNREADABLE * len(phonemes)):
        raise PidaError(
            f"the phoneme encoder cannot read {phonemes[syllables[0]]!r}, the phonemes of {syllables[0]} "
            f"({len(syllables):,} such syllables); check the models, or give their IPA with --g2p-dictionary"
        )
    return unreadable


def _read_dictionary(settings: Settings) -> dict[str, str]:
    """CharsiuG2P's format. Of several pronunciations, with commas between, the first counts."""
    path, language = settings.g2p_dictionary, load_language(settings.language_code)
    ipa: dict[str, str] = {}
    for number, line in enumerate(read_lines(path), 1):
        if fields := [field.strip() for field in line.strip().split("\t") if field.strip()]:
            if len(fields) != 2:
                raise PidaError(f"{path}, line {number}: expected a word, a tab and its IPA")
            ipa.setdefault(fold(fields[0]), fields[1].split(",")[0].strip())
    if "syllable" not in map(language.kind, ipa):
        raise PidaError(f"{path} lists no {language.name} word; each line is a word, a tab and its IPA")
    return ipa


def _load(loader: str, name: str, **options: str) -> Any:
    """A tokenizer, or a model on the GPU if there is one."""
    torch = require("torch", "xphonebert")
    try:
        # Loading may draw random numbers, and the one rank that builds must stay in step with those that wait.
        with torch.random.fork_rng(devices=[]):
            loaded = getattr(require("transformers", "xphonebert"), loader).from_pretrained(name, **options)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise PidaError(
            f"cannot load {name} ({cause}); name a folder that holds it (see pida build-table --help), "
            "or use the table features, which needs no download"
        ) from error
    return loaded.cuda() if isinstance(loaded, torch.nn.Module) and torch.cuda.is_available() else loaded


def _batches(texts: Sequence[str], activity: str) -> Iterator[list[str]]:
    """Texts of like length go together, so that little is padding."""
    ordered = sorted(texts, key=len)
    for start in tqdm(range(0, len(ordered), _BATCH), desc=activity, unit="batch", disable=None):
        yield ordered[start : start + _BATCH]
