"""Rebuild the fitted profiles from development recordings: python scripts/data/build_profiles.py DATA"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pida_fairseq import Noise
from pida_fairseq.analysis.align import align
from pida_fairseq.analysis.fit import fit_pairs
from pida_fairseq.analysis.pairs import Pair, read_pairs
from pida_fairseq.analysis.realism import simulate
from pida_fairseq.analysis.spans import SpanFinder
from pida_fairseq.analysis.summary import Summary
from pida_fairseq.files import read_lines
from pida_fairseq.languages.registry import load_language
from pida_fairseq.noise.profile import Profile, load_profile, save_recogniser, shipped_path
from pida_fairseq.noise.recogniser import Recogniser

# The WER on FLEURS that the paper gives.
PHOWHISPER_WER, WAV2VEC2_WER = 0.0862, 0.1526
WORD_ERRORS = ("syllable_error", "short_dropped")

# Round figures for the first fits to lean on.
VAGUE_PRIOR = Recogniser(
    rate=0.1, numbers_read=0.5, syllable_error=0.05, syllable_rarity=2, deletion_share=0.05, insertion=0.001,
    repeat=0.0005, bunching=0.6, foreign_error=0.7, foreign_respelled=0.4, foreign_near_miss=0.4, foreign_split=0.2,
    acronym_error=0.6, acronym_spelled=0.6,
)  # fmt: skip


def fit(pairs: Sequence[Pair], prior: Recogniser = VAGUE_PRIOR) -> Recogniser:
    return fit_pairs(pairs, SpanFinder(load_language(), {}), prior).recognisers[0]


def with_true_rate(recogniser: Recogniser, references: Sequence[str]) -> Recogniser:
    """`rate` becomes the share of these words that the recogniser mishears."""
    noisy = Noise(Profile("candidate", (recogniser,))).corrupt([*references] * 5)
    return replace(recogniser, rate=round(noisy.misheard_words / noisy.spoken_words, 4))


def matched_to(wer: float, start: Recogniser, errors: Sequence[str], references: Sequence[str]) -> Recogniser:
    """Scale the fields named by `errors` until this WER comes out."""
    low, high = 0.0, 4.0
    for _ in range(10):
        factor = (low + high) / 2
        scaled: dict[str, Any] = {name: round(min(1, getattr(start, name) * factor), 4) for name in errors}
        candidate = replace(start, **scaled)
        pairs = [pair for draw in simulate(Noise(Profile("candidate", (candidate,))), references, 2) for pair in draw]
        low, high = (factor, high) if Summary.of(map(align, pairs)).wer < wer else (low, factor)
    return with_true_rate(candidate, references)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with asr/ and mt/fleurs-{train,dev}.vi")
    data = parser.parse_args().data
    small, whisper = (read_pairs(data / f"asr/fleurs-dev.{name}-small.tsv") for name in ("phowhisper", "whisper"))
    voice, tuned = (read_pairs(data / f"asr/commonvoice.whisper-{name}.tsv") for name in ("small", "tuned"))
    medical = read_pairs(data / "asr/vietmed-dev.hybrid.tsv")[1::2]  # the others tune the translation experiment
    references = read_lines(data / "mt/fleurs-train.vi") + read_lines(data / "mt/fleurs-dev.vi")

    deletion_share = load_profile("paper").recognisers[0].deletion_share
    # The other corpora are only a start: pooled with FLEURS, they fit its held-out sentences worse.
    save_recogniser(
        with_true_rate(fit(whisper, fit(voice)), references),
        "Fitted on Whisper-small's output for Common Voice, and from there on its output for the FLEURS development "
        "set.",
        shipped_path("whisper"),
    )
    phowhisper = fit(small, fit(voice + tuned + medical))
    save_recogniser(
        matched_to(PHOWHISPER_WER, phowhisper, (*WORD_ERRORS, "foreign_error", "acronym_error"), references),
        "Fitted on three recognisers' output for Common Voice and VietMed, and from there on PhoWhisper-small's for "
        "the FLEURS development set. Its four error rates are then scaled "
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
        matched_to(WAV2VEC2_WER, ctc, WORD_ERRORS, references),
        "Not fitted: no output of this recogniser was used. syllable_error and short_dropped are set so that "
        "FLEURS's training and development text gets the paper's 15.26% WER. Deletions are as in paper; the surface "
        "form and the foreign and acronym fields are a judgement of what a Vietnamese CTC model can write; "
        "the rest is as in phowhisper.",
        shipped_path("wav2vec2"),
    )


if __name__ == "__main__":
    main()
