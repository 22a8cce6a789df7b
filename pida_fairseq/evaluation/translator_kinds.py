"""Which kind of translator a name stands for."""

from collections.abc import Sequence
from pathlib import Path

from pida_fairseq.errors import PidaError, require
from pida_fairseq.evaluation.causal_translator import CausalTranslator
from pida_fairseq.evaluation.fairseq_translator import FairseqTranslator
from pida_fairseq.evaluation.huggingface_translator import HuggingFaceTranslator
from pida_fairseq.evaluation.models import PretrainedFiles, Settings
from pida_fairseq.evaluation.server_translator import ServerTranslator, is_server
from pida_fairseq.evaluation.translator import Translator

Model = Path | PretrainedFiles | str  # a fairseq checkpoint, a Hugging Face model, or a server's URL#MODEL


def find_translator(name: str) -> Model:
    """An address is a server and a file is a fairseq checkpoint; anything else is a Hugging Face model."""
    if is_server(name):
        return name
    if Path(name).is_file():
        return Path(name)
    if name.endswith(".pt"):
        raise PidaError(f"cannot read {name}: no such file; name a fairseq checkpoint or a Hugging Face model")
    return PretrainedFiles(name)


def open_translator(model: Model, settings: Settings) -> Translator:
    """Only a fairseq checkpoint is loaded now. The others wait for a text that the cache lacks."""
    if isinstance(model, str):
        return ServerTranslator(model, settings)
    if isinstance(model, Path):
        return FairseqTranslator(model, settings)
    kind = HuggingFaceTranslator if model.config.is_encoder_decoder else CausalTranslator
    return kind(model, settings)


def check_settings(models: Sequence[Model], settings: Settings) -> None:
    """Refuse now what would fail, or do nothing, after the recognisers have run."""
    if any(isinstance(model, PretrainedFiles) and model.base for model in models):
        require("peft", "evaluate")
    opened = [open_translator(model, settings) for model in models if not isinstance(model, Path)]
    takes_prompt = any(isinstance(translator, CausalTranslator | ServerTranslator) for translator in opened)
    if (settings.prompt or settings.system_prompt) and not takes_prompt:
        raise PidaError("a prompt needs a --translator that is a language model or a server; T5 takes --prefix")
