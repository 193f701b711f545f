"""Turns rulebooks and verdicts into JSON."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from resolver.abilities import Role
from resolver.profiles import Profile
from resolver.rulebook import DatedRulebook, Finding, Question, Ruling, Step
from resolver.situations.facts import Fact
from resolver.values import Record, Status, Undecided, Value
from resolver.verdicts.verdict import Candidate, Reason, Verdict
from wiki.articles.models import Article, Game
from wiki.articles.profile_details import every_ability
from wiki.asking.games import Asked
from wiki.asking.presenting import stated_situation, understood_parts, widget_query
from wiki.profiles.catalogue import GameCatalogue, ability_page_id
from wiki.profiles.stats import move_in_inches
from wiki.search.rank import Hit
from wiki.templating.urls import url_of
from wiki.widgets.context import KnownAbility

Json = dict[str, Any]


def to_json(value: Value) -> Any:
    """A value as JSON can hold it. Numbers are exact up to here, and become floats to be sent."""
    if isinstance(value, Fraction):
        return float(value)
    if isinstance(value, tuple):
        return [to_json(item) for item in value]
    if isinstance(value, Record):
        return {name: to_json(field.value) for name, field in value.fields.items()}
    if isinstance(value, Mapping):
        return {name: to_json(item) for name, item in value.items()}
    if isinstance(value, Undecided):
        return None
    return value


def game_item(game: Game) -> Json:
    return {"slug": game.slug, "name": game.name, "url": game.get_absolute_url()}


def article_item(article: Article) -> Json:
    return {"title": article.title, "kind": article.kind, "url": article.get_absolute_url()}


def profile_item(profile: Profile, catalogue: GameCatalogue) -> Json:
    abilities = map(catalogue.identify, every_ability(profile))
    return {
        "id": profile.id,
        "name": profile.name,
        "faction": profile.faction,
        "url": profile.url,
        "move": to_json(move_in_inches(profile)),
        "abilities": [{"name": ability.name, "status": ability.status} for ability in abilities],
    }


def ability_item(game: Game, ability: KnownAbility) -> Json:
    page_id = ability_page_id(ability)
    url = url_of("ability", game.slug, page_id)
    return {"id": page_id, "name": ability.name, "url": url, "status": ability.status}


def hit_item(hit: Hit) -> Json:
    entry = hit.entry
    highlights = []
    position = 0
    for text, is_match in hit.snippet.parts:
        if is_match:
            highlights.append((position, position + len(text)))
        position += len(text)
    return {
        "title": entry.title,
        "url": entry.url,
        "section": hit.section or None,
        "snippet": str(hit.snippet),
        "highlights": highlights,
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
        "findings": [_finding(rulebook.findings[name]) for name in rulebook.public_findings],
        "questions": [_question(game, question) for question in rulebook.questions.values()],
    }


def _finding(finding: Finding) -> Json:
    return {
        "name": finding.name,
        "type": finding.type_name,
        "label": finding.label,
        "step": finding.step or None,
        "choices": list(finding.type.choices or ()) or None,
    }


def _question(game: Game, question: Question) -> Json:
    return {
        "id": question.id,
        "title": question.title,
        "url": reverse("resolver", args=[game.slug, question.id]),
        "findings": [*question.findings, *question.odds],
    }


def _fact(fact: Fact) -> Json:
    return {
        "name": fact.name,
        "type": fact.type,
        "label": fact.label,
        "help": fact.help or None,
        "choices": list(fact.choices) or None,
        "min": to_json(fact.minimum),
        "max": to_json(fact.maximum),
        "fields": [_fact(field) for field in fact.fields.values()] or None,
        "key": fact.key,
        "of": fact.of,
        "assumed": to_json(fact.assume),
        "assumed_label": fact.assume_label or None,
    }


def verdict_reply(
    game: Game, dated: DatedRulebook, verdict: Verdict, wanted: dict[str, str]
) -> Json:
    """The reply to a resolve request. `wanted` maps each key of `findings` to its finding."""
    names = list(dict.fromkeys(wanted.values()))
    citations = _Citations(game)
    assumed = to_json(verdict.assumed(names))
    return {
        "game": game.slug,
        "rulebook": dated.number,
        "as_of": dated.as_of,
        "scope": verdict.scope,
        "assumed": assumed,
        "measured": to_json(verdict.measured()),
        "ignored": to_json(verdict.ignored()),
        "steps": [_step(step, verdict, names) for step in dated.rulebook.steps.values()],
        "findings": {
            key: _conclusion(verdict, name, citations, assumed) for key, name in wanted.items()
        },
    }


def _step(step: Step, verdict: Verdict, names: list[str]) -> Json:
    findings = [name for name in names if verdict[name].finding.step == step.id]
    return {"id": step.id, "label": step.label, "who": step.who, "findings": findings}


class _Citations:
    """The JSON of each ruling, built once: one ruling may underlie dozens of findings."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.item_by_id: dict[str, Json] = {}

    def items(self, rulings: Iterable[Ruling]) -> list[Json]:
        items = []
        for ruling in rulings:
            if ruling.id not in self.item_by_id:
                self.item_by_id[ruling.id] = {
                    "id": ruling.id,
                    "title": ruling.title,
                    "authority": ruling.authority,
                    "url": self.game.ruling_url(ruling.id),
                }
            items.append(self.item_by_id[ruling.id])
        return items


def _conclusion(verdict: Verdict, name: str, citations: _Citations, assumed: Json) -> Json:
    """`assumed` has the assumptions of all the findings, which share most of them."""
    conclusion = verdict[name]
    reply: Json = {"status": conclusion.status}
    match conclusion.status:
        case Status.NEEDS_FACTS:
            return reply | {"needs": list(conclusion.needs)}
        case Status.DECIDED:
            reply["value"] = to_json(conclusion.value)
            reply["rulings"] = citations.items(conclusion.rulings)
            reply["assumed"] = {path: assumed[path] for path in conclusion.assumed}
            if conclusion.unconfirmed:
                reply["unconfirmed"] = True
            if beaten := verdict.beaten(name):
                reply["overridden"] = [_overridden(reason, citations) for reason in beaten]
        case Status.NOT_COVERED:
            reply["rulings"] = citations.items(conclusion.rulings)
        case Status.DISPUTED:
            candidates = conclusion.candidates
            reply["candidates"] = [_candidate(candidate, citations) for candidate in candidates]
    return reply | {"because": conclusion.because}


def _overridden(reason: Reason, citations: _Citations) -> Json:
    return {"because": reason.because, "rulings": citations.items(reason.cites)}


def _candidate(candidate: Candidate, citations: _Citations) -> Json:
    return {
        "value": to_json(candidate.value),
        "because": candidate.because,
        "rulings": citations.items(candidate.rulings),
    }


def asked_reply(asked: Asked) -> Json:
    reading = asked.reading
    game = asked.current.game
    path = url_of("resolver", game.slug, reading.question.id)
    return {
        "game": game.slug,
        "question": reading.question.id if reading.parts else None,
        "situation": to_json(stated_situation(reading)),
        "charger": reading.models.get(Role.CHARGER),
        "target": reading.models.get(Role.TARGET),
        "understood": [part.words for part in understood_parts(reading, asked.current.catalogue)],
        "ignored": reading.left_out,
        "url": f"{path}?{urlencode(widget_query(reading))}" if reading.parts else None,
    }
