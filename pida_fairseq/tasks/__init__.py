"""The fairseq tasks. Importing this package registers them, and so does importing fairseq."""

from pida_fairseq.integrations import fairseq_compat

fairseq_compat.apply()

from pida_fairseq.tasks import noisy_mbart25, noisy_multilingual, noisy_translation  # noqa: E402, F401
