"""The figures of Nguyen et al. 2026 (arXiv 2606.12911), from its project page and summaries of it."""

WER = {"phowhisper": 0.0862, "wav2vec2": 0.1526}
SUBSTITUTIONS = {"vowel": 2193, "consonant": 1870, "tone": 563, "foreign": 5665, "unrelated": 1336, "orthographic": 469}
# For each condition, BLEU on clean text, on PhoWhisper's output and on wav2vec2's.
BLEU = {
    "none": (28.05, 23.73, 22.15),
    "clean": (33.04, 26.25, 22.40),
    "clean-and-frequent": (33.13, 27.45, 22.77),
    "frequent-only": (32.90, 27.46, 22.52),
    "clean-and-asr": (33.09, 27.43, 22.96),
    "asr-only": (32.00, 28.06, 23.65),
    "clean-and-medsage": (32.59, 26.68, 22.88),
    "medsage-only": (32.45, 26.43, 22.48),
    "clean-and-pida": (33.72, 28.29, 23.18),
    "pida-only": (33.58, 28.19, 23.43),
}
K, TEMPERATURE = 5, 0.5
GRID_KS, GRID_TEMPERATURES = (3, 5, 10), (0.3, 0.5, 1.0)
