"""Renders the Jinja macros in `templates/`, from Python or from a Django template.

Whole pages are Django's. What is drawn again at every keystroke, or many times on a page, is a
macro, because Jinja renders it several times as fast.
"""

import re
from functools import cache
from typing import Any

from django.conf import settings
from django.template import Library, defaultfilters
from django.templatetags.static import static
from django.utils.safestring import SafeString
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.ext import Extension

from wiki.templating.urls import url_of

register = Library()


@register.simple_tag
def macro(file: str, name: str, *arguments: Any, **named: Any) -> SafeString:
    module = _environment().get_template(f"{file}.jinja").module
    return SafeString(getattr(module, name)(*arguments, **named))


class _Unindented(Extension):
    """A widget's indentation would all have to be compressed and sent."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^ +", "", source)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(settings.TEMPLATE_DIR),
        extensions=[_Unindented],
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=settings.DEBUG,
    )
    environment.globals |= {"static": static, "url": url_of}
    environment.filters |= {
        "capfirst": lambda text: text[:1].upper() + text[1:],
        "date": defaultfilters.date,
        "plural": lambda count: "" if count == 1 else "s",
    }
    return environment
