"""The manual for editors and moderators: the files of `docs/`, served as pages of the site."""

import re

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse

from wiki.articles.markup.html import site_html
from wiki.articles.markup.syntax import parse
from wiki.views.access import checked_view

# The target of a Markdown link to another file of the manual, up to any `#fragment`.
_LINK_TO_FILE = re.compile(r"\]\((?P<name>[a-z-]+)\.md")
_STATIC_FILE = re.compile(r"\]\(\.\./static/(?P<path>[a-z/-]+\.png)")


@checked_view()
def manual(request: HttpRequest, name: str) -> HttpResponse:
    # The name is never made into a path, since the file system refuses a long one.
    files = {file.stem: file for file in settings.DOCS_DIR.glob("*.md")}
    file = files.get(name)
    if file is None:
        raise Http404
    heading, _, text = file.read_text(encoding="utf-8").partition("\n")
    text = _LINK_TO_FILE.sub(_link_to_page, text)
    text = _STATIC_FILE.sub(lambda link: "](" + static(link["path"]), text)
    html = site_html(parse(text, settings.ARTICLE_LIMITS))
    return render(request, "site/manual.html", {"title": heading.removeprefix("# "), "html": html})


def _link_to_page(link: re.Match[str]) -> str:
    return "](" + reverse("help", args=[link["name"]])
