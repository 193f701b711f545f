"""Models and abilities by name, in a widget that is sent as a browser with no scripts sends it."""

import json
import re
from dataclasses import asdict, replace
from urllib.parse import parse_qsl, urlencode

import pytest

from resolver.profiles import Profile, ProfileAbility, Variant
from tests.support.profiles import RIDERS, change, store
from tests.support.site import WARMACHINE, words, write
from tests.wiki.widgets.test_form import CHARGE, FRAGMENT, LANE, TABLE, fields_sent

pytestmark = pytest.mark.django_db
OGRE = Profile(
    "ogre",
    "Mère Ogre",
    stats={"move": "5", "melee_range": "1", "def": "11", "base_mm": "50"},
    abilities=(ProfileAbility("Pathfinder"),),
)


@pytest.fixture(autouse=True)
def _profiles(warmachine, settings):
    settings.CACHES_PAGES = False  # A cached page has no context.
    store(warmachine, RIDERS, OGRE)


class Page:
    """A widget's own page, whose form can be sent again."""

    def __init__(self, client, url):
        self.client = client
        self.path = url.partition("?")[0]
        self.response = client.get(url)
        self.widget = self.response.context["widget"]
        self.facts = dict(self.widget.state.facts)
        self.abilities = [text for key, text in self.widget.state.facts if key == "abilities"]

    def send(self, changes=(), press=None):
        changes = dict(changes)
        pairs = [(name, changes.pop(name, text)) for name, text in fields_sent(self.response.text)]
        pairs += changes.items()
        if press:
            button = rf'<button[^>]* name="([^"]*)"\s+value="([^"]*)"[^>]*>\s*{press}'
            pairs.append(re.search(button, self.response.text).groups())
        return Page(self.client, f"{self.path}?{urlencode(pairs)}")


@pytest.fixture
def at(client):
    return lambda query, path=CHARGE: Page(client, f"{path}?{query}")


def test_names_and_a_gap_settle_a_charge(at):
    names = {
        "_find.charger": "storm lances",
        "_find.target": "Houseguard Halberdiers",
        "_find.ability": "BOUNDLESS CHARGE",
    }
    page = at("").send({**names, "gap": "14"})
    assert (page.facts["spd"], page.facts["target_def"]) == ("8", "13")
    assert page.widget.verdict.headline.startswith("The charge succeeds")
    assert (page.widget.state.example, page.widget.verdict.unused) == ("", [])
    assert page.send().widget.state == page.widget.state
    assert page.send({"gap": "15.5"}).widget.verdict.headline.startswith("The charge fails")


def test_what_naming_a_charger_assumes_is_said_and_can_be_changed(at):
    page = at("charger=Storm+Lances&gap=9")
    assert "Assumed: Has Press Forward: yes." in words(page.response)
    refused = page.send(press="Has Press Forward").send({"has_order": "no"})
    assert "may not charge" in refused.widget.verdict.headline
    assert at("charger=ogre&gap=9").widget.verdict.taken_for_granted == []


def test_a_typed_number_overrules_the_profile_until_another_model_is_picked(at):
    assert at("charger=ogre&spd=2&gap=8").facts["spd"] == "2"
    page = at("charger=ogre&gap=8").send({"spd": "2"}).send({"gap": "7"})
    assert page.facts["spd"] == "2"
    assert page.send({"_find.charger": "Juggernaut"}).facts["spd"] == "4"


def test_a_model_takes_away_all_that_it_brought_and_no_more(at):
    page = at("charger=riders&gap=8&abilities=quicken&_else=Fog")
    other = page.send({"_find.charger": "mere ogre"})
    assert (other.abilities, other.widget.verdict.left_out) == (["quicken", "pathfinder"], ("Fog",))
    assert "mat" not in other.facts
    assert other.send(press="Remove Mère").facts == {"gap": "8", "abilities": "quicken"}


def test_a_permalink_keeps_its_verdict_when_the_profile_changes(at, warmachine, moderator):
    before = at("charger=ogre&gap=9").widget
    change(warmachine, "ogre", moderator.user, stats={"move": "2"}, abilities=RIDERS.abilities)
    after = at(before.permalinks.permalink).widget
    assert after.verdict.headline == before.verdict.headline
    assert after.state.facts == before.state.facts
    assert not after.permalinks.is_corrected


def test_an_ability_that_is_not_counted_is_named_and_the_answer_has_no_colour(at):
    widget = at("charger=riders&melee_range=2&gap=9").widget
    assert widget.verdict.headline.startswith("Leaving out Bog Surge: The charge succeeds")
    assert widget.verdict.tone == "open"
    assert at(widget.permalinks.permalink).widget.verdict.left_out == ("Bog Surge",)


def test_it_stays_named_while_either_side_has_it(at):
    page = at("charger=riders&target=riders&gap=9").send({"_find.charger": "ogre"})
    assert page.widget.verdict.left_out == ("Bog Surge",)


@pytest.mark.parametrize("key", ["abilities", "_find.ability"])
def test_an_ability_that_only_profiles_have_is_left_out_or_said_to_be_irrelevant(at, key):
    assert at(f"{LANE}&{key}=bog+surge").widget.verdict.left_out == ("Bog Surge",)
    page = at(f"{LANE}&{key}=night+eyes")
    assert page.widget.verdict.left_out == ()
    assert "Night Eyes does not bear on a charge." in words(page.response)


def test_an_unheard_of_ability_stays_left_out_when_another_is_added(at):
    page = at(LANE).send({"_find.ability": "Zzyzx"}).send({"_find.ability": "Quicken"})
    assert (page.abilities, page.widget.verdict.left_out) == (["quicken"], ("Zzyzx",))


def test_a_misspelt_name_is_a_question_and_never_a_guess(at):
    page = at(LANE).send({"_find.charger": "mere orge"}).send({"gap": "7"})
    assert (page.facts["spd"], page.widget.verdict.left_out) == ("6", ("mere orge",))
    assert ("_else", "mere orge") in parse_qsl(page.widget.permalinks.permalink)
    for answered in (page.send(press="Mère Ogre"), page.send({"_find.charger": "ogre"})):
        assert (answered.facts["spd"], answered.widget.verdict.left_out) == ("5", ())
    assert page.send(press="Forget it").widget.verdict.left_out == ()


def test_names_that_waited_for_the_network_all_take_effect(at):
    abilities = "_find.ability=Quicken&_pick.ability=charger:ghostly&_find.ability=Parry"
    page = at(f"{LANE}&{abilities}&_pick.charger=riders&_find.charger=ogre")
    assert set(page.abilities) == {"quicken", "ghostly", "parry", "pathfinder"}


def test_an_ability_that_works_on_either_side_asks_which(at):
    page = at(LANE).send({"_find.ability": "Crippling Grasp"})
    on_target = page.send(press="Crippling Grasp <small>on the target")
    assert (on_target.facts["target_abilities"], on_target.abilities) == ("crippling_grasp", [])


def test_a_weapon_is_chosen_and_not_guessed(at):
    page = at("charger=riders&gap=12.5&mat=9")
    assert "melee_range" in page.widget.verdict.answer.open_needs
    spear = page.send(press="Reed Spear")
    assert "succeeds" in spear.widget.verdict.headline
    knife = spear.send(press="Knife")
    assert "fails" in knife.widget.verdict.headline
    assert (knife.facts["p_plus_s"], knife.facts["mat"]) == ("8", "9")


def test_only_variants_that_differ_in_this_game_are_offered(at, warmachine):
    lines = (Variant("Mounted", {"move": "8"}), Variant("On foot", {"move": "4"}))
    store(
        warmachine, Profile("d", "Dragoon", stat_lines=lines, weapons=(Variant("A"), Variant("B")))
    )
    page = at("charger=Dragoon&gap=9")
    assert [label for label, _ in page.widget.pickers.models[0].choices] == ["Which stat line?"]
    assert page.send(press="On foot").facts["spd"] == "4"


def test_a_model_gives_its_base_to_the_table_or_says_that_it_has_none(at):
    page = at("", TABLE).send({"_find.charger": "ogre", "_find.target": "riders"})
    assert page.facts["table.charger.base_mm"] == "50"
    assert page.widget.verdict is not None
    assert "the profile of Marsh Riders lacks it: Base, in mm." in words(page.response)
    assert page.widget.verdict.left_out == ("Bog Surge", "the target’s true size")
    assert page.send({"_find.target": "ogre"}).widget.verdict.left_out == ()
    assert at("charger=ogre", TABLE).facts["table.charger.base_mm"] == "50"


def test_bases_and_the_gap_survive_the_way_to_the_table_and_back(at, client):
    table = Page(client, at("charger=ogre&target=ogre&gap=7").widget.verdict.table_offer.url)
    assert table.facts["table.charger.base_mm"] == table.facts["table.target.base_mm"] == "50"
    back = Page(client, table.widget.details.measurements.typed_url)
    assert (back.facts["base_mm"], float(back.facts["gap"])) == ("50", pytest.approx(7, abs=0.01))


def test_a_condition_is_in_the_form_only_when_it_matters(at):
    close = at("spd=6&melee_range=1&gap=14&abilities=fleet")
    assert close.widget.verdict.headline.startswith("The charge fails")
    assert 'name="conditions.' not in close.response.text
    page = close.send({"gap": "11"})
    (path,) = page.widget.verdict.answer.open_needs
    assert f'name="{path}"' in page.response.text
    assert page.send({path: "yes"}).widget.verdict.headline.startswith("The charge succeeds")


def test_a_condition_is_asked_again_of_another_model(at):
    page = at("charger=ogre&target=ogre&gap=11&abilities=bloodthirst")
    (path,) = page.widget.verdict.answer.open_needs
    answered = page.send({path: "yes"})
    assert "succeeds" in answered.widget.verdict.headline
    assert answered.send({"_find.target": "Juggernaut"}).widget.verdict.answer.open_needs == (path,)


def test_whether_a_warjack_can_pay_is_asked_alone_and_again_of_the_next(at):
    page = at("charger=Juggernaut&gap=7")
    assert [[each.path for each in block.controls] for block in page.widget.form.blocks] == [
        ["can_pay"]
    ]
    paid = page.send({"can_pay": "yes"})
    assert "succeeds" in paid.widget.verdict.headline
    assert paid.send({"_find.charger": "Ironclad"}).widget.verdict.answer.open_needs == ("can_pay",)


def test_a_condition_is_not_called_idle_while_the_answer_waits_for_something_else(at):
    assert at("charger=Griffon&gap=12").widget.verdict.passed_over == []


def test_an_added_ability_outlasts_a_model_that_has_it_too(at):
    page = at(f"{LANE}&abilities=pathfinder").send({"_find.charger": "ogre"})
    assert page.send({"_find.charger": "Juggernaut"}).abilities == ["pathfinder"]


def test_what_a_model_brought_goes_with_it_though_its_profile_has_changed(
    at, warmachine, moderator
):
    change(warmachine, "ogre", moderator.user, abilities=(*OGRE.abilities, ProfileAbility("Hex")))
    link = at("charger=ogre&gap=9").widget.permalinks.permalink
    change(warmachine, "ogre", moderator.user, abilities=())
    page = at(link).send({"_find.charger": "Juggernaut"})
    assert (page.abilities, page.widget.verdict.left_out) == ([], ())


def test_an_examples_spell_stays_on_the_model_that_is_picked(client):
    example = Page(client, f"{WARMACHINE}/abilities/boundless_charge")
    page = example.send({"_find.charger": "ogre"})
    assert page.abilities == ["boundless_charge", "pathfinder"]


@pytest.mark.parametrize("first", [{}, {"_find.target": "riders"}, {"gap": "4"}])
def test_an_examples_own_abilities_do_not_pass_to_the_model_that_is_picked(at, first):
    page = at("", f"{WARMACHINE}/resolve/assault").send(first)
    assert page.abilities == ["assault"]
    assert page.send({"_find.charger": "ogre"}).abilities == ["pathfinder"]


def test_an_ability_goes_to_the_side_on_which_it_is_not_counted(at):
    page = at(LANE).send({"_find.ability": "Admonition"})
    assert page.facts["target_abilities"] == "admonition"
    assert page.widget.verdict.left_out == ("Admonition",)


def test_a_models_spell_is_offered_or_else_named_as_not_counted(at, warmachine):
    spells = (ProfileAbility("Boundless Charge"), ProfileAbility("Pillar of Salt"))
    store(warmachine, replace(OGRE, id="witch", name="Witch", abilities=spells))
    page = at("charger=witch&gap=11")
    assert page.widget.verdict.headline.startswith("Leaving out Pillar of Salt: The charge fails")
    cast = page.send(press="Boundless Charge")
    assert "The charge succeeds" in cast.widget.verdict.headline
    assert cast.widget.pickers.models[0].offers == []


def test_a_model_with_many_odd_names_still_gets_a_verdict(at, warmachine):
    odd = tuple(ProfileAbility(f"Hex\N{SOFT HYPHEN} {number}") for number in range(50))
    store(warmachine, replace(OGRE, id="witch", name="Witch", abilities=odd))
    assert at("charger=witch&gap=5").widget.verdict.left_out[-1] == "Hex 49"


def test_a_unit_of_the_players_army_needs_no_profile_and_stays_out_of_links(at):
    unit = json.dumps(asdict(replace(OGRE, id="1", name="<i>Mine", stats={"move": "9"})))
    page = at(urlencode({"gap": "5", "_pick.charger": "army:1", "_unit": unit})).send()
    assert (page.facts["spd"], page.abilities) == ("9", ["pathfinder"])
    assert "<i>Mine" not in page.response.text
    assert "_unit" not in page.widget.permalinks.permalink
    assert at(page.widget.permalinks.permalink).widget.pickers.models[0].name == "<i>Mine"


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("charger=Mere+Orge", "There is no profile called “Mere Orge”. Did you mean “Mère Ogre”?"),
        ("_pick.target=gone|Ghost", "“Ghost” is no longer there."),
        ("_pick.charger=army:1|Mine&_unit={", "“Mine” is no longer there."),
    ],
)
def test_a_model_that_cannot_be_found_gives_no_verdict(at, query, message):
    page = at(f"{LANE}&{query}")
    assert page.widget.verdict is None
    assert message in words(page.response)


@pytest.mark.parametrize(
    ("picker", "typed", "name"),
    [
        ("charger", "MERE", "Mère Ogre"),
        ("target", "marhs", "Marsh Riders"),
        ("ability", "quik", "Quicken"),
    ],
)
def test_a_type_ahead_forgives_case_accents_and_a_typo(client, picker, typed, name):
    reply = client.get(CHARGE, {"_suggest": picker, "_typed": typed}, headers=FRAGMENT)
    assert name in words(reply)


def test_an_article_takes_profiles_in_its_embed_and_its_address(client, moderator, settings):
    settings.CACHES_PAGES = True
    url = write(moderator, "Ogres", "{{resolver charge charger='Mère Ogre' target=riders gap=9}}")
    assert "Leaving out Bog Surge: The charge succeeds" in words(client.get(url))
    for name, spd in (("Storm Lances", 8), ("Juggernaut", 4)):
        for path in (url, f"{CHARGE}/embed"):
            assert ("spd", str(spd)) in fields_sent(client.get(path, {"charger": name}).text)


def test_a_game_with_no_abilities_has_no_pickers(client):
    assert "_find." in client.get(f"{WARMACHINE}/resolve/charge").text
    assert "_find." not in client.get("/games/wh40k-3e/resolve/charge").text


def test_a_number_typed_while_a_pick_waited_is_kept(at):
    waiting = {"_find.charger": "Mère Ogre", "spd": "7", "melee_range": "2", "_keep.charger": "spd"}
    page = at("gap=9").send(waiting)
    assert (page.facts["spd"], page.facts["melee_range"]) == ("7", "1")


def test_the_examples_gap_is_pointed_out_beside_a_picked_model_until_it_is_changed(at):
    picked = at("").send({"_find.charger": "Mère Ogre"})
    assert "Still from the example: Gap." in words(picked.response)
    assert "Still from the example: Gap." in words(picked.send({"spd": "4"}).response)
    assert "the example" not in words(picked.send({"gap": "3"}).response)


def test_opening_the_table_says_which_model_has_no_base_size(at, client):
    lane = at("gap=9&charger=ogre&target=houseguard-halberdiers&_open=nearest")
    table = Page(client, lane.widget.verdict.table_offer.url)
    assert table.widget.state.left_out == (*lane.widget.state.left_out, "the target’s true size")
    assert "the target’s true size" not in table.send({"_find.target": "Mère Ogre"}).widget.summary


def test_a_weapons_ability_that_does_nothing_for_a_target_is_not_named(at, warmachine):
    weapons = (Variant("Lance", {}, (ProfileAbility("Brutal Charge"),)), Variant("Sword"))
    store(warmachine, replace(OGRE, id="knight", name="Knight", weapons=weapons))
    assert "Brutal Charge" in at("gap=9&charger=knight").widget.state.left_out
    assert at("gap=9&target=knight").widget.state.left_out == ()
