"""Jinja templates for HTML pages, in which users' text stays text."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from pida_fairseq.errors import require


def load_template(path: Path, **filters: Callable[..., object]) -> Any:
    jinja2 = require("jinja2", "report")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(path.parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(filters)
    return environment.get_template(path.name)
