"""The languages, by code. Nothing else imports their implementations."""

from functools import cache

from pida_fairseq.languages.codes import checked_code
from pida_fairseq.languages.protocol import Language
from pida_fairseq.vietnamese.language import Vietnamese

DEFAULT_LANGUAGE = "vi"


@cache
def load_language(code: str | None = DEFAULT_LANGUAGE) -> Language:
    """By a code such as `en`, `deu` or `vi_VN`; None is Vietnamese. One that does not ship is built on first use."""
    return _language(DEFAULT_LANGUAGE if code is None else checked_code(code))


@cache
def _language(code: str) -> Language:
    if code == Vietnamese.code:
        return Vietnamese()
    from pida_fairseq.languages.spaced.language import SpacedLanguage

    return SpacedLanguage(code)
