"""Plants a marker wherever people can write, removes each, and looks for it on every route."""

from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection
from django.test import Client

from tests.support.drafts import Drafting
from tests.support.routes import ROUTES, hostile_site
from tests.support.site import WARMACHINE, article, edit, signed_in, write
from wiki.accounts.models import Role, User
from wiki.articles.models import Article, Change, Game, Revision
from wiki.rulebooks.models import Draft

MARKER = "zqxjmark"
TITLES = ["Summary", "Entry", "Renamed", "Text", "Proposed", "Replaced", "Legacy", "Protected"]


def hide_entry(client, **entry):
    assert client.post(f"/log/{Change.objects.get(**entry).pk}/hide").status_code == 302


def plant(author, moderator, administrator):
    """Writes the marker in each place, with a suffix that says which."""
    for title in TITLES:
        url = write(moderator, title, "Clean.")
        author.post(f"{url}/watch")
    moderator.post(edit(author, "Summary", "New.", summary=f"{MARKER}-summary").url)
    moderator.post(edit(author, "Entry", "New.", summary=f"{MARKER}-entry").url)
    moderator.post(article("Protected").url("protect"), {"reason": f"{MARKER}-reason"})

    rude = moderator.post(article("Renamed").url("rename"), {"title": f"{MARKER}-title"}).url
    moderator.post(edit(author, f"{MARKER}-title", "New.").url)
    edit(author, f"{MARKER}-title", "Newer.")
    moderator.post(f"{rude}/rename", {"title": "Renamed"})

    doomed = moderator.post(write(author, f"{MARKER}-deleted", f"{MARKER}-body")).url
    author.post(f"{doomed}/watch")
    author.post(f"{doomed}/discussion", {"body": "Hello."})
    moderator.post(f"{doomed}/protect")

    first_try = edit(author, "Text", f"Clean.\n\n{MARKER}-text").url
    form = {"body": f"Clean.\n\n{MARKER}-text!", "base": 1}
    amend_url = author.get(first_try).context["amend_url"]
    moderator.post(author.post(amend_url, form).url)
    edit(moderator, "Text", f"Cleaner.\n\n{MARKER}-text!")
    edit(author, "Text", f"Cleanest.\n\n{MARKER}-text!")

    # These two are private from the start, so the marker must never be stored for the public.
    other = signed_in("other", Role.CONTRIBUTOR)
    moderator.post(edit(other, "Proposed", "New.").url, {"note": f"{MARKER}-approval"})
    edit(moderator, "Replaced", f"Clean {MARKER}-replaced.")

    draft = Drafting(author)
    draft.item("rules", "falls-short", because="It falls short.")
    draft.client = moderator
    draft.review(publish="", note=f"{MARKER}-rulebook")
    administrator.post(f"/people/{other.user.pk}/block", {"reason": f"{MARKER}-block"})


def remove(moderator, administrator):
    moderator.post(article("Summary").url("hide-revision", 2) + "?part=summary")
    hide_entry(moderator, revision__summary=f"{MARKER}-entry")
    hide_entry(moderator, reason=f"{MARKER}-reason")
    moderator.post(article("Renamed").url("hide-revision", 2) + "?part=title")
    moderator.post(article(f"{MARKER}-deleted").url("delete"))

    edit(moderator, "Text", "Cleaner.")
    url = article("Text").url("hide-revision", 2)
    moderator.post(url, {"also": moderator.get(url).context["form"]["also"].initial})

    replaced = article("Replaced")
    moderator.post(f"{WARMACHINE}/replace?find={MARKER}-replaced", {"seen": f"{replaced.pk}:2"})
    moderator.post(replaced.url("hide-revision", 2))

    hide_entry(moderator, reason__startswith=f"{MARKER}-rulebook")
    hide_entry(administrator, reason=f"{MARKER}-block")


def store_as_the_first_release_did(moderator):
    """It logged an approval's note, and quoted replaced text in the log and in summaries."""
    quoted = f"Replaced “{MARKER}-legacy” with “”"
    edit(moderator, "Legacy", "New.", summary=quoted)
    legacy = article("Legacy")
    entry = {"game": legacy.game, "actor": moderator.user, "actor_name": "moderator"}
    Change.objects.create(action="replace", subject="text in 1 article", reason=quoted, **entry)
    Change.objects.create(action="approve", article=legacy, reason=f"{MARKER}-legacy", **entry)
    migration = import_module("wiki.articles.migrations.0005_hide_replaced_text")
    migration.hide_summaries(apps, SimpleNamespace(connection=connection))
    assert article("Legacy").current.summary == quoted


def addresses(site):
    """Every route that answers a GET, for each article, revision, proposal, draft and person."""
    templates = [address for address, readers, *_ in ROUTES.values() if readers]
    urls = {template.format(**vars(site)) for template in templates}
    for each in Article.objects.filter(title__in=TITLES):
        values = vars(site) | {"page": each.get_absolute_url()}
        urls |= {template.format(**values) for template in templates if "{page}" in template}
        for number in range(1, each.next_revision_number):
            urls |= {each.url("revision", number), each.url("revert", number)}
            urls |= {f"{each.url('diff')}?{end}={number}" for end in ("from", "to")}
    for proposal in Revision.objects.filter(number=None):
        urls |= {proposal.get_absolute_url(), f"{WARMACHINE}/new?amend={proposal.pk}"}
        if proposal.article.title in TITLES:
            urls.add(f"{proposal.article.url('edit')}?amend={proposal.pk}")
    for draft in Draft.objects.filter(state=Draft.State.PUBLISHED):
        urls |= {draft.get_absolute_url(), f"{draft.get_absolute_url()}/review"}
    urls |= {user.get_absolute_url() for user in User.objects.all()}
    for path in ("/changes", "/changes.atom", "/log", "/watchlist"):
        urls |= {f"{path}?game=warmachine-mk3", f"{path}?page=2"}
    # A search's page repeats its query, so these ask for the start of the marker.
    for query in (MARKER[:-1], *TITLES):
        urls |= {f"/search?q={query}", f"/api/v1/search?q={query}"}
    urls |= {f"{WARMACHINE}/rulebooks/2", f"/api/v1{WARMACHINE}/articles?limit=500"}
    return sorted(urls)


def showing_the_marker(client, urls):
    found = []
    for url in urls:
        response = client.get(url, follow=True)
        assert response.status_code < 500, url
        assert response.status_code != 429, url
        if MARKER.encode() in response.getvalue().lower():
            found.append(url)
    return found


def test_what_was_hidden_or_deleted_shows_on_no_route(moderator, administrator):
    site = hostile_site(moderator, administrator)
    author = signed_in("vandal", Role.CONTRIBUTOR)
    outsider = signed_in("outsider", Role.MODERATOR)
    outsider.user.games.add(Game.objects.get(slug="wh40k-3e"))
    stranger = Client()
    plant(author, moderator, administrator)

    # This also warms the cache.
    before = showing_the_marker(stranger, addresses(site))
    assert {"/changes", "/changes.atom", "/log", "/sitemap.xml"} <= set(before)

    remove(moderator, administrator)
    store_as_the_first_release_did(moderator)
    urls = addresses(site)
    for client in (stranger, author, outsider):
        assert showing_the_marker(client, urls) == []
