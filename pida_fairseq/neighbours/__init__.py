"""Tables of the syllables that each syllable is heard as."""
