"""A sequence-to-sequence model of transformers as a translator."""

import re
from functools import cached_property
from typing import Any

from pida_fairseq.errors import PidaError
from pida_fairseq.evaluation.language_tags import names_language
from pida_fairseq.evaluation.models import PretrainedFiles, Settings
from pida_fairseq.evaluation.pretrained_tokenizer import load_tokenizer
from pida_fairseq.evaluation.translator import DEFAULT_BEAM, max_output_tokens, sentence_tokens
from pida_fairseq.languages.codes import name_of_language

# How mBART and NLLB, then M2M-100, write a code as a token.
_TAG = re.compile(r"([a-z]{2}_[A-Z]{2}|[a-z]{3}_[A-Z][a-z]{3})|__([a-z]{2})__")
# envit5 reads the first before a source, and writes the second before its translation. The third is for a trial.
_LABELS = {"vi": ("vi: ", "en:", "Hôm nay trời rất đẹp."), "en": ("en: ", "vi:", "The weather is fine today.")}


class HuggingFaceTranslator:
    def __init__(self, files: PretrainedFiles, settings: Settings) -> None:
        self.files, self.settings = files, settings
        self.beam = settings.beam or DEFAULT_BEAM
        self.language_tag: dict[str, int] = {}

    @property
    def identity(self) -> object:
        return self.files.identity, self.beam, self.settings.language, self.settings.target_lang, self.settings.prefix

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
        if self.settings.prefix or hasattr(self.tokenizer, "src_lang") or self.settings.language not in _LABELS:
            return self.settings.prefix
        source_label, target_label, trial = _LABELS[self.settings.language]
        (answer,) = self._generate([source_label + trial])
        return source_label if answer.strip().startswith(target_label) else ""

    def count_tokens(self, text: str) -> int:
        return len(self.tokenizer(self.prefix + text).input_ids)

    def __call__(self, texts: list[str]) -> list[str]:
        answers = self._generate([self.prefix + text for text in texts])
        for source_label, target_label, _ in _LABELS.values():
            if self.prefix.strip() == source_label.strip():
                return [answer.strip().removeprefix(target_label) for answer in answers]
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
        """Tag the sources, and return the option of `generate` that asks for the target language."""
        tokens = [*getattr(tokenizer, "lang_token_to_id", ()), *sorted(tokenizer.get_vocab())]  # it lacks M2M-100's
        tags = {found[1] or found[2]: found[0] for found in filter(None, map(_TAG.fullmatch, tokens))}
        language, name = self.settings.language, self.files.name
        source, english = (next((code for code in tags if names_language(code, one)), "") for one in (language, "en"))
        if not source:
            raise PidaError(
                f"{name} has language tags, but none for {name_of_language(language)}; choose another model"
            )
        target = self.settings.target_lang or english
        if target == source:
            raise PidaError(f"{name} needs a --target-lang other than the source's, {source}")
        if target not in tags:
            raise PidaError(f"{name} has no language tag {target}; give --target-lang one like {english or source}")
        tokenizer.src_lang, tokenizer.tgt_lang = source, target
        tag = tokenizer.convert_tokens_to_ids(tags[target])
        # mBART-25 ends its labels with the tag, and decodes from it. The others put it first, after the start token.
        is_last = tokenizer(text_target="a").input_ids[-1] == tag
        return {"decoder_start_token_id" if is_last else "forced_bos_token_id": tag}
