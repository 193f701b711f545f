"""A change invalidates every cached page that it alters, and no other game's."""

import pytest
from django.db import connection, transaction
from django.test import Client, override_settings
from django.test.utils import CaptureQueriesContext

from tests.support.drafts import Drafting
from tests.support.routes import ROUTES, hostile_site
from tests.support.site import WARMACHINE, article, edit, write
from wiki.articles.models import Game
from wiki.caching.stamps import game_scope, read_stamp
from wiki.transfer.games.load import import_game
from wiki.transfer.games.read import read_folder
from wiki.views.caching.page_cache import GAME_ROUTES, SCOPES_OF_SITE_ROUTES

CHARGES = f"{WARMACHINE}/articles/charges"
TENTH, ELEVENTH = "/games/wh40k-10e", "/games/wh40k-11e"
pytestmark = pytest.mark.django_db


def is_cached(path):
    with CaptureQueriesContext(connection) as queries:
        assert Client().get(path).status_code == 200
    return len(queries) == 1


def fresh(path):
    with override_settings(CACHES_PAGES=False):
        return Client().get(path).content


def stamps():
    return {game.slug: read_stamp(game_scope(game.slug)) for game in Game.objects.all()}


def test_no_form_leaves_a_stale_page_and_only_these_invalidate_anything(moderator, administrator):
    site = hostile_site(moderator, administrator)
    scopes = dict.fromkeys(GAME_ROUTES, game_scope("warmachine-mk3")) | SCOPES_OF_SITE_ROUTES
    paths = {ROUTES[name][0].format(**vars(site)): scope for name, scope in scopes.items()}
    pages = {path: (read_stamp(scope), fresh(path)) for path, scope in paths.items()}
    before, invalidated = stamps(), {}
    for name, (address, _, *posting) in ROUTES.items():
        if not posting or posting[1] is None:
            continue
        form = posting[1]() if callable(posting[1]) else posting[1]
        with transaction.atomic():
            client = Client()
            client.force_login(administrator.user, "django.contrib.auth.backends.ModelBackend")
            client.post(address.format(**vars(site)), form)
            for path, (stamp, content) in pages.items():
                assert read_stamp(paths[path]) != stamp or fresh(path) == content, (name, path)
            after = stamps()
            transaction.set_rollback(True)
        if games := {slug for slug in before if after[slug] != before[slug]}:
            invalidated[name] = games
    own_game = ["edit", "revert", "rename", "protect", "delete", "restore", "create", "proposal"]
    own_game += ["game-settings", "shorthand"]
    expected = {name: {"warmachine-mk3"} for name in own_game} | {"settings": set(before)}
    expected["game-settings"] = {"warmachine-mk3", "warmachine-mk4"}  # They are one family.
    assert invalidated == expected


def test_what_changes_no_public_page_leaves_the_cache_alone(contributor, administrator):
    settings_form = {"name": "Named", "home_heading": "Heading", "is_open": "on"}
    administrator.post("/settings", settings_form)
    administrator.post(f"{WARMACHINE}/settings", {"name": "Warmachine"})
    assert [is_cached(path) for path in (CHARGES, CHARGES, "/", "/")] == [False, True] * 2
    replies = [
        edit(contributor, "Charges", "A pending proposal."),
        contributor.post(f"{CHARGES}/discussion", {"body": "A comment."}),
        edit(administrator, "Charges", article("Charges").body, lead=article("Charges").lead),
        administrator.post("/settings", settings_form),
        administrator.post(f"{WARMACHINE}/settings", {"name": "Warmachine"}),
        administrator.post(f"{CHARGES}/protect", {"undo": ""}),
    ]
    assert [reply.status_code for reply in replies] == [302] * 6
    assert is_cached(CHARGES)
    assert is_cached("/")


def test_an_edit_invalidates_its_own_game_and_not_its_family(administrator):
    paths = [CHARGES, TENTH, ELEVENTH]
    for path in paths:
        Client().get(path)
    administrator.post(f"{TENTH}/new", {"title": "New", "kind": "guide", "body": "Text."})
    assert [is_cached(path) for path in paths] == [True, False, True]


@pytest.mark.parametrize("change", ["rename", "leave", "publish"])
def test_a_widget_follows_the_edition_that_it_is_compared_with(administrator, change):
    path = f"{TENTH}/resolve/charge?_open=editions"
    before = Client().get(path).content
    Client().get(CHARGES)
    eleventh = Game.objects.get(slug="wh40k-11e")
    if change == "publish":
        draft = Drafting(administrator, ELEVENTH)
        draft.text(lambda text: text.replace("It needs", "It must roll"))
        draft.publish()
    elif change == "rename":
        administrator.post(f"{ELEVENTH}/settings", {"name": "Renamed", "family": eleventh.family})
    else:
        administrator.post(f"{ELEVENTH}/settings", {"name": eleventh.name})
    assert Client().get(path).content == fresh(path) != before
    assert is_cached(CHARGES)


def test_importing_a_folder_that_changes_nothing_invalidates_nothing(settings):
    before = stamps()
    import_game(read_folder(settings.STARTER_DIR / "wh40k-10e"), "Again")
    assert stamps() == before


def test_hiding_the_last_revision_with_a_title_shows_on_pages_that_link_to_it(administrator):
    page = write(administrator, "Abuse", "Text.")
    linking = write(administrator, "Linking", "[[Abuse]]")
    page = administrator.post(f"{page}/rename", {"title": "Polite"}).url
    assert "not written yet" not in Client().get(linking).text
    administrator.post(f"{page}/revisions/1/hide")
    assert "not written yet" in Client().get(linking).text


def test_the_feed_shows_a_comment_at_once(client, contributor):
    assert "commented on" not in client.get("/changes.atom").text
    contributor.post(f"{CHARGES}/discussion", {"body": "A comment."})
    assert "commented on" in client.get("/changes.atom").text
