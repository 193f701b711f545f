"""Turns rulebooks and verdicts into JSON."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import accumulate
from typing import Any

from django.urls import reverse

from resolver.rulebook import DatedRulebook, Ruling
from resolver.situations.facts import Fact
from resolver.values import Record, Status, Undecided, Value
from resolver.verdicts.verdict import Verdict
from wiki.articles.models import Game
from wiki.search.rank import Hit

Json = dict[str, Any]


def plain(value: Value) -> Any:
    """Numbers stay exact up to here, and become floats only to be sent."""
    if isinstance(value, Fraction):
        return float(value)
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if isinstance(value, Record):
        return {name: plain(field.value) for name, field in value.fields.items()}
    if isinstance(value, Mapping):
        return {name: plain(item) for name, item in value.items()}
    return None if isinstance(value, Undecided) else value


def game_item(game: Game) -> Json:
    return {"slug": game.slug, "name": game.name, "url": game.get_absolute_url()}


def hit_item(hit: Hit) -> Json:
    entry, ends = hit.entry, accumulate(len(text) for text, _ in hit.snippet.parts)
    spans = zip(hit.snippet.parts, ends, strict=True)
    return {
        "title": entry.title,
        "url": entry.url,
        "snippet": str(hit.snippet),
        "highlights": [(end - len(text), end) for (text, is_wanted), end in spans if is_wanted],
        "game": entry.game,
        "kind": entry.kind,
        "authority": entry.authority or None,
        "superseded": entry.is_superseded,
    }


def game_detail(game: Game, dated: DatedRulebook | None) -> Json:
    detail = game_item(game) | {"replaced_by": game.replaced_by or None}
    if dated is None:
        return detail
    rulebook = dated.rulebook
    return detail | {
        "rulebook": dated.number,
        "facts": [_fact(fact) for fact in rulebook.facts.values()],
        "findings": [
            {
                "name": finding.name,
                "type": finding.type_name,
                "label": finding.label,
                "step": finding.step or None,
                "choices": list(finding.type.choices or ()) or None,
            }
            for finding in map(rulebook.findings.__getitem__, rulebook.public_findings)
        ],
        "questions": [
            {
                "id": question.id,
                "title": question.title,
                "url": reverse("resolver", args=[game.slug, question.id]),
                "findings": [*question.findings, *question.odds],
            }
            for question in rulebook.questions.values()
        ],
    }


def _fact(fact: Fact) -> Json:
    return {
        "name": fact.name,
        "type": fact.type,
        "label": fact.label,
        "help": fact.help or None,
        "choices": list(fact.choices) or None,
        "min": plain(fact.minimum),
        "max": plain(fact.maximum),
        "fields": [_fact(field) for field in fact.fields.values()] or None,
        "key": fact.key,
        "of": fact.of,
        "assumed": plain(fact.assume),
        "assumed_label": fact.assume_label or None,
    }


def verdict_reply(game: Game, dated: DatedRulebook, verdict: Verdict, names: list[str]) -> Json:
    rulebook = dated.rulebook
    steps = [
        {
            "id": id,
            "label": step.label,
            "who": step.who,
            "findings": [n for n in names if verdict[n].finding.step == id],
        }
        for id, step in rulebook.steps.items()
    ]
    cited = _Citations(game)
    return {
        "game": game.slug,
        "rulebook": dated.number,
        "as_of": dated.as_of,
        "scope": verdict.scope,
        "assumed": plain(verdict.assumed(names)),
        "measured": plain(verdict.measured()),
        "ignored": plain(verdict.ignored()),
        "steps": steps,
        "findings": {name: _conclusion(verdict, name, cited) for name in names},
    }


class _Citations:
    """One ruling underlies dozens of findings, so each is written out once."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.items: dict[str, Json] = {}

    def __call__(self, rulings: Iterable[Ruling]) -> list[Json]:
        return [self.items.get(ruling.id) or self._item(ruling) for ruling in rulings]

    def _item(self, ruling: Ruling) -> Json:
        self.items[ruling.id] = {
            "id": ruling.id,
            "title": ruling.title,
            "authority": ruling.authority,
            "url": self.game.ruling_url(ruling.id),
        }
        return self.items[ruling.id]


def _conclusion(verdict: Verdict, name: str, cited: _Citations) -> Json:
    conclusion = verdict[name]
    reply: Json = {"status": conclusion.status}
    match conclusion.status:
        case Status.NEEDS_FACTS:
            return reply | {"needs": list(conclusion.needs)}
        case Status.DECIDED:
            reply["value"] = plain(conclusion.value)
            reply["rulings"] = cited(conclusion.rulings)
            reply["assumed"] = plain(conclusion.assumed)
            if conclusion.unconfirmed:
                reply["unconfirmed"] = True
            if beaten := verdict.beaten(name):
                reply["overridden"] = [
                    {"because": each.because, "rulings": cited(each.cites)} for each in beaten
                ]
        case Status.NOT_COVERED:
            reply["rulings"] = cited(conclusion.rulings)
        case Status.DISPUTED:
            reply["candidates"] = [
                {
                    "value": plain(each.value),
                    "because": each.because,
                    "rulings": cited(each.rulings),
                }
                for each in conclusion.candidates
            ]
    return reply | {"because": conclusion.because}
