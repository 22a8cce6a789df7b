"""Whisper-style and CTC speech recognisers, through transformers."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from pida_fairseq.errors import PidaError, require
from pida_fairseq.evaluation import audio
from pida_fairseq.evaluation.cache import file_digest, run_cached
from pida_fairseq.evaluation.language_tags import names_language
from pida_fairseq.evaluation.models import PretrainedFiles, Settings, loading
from pida_fairseq.evaluation.tidying import tidy
from pida_fairseq.languages.codes import name_of_language

_WHISPER_CODES = {"nb": "no"}
_ENGLISH_WHISPER_TOKENS = 51864  # English-only models list the language tokens too, so only their size tells


def transcribe(files: PretrainedFiles, paths: Sequence[Path], settings: Settings, cache: Path, label: str) -> list[str]:
    """Greedy transcripts. The model is loaded only if the cache lacks some."""
    # Longest first: like lengths batch well, and a batch too large for the device fails at once.
    keys = {path: file_digest(path) for path in sorted(paths, key=audio.duration, reverse=True)}
    items = {key: path for path, key in keys.items()}
    recogniser = _Recogniser(files, settings)
    results = run_cached(
        cache, ("transcribe", files.identity, settings.language), items, recogniser, settings.batch_size, label
    )
    return [results[keys[path]] for path in paths]


class _Recogniser:
    def __init__(self, files: PretrainedFiles, settings: Settings) -> None:
        self.files, self.settings = files, settings
        self.language, self._name = settings.language, name_of_language(settings.language)
        self._prompt: dict[str, str] = {}

    @cached_property
    def extractor(self) -> Any:
        return self.files.load("AutoFeatureExtractor")

    @cached_property
    def tokenizer(self) -> Any:
        return self.files.load("AutoTokenizer")

    @cached_property
    def model(self) -> Any:
        kind = "AutoModelForSpeechSeq2Seq" if self.files.config.is_encoder_decoder else "AutoModelForCTC"
        model = self.files.load_model(kind, self.settings.device)
        if model.config.model_type == "whisper":
            self._tell_whisper_the_language(model)
        elif getattr(self.tokenizer, "target_lang", None):
            self._choose_adapter(model)
        return model

    def _tell_whisper_the_language(self, model: Any) -> None:
        """Left alone it guesses for each clip. Many fine-tuned copies have lost the ids that `generate` looks for."""
        code, is_english = (
            _WHISPER_CODES.get(self.language, self.language),
            model.config.vocab_size == _ENGLISH_WHISPER_TOKENS,
        )
        if is_english and code == "en":
            return
        config, ids, tag = model.generation_config, self.tokenizer.get_vocab(), f"<|{code}|>"
        if is_english or tag not in ids:
            raise PidaError(f"{self.files.name} cannot be told to write {self._name}; choose a multilingual Whisper")
        self._prompt = {"language": code, "task": "transcribe"}
        config.is_multilingual = True
        config.lang_to_id = {tag: ids[tag]}
        config.task_to_id = {"transcribe": ids["<|transcribe|>"]}
        config.no_timestamps_token_id = ids["<|notimestamps|>"]

    def _choose_adapter(self, model: Any) -> None:
        """MMS has an adapter and an alphabet for each language, and starts with those of English."""
        if names_language(self.tokenizer.target_lang, self.language):
            return
        code = next((code for code in self.tokenizer.vocab if names_language(code, self.language)), None)
        if not code:
            raise PidaError(f"{self.files.name} has no adapter for {self._name}; choose another model")
        self.tokenizer.set_target_lang(code)
        with loading(f"the adapter {code} of {self.files.name}"):
            model.load_adapter(code, revision=self.files.revision)

    def __call__(self, paths: list[Path]) -> list[str]:
        recognise = self._generate if self.model.config.is_encoder_decoder else self._label_frames
        rate = self.extractor.sampling_rate
        clips = ((place, clip) for place, path in enumerate(paths) for clip in audio.read_clips(path, rate))
        texts: list[list[str]] = [[] for _ in paths]
        with require("torch", "evaluate").inference_mode():
            while batch := list(islice(clips, self.settings.batch_size)):
                for (place, _), text in zip(batch, recognise([clip for _, clip in batch]), strict=True):
                    texts[place].append(text)
        return [tidy(" ".join(parts)) for parts in texts]

    def _features(self, clips: list[np.ndarray], **options: object) -> Any:
        features = self.extractor(clips, sampling_rate=self.extractor.sampling_rate, return_tensors="pt", **options)
        return features.to(self.model.device)

    def _generate(self, clips: list[np.ndarray]) -> list[str]:
        is_whisper = self.model.config.model_type == "whisper"
        padding = "max_length" if is_whisper else True
        features = self._features(clips, padding=padding, return_attention_mask=True)
        tokens = self.model.generate(**features, **self._prompt, num_beams=1, do_sample=False)
        return self.tokenizer.batch_decode(tokens, skip_special_tokens=True)

    def _label_frames(self, clips: list[np.ndarray]) -> list[str]:
        if len(clips) > 1 and not self.extractor.return_attention_mask:
            # wav2vec2-base normalises over time, padding included: a clip's batch would change its transcript.
            return [text for clip in clips for text in self._label_frames([clip])]
        labels = self.model(**self._features(clips, padding=True)).logits.argmax(dim=-1).tolist()
        frames_per_sample = len(labels[0]) / max(map(len, clips))
        return [
            self.tokenizer.decode(row[: round(len(clip) * frames_per_sample)])
            for row, clip in zip(labels, clips, strict=True)
        ]
