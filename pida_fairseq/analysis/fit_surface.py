"""Learn how a recogniser writes: case, punctuation and spelling style."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from pida_fairseq.analysis.pairs import Pair
from pida_fairseq.analysis.words import normalised_words
from pida_fairseq.languages.protocol import Language

_INNER_PUNCTUATION = re.compile(r"[,;:.!?]\W{0,4}\s\w")
_FINAL_PUNCTUATION = re.compile(r"[.!?…]\W*$")


def _is_kept(in_references: int, in_hypotheses: int, sentences: int) -> bool:
    """References that are lower case or unpunctuated say nothing, so the hypotheses must also show it themselves."""
    return in_hypotheses > max(in_references / 3, sentences / 20)


def _marks(text: str) -> dict[str, bool]:
    return {
        "case": text != text.lower(),
        "inner_marks": bool(_INNER_PUNCTUATION.search(text)),
        "final_mark": bool(_FINAL_PUNCTUATION.search(text[-20:])),
    }


def style_marks(pair: Pair) -> Iterator[str]:
    """For capitals and each kind of punctuation: whether the reference has it, the hypothesis has it, and both do."""
    heard = _marks(pair.hypothesis)
    for mark, is_said in _marks(pair.reference).items():
        sides = {"said": is_said, "heard": heard[mark], "kept": is_said and heard[mark]}
        yield from (f"{mark}_{side}" for side, holds in sides.items() if holds)


def case_and_punctuation(total: Callable[[str], int], sentences: int) -> dict[str, str]:
    """`total` counts the sentences that have one of `style_marks`."""
    case, inner, final = (_is_kept(total(f"{mark}_said"), total(f"{mark}_heard"), sentences) for mark in _marks(""))
    # Short sentences have no commas to keep. A recogniser that writes capitals and stops would write them.
    inner = inner or (case and final and not total("inner_marks_said"))
    return {
        "case": "kept" if case else "dropped",
        "punctuation": "kept" if inner else "final_stop" if final else "dropped",
    }


def spelling_style(pairs: Iterable[Pair], language: Language) -> dict[str, str]:
    """The style in which the recogniser spells its own words; the usual one wins unless another is clear."""
    counts: Counter[str] = Counter()
    for pair in pairs:
        said = set(normalised_words(pair.reference))
        counts.update(word for word in normalised_words(pair.hypothesis) if word not in said)
    usual = {"tone_marks": "hòa", "final_i": "usual"}

    def best(field: str, *others: str) -> str:
        def agreement(style: str) -> int:
            styles = {**usual, field: style}
            return sum(count for word, count in counts.items() if language.spell(language.key(word), **styles) == word)

        return max((usual[field], *others), key=lambda style: agreement(style) + 2 * (style == usual[field]))

    return {"tone_marks": best("tone_marks", "hoà"), "final_i": best("final_i", "i", "y")}
