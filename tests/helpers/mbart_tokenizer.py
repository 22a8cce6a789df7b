"""mBART's real 250,000-piece vocabulary, which XLM-R shares."""

from functools import cache
from pathlib import Path


@cache
def sentencepiece_path():
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download("FacebookAI/xlm-roberta-base", "sentencepiece.bpe.model"))


@cache
def mbart_tokenizer():
    """Shared between tests, so do not change it."""
    import shutil
    import tempfile

    from transformers import MBartTokenizer

    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(sentencepiece_path(), folder)
        return MBartTokenizer.from_pretrained(folder, src_lang="vi_VN", tgt_lang="en_XX")
