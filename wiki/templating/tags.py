"""The site's own Jinja environment, and the tags that every Django template has."""

from functools import cache

from django.conf import settings
from django.template import Library
from django.templatetags.static import static
from django.utils.safestring import SafeString
from jinja2 import Environment, FileSystemLoader

from wiki.templating.jinja import call_macro, create_environment
from wiki.templating.urls import url_of

register = Library()


@cache
def site_environment() -> Environment:
    """The environment that reads the site's template folder and links to its static files."""
    loader = FileSystemLoader(settings.TEMPLATE_DIR)
    return create_environment(loader, static, auto_reload=settings.DEBUG)


@register.simple_tag
def url(name: str, *arguments: str | int) -> str:
    """Takes the place of Django's `{% url %}`, to cache the dozens of addresses on each page."""
    return url_of(name, *arguments)


@register.simple_tag
def macro(file: str, name: str, *args: object, **kwargs: object) -> SafeString:
    """Renders a Jinja macro, as in `{% macro "widgets/widget" "form" widget own_page=True %}`."""
    return SafeString(call_macro(site_environment(), file, name, *args, **kwargs))
