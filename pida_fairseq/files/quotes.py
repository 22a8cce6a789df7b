"""One field's quotes, as spreadsheets write them."""

import re

QUOTED = re.compile(r'"[^"]*(?:""[^"]*)*"')


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def unwrap(field: str) -> str:
    return field[1:-1].replace('""', '"') if QUOTED.fullmatch(field) else field


def unquote(field: str) -> str:
    """A TSV field's sentence. A spreadsheet wraps one that holds quotes, and doubles them; any other quote is text."""
    return unwrap(field) if '""' in field else field
