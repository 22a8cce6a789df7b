"""Whisper-style and CTC speech recognisers, through transformers."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from pida_fairseq.errors import require
from pida_fairseq.evaluation import audio
from pida_fairseq.evaluation.cache import file_digest, run_cached
from pida_fairseq.evaluation.manifest import tidy
from pida_fairseq.evaluation.models import PretrainedFiles, Settings


def transcribe(files: PretrainedFiles, paths: Sequence[Path], settings: Settings, cache: Path, label: str) -> list[str]:
    """Greedy transcripts. The model is loaded only if the cache lacks some."""
    # Longest first: like lengths batch well, and a batch too large for the device fails at once.
    keys = {path: file_digest(path) for path in sorted(paths, key=audio.duration, reverse=True)}
    items = {key: path for path, key in keys.items()}
    recogniser = _Recogniser(files, settings)
    results = run_cached(cache, ("transcribe", files.identity), items, recogniser, settings.batch_size, label)
    return [results[keys[path]] for path in paths]


class _Recogniser:
    def __init__(self, files: PretrainedFiles, settings: Settings) -> None:
        self.files, self.settings = files, settings

    @cached_property
    def extractor(self) -> Any:
        return self.files.load("AutoFeatureExtractor")

    @cached_property
    def tokenizer(self) -> Any:
        return self.files.load("AutoTokenizer")

    @cached_property
    def model(self) -> Any:
        generates = self.files.load("AutoConfig").is_encoder_decoder
        kind = "AutoModelForSpeechSeq2Seq" if generates else "AutoModelForCTC"
        return self.files.load_model(kind, self.settings.device)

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
        config = self.model.generation_config
        # Left alone, Whisper guesses the language of each clip.
        takes_language = getattr(config, "is_multilingual", True) and hasattr(config, "lang_to_id")
        prompt = {"language": "vi", "task": "transcribe"} if takes_language else {}
        padding = "max_length" if self.model.config.model_type == "whisper" else True
        features = self._features(clips, padding=padding, return_attention_mask=True)
        tokens = self.model.generate(**features, **prompt, num_beams=1, do_sample=False)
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
