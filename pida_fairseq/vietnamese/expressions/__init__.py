"""Find the numbers, units and signs of a sentence, and the ways to say them.

`spans` joins the chunks of one expression, so that raw and tokenised text give the same string. `context` sums up its
neighbours. The first of `kinds` that knows the string turns it into scripts such as "30 tháng tư năm 1975", which
`speak` says in one dialect.
"""

from collections.abc import Sequence
from functools import lru_cache

from pida_fairseq.expression import Choices, Expression
from pida_fairseq.vietnamese.cardinals import STYLES, cardinal
from pida_fairseq.vietnamese.expressions import kinds, marks
from pida_fairseq.vietnamese.expressions.context import NO_CONTEXT, Context, context_of, cue_before
from pida_fairseq.vietnamese.expressions.pieces import MAX_CHARACTERS, PIECES, may_start_expression
from pida_fairseq.vietnamese.expressions.spans import span_at

__all__ = ["DIALECT_WEIGHTS", "expression_at", "may_start_expression", "scripts_without_context", "speak"]

DIALECT_WEIGHTS = tuple(weight for weight, _ in STYLES)


def expression_at(chunks: Sequence[str], at: int) -> Expression | None:
    """The expression that starts with `chunks[at]`, or None for an ordinary word or ordinary punctuation."""
    first = PIECES[chunks[at]]
    if first.is_plain:
        following = PIECES[chunks[at + 1]] if at + 1 < len(chunks) else None
        if not following or not following.may_continue:
            return _plain(chunks[at], cue_before(chunks, at), following.as_after if following else "edge")
    elif not first.core:
        return marks.bracketed_result(chunks, at) if chunks[at] == "(" else None
    elif first.core in marks.LINKS and (link := marks.link_at(chunks, at)):
        return link
    end, text, suffix = span_at(chunks, at)
    if len(text) > MAX_CHARACTERS:
        return Expression(end - at, first.prefix, suffix, [])
    return _expression(end - at, first.prefix, suffix, text, context_of(chunks, at, end, text))


@lru_cache(maxsize=2**14)
def _plain(chunk: str, before: str, after: str) -> Expression | None:
    piece = PIECES[chunk]
    context = Context("edge" if piece.prefix else before, "edge" if piece.suffix else after)
    return _expression(1, piece.prefix, piece.suffix, piece.core, context)


@lru_cache(maxsize=2**14)
def _expression(length: int, prefix: str, suffix: str, text: str, context: Context) -> Expression | None:
    scripts = kinds.read(text, context)
    return None if scripts is None else Expression(length, prefix, suffix, scripts)


def scripts_without_context(word: str) -> Choices:
    """The scripts of one chunk. With no neighbours to ask, a sense that is far likelier than the others is taken."""
    if not 0 < len(word) <= MAX_CHARACTERS:
        return []
    return kinds.read(PIECES[word].core, NO_CONTEXT) or []


@lru_cache(maxsize=2**14)
def speak(script: str, dialect: int) -> str:
    """A script in lower-case words, with single spaces between. `dialect` is a place in `DIALECT_WEIGHTS`."""
    style = STYLES[dialect][1]
    return " ".join([cardinal(int(item), style) if item.isdecimal() else item for item in script.split()])
