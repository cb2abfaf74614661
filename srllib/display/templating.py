"""Jinja templates in which users' text stays text."""

from pathlib import Path

import jinja2
from markupsafe import Markup

from srllib.core import markup


def environment(*folders: Path) -> jinja2.Environment:
    """The templates of `display`, and those in `folders`."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([Path(__file__).with_name("templates"), *folders]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["table"] = lambda *parts: Markup(markup.table(*parts))
    return templates
