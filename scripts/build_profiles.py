"""Rebuild the shipped profiles from the development recordings: python scripts/build_profiles.py DATA"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pida_fairseq import Noise
from pida_fairseq.analysis.align import align
from pida_fairseq.analysis.evidence import is_failure
from pida_fairseq.analysis.fit import fit_pairs
from pida_fairseq.analysis.pairs import Pair, read_pairs
from pida_fairseq.analysis.realism import simulate
from pida_fairseq.analysis.spans import SpanFinder
from pida_fairseq.analysis.summary import Summary
from pida_fairseq.files import read_lines
from pida_fairseq.languages.registry import load_language
from pida_fairseq.noise.profile import Profile, save_recogniser, shipped_path
from pida_fairseq.noise.recogniser import Recogniser

# The WER on FLEURS that the paper gives.
PHOWHISPER_WER, WAV2VEC2_WER = 0.0862, 0.1526

# Round figures for the first fits to lean on.
VAGUE_PRIOR = Recogniser(
    rate=0.1, numbers_read=0.5, syllable_error=0.05, syllable_rarity=2, deletion_share=0.05, insertion=0.001,
    repeat=0.0005, bunching=0.6, foreign_error=0.7, foreign_respelled=0.4, foreign_near_miss=0.4, foreign_split=0.2,
    acronym_error=0.6, acronym_spelled=0.6,
)  # fmt: skip


def fit(pairs: Sequence[Pair]) -> Recogniser:
    return fit_pairs(pairs, SpanFinder(load_language(), {}), VAGUE_PRIOR).recognisers[0]


def matched_to(wer: float, start: Recogniser, errors: Sequence[str], references: Sequence[str]) -> Recogniser:
    """Scale the fields named by `errors` until this WER comes out, then measure the share of words misheard."""

    low, high = 0.0, 4.0
    for _ in range(10):
        factor = (low + high) / 2
        scaled: dict[str, Any] = {name: round(min(1, getattr(start, name) * factor), 4) for name in errors}
        candidate = replace(start, **scaled)
        pairs = [pair for draw in simulate(Noise(Profile("candidate", (candidate,))), references, 2) for pair in draw]
        low, high = (factor, high) if Summary.of(map(align, pairs)).wer < wer else (low, factor)
    return replace(candidate, rate=fit(pairs).rate)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with asr/fleurs-dev.*.tsv and mt/fleurs-{train,dev}.vi")
    data = parser.parse_args().data
    small, whisper = (read_pairs(data / f"asr/fleurs-dev.{name}-small.tsv") for name in ("phowhisper", "whisper"))
    references = read_lines(data / "mt/fleurs-train.vi") + read_lines(data / "mt/fleurs-dev.vi")

    both = Summary.of(alignment for alignment in map(align, small + whisper) if not is_failure(alignment))
    deletion_share = round(both.deletions / (both.deletions + both.substitutions), 4)
    save_recogniser(
        Recogniser(algorithm="paper", rate=PHOWHISPER_WER, deletion_share=deletion_share),
        "The paper's algorithm at its WER for PhoWhisper-large. Deletions are their share of the wrong words of "
        "PhoWhisper-small and Whisper-small on the FLEURS development set, loops left out.",
        shipped_path("paper"),
    )
    save_recogniser(
        fit(whisper), "Fitted on Whisper-small's output for the FLEURS development set.",
        shipped_path("whisper"),
    )  # fmt: skip
    phowhisper = fit(small)
    save_recogniser(
        matched_to(PHOWHISPER_WER, phowhisper, ("syllable_error", "foreign_error", "acronym_error"), references),
        "Fitted on PhoWhisper-small's output for the FLEURS development set. Its three error rates are then scaled "
        "together so that FLEURS's training and development text gets the paper's 8.62% WER for PhoWhisper-large.",
        shipped_path("phowhisper"),
    )
    # A CTC model trained on Vietnamese transcripts has no digits or punctuation, and seldom spells a foreign word.
    ctc = replace(
        phowhisper, punctuation="dropped", tone_marks="hòa", numbers_read=1.0, deletion_share=deletion_share,
        foreign_error=1.0, foreign_rarity=1.1, foreign_respelled=0.75, foreign_near_miss=0.1, foreign_split=0.15,
        acronym_error=0.9, acronym_spelled=0.8,
    )  # fmt: skip
    save_recogniser(
        matched_to(WAV2VEC2_WER, ctc, ("syllable_error",), references),
        "Not fitted: no output of this recogniser was used. syllable_error is set so that FLEURS's training and "
        "development text gets the paper's 15.26% WER. Deletions are as in paper; the surface form and the foreign "
        "and acronym fields are a judgement of what a Vietnamese CTC model can write; the rest is as in phowhisper.",
        shipped_path("wav2vec2"),
    )


if __name__ == "__main__":
    main()
