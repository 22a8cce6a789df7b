"""The languages, by code. Nothing else imports their implementations."""

from pida_fairseq.errors import PidaError
from pida_fairseq.languages.protocol import Language
from pida_fairseq.vietnamese.language import Vietnamese

DEFAULT_LANGUAGE = "vi"
_LANGUAGES: dict[str, Language] = {"vi": Vietnamese()}


def load_language(code: str = DEFAULT_LANGUAGE) -> Language:
    if code not in _LANGUAGES:
        raise PidaError(f"no language {code!r}: give {', '.join(_LANGUAGES)}")
    return _LANGUAGES[code]
