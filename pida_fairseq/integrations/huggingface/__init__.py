"""Fresh noise in each epoch, under Hugging Face's Trainer or TRL's SFTTrainer, or in a plain loop.

Rows are corrupted as the loader fetches them, before the collator. So no id has to survive the removal of unused
columns, and the collator, which validation shares, stays as it is.
"""

from pida_fairseq.errors import require

require("torch", "huggingface")
require("transformers", "huggingface")

from pida_fairseq.integrations.huggingface.dataset import NoisyDataset  # noqa: E402
from pida_fairseq.integrations.huggingface.trainer import add_noise  # noqa: E402

__all__ = ["NoisyDataset", "add_noise"]
