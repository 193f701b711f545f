import pytest

from tests.support.site import words
from tests.wiki.editions.games import (
    copy,
    is_offered,
    publish_errata,
    publish_rules,
    reach,
    rule,
    take,
)
from wiki.rulebooks.models import InheritedRuling, Parentage


@pytest.fixture
def orphan(edition):
    """A copy as earlier releases made it."""
    Parentage.objects.all().delete()
    InheritedRuling.objects.all().delete()
    return edition


def name_parent(client, game, parent):
    form = {"name": game.name, "parent": parent.pk if parent else ""}
    return client.post(f"/games/{game.slug}/settings", form)


def test_an_older_copy_takes_what_its_parent_has_published_since(moderator, parent, orphan):
    publish_rules(orphan, rule("house", "arriving", add="1"))
    publish_errata(parent)
    assert not is_offered(moderator, orphan)
    name_parent(moderator, orphan, parent)
    take(moderator, orphan).publish()
    assert (reach(orphan), orphan.rulings.count()) == (9, 3)


def test_a_game_that_it_was_not_copied_from_is_refused(moderator, warmachine, parent, orphan):
    for game, other in [(orphan, warmachine), (parent, orphan)]:
        assert "could not be told" in words(name_parent(moderator, game, other))


def test_a_game_cannot_descend_from_itself(moderator, parent, edition):
    third = copy(moderator, edition, "third")
    publish_rules(parent)
    assert "Third itself comes from this game" in words(name_parent(moderator, parent, third))


def test_the_form_keeps_the_parent_unless_it_is_cleared(moderator, parent, edition):
    publish_errata(parent)
    page = moderator.get("/games/second/settings")
    form = {field.name: field.value() or "" for field in page.context["form"]}
    assert moderator.post("/games/second/settings", form | {"name": "New"}).status_code == 302
    draft = take(moderator, edition)
    assert "Publish or close it first" in words(name_parent(moderator, edition, None))
    moderator.post(draft.url)
    name_parent(moderator, edition, None)
    assert not is_offered(moderator, edition)
