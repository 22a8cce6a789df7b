"""Put noisy text into a row that is tokenised already, with any tokenizer.

The row is decoded, the source is replaced where it stands, and the text is encoded again. Only the tokens that this
changes are taken, so whatever the user or the trainer did around the source is kept.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rapidfuzz.distance import Indel

from pida_fairseq.integrations.huggingface.finders import Mention, Source, composed
from pida_fairseq.integrations.huggingface.rows import Row, user_turns
from pida_fairseq.integrations.huggingface.template import Place, occurrences
from pida_fairseq.integrations.huggingface.token_rows import TokenRows, shared_edges


class Codec:
    """Text and tokens, with nothing added, dropped or tidied."""

    def __init__(self, tokenizer: Any, rows: TokenRows) -> None:
        self.tokenizer, self.rows = tokenizer, rows
        added = [index for index, token in tokenizer.added_tokens_decoder.items() if token.special]
        tags = getattr(tokenizer, "lang_token_to_id", {}).values()
        self.special = {*tokenizer.all_special_ids, *added, *tags} - {tokenizer.unk_token_id}

    def encode(self, texts: list[str]) -> list[list[int]]:
        options = {"add_special_tokens": False, "return_attention_mask": False, "verbose": False}
        return self.tokenizer(texts, **options)["input_ids"]

    def decode(self, tokens: list[int]) -> str:
        return self.tokenizer.decode(tokens, skip_special_tokens=False, clean_up_tokenization_spaces=False)

    def plain_text(self, row: Row) -> str:
        return self.decode([token for token in self.rows.read(row) if token not in self.special]).strip()

    def masked_prompt(self, row: Row) -> Mention:
        return Mention(self.decode(self.rows.masked_prompt(row)), [])


class Splicer:
    def __init__(self, codec: Codec, sample: Sequence[tuple[Row, Source]]) -> None:
        self.codec, self.rows = codec, codec.rows
        texts = [(codec.decode(self.rows.read(row)), source) for row, source in sample]
        self.place = Place.learn((text, self._spelling(text, source.text)) for text, source in texts)

    def written(self, row: Row, source: Source, noisy: str) -> Row | None:
        """The row with `noisy` for the source in its tokens. None if its prompt lacks the source, or has no room."""
        tokens = self.rows.read(row)
        text = self.codec.decode(tokens)
        clean = self._spelling(text, source.text)
        if clean not in text:
            source, noisy = replace(source, text=composed(source.text)), composed(noisy)
            clean = self._spelling(text, source.text)
        if not (starts := self._starts(text, clean, source.mentions[-1], is_chat=bool(user_turns(row)))):
            return None
        if not self.rows.has_encoder and self._is_answer(row, source, text[starts[0] + len(clean) :]):
            return None
        before, after = self.codec.encode([Mention(text, starts).replaced(clean, new) for new in (source.text, noisy)])
        spliced = after if before == tokens else _carry_over(tokens, before, after)
        return self.rows.rewrite(row, spliced) if self._special(spliced) == self._special(tokens) else None

    def _is_answer(self, row: Row, source: Source, rest: str) -> bool:
        """As in a row that translates into the source's language. `rest` is the text that follows the source."""
        if turns := user_turns(row):
            return source.mentions[-1].path not in turns
        return all(token in self.codec.special for token in self.codec.encode([rest.strip()])[0])

    def _special(self, tokens: list[int]) -> list[int]:
        return [token for token in tokens if token in self.codec.special]

    def _spelling(self, text: str, source: str) -> str:
        """The source as `text` has it. A tokenizer may normalise it, lower-case it or lack some of its letters."""
        if source in text:
            return source
        return self.codec.decode(self.codec.encode([source])[0]).strip() or source

    def _starts(self, text: str, source: str, turn: Mention, is_chat: bool) -> list[int]:
        starts = occurrences(text, source)
        if is_chat:
            starts.reverse()  # the last turn, where all else is equal; without turns, the answer comes last
        whole_turn, indent = turn.text.strip(), len(turn.text) - len(turn.text.lstrip())
        offset = turn.starts[0] - indent
        in_turn = [start for start in starts if start >= offset and text.startswith(whole_turn, start - offset)]
        best = self.place.best_first(text, source, in_turn or starts)[:1]
        return [best[0] + start - turn.starts[0] for start in turn.starts] if in_turn else best


def _carry_over(tokens: list[int], before: list[int], after: list[int]) -> list[int]:
    """Make the change from `before` to `after` in `tokens`, which are the same text as `before`, cut another way."""
    head, tail = shared_edges(before, after)
    cuts = [(0, 0), (len(before), len(tokens))]
    for block in Indel.opcodes(before, tokens).as_matching_blocks():
        cuts += [(block.a + step, block.b + step) for step in range(block.size + 1)]
    start, tokens_start = max(cut for cut in cuts if cut[0] <= head)
    end, tokens_end = min(cut for cut in cuts if cut[0] >= len(before) - tail and cut[1] >= tokens_start)
    return tokens[:tokens_start] + after[start : len(after) - (len(before) - end)] + tokens[tokens_end:]
