"""MediaWiki's addresses, so that a community can point its domain here."""

from urllib.parse import quote, urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from wiki.articles.models import Link
from wiki.articles.titles import slug_of, title_key
from wiki.mediawiki.models import ImportedPage
from wiki.views.access import checked_view
from wiki.views.responses import int_parameter

_ACTIONS = {"edit": "/edit", "history": "/history"}
_SPECIAL = {"": "home", "main page": "home", "special:recentchanges": "changes"}
_SPECIAL |= {"special:search": "search", "special:userlogin": "sign-in", "special:log": "log"}


@checked_view()
def old_address(request: HttpRequest, title: str = "") -> HttpResponse:
    """Not a permanent redirect, since the article may be renamed or deleted."""
    if words := request.GET.get("search"):
        return redirect(f"{reverse('search')}?{urlencode({'q': words})}")
    title = request.GET.get("title", title).replace("\0", "").replace("_", " ").strip()[:300]
    key, id = title_key(title), int_parameter(request, "curid")
    rows = ImportedPage.objects.defer("wikitext").order_by("pk")
    rows = rows.filter(page_id=id) if id else rows.filter(title_key=key)
    if key.startswith("talk:") and not rows:  # The English prefixes work in every language.
        talk = ImportedPage.objects.filter(title_key=key.removeprefix("talk:")).values("talk_title")
        rows = ImportedPage.objects.filter(title__in=talk)
    # Two titles there may differ in case alone.
    for row in sorted(rows, key=lambda each: each.title[1:] != title[1:]):
        if article := row.leads_to():
            if article.title.endswith(" (category)") and "action" not in request.GET:
                return _category(article.game.slug, article.title.removesuffix(" (category)"))
            anchor = f"#{quote(slug_of(row.section, 'section'))}" if row.section else ""
            return redirect(article.home + _ACTIONS.get(request.GET.get("action", ""), anchor))
    if key in _SPECIAL and not id and "oldid" not in request.GET:
        return redirect(_SPECIAL[key])
    members = Link.objects.filter(kind=Link.Kind.CATEGORY, target=key.partition(":")[2].strip())
    if ":" in key and (member := members.first()):
        return _category(member.article.game.slug, member.label)
    raise Http404


def _category(game: str, name: str) -> HttpResponse:
    return redirect(f"{reverse('categories', args=[game])}?{urlencode({'name': name})}")
