"""The options that every noisy task adds."""

from dataclasses import dataclass, field
from typing import Any, Optional

from fairseq.dataclass import FairseqDataclass

from pida_fairseq.languages.codes import checked_code
from pida_fairseq.noise import options
from pida_fairseq.noise.text import Noise


def option(default: Any, description: str) -> Any:
    return field(default=default, metadata={"help": description})


# fairseq reads these types as text, and knows `Optional[float]` but not `float | None`.
@dataclass
class NoiseConfig(FairseqDataclass):
    pida_language: Optional[str] = option(  # noqa: UP045
        None, "the source's language (default: by its code, else vi); in a multilingual task, a list such as vi,en"
    )
    pida_k: int = option(options.DEFAULT_K, options.HELP["k"])
    pida_temperature: float = option(options.DEFAULT_TEMPERATURE, options.HELP["temperature"])
    pida_rate: Optional[float] = option(None, options.HELP["rate"])  # noqa: UP045
    pida_profile: Optional[str] = option(None, options.HELP["profile"])  # noqa: UP045
    pida_table: Optional[str] = option(None, options.HELP["table"])  # noqa: UP045
    pida_protect: Optional[str] = option(None, options.HELP["protect"])  # noqa: UP045
    pida_readings: Optional[str] = option(None, options.HELP["readings"])  # noqa: UP045
    pida_mix: str = option(str(options.DEFAULT_MIX), options.HELP["mix"])
    # The same flag as that of `--bpe sentencepiece`, so that it is given once.
    sentencepiece_model: Optional[str] = option(  # noqa: UP045
        None, "the SentencePiece model that cut the source text (default: one that lies beside the data)"
    )


def listed_languages(config: Any) -> list[str]:
    """The two-letter codes in --pida-language, which a checkpoint of the first release lacks."""
    tags = (getattr(config, "pida_language", None) or "").replace(",", " ").split()
    return list(dict.fromkeys(map(checked_code, tags)))


def noise_from(config: Any, language: str) -> Noise:
    return Noise(
        config.pida_profile,
        config.pida_k,
        config.pida_temperature,
        config.pida_rate,
        config.seed,
        config.pida_table,
        config.pida_protect,
        getattr(config, "pida_readings", None),  # a checkpoint of the first release lacks it
        language,
    )
