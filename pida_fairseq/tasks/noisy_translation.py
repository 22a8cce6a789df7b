"""fairseq's `translation`, with a noisy source."""

from dataclasses import dataclass

from fairseq.tasks import register_task
from fairseq.tasks.translation import TranslationConfig, TranslationTask
from omegaconf import II

from pida_fairseq.tasks.config import NoiseConfig
from pida_fairseq.tasks.noisy_task import NoisyTask


@dataclass
class NoisyTranslationConfig(NoiseConfig, TranslationConfig):
    seed: int = II("common.seed")


@register_task("noisy_translation", dataclass=NoisyTranslationConfig)
class NoisyTranslationTask(NoisyTask, TranslationTask):
    pass
