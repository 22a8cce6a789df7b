"""Say on a batch. Arrays find the few places where something may happen, and only those are read in Python."""

import unicodedata
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pida_fairseq.noise.cache import Cache
from pida_fairseq.noise.hear import LEFT_ALONE
from pida_fairseq.noise.hearing import Hearing
from pida_fairseq.noise.say import markup
from pida_fairseq.noise.say.abbreviations import Abbreviation, spoken_forms
from pida_fairseq.noise.say.compounds import Compound
from pida_fairseq.noise.say.expressions import Reading
from pida_fairseq.noise.say.names import Name
from pida_fairseq.noise.say.slips import Slips
from pida_fairseq.noise.say.voice import Voice
from pida_fairseq.noise.say.words import LOWER, MARK, MARKUP, TITLE, UPPER, Chunk, Kind, Place, Word, changed, mark
from pida_fairseq.writing import split_punctuation, visible

MAX_CHUNK_CHARACTERS = 64
CACHED_CHUNKS = 80_000


@dataclass(slots=True)
class Sentences:
    """Their chunks in a row, and who hears each."""

    written: list[str]
    bounds: list[int]  # each sentence's first chunk, and one past the last chunk
    voices: list[Voice]
    qualities: list[int]

    def places(self, known: list[Chunk], positions: list[int]) -> Iterator[Place]:
        """The place of each of these rising positions. Those of one sentence are one object, moved along."""
        start = end = 0
        for position in positions:
            if position >= end:
                number = bisect(self.bounds, position) - 1
                start, end = self.bounds[number], self.bounds[number + 1]
                place = Place(self.written[start:end], known[start:end], self.voices[number], self.qualities[number])
            place.at = position - start
            yield place


class Speaker:
    KINDS: Sequence[type[Kind]] = (Abbreviation, Reading, Compound, Name)

    def __init__(self, hearing: Hearing) -> None:
        self.hearing, self.language = hearing, hearing.language
        self.voices = [Voice(hearing, number) for number in range(len(hearing.settings.profile.recognisers))]
        self.abbreviations, self._slips = spoken_forms(hearing.settings), Slips(self.voices)
        self._styles = {voice.style: voice for voice in self.voices}
        self._finders = [kind.find for kind in self.KINDS]
        self._chunks = Cache(self._chunk, CACHED_CHUNKS)

    def say(self, sentences: Sentences, voices: np.ndarray, hashes: np.ndarray) -> tuple[list[str], np.ndarray]:
        """The text and the mark in each chunk's place, given the number of its voice and its hash."""
        known = list(map(self._chunks.__getitem__, sentences.written))
        marks = np.frombuffer(b"".join([chunk.marks for chunk in known]), MARK)
        marks = marks.take(np.arange(0, len(marks), len(self.voices)) + voices)
        texts, rewritten = sentences.written.copy(), marks["is_rewritten"].nonzero()[0]
        for position, voice in zip(rewritten.tolist(), voices[rewritten].tolist(), strict=True):
            texts[position] = known[position].texts[voice]

        said: dict[int, Word] = {}
        starts, end = marks["has_kinds"].nonzero()[0], 0
        positions = starts.tolist()
        for position, place, draw in zip(
            positions, sentences.places(known, positions), hashes[starts].tolist(), strict=True
        ):
            for kind in known[position].kinds if position >= end else ():
                if words := kind.say(place, draw):
                    end = position
                    for word in words:
                        said[end] = word
                        end += 1
                    break
        if self._slips.any_of(sentences.voices):
            positions, slips = self._slips.drawn(marks, voices, hashes)
            self._slips.make(zip(positions, sentences.places(known, positions), slips, strict=True), said)
        for voice, start, end in zip(sentences.voices, sentences.bounds, sentences.bounds[1:], strict=False):
            if voice.ends_with_stop and start < end:
                chunk = known[end - 1]
                last = said.get(end - 1) or Word(texts[end - 1], chunk.mark_in(voice), chunk.may_take_stop)
                if last.may_take_stop:
                    said[end - 1] = Word(last.text + ".", changed(last.mark, is_bare=False, is_rewritten=True))

        if said:
            for position, word in said.items():
                texts[position] = word.text
            marks.put(list(said), np.frombuffer(b"".join([word.mark for word in said.values()]), MARK))
        return texts, marks

    def _chunk(self, written: str) -> Chunk:
        if len(written) > 4 * MAX_CHUNK_CHARACTERS:
            return self._markup(written, "")
        is_letters = written.isalpha()
        text = unicodedata.normalize("NFC", written if is_letters else visible(written))
        if len(text) > MAX_CHUNK_CHARACTERS or (not is_letters and markup.is_markup(written, text)):
            return self._markup(written, text)
        prefix, word, suffix = split_punctuation(text)
        chunk = Chunk(text, prefix, word, suffix, self.language.key(word), self.language.kind(word))
        kinds = [kind for find in self._finders if (kind := find(chunk, self))]
        chunk.kinds = (*kinds,) if is_letters else (*markup.spans_from(text), *kinds)
        if not is_letters and markup.holds_sign(text):
            return self._as_written(written, chunk)
        is_heard = word and ((chunk.kind == "syllable" and word.isalpha()) or not self.hearing.keeps_meaning)
        row, suited = self.hearing.row(chunk.key) if is_heard else LEFT_ALONE, self._slips.suited_to(chunk)
        by_style = {style: self._plain(written, chunk, voice, row, suited) for style, voice in self._styles.items()}
        return self._with_words(chunk, [by_style[voice.style] for voice in self.voices])

    def _markup(self, written: str, text: str) -> Chunk:
        return self._as_written(written, Chunk(text, "", "", "", "", "symbol", markup.spans_from(text)))

    def _as_written(self, written: str, chunk: Chunk) -> Chunk:
        return self._with_words(chunk, [Word(written, changed(MARKUP, has_kinds=bool(chunk.kinds)))] * len(self.voices))

    def _with_words(self, chunk: Chunk, words: list[Word]) -> Chunk:
        chunk.texts, chunk.marks = tuple([word.text for word in words]), b"".join([word.mark for word in words])
        chunk.may_take_stop = any(word.may_take_stop for word in words)
        return chunk

    def _plain(self, written: str, chunk: Chunk, voice: Voice, row: int, suited: int) -> Word:
        """A chunk as a voice writes it when no kind says it in another way."""
        letters, case = chunk.word, LOWER
        if voice.lowers:
            letters = letters.replace("Ð", "Đ").replace("ð", "đ") if chunk.kind == "syllable" else letters
        elif letters[:1].isupper():
            case = UPPER if letters.isupper() and len(letters) > 1 else TITLE
        word = voice.write(chunk.prefix, letters, chunk.suffix)
        loses_invisibles = voice.lowers and len(written) > len(chunk.text) and visible(written) != written
        if not (is_rewritten := word.text != chunk.text or loses_invisibles):
            word.text = written
        is_bare = not (voice.punctuates and (chunk.prefix or chunk.suffix))
        word.mark = mark(row, suited, case, is_bare, bool(letters), False, is_rewritten, False, bool(chunk.kinds))
        return word
