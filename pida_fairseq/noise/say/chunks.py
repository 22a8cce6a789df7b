"""What is known of each chunk without context. It is worked out once, and kept in columns."""

import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pida_fairseq.noise.hear import LEFT_ALONE
from pida_fairseq.noise.say import markup
from pida_fairseq.noise.say.words import LOWER, MARK, MARKUP, Chunk, Span, case_of, changed, mark
from pida_fairseq.writing import split_punctuation, visible

if TYPE_CHECKING:
    from pida_fairseq.noise.say.speaker import Speaker

MAX_CHUNK_CHARACTERS = 64
CACHED_CHUNKS = 100_000


class Chunks(dict[str, int]):
    """Each chunk's number. Columns take half the memory of an object a chunk, and the collector never walks them."""

    def __init__(self, speaker: "Speaker") -> None:
        self._speaker, self._voices = speaker, speaker.voices
        self._finders = [kind.find for kind in speaker.KINDS]
        self.retyped: dict[str, str] = {}  # the `Chunk.text` of those few that are written otherwise
        self.word_keys: list[str] = []
        self.kinds: list[Sequence[Span]] = []  # those that may say it in another way, in the order that they are asked
        # [number, voice]: the chunk as that voice writes it when no kind does
        self.plain_texts: list[str] = []
        self._plain_marks = bytearray()

    def numbers(self, written: list[str]) -> np.ndarray:
        """They hold until the next call. The newest chunks are forgotten first, since the commonest are met early."""
        was_interrupted = len(self.plain_texts) != len(self) * len(self._voices)
        if len(self) > CACHED_CHUNKS or was_interrupted:
            self._keep_first(min(len(self), CACHED_CHUNKS * 7 // 8))
        return np.fromiter(map(self.__getitem__, written), np.int64, len(written))

    def plain_marks(self, cells: np.ndarray) -> np.ndarray:
        return np.frombuffer(self._plain_marks, MARK).take(cells)

    def _keep_first(self, count: int) -> None:
        while len(self) > count:
            self.retyped.pop(self.popitem()[0], None)
        cells = count * len(self._voices)
        del self.word_keys[count:], self.kinds[count:]
        del self.plain_texts[cells:], self._plain_marks[cells * MARK.itemsize :]

    def __missing__(self, written: str) -> int:
        chunk, kinds, is_plain = self._read(written)
        if is_plain:
            texts, marks = self._plain(written, chunk, bool(kinds))
        else:
            texts, marks = [written] * len(self._voices), changed(MARKUP, has_kinds=bool(kinds)) * len(self._voices)
        self.plain_texts += texts
        if chunk.text != written:
            self.retyped[written] = chunk.text
        self.word_keys.append(chunk.key)
        self.kinds.append(kinds)
        self._plain_marks += marks
        number = self[written] = len(self)
        return number

    def _read(self, written: str) -> tuple[Chunk, Sequence[Span], bool]:
        """Its parts, its kinds, and whether a voice may write it in its own case and punctuation."""
        if len(written) > 4 * MAX_CHUNK_CHARACTERS:
            return Chunk("", "", "", "", "", "symbol"), (), False
        is_letters = written.isalpha()
        text = unicodedata.normalize("NFC", written if is_letters else visible(written))
        if len(text) > MAX_CHUNK_CHARACTERS or (not is_letters and markup.is_markup(written, text)):
            return Chunk(text, "", "", "", "", "symbol"), markup.spans_from(text), False
        speaker, (prefix, word, suffix) = self._speaker, split_punctuation(text)
        chunk = Chunk(text, prefix, word, suffix, speaker.language.key(word), speaker.language.kind(word))
        kinds: tuple[Span, ...] = () if is_letters else markup.spans_from(text)
        for find in self._finders:
            if kind := find(chunk, speaker):
                kinds += (kind,)
        return chunk, kinds, is_letters or not markup.holds_sign(text)

    def _plain(self, written: str, chunk: Chunk, has_kinds: bool) -> tuple[list[str], bytes]:
        """The text and the mark that each voice gives it."""
        speaker, word = self._speaker, chunk.word
        is_heard = word and ((chunk.kind == "syllable" and word.isalpha()) or not speaker.hearing.keeps_meaning)
        row = speaker.hearing.row(chunk.key) if is_heard else LEFT_ALONE
        suited, name = speaker.slips.suited_to(chunk), speaker.names.group_of(chunk)
        case = case_of(word)
        lowered = word.lower().replace("ð", "đ") if chunk.kind == "syllable" else word.lower()
        lowered = chunk.key if lowered == chunk.key else lowered  # one string less to keep
        has_invisibles = len(written) > len(chunk.text) and visible(written) != written
        texts, marks = [], b""
        for voice in self._voices:
            text = lowered if voice.lowers else word
            is_bare = not (voice.punctuates and (chunk.prefix or chunk.suffix))
            text = text if is_bare else chunk.prefix + text + chunk.suffix
            is_rewritten = text != chunk.text or (voice.lowers and has_invisibles)
            texts.append(text if is_rewritten else written)
            flags = is_bare, word != "", False, is_rewritten, False, has_kinds, voice.may_add_stop(word, chunk.suffix)
            marks += mark(row, suited, name, LOWER if voice.lowers else case, *flags)
        return texts, marks
