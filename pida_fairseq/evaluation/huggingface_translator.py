"""A sequence-to-sequence model of transformers as a translator."""

from functools import cached_property
from typing import Any

from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.models import PretrainedFiles, Settings
from pida_fairseq.evaluation.pretrained_tokenizer import load_tokenizer
from pida_fairseq.evaluation.translator import DEFAULT_BEAM, max_output_tokens, sentence_tokens

# For mBART, NLLB and M2M-100: how a code is written as a token, and the codes of Vietnamese and English.
_TAG_SCHEMES = [("{}", "vi_VN", "en_XX"), ("{}", "vie_Latn", "eng_Latn"), ("__{}__", "vi", "en")]
# envit5 reads the first before a source, and writes the second before its translation.
_SOURCE_LABEL, _TARGET_LABEL = "vi: ", "en:"


class HuggingFaceTranslator:
    def __init__(self, files: PretrainedFiles, settings: Settings) -> None:
        self.files, self.settings = files, settings
        self.beam = settings.beam or DEFAULT_BEAM
        self.language_tag: dict[str, int] = {}

    @property
    def identity(self) -> object:
        return self.files.identity, self.beam, self.settings.target_lang, self.settings.prefix

    @cached_property
    def model(self) -> Any:
        return self.files.load_model("AutoModelForSeq2SeqLM", self.settings.device)

    @cached_property
    def tokenizer(self) -> Any:
        tokenizer = load_tokenizer(self.files)
        if hasattr(tokenizer, "src_lang"):
            self.language_tag = self._set_languages(tokenizer)
        return tokenizer

    @property
    def max_positions(self) -> int:
        return getattr(self.files.config, "max_position_embeddings", 512)

    @property
    def max_source_tokens(self) -> int:
        return sentence_tokens(self.max_positions)

    @cached_property
    def prefix(self) -> str:
        """No file of a model says that it works with labels, so one that has no tags is tried."""
        if self.settings.prefix or hasattr(self.tokenizer, "src_lang"):
            return self.settings.prefix
        (answer,) = self._generate([f"{_SOURCE_LABEL}Hôm nay trời rất đẹp."])
        return _SOURCE_LABEL if answer.strip().startswith(_TARGET_LABEL) else ""

    def count_tokens(self, text: str) -> int:
        return len(self.tokenizer(self.prefix + text).input_ids)

    def __call__(self, texts: list[str]) -> list[str]:
        answers = self._generate([self.prefix + text for text in texts])
        if self.prefix.strip() == _SOURCE_LABEL.strip():
            return [answer.strip().removeprefix(_TARGET_LABEL) for answer in answers]
        return answers

    def _generate(self, texts: list[str]) -> list[str]:
        inputs = self.tokenizer(texts, padding=True, return_tensors="pt")
        limits = [max_output_tokens(length) for length in inputs.attention_mask.sum(dim=1).tolist()]
        outputs = self.model.generate(
            input_ids=inputs.input_ids.to(self.model.device),
            attention_mask=inputs.attention_mask.to(self.model.device),
            max_new_tokens=min(max(limits), self.max_positions - 1),
            num_beams=self.beam,
            num_return_sequences=1,
            do_sample=False,
            **self.language_tag,
        )
        rows = [
            [token for token in row[:limit] if token not in self.language_tag.values()]
            for row, limit in zip(outputs.tolist(), limits, strict=True)
        ]
        return self.tokenizer.batch_decode(rows, skip_special_tokens=True)

    def _set_languages(self, tokenizer: Any) -> dict[str, int]:
        """Tag sources as Vietnamese, and return the option of `generate` that asks for the target language."""
        find = tokenizer.convert_tokens_to_ids  # get_vocab() lacks M2M-100's tags
        schemes = [scheme for scheme in _TAG_SCHEMES if find(scheme[0].format(scheme[1])) != tokenizer.unk_token_id]
        if not schemes:
            raise PidaError(f"{self.files.name} has language tags, but none for Vietnamese; choose another model")
        token, vietnamese, english = schemes[0]
        target = self.settings.target_lang or english
        tag = find(token.format(target))
        if tag == tokenizer.unk_token_id or "_" not in token.format(target):  # a bare "en" is a piece of a word
            raise PidaError(f"{self.files.name} has no language tag {target}; give --target-lang one like {english}")
        tokenizer.src_lang, tokenizer.tgt_lang = vietnamese, target
        # mBART-25 ends its labels with the tag, and decodes from it. The others put it first, after the start token.
        is_last = tokenizer(text_target="a").input_ids[-1] == tag
        return {"decoder_start_token_id" if is_last else "forced_bos_token_id": tag}
