"""Quotes as spreadsheets write them."""

import re

QUOTED = re.compile(r'"[^"]*(?:""[^"]*)*"')


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def unquote(field: str) -> str:
    """A TSV field's text. A spreadsheet wraps a field that holds quotes, and doubles them; any other quote is text."""
    return field[1:-1].replace('""', '"') if '""' in field and QUOTED.fullmatch(field) else field
