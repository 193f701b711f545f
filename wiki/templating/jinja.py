"""The Jinja environment, and calling its macros.

Whole pages are Django templates. A widget is Jinja macros, because it is drawn again at every
keystroke and Jinja is several times as fast, and because it must also run without Django.
"""

import re
from collections.abc import Callable
from datetime import date

from jinja2 import BaseLoader, Environment, StrictUndefined
from jinja2.ext import Extension
from markupsafe import Markup

_INDENTATION = re.compile(r"^ +", re.MULTILINE)
_TAG_ALONE_ON_A_LINE = re.compile(r"^(\{%[^%\n]* )%\}$", re.MULTILINE)


def create_environment(
    loader: BaseLoader, static_url: Callable[[str], str], *, auto_reload: bool = False
) -> Environment:
    """An environment for the macros in `templates/`. `static_url` gives a static file's address."""
    environment = Environment(
        loader=loader,
        extensions=[_StripLayout],
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=auto_reload,
    )
    environment.globals["static"] = static_url
    environment.filters["capfirst"] = capfirst
    environment.filters["long_date"] = _long_date
    environment.filters["plural"] = _plural_ending
    return environment


def call_macro(
    environment: Environment, file: str, name: str, /, *args: object, **kwargs: object
) -> Markup:
    """Renders the macro `name` of the template `<file>.jinja`."""
    module = environment.get_template(f"{file}.jinja").module
    html: Markup = getattr(module, name)(*args, **kwargs)
    return html


class _StripLayout(Extension):
    """Drops the white space that only lays a template out, so that it is not compressed and sent.

    That is all indentation, and the line break after a `{% tag %}` that has a line to itself.
    Jinja's `trim_blocks` would also drop the break after a tag that ends a line of text, and so
    run two words or two attributes together.
    """

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        unindented = _INDENTATION.sub("", source)
        return _TAG_ALONE_ON_A_LINE.sub(r"\1-%}", unindented)


def capfirst(text: str) -> str:
    """The text with a capital first letter. Unlike `str.capitalize`, it leaves the rest alone."""
    return text[:1].upper() + text[1:]


def _long_date(day: date) -> str:
    return f"{day.day} {day:%B} {day.year:04}"


def _plural_ending(count: int) -> str:
    return "" if count == 1 else "s"
