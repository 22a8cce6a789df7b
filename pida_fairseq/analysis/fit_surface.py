"""Learn how a recogniser writes: case, punctuation and spelling style."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.languages.protocol import Language

_INNER_PUNCTUATION = re.compile(r"[,;:.!?]\W{0,4}\s\w")
_FINAL_PUNCTUATION = re.compile(r"[.!?…]\W*$")


def _is_kept(in_references: int, in_hypotheses: int, sentences: int) -> bool:
    """References that are lower case or unpunctuated say nothing, so the hypotheses must also show it themselves."""
    return in_hypotheses > max(in_references / 3, sentences / 20)


def case_and_punctuation(pairs: Sequence[Pair]) -> dict[str, str]:
    def counts(texts: list[str]) -> tuple[int, int, int]:
        return (
            sum(text != text.lower() for text in texts),
            sum(bool(_INNER_PUNCTUATION.search(text)) for text in texts),
            sum(bool(_FINAL_PUNCTUATION.search(text[-20:])) for text in texts),
        )

    said, heard = counts([pair.reference for pair in pairs]), counts([pair.hypothesis for pair in pairs])
    case, inner, final = (_is_kept(*both, len(pairs)) for both in zip(said, heard, strict=True))
    # Short sentences have no commas to keep. A recogniser that writes capitals and stops would write them.
    inner = inner or (case and final and not said[1])
    return {
        "case": "kept" if case else "dropped",
        "punctuation": "kept" if inner else "final_stop" if final else "dropped",
    }


def spelling_style(written: Iterable[str], language: Language) -> dict[str, str]:
    """The style that spells most of these words as the recogniser did; the usual one wins unless another is clear."""
    counts = Counter(written)
    usual = {"tone_marks": "hòa", "final_i": "usual"}

    def best(field: str, *others: str) -> str:
        def agreement(style: str) -> int:
            styles = {**usual, field: style}
            return sum(count for word, count in counts.items() if language.spell(language.key(word), **styles) == word)

        return max((usual[field], *others), key=lambda style: agreement(style) + 2 * (style == usual[field]))

    return {"tone_marks": best("tone_marks", "hoà"), "final_i": best("final_i", "i", "y")}
