"""Writing a draft's items in rows, with no expression typed."""

import pytest

from tests.support.drafts import Drafting
from tests.support.live_forms import LiveForm
from tests.support.site import WARMACHINE, words
from wiki.articles.models import Ruling
from wiki.drafts.documents import items_by_name

GAME = "/games/wh40k-11e"
pytestmark = pytest.mark.django_db

NO_SHOT = {"Then": "Assault shot", "Its value: value": "no"}


@pytest.fixture
def draft(administrator):
    return Drafting(administrator, GAME)


def open_form(draft, section, name=None):
    return LiveForm(draft.client, draft.get(f"/{section}/edit", **({"name": name} if name else {})))


def saved(page, section):
    return items_by_name(page.context["draft"].data, section)


def new_rule(draft, answers):
    form = open_form(draft, "rules").fill({"Because": "It is tired.", **answers})
    form.control("Rulings: 1").value = "within-12"
    return form


def test_a_rule_is_built_from_rows_and_named_for_its_sentence(draft):
    rows = {
        "When: row 1": "Gap",
        "When: row 1, test": "is at least",
        "When: row 1, value": "9 1/2″",
        "When: row 2": "Re-roll",
        "When: row 3": "Vehicle",
        "When: row 3, and or or": "or",
        "When: row 3, value": "A Walker",
        "Then": "May charge",
        "Its value: value": "no",
    }
    assert saved(new_rule(draft, rows).send(), "rules")["it-is-tired"] == {
        "id": "it-is-tired",
        "when": "gap >= 9.5 and (reroll or vehicle == 'walker')",
        "finding": "may_charge",
        "then": "no",
        "because": "It is tired.",
        "cites": ["within-12"],
    }


def test_typing_the_expression_changes_the_rows_and_the_rows_change_it_back(draft):
    form = open_form(draft, "rules", "too-far-to-declare").set("When", 'gap > 10" or engaged')
    assert (form.shown("When: row 1, value"), form.shown("When: row 2, and or or")) == ("10", "or")
    form.set("When: row 1", "(take this row out)")
    assert saved(form.send(), "rules")["too-far-to-declare"]["when"] == "engaged"


@pytest.mark.parametrize(
    ("typed", "message"), [("", "Fill this in."), ("far", "is not a distance")]
)
def test_an_unfinished_row_is_refused_and_kept(draft, typed, message):
    form = open_form(draft, "rules", "too-far-to-declare").set("When: row 1, value", typed)
    assert message not in words(form.page)
    page = form.send()
    assert message in words(page)
    assert LiveForm(draft.client, page).shown("When: row 1") == "The direct distance"
    assert saved(page, "rules")["too-far-to-declare"]["when"] == "direct_distance > 12"


def test_a_row_whose_fact_was_removed_meanwhile_is_not_dropped_in_silence(draft):
    form = open_form(draft, "rules", "engaged-with-another").set("When: row 2", "Re-roll")
    draft.item("facts", "reroll", remove="")
    assert "The draft no longer has this" in words(form.send())


def test_a_refreshed_form_still_notices_that_the_draft_has_changed(draft):
    form = open_form(draft, "rules", "advanced")
    draft.item("rules", "advanced", because="Theirs.")
    assert "changed elsewhere" in words(form.set("Because", "Mine.").send())


def test_a_rule_about_an_ability_counts_it_when_another_grants_it(draft, client):
    rows = {"When: row 1": "The charger", "When: row 1, value": "lance"}
    new_rule(draft, {**rows, "Then": "May charge", "Its value: value": "no"}).send()
    review = draft.get("/review")
    draft.publish(draft.review(example=[each.name for each in review.context["impact"].failing]))
    body = {"situation": {"gap": 7, "abilities": ["Shock Assault"]}}
    reply = client.post(f"/api/v1{GAME}/resolve", body, content_type="application/json").json()
    assert reply["findings"]["may_charge"]["value"] is False


def test_an_ability_that_is_not_known_is_pointed_out_and_then_added(draft):
    rows = {"When: row 1": "The target", "When: row 1, value": "Red Thurst"}
    form = new_rule(draft, {**rows, "Then": "May charge", "Its value: value": "no"})
    assert "Saving adds it. Did you mean “Red Thirst”?" in words(form.press(refresh="check").page)
    page = form.send()
    assert saved(page, "abilities")["red_thurst"]["effects"] == [{"kind": "target_has_red_thurst"}]
    assert LiveForm(draft.client, page).shown("When: row 1, value") == "Red Thurst"


CLASHING = {"When: row 1": "Re-roll", "Then": "May charge", "Its value: value": "yes"}


def test_either_answer_to_a_clash_writes_the_override(draft):
    form = new_rule(draft, CLASHING).press(refresh="check")
    assert "This disagrees with “It has Advanced this turn.”" in words(form.page)
    form.press(wins_over="advanced").press(gives_way_to="fell-back")
    assert "disagrees with “It has Advanced" not in words(form.page)
    assert "disagrees with “It has Fallen" not in words(form.page)
    rules = saved(form.send(), "rules")
    assert rules["it-is-tired"]["overrides"] == ["advanced"]
    assert rules["fell-back"]["overrides"] == ["it-is-tired"]

    form = open_form(draft, "rules", "it-is-tired").set("It gives way to: 1", "(take this out)")
    assert "overrides" not in saved(form.send(), "rules")["fell-back"]


def test_a_clash_is_asked_about_before_the_review_but_may_be_left(draft):
    page = new_rule(draft, CLASHING).send(review="")
    assert "Which wins?" in words(page)
    assert "it-is-tired" in saved(page, "rules")
    assert LiveForm(draft.client, page).send(review="").wsgi_request.path.endswith("/review")


def test_a_rule_that_can_never_apply_is_pointed_out(draft):
    form = open_form(draft, "rules", "advanced").set("When", "gap > 5 and gap < 4")
    assert "No situation was found in which it applies" in words(form.press(refresh="check").page)


def test_a_group_is_asked_about_once(moderator):
    form = open_form(Drafting(moderator), "rules").fill(
        {"When: row 1": "Gap", "When: row 1, value": "5", **NO_SHOT}
    )
    assert words(form.press(refresh="check").page).count("Which wins?") == 1
    said = words(form.press(wins_over="gets-the-shot").page)
    assert "Which wins?" not in said
    assert "Assault shot: Yes → No" in said


def test_a_ruling_is_written_with_its_rule_or_not_at_all(draft):
    form = open_form(draft, "rules", "advanced")
    form.fill({"Or write a ruling": "Runners rest. They must.", "Its source": "Invented."})
    draft.item("rules", "fell-back", because="Meanwhile.")
    refused = form.send()
    assert not Ruling.objects.filter(key="runners-rest").exists()
    page = LiveForm(draft.client, refused).send()
    assert saved(page, "rules")["advanced"]["cites"][-1] == "runners-rest"
    assert Ruling.objects.get(key="runners-rest").source == "Invented."


def test_a_contributor_cannot_write_a_ruling_in_a_rule(contributor):
    draft = Drafting(contributor, WARMACHINE)
    draft.item("rules", "falls-short", ruling_text="Mine", ruling_source="Me")
    assert not Ruling.objects.filter(key="mine").exists()


def test_a_fact_shows_only_the_fields_that_its_type_takes(draft):
    form = open_form(draft, "facts").fill({"Label": "Class", "Type": "A distance", "Least": "2"})
    assert "Choices" not in form.labels()
    form.fill({"Type": "One of some choices", "Choices": "On foot\n2 wheels"})
    assert "Least" not in form.labels()
    form.set("Assumed value: value", "On foot")
    assert saved(form.send(), "facts")["fact_class"] == {
        "label": "Class",
        "type": "choice",
        "choices": {"on_foot": "On foot", "choice_2_wheels": "2 wheels"},
        "assume": "on_foot",
    }


def test_charts_are_added_moved_and_taken_out(draft):
    form = open_form(draft, "questions", "charge").fill(
        {
            "Chart 3: title": "By modifier",
            "Chart 3: a bar for each": "Charge modifier",
            "Chart 3: shows: value": "Chance of the charge, before the roll",
            "Chart 3: from": "-2",
            "Chart 3: to": "2",
        }
    )
    page = form.press(raise_entry="charts.2").press(drop_entry="charts.0").send()
    charts = saved(page, "questions")["charge"]["charts"]
    assert [chart["title"] for chart in charts] == ["By modifier", "Chance by distance"]
    assert "By modifier" in words(draft.get("/try/charge", gap=7))


def test_a_step_is_put_in_its_place_and_renames_are_followed(draft):
    form = open_form(draft, "steps").fill({"Label": "React", "Move it in front of": "Roll"})
    assert list(saved(form.send(), "steps")) == ["declare", "overwatch", "react", "roll", "fight"]
    draft.item("steps", "roll", name="dice")
    page = draft.item("lanes", "charge", name="run-up")
    assert saved(page, "findings")["roll_needed"]["step"] == "dice"
    assert saved(page, "questions")["charge"]["lane"] == "run-up"
    assert draft.get().context["problems"] == []


def test_renaming_a_fact_is_not_thrown_by_inch_marks(draft):
    draft.item("rules", "advanced", when='gap > 3" and gap < 5"')
    page = draft.item("facts", "gap", name="distance")
    assert saved(page, "rules")["advanced"]["when"] == 'distance > 3" and distance < 5"'


def test_a_second_tab_takes_the_first_tabs_change_and_keeps_its_own(draft):
    form = open_form(draft, "rules", "engaged-with-another").set("Because", "Mine.")
    open_form(draft, "rules", "engaged-with-another").set("When: row 2", "Re-roll").send()
    refused = form.send()
    assert "“When” now shows that change." in words(refused)
    rule = saved(LiveForm(draft.client, refused).send(), "rules")["engaged-with-another"]
    assert (rule["when"], rule["because"]) == ("engaged and reroll", "Mine.")


def test_a_clash_names_the_other_rules_that_winning_it_would_beat(moderator):
    rows = {"When: row 1": "Gap", "When: row 1, value": "5"}
    form = open_form(Drafting(moderator), "rules")
    form.fill({**rows, "Then": "Cost to charge", "Its value: value": "1 focus"})
    clashes = form.press(refresh="check").page.context["check"].clashes
    assert any("warbeast" in because for clash in clashes for because in clash.also_beaten)


def test_an_unchanged_rule_is_not_credited_with_a_siblings_change(draft):
    draft.item("rules", "fell-back", remove="")
    form = open_form(draft, "rules", "advanced").press(refresh="check")
    assert form.page.context["check"].change is None


def test_the_review_points_out_a_new_choice_that_no_rule_mentions(draft):
    form = open_form(draft, "facts", "vehicle")
    form.set("Choices", form.shown("Choices") + "\nA Colossal").send()
    assert "No rule mentions “A Colossal”" in words(draft.get("/review"))


def test_taking_out_the_first_of_some_alternatives_keeps_their_and(draft):
    form = open_form(draft, "rules", "advanced").set("When", "gap > 12 and (reroll or engaged)")
    form.set("When: row 2", "(take this row out)")
    assert saved(form.send(), "rules")["advanced"]["when"] == "gap > 12 and engaged"


def test_two_tabs_never_mix_the_entries_of_a_list(draft):
    form = open_form(draft, "questions", "declare").set("Headline 2: say", "Stay put.")
    open_form(draft, "questions", "declare").press(drop_entry="headlines.0").send()
    refused = form.send()
    assert "yours would replace all of that" in words(refused)
    headlines = saved(LiveForm(draft.client, refused).send(), "questions")["declare"]["headlines"]
    assert [(each["when"], each["say"]) for each in headlines] == [
        ("may_charge", "This unit may charge."),
        ("not may_charge", "Stay put."),
    ]


@pytest.mark.parametrize("lines", ["A\nWalker", "A Walker\nwalker: A Strider"])
def test_a_new_line_makes_a_new_choice_even_if_it_repeats_a_name(draft, lines):
    form = open_form(draft, "facts", "vehicle")
    page = form.set("Choices", form.shown("Choices").replace("A Walker", lines)).send()
    assert len(saved(page, "facts")["vehicle"]["choices"]) == 5
