"""What the impact review says of new, changed and removed abilities."""

import pytest

from tests.support.drafts import Drafting
from tests.support.site import WARMACHINE, words
from tests.wiki.drafts.test_ability_form import ADD, TAIL_WIND, change, publish
from wiki.drafts.abilities import AbilityEntry, save_abilities

pytestmark = pytest.mark.django_db


def tried(review, id):
    return next(each for each in review.context["impact"].abilities if each.ability.id == id)


def changes_of(ability):
    return [change for effect in ability.effects for change in effect.situation.changes]


def test_each_effect_of_a_new_ability_is_shown_changing_a_verdict(moderator):
    form = TAIL_WIND | {"condition": "the wind is behind it"}
    review = moderator.post(ADD, form, follow=True)
    ability = tried(review, "tail_wind")
    assert ability.is_new
    assert len(ability.effects) > 1  # Its own, and those of the ability that it grants.
    assert all(change.before != change.after for change in changes_of(ability))
    assert "if the wind is behind it" in words(review)

    found = ability.effects[0].situation
    assert "Abilities: Tail Wind" in found.situation.words
    assert found.because in words(moderator.get(found.situation.url))


def test_a_changed_amount_is_tried_in_every_ability_that_grants_it(moderator):
    review = change(moderator, "boundless_charge", **{"effect2-amount": "3"})
    for id in ("boundless_charge", "bond_boundless_charge"):
        assert not tried(review, id).is_new
        assert changes_of(tried(review, id))


def test_an_added_condition_is_tried_with_the_answer_no(moderator):
    publish(moderator, moderator.post(ADD, TAIL_WIND, follow=True))
    review = change(moderator, "tail_wind", condition="it is windy")
    assert changes_of(tried(review, "tail_wind"))


def test_an_ability_with_no_effects_is_said_to_be_not_counted(moderator):
    assert "name it as not counted" in words(moderator.post(ADD, {"name": "Fog"}, follow=True))


def test_a_change_that_is_not_to_an_effect_is_said_too(moderator):
    review = change(moderator, "parry", affects="others", not_counted_on=["target"], note="Odd.")
    assert "It affects others" in words(review)
    assert "not counted on the target" in words(review)


def test_an_effect_that_no_rule_reads_is_pointed_out(moderator):
    Drafting(moderator).item(
        "effects", name="glows", label="Glows", type="yes_no", says="{ability} glows."
    )
    form = {"name": "Lantern", "effect1-kind": "glows", "cite": "pathfinder"}
    assert "No rule reads it" in words(moderator.post(ADD, form, follow=True))


def test_removing_an_ability_is_warned_of(moderator):
    publish(moderator, moderator.post(ADD, TAIL_WIND, follow=True))
    assert "are removed: Tail Wind" in words(change(moderator, "tail_wind", remove="yes"))


def test_an_ability_whose_ruling_is_superseded_can_be_carried_to_the_successor(moderator):
    publish(moderator, moderator.post(ADD, TAIL_WIND, follow=True))
    ruling = {"title": "Winds", "id": "winds", "authority": "errata", "source": "S", "body": "B"}
    moderator.post(f"{WARMACHINE}/new?kind=ruling&supersedes=what-tail-wind-does", ruling)
    assert "To check" in words(moderator.get(f"{WARMACHINE}/rules"))
    draft = Drafting(moderator)
    assert "The ability “Tail Wind”" in words(draft.get("/review"))
    review = draft.review(carry="abilities/tail_wind winds")
    assert "winds" in review.context["draft"].data["abilities"]["tail_wind"]["cites"]
    assert review.context["impact"].abilities == []


def test_a_bulk_change_lists_every_ability_and_tries_each_kind(moderator, warmachine):
    effects = [[{"kind": "move_bonus", "amount": "1"}]] * 40 + [[{"kind": "charges_free"}]]
    entries = []
    for number, each in enumerate(effects):
        entries.append(AbilityEntry({"name": f"Wind {number}", "effects": each, "cites": ["drag"]}))
    draft = save_abilities(warmachine, moderator.user, entries).draft
    review = moderator.get(f"{draft.get_absolute_url()}/review")
    assert "Wind 39 New Adds to the charge move: 1″. Effects that are shown above" in words(review)
    assert changes_of(tried(review, "wind_40"))
