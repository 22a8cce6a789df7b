"""The defaults and help that every interface shares."""

DEFAULT_K = 5
DEFAULT_TEMPERATURE = 0.5
DEFAULT_SEED = 1
DEFAULT_MIX = 0.5
DEFAULT_TABLE = "confusion"

HELP = {
    "profile": "mixed (default), phowhisper, whisper, wav2vec2, paper, or a profile file",
    "rate": "the share of words misheard, from 0 to 1 (default: the profile's own)",
    "k": f"draw substitutes from a syllable's k nearest neighbours, 1 to 50 (default {DEFAULT_K})",
    "temperature": f"lower favours the nearest neighbour (default {DEFAULT_TEMPERATURE})",
    "table": "confusion (default; features under paper), features, frequent, xphonebert, or a table file",
    "protect": "a file of words that are never misheard",
}
