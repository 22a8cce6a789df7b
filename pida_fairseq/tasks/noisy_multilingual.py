"""Many language pairs at once, as in mBART-50. Only Vietnamese sources are corrupted."""

import logging
from argparse import ArgumentParser
from collections.abc import Sequence
from itertools import compress
from typing import Any

from fairseq.dataclass.utils import gen_parser_from_dataclass
from fairseq.tasks import register_task
from fairseq.tasks.translation_multi_simple_epoch import TranslationMultiSimpleEpochTask

from pida_fairseq.evaluation.language_tags import names_language
from pida_fairseq.tasks.config import NoiseConfig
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

    def vietnamese_sources(self, split: str) -> Sequence[bool]:
        pairs = self.data_manager.get_split_data_param_list(split, epoch=1)
        # A denoising corpus has Vietnamese on both sides, and noise of its own.
        flags = [pair["data_category"] != "mono_dae" and names_language(pair["src"], "vi") for pair in pairs]
        logger.info("Vietnamese sources of %s: %s", split, ", ".join(pair["key"] for pair in compress(pairs, flags)))
        return flags
