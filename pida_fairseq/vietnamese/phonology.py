"""The sounds of Vietnamese, for building tables and explaining errors."""


class VietnamesePhonology:
    pass
