"""The defaults and help that every interface shares."""

from pida_fairseq.errors import PidaError

DEFAULT_K = 5
DEFAULT_TEMPERATURE = 0.5
DEFAULT_SEED = 1
DEFAULT_MIX = 0.5
FIXED_EPOCH = 1  # of the one noisy copy that concat and noisy validation use
LINE_BITS = 40  # in the id of a sentence, below the number of its corpus or shard
CONCAT = "concat"
DEFAULT_TABLE = "confusion"
DEFAULT_TABLES = {"channel": DEFAULT_TABLE, "paper": "features"}  # by the profile's algorithm

HELP = {
    "language": "the language of the source text: vi (default), en, de, es, fr and others",
    "profile": "mixed (default), whisper, wav2vec2, phowhisper (Vietnamese), owsm (other languages), paper, or a file",
    "rate": "the share of words misheard, from 0 to 1 (default: the profile's own)",
    "k": f"draw substitutes from a word's k nearest neighbours, 1 to 50 (default {DEFAULT_K})",
    "temperature": f"lower favours the nearest neighbour (default {DEFAULT_TEMPERATURE})",
    "table": "confusion (default; features under paper), features, frequent, xphonebert, or a table file",
    "protect": "a file of words that are never misheard",
    "readings": "a file of lines such as THA<TAB>tăng huyết áp: a written form, then each way that it is said",
    "mix": "the share of sentences corrupted, afresh each epoch, or concat: the clean set plus one fixed noisy copy",
}


def parse_mix(mix: float | str) -> float | None:
    """The share of sentences to corrupt, or None for `concat`."""
    if mix == CONCAT:
        return None
    try:
        if 0 <= (share := float(mix)) <= 1:
            return share
    except (TypeError, ValueError):
        pass
    raise PidaError(f"the mix must be a share from 0 to 1, or {CONCAT}, not {mix!r}")
