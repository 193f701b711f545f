"""Rows and text are one thing seen two ways."""

from copy import deepcopy

import pytest

from resolver.authoring.examples import example_verdict
from resolver.expressions.syntax import parse
from resolver.limits import Limits
from resolver.loading import load_rulebook
from tests.support.rulebooks import GAMES, TODAY, document, starter
from wiki.articles.models import Game
from wiki.drafts.documents import flatten, items_by_name
from wiki.drafts.forms.item_fields import ITEM_FIELDS
from wiki.drafts.forms.items import ItemForm
from wiki.drafts.forms.rules import RuleForm
from wiki.drafts.items import apply_edit
from wiki.drafts.rows.conditions import fill_condition, read_condition
from wiki.drafts.rows.controls import Rows
from wiki.drafts.rows.subjects import Subject, Subjects
from wiki.drafts.rows.values import fill_value, read_value

WARMACHINE = Subjects(document("warmachine-mk3"))


def through_rows(text, subjects, wanted=None):
    """An expression as its rows say it, and the rows."""
    _, node = parse(text, Limits())
    if wanted is None:
        rows = Rows(fill_condition(node, "x", subjects), "")
        return read_condition(rows, "x", subjects), rows
    rows = Rows(fill_value(node, "x", wanted, subjects), "")
    return read_value(rows, "x", "", wanted, subjects), rows


def read_aloud(rows):
    words = []
    for control in rows.controls:
        labels = {
            value: label for options in control.menu for value, label in options.labels.items()
        }
        if not control.name:
            words.append(control.label)
        elif control.value:
            words.append(labels.get(control.value, control.value))
    return " ".join(words)


@pytest.mark.parametrize(
    ("text", "type", "aloud"),
    [
        ('has_assault and gap > 3"', None, "The charger has Assault and Gap is more than 3 and"),
        ("not (frenzy or gap < 2.5)", None, "In a frenzy is no and Gap is at least 2.5 and"),
        ("gap + 1 > 3", None, "An expression… gap + 1 > 3 and"),
        ("ceil((gap + 1) / 2)", "number", "Gap plus 1 divided by 2 rounded up"),
        ("max(0, gap - -2)", "distance", "Gap minus -2 but at least 0"),
        ("No", "yes_no", "no"),
        ("highest(3, 6, 2)", "dice", "the highest 2 of 3 dice, with 6 sides"),
        (
            "at_least(reroll_one(2D6, gap), gap)",
            "chance",
            "re-rolling one die, the chance that the total of 2 dice, with 6 sides reach Gap",
        ),
        (
            "at_least(reroll_one(2D6, 3), gap)",
            "chance",
            "the chance that Typed, such as 2D6… reroll_one(dice(2, 6), 3) reach Gap",
        ),
    ],
)
def test_rows_read_as_a_sentence(text, type, aloud):
    _, rows = through_rows(text, WARMACHINE, type and Subject(type))
    assert read_aloud(rows) == aloud


@pytest.mark.parametrize("game", GAMES)
def test_rules_that_are_rewritten_from_their_rows_give_the_same_verdicts(game):
    rewritten = deepcopy(document(game))
    subjects = Subjects(rewritten)
    defaults = [(name, each.get("otherwise", {})) for name, each in rewritten["findings"].items()]
    for finding, rule in [*defaults, *((rule["finding"], rule) for rule in rewritten["rules"])]:
        for key, wanted in [
            ("when", None),
            ("then", subjects.get(finding)),
            ("add", Subject("number")),
        ]:
            if key in rule:
                rule[key], _ = through_rows(rule[key], subjects, wanted)
    assert rewritten != document(game)

    def outcomes(rulebook, example):
        verdict = example_verdict(rulebook, example, TODAY)
        return [(verdict[name].status, verdict[name].value) for name in rulebook.public_findings]

    before = starter(game)
    after = load_rulebook(rewritten, Limits())
    for old, new in list(zip(before.examples, after.examples, strict=True))[::2]:
        if not old.refused:
            assert outcomes(before, old) == outcomes(after, new), old.name


@pytest.mark.parametrize("game", GAMES)
def test_opening_and_saving_any_item_changes_nothing(db, game):
    saved = document(game)
    stored = Game.objects.get(slug=game)
    for section, name in [key for key in flatten(saved) if key.section in ITEM_FIELDS]:
        form_class = RuleForm if section == "rules" else ItemForm
        opened = form_class(stored, saved, section, name, None)
        posted = dict(opened.texts)
        for shown in opened.shown:
            if shown.rows:
                posted[f"{shown.field.key}:shown"] = posted[shown.field.key]
                posted |= {control.name: control.value for control in shown.rows.controls}
        form = form_class(stored, saved, section, name, posted)
        assert form.errors == {}, name
        edited = apply_edit(saved, form.build_edit())
        assert items_by_name(edited, section)[name] == items_by_name(saved, section)[name]
        assert edited == saved | {"language": edited["language"]}
