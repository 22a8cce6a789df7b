"""One form for text, however it was typed."""

import unicodedata


def tidy(text: str) -> str:
    """Composed letters and single spaces, so that a model sees the same text however it was typed."""
    return " ".join(unicodedata.normalize("NFC", text).split())
