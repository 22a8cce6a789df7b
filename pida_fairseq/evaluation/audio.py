"""Audio files of any rate, length and number of channels, as the short mono clips that recognisers take."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from pida_fairseq.errors import PidaError, require

MAX_CLIP_SECONDS = 30  # Whisper drops the rest, and a CTC model's attention grows with the square of the length
_MIN_CLIP_SECONDS = 0.1  # a convolution needs a whole window
_PAUSE_SECONDS = 0.2
# libsndfile reads a WAV that was cut short, and says so only in its log. A piped WAV declares a size of 2 GiB or more.
_DECLARED_SIZE = re.compile(r"^data : (\d+) \(should be", re.MULTILINE)
_PIPED_SIZE = 0x7FFF0000
_MIN_SHARE_READ = 0.9  # an MP3's length can be an estimate


def duration(path: Path) -> float:
    """Seconds of audio, from the header."""
    with _opened(path) as sound:
        return sound.frames / sound.samplerate


def read_clips(path: Path, rate: int) -> Iterator[np.ndarray]:
    """Yield the file at `rate` Hz. A long one is cut at the quietest moment in the last third of each clip."""
    soxr = require("soxr", "evaluate")
    with _opened(path) as sound:
        longest = MAX_CLIP_SECONDS * sound.samplerate
        held = np.empty(0, np.float32)
        while True:
            fresh = sound.read(longest + 1 - len(held), dtype="float32", always_2d=True).mean(axis=1)
            if not np.isfinite(fresh).all():
                raise _unreadable(path, "some samples are not numbers")
            held = np.concatenate([held, fresh])
            end = len(held) if len(held) <= longest else _quietest(held[:longest], sound.samplerate)
            clip, held = soxr.resample(held[:end], sound.samplerate, rate), held[end:]
            yield np.pad(clip, (0, max(0, int(_MIN_CLIP_SECONDS * rate) - len(clip))))
            if not len(held):
                break
        if sound.tell() < _MIN_SHARE_READ * sound.frames:
            raise _unreadable(path, "it is cut short")


def _quietest(samples: np.ndarray, rate: int) -> int:
    start, window = len(samples) * 2 // 3, max(1, int(_PAUSE_SECONDS * rate))
    energy = np.cumsum(np.square(samples[start:], dtype=float))
    return start + int(np.argmin(energy[window:] - energy[:-window])) + window // 2


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    soundfile = require("soundfile", "evaluate")
    if not path.is_file():
        raise _unreadable(path, "no such file")
    try:
        with soundfile.SoundFile(path) as sound:
            declared = _DECLARED_SIZE.search(sound.extra_info)
            if not sound.frames or (declared and int(declared[1]) < _PIPED_SIZE):
                raise _unreadable(path, "it is empty or cut short")
            yield sound
    except soundfile.LibsndfileError as error:
        raise _unreadable(path, error.error_string.rstrip(".")) from error


def _unreadable(path: Path, cause: str) -> PidaError:
    return PidaError(f"cannot read the audio {path}: {cause}; give it as WAV, FLAC, Ogg or MP3, or remove its row")
