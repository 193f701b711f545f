"""The manual's pages for editors and moderators, served as pages of the site."""

import re

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from wiki.articles.markup.html import site_html
from wiki.articles.markup.syntax import parse
from wiki.views.access import checked_view

_LINK = re.compile(r"\]\(([a-z-]+)\.md")


@checked_view()
def manual(request: HttpRequest, name: str) -> HttpResponse:
    file = settings.DOCS_DIR / f"{name}.md"
    if not file.is_file():
        raise Http404
    title, _, text = file.read_text(encoding="utf-8").partition("\n")
    html = site_html(parse(_LINK.sub(r"](/help/\1", text), settings.ARTICLE_LIMITS))
    return render(request, "site/manual.html", {"title": title.removeprefix("# "), "html": html})
