"""Rulebooks for tests, with no database: the starter games', and small invented ones."""

from datetime import date
from functools import cache
from pathlib import Path

from resolver.evaluation.engine import Evaluation
from resolver.limits import Limits
from resolver.loading import load_rulebook
from resolver.situations.read import parse_situation
from resolver.verdicts.verdict import Verdict
from wiki.transfer.games.read import read_folder

ROOT = Path(__file__).parents[2]
GAMES = sorted(file.parent.name for file in ROOT.glob("fixtures/*/game.yaml"))
TODAY = date(2026, 1, 1)


@cache
def folder(game):
    return read_folder(ROOT / "fixtures" / game)


def document(game):
    """Returns a starter game's rulebook as plain data, with its rulings undated."""
    rulings = {
        key: {"title": page.details.title, "authority": page.details.authority}
        for key, page in folder(game).rulings.items()
    }
    return {**folder(game).rulebook.data, "rulings": rulings}


@cache
def starter(game):
    return load_rulebook(document(game), Limits())


def rule(id, then=None, **more):
    """Returns a rule for `small`, about the finding called result unless told otherwise."""
    fields = {"id": id, "finding": "result", "because": f"By {id}.", "cites": ["core"]}
    if then is not None:
        fields["then"] = then
    return fields | more


def otherwise(then):
    return {"then": then, "because": "By default.", "cites": ["core"]}


def small_document(*rules, result=None, findings=None, facts=None, rulings=None, **more):
    """Yes/no facts a, b and c, a number n, and one finding called result."""
    declared = {name: {"type": "yes_no"} for name in "abc"} | {"n": {"type": "number"}}
    findings = {**(findings or {}), "result": {"type": "yes_no", **(result or {})}}
    return {
        "language": 1,
        "facts": {
            name: {"label": name, **each} for name, each in (declared | (facts or {})).items()
        },
        "findings": {name: {"label": name, **each} for name, each in findings.items()},
        "rules": list(rules),
        "rulings": {"core": {"title": "Core", "authority": "rulebook"}, **(rulings or {})},
        **more,
    }


def small(*rules, **parts):
    """Loads a `small_document`."""
    return load_rulebook(small_document(*rules, **parts), Limits())


def verdict(rulebook, as_of=TODAY, **given):
    situation = parse_situation(given, rulebook.facts, rulebook.limits)
    return Verdict(Evaluation(rulebook, situation, as_of))
