"""What tables and the analysis of errors need to know of a language's sounds."""

from typing import Protocol


class Phonology(Protocol):
    pass
