"""Many language pairs at once, as in mBART-50. Only sources in the languages of --pida-language are corrupted."""

import logging
from argparse import ArgumentParser
from collections.abc import Sequence
from itertools import compress
from typing import Any

from fairseq.dataclass.utils import gen_parser_from_dataclass
from fairseq.tasks import register_task
from fairseq.tasks.translation_multi_simple_epoch import TranslationMultiSimpleEpochTask

from pida_fairseq.errors import PidaError
from pida_fairseq.languages.codes import name_of_language, named_by
from pida_fairseq.languages.registry import DEFAULT_LANGUAGE
from pida_fairseq.tasks.config import NoiseConfig, listed_languages
from pida_fairseq.tasks.noisy_task import NoisyTask

logger = logging.getLogger(__name__)


@register_task("noisy_translation_multi_simple_epoch")
class NoisyMultilingualTask(NoisyTask, TranslationMultiSimpleEpochTask):
    @staticmethod
    def add_args(parser: ArgumentParser) -> None:
        TranslationMultiSimpleEpochTask.add_args(parser)
        gen_parser_from_dataclass(parser, NoiseConfig())

    @property
    def noise_options(self) -> Any:
        return self.args

    def languages(self) -> list[str]:
        return listed_languages(self.args) or [DEFAULT_LANGUAGE]

    def sources_in(self, language: str, split: str) -> Sequence[bool]:
        pairs, name = self.data_manager.get_split_data_param_list(split, epoch=1), name_of_language(language)
        # A denoising corpus has one language on both sides, and noise of its own.
        flags = [pair["data_category"] != "mono_dae" and named_by(pair["src"]) == language for pair in pairs]
        if not any(flags):
            raise PidaError(
                f"no pair of --lang-pairs has {'an' if name[0] in 'AEIO' else 'a'} {name} source, with a code such as "
                f"{language} or {language}_XX; list the sources to corrupt in --pida-language"
            )
        logger.info("%s sources of %s: %s", name, split, ", ".join(pair["key"] for pair in compress(pairs, flags)))
        return flags
