"""mBART-25: a source ends `</s> [vi_VN]`, and the decoder starts from `[en_XX]`."""

from argparse import ArgumentParser
from dataclasses import dataclass
from typing import Any, Optional

from fairseq.dataclass.utils import gen_parser_from_dataclass
from fairseq.tasks import register_task
from fairseq.tasks.translation_from_pretrained_bart import TranslationFromPretrainedBARTTask

from pida_fairseq.errors import PidaError
from pida_fairseq.tasks.config import option
from pida_fairseq.tasks.noisy_task import NoisyTask, exit_on_bad_input
from pida_fairseq.tasks.noisy_translation import NoisyTranslationConfig


@dataclass
class NoisyMbart25Config(NoisyTranslationConfig):
    langs: Optional[str] = option(  # noqa: UP045
        None, "all the languages of pretraining, in their order, such as ar_AR,cs_CZ,..."
    )
    prepend_bos: bool = option(False, "start each sentence with <s>")


@register_task("noisy_translation_from_pretrained_bart", dataclass=NoisyMbart25Config)
class NoisyMbart25Task(NoisyTask, TranslationFromPretrainedBARTTask):
    @staticmethod
    def add_args(parser: ArgumentParser) -> None:
        gen_parser_from_dataclass(parser, NoisyMbart25Config())

    def __init__(self, cfg: NoisyMbart25Config, src_dict: Any, tgt_dict: Any) -> None:
        with exit_on_bad_input():
            _check_languages(cfg)
        super().__init__(cfg, src_dict, tgt_dict)
        self.args = cfg  # fairseq's own task reads this, but never sets it

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        model = super().build_model(cfg, from_checkpoint)
        if self.cfg.eval_bleu:
            self.tokenizer: Any = _WithoutTag(f"[{self.cfg.target_lang}]", self.tokenizer)
        return model


def _check_languages(cfg: NoisyMbart25Config) -> None:
    """fairseq would tag every sentence <unk>."""
    if not cfg.langs:
        raise PidaError("--langs is missing; list all the languages of pretraining, in their order")
    for code in (cfg.source_lang, cfg.target_lang):
        if code not in cfg.langs.split(","):
            raise PidaError(f"the language {code} is not in --langs; name the data with mBART's codes, such as vi_VN")


class _WithoutTag:
    """The detokeniser of --eval-bleu. The tag ends both hypothesis and reference, and would count as a match."""

    def __init__(self, tag: str, tokenizer: Any) -> None:
        self.tag, self.tokenizer = tag, tokenizer

    def decode(self, text: str) -> str:
        text = text.replace(self.tag, "").strip()
        return self.tokenizer.decode(text) if self.tokenizer else text
