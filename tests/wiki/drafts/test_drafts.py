import json
import re

import pytest

from resolver.authoring.plain_english import rule_text
from tests.support.drafts import Drafting
from tests.support.rulebooks import GAMES, folder, starter
from tests.support.site import WARMACHINE, article, edit, words
from wiki.articles.models import Game
from wiki.text.yaml_read import parse_yaml
from wiki.text.yaml_write import dump_yaml

GAME = "/games/wh40k-11e"
pytestmark = pytest.mark.django_db


@pytest.fixture
def draft(administrator):
    return Drafting(administrator, GAME)


def resolve(client, **body):
    return client.post(f"/api/v1{GAME}/resolve", body, content_type="application/json").json()


def may_charge(client, **situation):
    return resolve(client, situation=situation)["findings"]["may_charge"].get("value")


@pytest.mark.parametrize(
    ("id", "text"),
    [
        (
            "flier-sees-over-models",
            "When an ability has the effect “Sees past models”:",
        ),
        (
            "run-without-order",
            "When “Model type” is Trooper and “Has Press Forward” is no: “May run” is no.",
        ),
        (
            "abilities-add-charge-damage",
            "When “Charge attack” is yes: add the effect “Adds to the charge attack’s damage” "
            "to “Modifier to damage”.",
        ),
        (
            "gap_after:otherwise",
            "says otherwise: “The gap after the move” is “Gap” minus “Advances”.",
        ),
    ],
)
def test_a_rule_is_read_back_in_english(client, id, text):
    assert text in words(client.get(f"{WARMACHINE}/rules/{id}"))


@pytest.mark.parametrize("game", GAMES)
def test_every_starter_item_can_be_read_back_and_survives_the_text_view(game):
    book, document = starter(game), folder(game).rulebook.data
    assert all(rule_text(rule, book).endswith(".") for rule in book.rules.values())
    assert parse_yaml(dump_yaml(document), "text").data == document


def test_a_verdicts_step_links_to_its_rule_which_shows_overrides_and_examples(client):
    assert (
        f'href="{WARMACHINE}/rules/falls-short"' in client.get(f"{WARMACHINE}/resolve/charge").text
    )
    page = client.get("/games/horus-heresy-2e/rules/assault-vehicle-in-the-drop")
    assert all(
        part in words(page)
        for part in ("It overrides", "assault-vehicle-from-reserves", "Out of a Kharybdis")
    )


@pytest.mark.parametrize(
    ("change", "field", "message"),
    [
        ({"when": "gpa > 12"}, "when", "Did you mean “gap”?"),
        ({"when": "gap = 12"}, "when", "“==”"),
        ({"cites": ""}, "cites", "No rule without a ruling"),
        ({"overrides": "too-far-to-declare"}, "overrides", "in a circle"),
    ],
)
def test_an_error_is_saved_shown_at_its_field_and_never_published(
    draft, client, change, field, message
):
    rows = draft.item("rules", "too-far-to-declare", **change).context["usual"]
    assert message in " ".join(next(row.errors for row in rows if row.field.name == field))
    assert message in words(draft.get())
    assert re.search(r"Line \d+: rules\.\d+\.", words(draft.get("/text")))
    draft.publish()
    assert resolve(client, situation={})["rulebook"] == 1


def test_text_that_cannot_be_read_is_kept_and_guards_the_forms(draft):
    page = draft.text(lambda text: f"{text}\nrules: [oops # mine")
    assert "oops # mine" in page.context["text"]
    assert page.context["errors"][0].startswith("Line ")
    assert "cannot be read" in words(draft.item("rules", "advanced", because="New."))


def test_the_review_shows_examples_widgets_and_small_new_situations_and_blocks_until_accepted(
    draft, client
):
    draft.item("rules", "engaged-with-the-target", when="nearest_gap <= 7 and height <= 5")
    assert "This unit may not charge." in words(draft.get("/try/charge", gap=7))
    page = draft.get("/review")
    impact = page.context["impact"]
    assert any(("May charge", "Yes", "No") in each.changes for each in impact.failing)
    assert {each.article.title for each in impact.embeds} > {"Charges", "Charges in 10th and 11th"}
    (found,) = impact.search.differences
    assert re.fullmatch(r"Gap: [2-7](\.\d+)?″", found.situation.words)
    assert [rule.id for rule in found.rules] == ["engaged-with-the-target"]
    draft.publish(page)
    assert may_charge(client, gap=7) is True
    draft.publish(draft.review(example=[each.name for each in impact.failing]))
    assert may_charge(client, gap=7) is False
    assert "<del>2</del><ins>7</ins>" in client.get(f"{GAME}/rulebooks/2").text
    assert "published rulebook 2" in client.get(f"{GAME}/rulebooks.atom").text
    assert "can no longer be changed" in words(draft.item("rules", "advanced", because="Late."))


def test_a_rule_is_shown_as_disputed_until_it_overrides_the_group_that_it_clashes_with(moderator):
    ruling = {
        "title": "Invented",
        "id": "sprint-or-shoot",
        "body": "x",
        "authority": "errata",
        "source": "x",
    }
    moderator.post(f"{WARMACHINE}/new?kind=ruling", ruling)
    form = {
        "finding": "assault_shot",
        "when": "'sprint' in abilities",
        "then": "no",
        "because": "A model with Sprint gets no Assault shot.",
        "cites": "sprint-or-shoot",
    }
    draft = Drafting(moderator)
    draft.item("rules", name="no-shot-with-sprint", **form)
    page = draft.get("/review")
    found = page.context["impact"].search.troubles[0]
    assert found.changes[0] == ("Assault shot", "Yes", "Disputed")
    assert "no-shot-with-sprint" in [rule.id for rule in found.rules]
    assert "Players would get no answer here" in words(page)
    draft.item("rules", "no-shot-with-sprint", overrides="gets-the-shot")
    page = draft.get("/review")
    assert page.context["impact"].search.troubles == []
    draft.review(page, example=[each.name for each in page.context["impact"].failing])
    assert "Rulebook 2 is published" in words(draft.publish())


def test_the_guide_shows_its_pictures(client):
    sources = re.findall(r'<img src="([^"]+)"', client.get("/help/changing-rules").text)
    assert [client.get(source).getvalue()[1:4] for source in sources] == [b"PNG"] * 5


def test_two_drafts_merge_or_clash_and_never_overwrite(draft, administrator, client):
    second, third = Drafting(administrator, GAME), Drafting(administrator, GAME)
    draft.item("rules", "advanced", because="First.")
    second.item("rules", "fell-back", because="Second.")
    third.item("rules", "advanced", because="Third.")
    stale = second.get("/review")
    draft.publish()
    assert "published meanwhile" in words(second.publish(stale))
    second.publish()

    def reasons():
        found = resolve(client, situation={"advanced_this_turn": True, "fell_back": True})
        return found["findings"]["may_charge"]["because"]

    assert reasons() == "First. Second."
    assert [each.label for each in third.publish().context["clashes"]] == ["rule advanced"]
    third.publish(third.review(**{"keep rule advanced": "mine"}))
    assert reasons() == "Third. Second."


def test_a_stale_form_does_not_overwrite_a_newer_save(draft):
    draft.item("rules", "advanced", because="Newer.")
    assert "changed elsewhere" in words(
        draft.item("rules", "advanced", because="Older.", version=1)
    )


def test_renaming_or_removing_a_fact_breaks_no_link_or_embed(draft, client):
    draft.item("facts", "gap", name="distance")
    draft.item("facts", "engaged", remove="")
    draft.item("rules", "engaged-with-another", remove="")
    draft.item("examples", "Engaged with someone else", remove="")
    draft.item("questions", "declare", name="eligible", facts="distance, fell_back")
    page = draft.get("/review")
    assert (page.context["problems"], page.context["impact"].embeds) == ([], [])
    draft.publish(page)
    text = words(client.get(f"{GAME}/resolve/declare?gap=13&engaged=yes"))
    assert all(part in text for part in ("This unit may not charge.", "no longer use: engaged"))
    assert resolve(client, situation={"gap": 7, "engaged": True})["retired"] == ["engaged"]
    assert "It needs 7 or more" in words(client.get(f"{GAME}/articles/charges"))


def test_a_roll_back_is_a_new_rulebook_and_the_old_ones_still_answer(draft, administrator, client):
    draft.item("rules", "engaged-with-another", when="engaged or reroll and gap < 4")
    draft.publish()
    draft.url = administrator.post(f"{GAME}/drafts", {"roll_back": 1}).url.removesuffix("/review")
    draft.publish()
    replies = [
        resolve(client, situation={"gap": 3, "reroll": True}, rulebook=n) for n in (1, 2, None)
    ]
    assert [(r["rulebook"], r["findings"]["may_charge"]["value"]) for r in replies] == [
        (1, True),
        (2, False),
        (3, True),
    ]


def test_a_contributor_proposes_a_private_draft_that_a_moderator_publishes(
    contributor, trusted, administrator
):
    draft = Drafting(contributor, GAME)
    draft.item("rules", "advanced", because="Proposed.")
    assert trusted.get(draft.url).status_code == draft.publish().status_code == 403
    draft.review(propose="", note="Clearer.")
    assert "contributor proposes a change" in words(administrator.get("/review"))
    draft.client = administrator
    assert "(Proposed by contributor.)" in words(draft.publish())


def test_one_press_saves_a_situation_as_an_example(moderator):
    page = moderator.get(f"{WARMACHINE}/resolve/table")
    situation = f"table?{page.context['widget'].state.query}"
    saved = moderator.post(f"{WARMACHINE}/drafts/examples", {"situation": situation}, follow=True)
    example = json.loads(saved.context["draft"].document)["examples"][-1]
    assert (example["expect"], example["given"]["table"]["target"]["x"]) == (
        {"charge_succeeds": "no"},
        "9",
    )
    assert 'class="error' not in saved.text


def test_editing_a_ruling_flags_its_rules_and_a_change_of_substance_warns_in_widgets(
    moderator, client
):
    title, widget = "A failed charge ends the activation", f"{WARMACHINE}/resolve/charge"
    edit(moderator, title, "Reworded.")
    assert "falls-short" in [
        line.rule.id for line in client.get(f"{WARMACHINE}/rules").context["flagged"]
    ]
    assert "may be out of date" not in client.get(widget).text
    edit(moderator, title, article(title).body, authority="unconfirmed")
    assert "may be out of date" in client.get(widget).text
    Drafting(moderator).publish()
    assert client.get(f"{WARMACHINE}/rules").context["flagged"] == []
    assert "rests on an unconfirmed ruling" in client.get(widget).text


def test_a_permalink_says_when_its_answer_is_not_the_one_it_was_made_with(client):
    query = client.get(f"{GAME}/resolve/charge?gap=7").context["widget"].permalinks.permalink
    assert "has been corrected" not in client.get(f"{GAME}/resolve/charge?{query}").text
    assert "has been corrected" in client.get(f"{GAME}/resolve/charge?{query[:-1]}x").text


def test_a_copy_of_an_edition_is_whole_and_its_founder_moderates_it(moderator):
    source = Game.objects.get(slug="wh40k-11e")
    url = moderator.post("/new-game", {"name": "Next", "slug": "next", "source": source.pk}).url
    assert Game.objects.get(slug="next").articles.count() == source.articles.count()
    assert "It needs 7 or more" in words(moderator.get(f"{url}/articles/charges"))
    assert moderator.get(f"{url}/settings").status_code == 200
    assert "already exists" in moderator.post("/new-game", {"name": "Again", "slug": "next"}).text
