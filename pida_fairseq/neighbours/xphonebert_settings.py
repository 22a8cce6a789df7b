"""Which models the `xphonebert` encoder uses."""

import os
from dataclasses import dataclass, field, replace

from pida_fairseq.errors import PidaError
from pida_fairseq.languages.protocol import Language
from pida_fairseq.languages.registry import DEFAULT_LANGUAGE

DIALECTS = ("vie-n", "vie-c", "vie-s")
# CharsiuG2P's names for other languages.
G2P_LANGUAGES = {"en": "eng-us", "de": "ger", "es": "spa", "fr": "fra", "it": "ita", "nl": "dut", "pt": "por-bz"}


def _setting(variable: str, default: str, purpose: str) -> str:
    return field(
        default_factory=lambda: os.environ.get(variable) or default,
        metadata={"help": f"{purpose} (default: ${variable}, else {default or 'none'})"},
    )


@dataclass(frozen=True)
class Settings:
    """Models are hub names or folders. The variables reach a training run, which has no options for them."""

    model: str = _setting("PIDA_XPHONEBERT", "vinai/xphonebert-base", "the phoneme encoder")
    g2p_model: str = _setting("PIDA_G2P_MODEL", "charsiu/g2p_multilingual_byT5_small_100", "CharsiuG2P")
    g2p_tokenizer: str = _setting("PIDA_G2P_TOKENIZER", "google/byt5-small", "CharsiuG2P's tokenizer")
    g2p_dictionary: str = _setting(
        "PIDA_G2P_DICTIONARY", "", "lines of word<TAB>IPA to look up before asking CharsiuG2P"
    )
    dialect: str = _setting("PIDA_DIALECT", "vie-n", "vie-n, vie-c or vie-s: northern, central or southern")

    def __post_init__(self) -> None:
        if self.dialect not in (*DIALECTS, *G2P_LANGUAGES.values()):
            raise PidaError(f"no dialect {self.dialect!r}: give {', '.join(DIALECTS)}")

    @property
    def language_code(self) -> str:
        return next((code for code, name in G2P_LANGUAGES.items() if name == self.dialect), DEFAULT_LANGUAGE)

    def for_language(self, language: Language) -> "Settings":
        """Only Vietnamese has a choice of dialect."""
        if language.code == self.language_code:
            return self
        if language.code == DEFAULT_LANGUAGE:
            raise PidaError(f"the dialect {self.dialect} is not Vietnamese; give --language {self.language_code}")
        if language.code not in G2P_LANGUAGES:
            raise PidaError(f"xphonebert takes vi, {', '.join(G2P_LANGUAGES)}; for {language.name}, use confusion")
        return replace(self, dialect=G2P_LANGUAGES[language.code])
