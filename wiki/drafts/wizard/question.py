"""The question that the answers give, with its lane, its charts and its examples."""

import math
from typing import Any, NamedTuple

from resolver.figures.chart import MAX_BARS, MIN_BARS
from resolver.values import Number
from wiki.drafts.documents import RulebookDocument
from wiki.drafts.wizard.answers import REROLL_WORDS, ChargeAnswers, inches
from wiki.drafts.wizard.rulebook import number, reach_of

QUESTION_ID = "charge"

# The model that the widget opens with, and that the examples use.
_SAMPLE_MOVE = 6
_SAMPLE_REACH = 1
_MOST_BARS_BY_GAP = 24


class SampleSituation(NamedTuple):
    """An example's name and facts. It expects whatever the rules give for `findings`."""

    name: str
    given: dict[str, str]
    findings: list[str]


def add_question(document: RulebookDocument, answers: ChargeAnswers) -> RulebookDocument:
    findings = [name for name, item in document["findings"].items() if "step" in item]
    odds = ["charge_chance"] if answers.dice else []
    in_view = [
        name for name in ("move", "reach", "gap", "charge_roll") if name in document["facts"]
    ]
    question = {
        "title": "Does my charge get there?",
        "answer": "charge_succeeds",
        "findings": [name for name in findings if name not in ("charge_succeeds", *odds)],
        "odds": odds,
        "facts": in_view,
        "featured": [*_forbidding_facts(document), *(f"reroll_{each}" for each in answers.rerolls)],
        "opens_with": _sample(answers, _usual_gap(answers)),
        "lane": QUESTION_ID,
        "headlines": _headlines(answers),
        "charts": _charts(answers),
    }
    question = {key: value for key, value in question.items() if value}
    return document | {"lanes": {QUESTION_ID: _lane(answers)}, "questions": {QUESTION_ID: question}}


def _lane(answers: ChargeAnswers) -> dict[str, Any]:
    marks = [
        {
            "label": "Can go {charge_distance}",
            "kind": "zone",
            "at": "0",
            "length": "charge_distance",
        }
    ]
    if answers.reach != 0:
        at = f"gap - {reach_of(answers)}"
        marks.append({"label": "Must get here", "kind": "line", "at": at})
    return {"mover": "Charger", "target": "Target", "gap": "gap", "marks": marks}


def _headlines(answers: ChargeAnswers) -> list[dict[str, str]]:
    headlines = [("not may_charge", "It may not charge.", "no")]
    if answers.dice:
        headlines.append(("charge_chance == 0", "No roll can make this charge.", "no"))
    headlines.append(("charge_succeeds", "The charge succeeds.", "yes"))
    for reroll in answers.rerolls:
        say = f"That roll fails. If it was the first, {REROLL_WORDS[reroll]} may be rolled again."
        headlines.append((f"not charge_succeeds and may_reroll_{reroll}", say, "partly"))
    headlines.append(("not charge_succeeds", "The charge fails.", "no"))
    if answers.dice:
        headlines.append(("charge_chance == 1", "Any roll makes this charge.", "yes"))
        say = "It needs {roll_needed} or more: a chance of {charge_chance}."
        headlines.append(("roll_needed > 0 and charge_chance > 0", say, "partly"))
        headlines.append(("charge_chance > 0", "It has a chance of {charge_chance}.", "partly"))
    return [{"say": say, "when": when, "tone": tone} for when, say, tone in headlines]


def _charts(answers: ChargeAnswers) -> list[dict[str, str]]:
    if answers.dice is None:
        return []
    last = max(math.ceil(_furthest_gap(answers)), MIN_BARS)
    first = max(last - _MOST_BARS_BY_GAP + 1, 1)
    charts = [
        {
            "title": "Chance by distance",
            "by": "gap",
            "shows": "charge_chance",
            "from": str(first),
            "to": str(last),
        }
    ]
    if answers.dice.kept * answers.dice.sides <= MAX_BARS:
        charts.insert(
            0, {"title": "One charge roll", "by": "charge_roll", "shows": "charge_succeeds"}
        )
    return charts


def _sample(answers: ChargeAnswers, gap: Number) -> dict[str, str]:
    given = {"gap": number(gap)}
    if answers.move_label:
        given["move"] = str(_SAMPLE_MOVE)
    if answers.reach is None:
        given["reach"] = str(_SAMPLE_REACH)
    return given


def _gap_covered(answers: ChargeAnswers, roll: int) -> Number:
    """The greatest gap that the sample model covers with a roll."""
    move = _SAMPLE_MOVE * answers.move_times if answers.move_label else 0
    reach = _SAMPLE_REACH if answers.reach is None else answers.reach
    return max(move + answers.bonus + roll + reach, 0)


def _usual_roll(answers: ChargeAnswers) -> int:
    if answers.dice is None:
        return 0
    return answers.dice.kept * (answers.dice.sides + 1) // 2


def _usual_gap(answers: ChargeAnswers) -> Number:
    return _within_limit(answers, _gap_covered(answers, _usual_roll(answers)))


def _furthest_gap(answers: ChargeAnswers) -> Number:
    highest_roll = answers.dice.kept * answers.dice.sides if answers.dice else 0
    return _within_limit(answers, _gap_covered(answers, highest_roll))


def _within_limit(answers: ChargeAnswers, gap: Number) -> Number:
    return gap if answers.furthest is None else min(gap, answers.furthest)


def sample_situations(document: RulebookDocument, answers: ChargeAnswers) -> list[SampleSituation]:
    """Situations at the edges of the rules, for a moderator to check against the book."""
    roll = _usual_roll(answers)
    rolled = {"charge_roll": str(roll)} if answers.dice else {}
    edge = _gap_covered(answers, roll)
    outcome = ["may_charge", "charge_succeeds"]
    samples = [
        SampleSituation(
            f"At {inches(edge)}, as far as it covers", _sample(answers, edge) | rolled, outcome
        ),
        SampleSituation("An inch further", _sample(answers, edge + 1) | rolled, outcome),
    ]
    usual = _sample(answers, _usual_gap(answers))
    odds = ["roll_needed", "charge_chance"]
    if answers.dice:
        samples.append(SampleSituation("Before the roll", usual, odds))
    for reroll in answers.rerolls:
        only_this = {
            f"reroll_{each}": "yes" if each is reroll else "no" for each in answers.rerolls
        }
        samples.append(
            SampleSituation(f"Re-rolling {REROLL_WORDS[reroll]}", usual | only_this, odds)
        )
    for name in _forbidding_facts(document):
        title = f"Forbidden: {document['facts'][name]['label']}"
        samples.append(SampleSituation(title, usual | {name: "yes"}, ["may_charge"]))
    return samples


def _forbidding_facts(document: RulebookDocument) -> list[str]:
    return [rule["when"] for rule in document["rules"] if rule["id"].startswith("forbidden-")]
