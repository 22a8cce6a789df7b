"""Sources that are corrupted as text, and written back to the row's text and tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pida_fairseq.integrations.huggingface.finders import Finder
from pida_fairseq.integrations.huggingface.rows import Row
from pida_fairseq.integrations.huggingface.splice import Splicer
from pida_fairseq.noise.text import Noise


@dataclass
class NoisyRows:
    rows: list[Row]  # one that stays clean is the very row that was given
    misheard_words: int = 0
    spoken_words: int = 0
    refused: int = 0  # rows whose noise could not be written


class TextSources:
    """Without a `splicer`, the rows are not tokenised yet."""

    def __init__(self, noise: Noise, finder: Finder, splicer: Splicer | None = None) -> None:
        self.noise, self.finder, self.splicer = noise, finder, splicer

    def text(self, row: Row) -> str:
        source = self.finder.find(row)
        return source.text if source else ""

    def corrupt(self, rows: Sequence[Row], ids: np.ndarray, epoch: int) -> NoisyRows:
        sources = {at: source for at, row in enumerate(rows) if (source := self.finder.find(row))}
        heard = self.noise.corrupt([source.text for source in sources.values()], epoch, ids[list(sources)])
        result, refused = NoisyRows(list(rows), heard.misheard_words, heard.spoken_words), []
        for (at, source), noisy in zip(sources.items(), heard.sentences, strict=True):
            if noisy == source.text:
                continue
            row = self.splicer.written(rows[at], source, noisy) if self.splicer else rows[at]
            if row is None:
                refused.append(at)
            else:
                result.rows[at] = source.written(row, noisy)
        if refused:
            unheard = self.noise.corrupt([sources[at].text for at in refused], epoch, ids[refused])
            result.misheard_words -= unheard.misheard_words
            result.refused = len(refused)
        return result
