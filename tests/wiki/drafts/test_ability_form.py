import pytest

from tests.support.drafts import Drafting
from tests.support.site import WARMACHINE, words
from wiki.drafts.forms.abilities import AbilityForm

pytestmark = pytest.mark.django_db

ADD = f"{WARMACHINE}/add-ability"
TAIL_WIND = {
    "name": "Tail Wind",
    "effect1-kind": "move_bonus",
    "effect1-amount": "+2",
    "effect2-kind": "+grants",
    "effect2-grants": "pathfinder",
    "ruling_text": "It speeds a charge.",
    "ruling_source": "The club’s sheet",
}


def values_of(form):
    """What a browser would send for a form that nobody has touched."""
    fields = [*form, *(field for row in form.rows for field in row)]
    return {field.html_name: field.value() for field in fields if field.value()} | {
        row["kind"].html_name: row["kind"].value() or "" for row in form.rows
    }


def change(client, id, page=None, **changes):
    url = f"{WARMACHINE}/abilities/{id}/edit"
    form = (page or client.get(url)).context["form"]
    return client.post(url, values_of(form) | changes, follow=True)


def publish(client, review):
    context = review.context
    form = {name: context[name] for name in ("seen", "rulings")}
    form |= {"version": context["draft"].version, "publish": "", "note": "A change."}
    page = client.post(review.wsgi_request.path, form, follow=True)
    assert "is published" in words(page)
    return page


def saved(review, id):
    return review.context["draft"].data["abilities"][id]


@pytest.mark.parametrize(
    ("typed", "stored"), [("+2", "2"), ('2"', "2"), ("−2", "-2"), ("1½", "1.5")]
)
def test_an_amount_is_read_as_players_type_it(moderator, typed, stored):
    review = moderator.post(ADD, TAIL_WIND | {"effect1-amount": typed}, follow=True)
    assert saved(review, "tail_wind") == {
        "name": "Tail Wind",
        "effects": [{"kind": "move_bonus", "amount": stored}, {"grants": "pathfinder"}],
        "cites": ["what-tail-wind-does"],
    }


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"effect1-amount": ""}, "needs an amount"),
        ({"effect1-amount": "far"}, "is not a distance"),
        ({"effect1-kind": "charges_free"}, "takes no amount"),
        ({"effect1-kind": ""}, "Choose an effect"),
        ({"effect2-grants": "Pathfindr"}, "Did you mean “Pathfinder”?"),
        ({"name": "PARRY"}, "already an ability called “Parry”"),
        ({"name": "!?"}, "no letter or digit"),
        ({"spellings": "Ghostly"}, "already means “Ghostly”"),
        ({"irrelevant": True}, "bears on one"),
        ({"ruling_source": ""}, "Say where"),
    ],
)
def test_an_error_is_named_and_loses_nothing(moderator, warmachine, changes, message):
    rulings = warmachine.rulings.count()
    page = moderator.post(ADD, TAIL_WIND | changes)
    assert message in words(page)
    typed = {name: value for name, value in (TAIL_WIND | changes).items() if value}
    assert typed.items() <= values_of(page.context["form"]).items()
    assert (warmachine.rulings.count(), warmachine.drafts.count()) == (rulings, 0)


def test_sending_it_twice_writes_one_ability_and_one_ruling(moderator, warmachine):
    moderator.post(ADD, TAIL_WIND)
    assert "already an ability" in words(moderator.post(ADD, TAIL_WIND))
    assert warmachine.rulings.filter(key__startswith="what-tail-wind").count() == 1


def test_more_rows_keep_what_was_typed_and_save_nothing(moderator, warmachine):
    page = moderator.post(ADD, {"effect3-kind": "move_bonus", "more": ""})
    rows = page.context["form"].rows
    assert (len(rows), rows[2]["kind"].value()) == (6, "move_bonus")
    assert "Nothing has been saved" not in words(page)
    assert not warmachine.drafts.exists()


def test_a_name_in_the_address_is_filled_in_or_leads_to_its_ability(moderator):
    assert 'value="Tail Wind"' in moderator.get(ADD, {"name": "Tail Wind"}).text
    assert moderator.get(ADD, {"name": "set defence"}).url.endswith("/abilities/set_defense/edit")


def test_every_starter_ability_passes_through_the_form_unchanged(warmachine):
    document = warmachine.rulebooks.first().data
    for id, item in document["abilities"].items():
        shown = AbilityForm(warmachine, document, id, None, may_write_rulings=True)
        form = AbilityForm(warmachine, document, id, values_of(shown), may_write_rulings=True)
        assert form.is_valid(), (id, form.errors)
        assert form.build_entry().item == item


def test_a_renamed_ability_keeps_its_id_and_its_old_name(moderator):
    item = saved(change(moderator, "parry", name="Deflect"), "parry")
    assert (item["name"], item["spellings"]) == ("Deflect", ["Parry"])


def test_abilities_cannot_grant_each_other(moderator):
    moderator.post(ADD, TAIL_WIND)
    page = change(moderator, "pathfinder", **{"effect3-grants": "Tail Wind"})
    assert "in a circle" in words(page)


def test_a_form_that_was_open_does_not_overwrite_a_change_unseen(moderator, administrator):
    opened = moderator.get(f"{WARMACHINE}/abilities/parry/edit")
    publish(administrator, change(administrator, "parry", note="Theirs."))
    refused = change(moderator, "parry", opened, note="Mine.")
    assert "changed while you had it open" in words(refused)
    assert saved(change(moderator, "parry", refused), "parry")["note"] == "Mine."


def test_a_contributor_picks_a_ruling_and_cannot_write_one(contributor):
    assert "needs a ruling" in words(contributor.post(ADD, TAIL_WIND))
    review = contributor.post(ADD, TAIL_WIND | {"cite": "pathfinder"}, follow=True)
    assert saved(review, "tail_wind")["cites"] == ["pathfinder"]
    assert "Propose it" in words(review)


def test_a_game_without_kinds_of_effect_says_what_to_do(administrator):
    page = administrator.get("/games/horus-heresy-2e/add-ability")
    assert "add a kind of effect" in words(page)
    assert "Save and review" not in words(page)


def test_an_error_in_an_ability_links_to_its_form(moderator):
    draft = Drafting(moderator)
    draft.item("effects", "evades_strikes", remove="")
    links = [url for _, _, url in draft.get().context["problems"] if url.endswith("name=parry")]
    assert "evades_strikes" in words(moderator.get(links[0]))
