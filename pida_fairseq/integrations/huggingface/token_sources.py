"""An encoder's sources, corrupted as tokens. That is faster than through text, and never writes an unknown token."""

from collections.abc import Sequence

import numpy as np
import torch

from pida_fairseq.integrations.huggingface.rows import Row
from pida_fairseq.integrations.huggingface.text_sources import NoisyRows
from pida_fairseq.integrations.huggingface.token_rows import TokenRows
from pida_fairseq.noise.tokens import TokenNoise


class TokenSources:
    def __init__(self, token_noise: TokenNoise, rows: TokenRows) -> None:
        self.token_noise, self.rows = token_noise, rows

    def text(self, row: Row) -> str:
        return self.token_noise.vocabulary.decode(self.rows.read(row))

    def corrupt(self, rows: Sequence[Row], ids: np.ndarray, epoch: int) -> NoisyRows:
        pad, sources = self.rows.pad, [self.rows.read(row) for row in rows]
        batch = np.full((len(rows), max(map(len, sources))), pad, np.int64)
        for padded, source in zip(batch, sources, strict=True):
            padded[: len(source)] = source
        heard = self.token_noise.corrupt(torch.from_numpy(batch), ids, epoch)
        result = NoisyRows(list(rows), heard.misheard_words, heard.spoken_words)
        for at, (tokens, length) in enumerate(zip(heard.tokens.tolist(), heard.lengths.tolist(), strict=True)):
            # Where a tokenizer pads with </s>, the row's own </s> was taken for padding.
            noisy = tokens[:length] + [pad] * (sources[at][-1:] == [pad])
            if noisy != sources[at]:
                row = self.rows.rewrite(rows[at], noisy)
                result.rows[at] = row or rows[at]
                result.refused += row is None
        return result
