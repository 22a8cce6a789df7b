"""Rebuild the shipped extract of wordfreq: python scripts/data/build_frequencies.py"""

from pida_fairseq.files import write_text
from pida_fairseq.languages.registry import load_language
from pida_fairseq.neighbours.inventory import word_frequencies
from pida_fairseq.vietnamese.frequency import FREQUENCIES

if __name__ == "__main__":
    write_text(FREQUENCIES, "".join(f"{key}\t{zipf}\n" for key, zipf in word_frequencies(load_language()).items()))
