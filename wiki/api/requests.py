"""Parses the body of a resolve request.

It does not use the schema, which would round numbers and could not list every error at once.
"""

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.http import HttpRequest

from resolver.errors import Problem, SituationError, no_such_message, quoted
from resolver.limits import Limits
from resolver.rulebook import DatedRulebook, Rulebook
from resolver.situations.read import Situation, parse_situation
from resolver.situations.url import too_big_message
from wiki.api.names import fill_in_names
from wiki.api.schemas import ResolveRequest
from wiki.articles.models import Game
from wiki.rulebooks.compiled import pin_rulebook
from wiki.widgets.context import Catalogue

_DEEPEST_FACT_PATH = 8
_MOST_UNKNOWN_FINDINGS = 50


@dataclass(frozen=True)
class ParsedRequest:
    """A valid request. `retired` lists the facts in it that the rulebook no longer has."""

    dated: DatedRulebook
    situation: Situation
    # The name that each wanted finding has now, by the name under which the reply gives it.
    findings: dict[str, str]
    retired: list[str]
    # The abilities that only the game's profiles know, and that may bear on the charge.
    not_counted: list[str]
    # The facts that were filled in only because the charger was named.
    taken_for_granted: list[str]


def parse_request(
    request: HttpRequest, game: Game, newest: DatedRulebook, catalogue: Catalogue
) -> ParsedRequest:
    """Raises `SituationError`, with every problem that the request has."""
    body = _parse_json(request, newest.rulebook.limits)
    known_keys = ResolveRequest.model_fields
    problems = []
    for key in body:
        if key not in known_keys:
            problems.append(Problem((key,), no_such_message("key", key, known_keys)))

    dated = newest
    try:
        dated = pin_rulebook(game, newest, body.get("as_of"), body.get("rulebook"))
    except SituationError as error:
        problems += error.problems

    retired: list[str] = []
    situation: Situation = {}
    named = fill_in_names(body, dated.rulebook, catalogue)
    problems += named.problems
    try:
        situation = _parse_situation(named.situation, dated.rulebook, retired)
    except SituationError as error:
        problems += error.problems

    findings: dict[str, str] = {}
    try:
        findings = _parse_findings(body.get("findings"), dated.rulebook)
    except SituationError as error:
        problems += error.problems

    if problems:
        raise SituationError(problems)
    return ParsedRequest(
        dated, situation, findings, retired, named.not_counted, named.taken_for_granted
    )


def _error(field: str, message: str) -> SituationError:
    return SituationError([Problem((field,), message)])


def _parse_situation(raw: object, rulebook: Rulebook, retired: list[str]) -> Situation:
    if not isinstance(raw, dict):
        raise _error("situation", "This is required: an object of named facts.")
    current = _without_retired(raw, "", rulebook, retired)
    return parse_situation(current, rulebook.facts, rulebook.limits)


def _without_retired(raw: Any, prefix: str, rulebook: Rulebook, retired: list[str]) -> Any:
    """A JSON value without the facts that the rulebook no longer has. They go into `retired`."""
    if not (rulebook.retired or rulebook.effect_kinds) or prefix.count(".") > _DEEPEST_FACT_PATH:
        return raw
    if isinstance(raw, list):
        rows = []
        for index, row in enumerate(raw):
            rows.append(_without_retired(row, f"{prefix}{index}.", rulebook, retired))
        return rows
    if not isinstance(raw, dict):
        return raw
    fields = {}
    for key, value in raw.items():
        if rulebook.is_retired(prefix + key):
            retired.append(prefix + key)
        else:
            fields[key] = _without_retired(value, f"{prefix}{key}.", rulebook, retired)
    return fields


def _parse_findings(raw: object, rulebook: Rulebook) -> dict[str, str]:
    """Maps each name that the reply should use to that finding's present name, in order of play.

    A request with no list gets every finding, under its old names as well.
    """
    public = rulebook.finding_names
    if raw is None:
        return dict(public)
    if not isinstance(raw, list) or not all(isinstance(name, str) for name in raw):
        raise _error("findings", "This must be a list of the names of findings.")
    unknown = [name for name in dict.fromkeys(raw) if name not in public][:_MOST_UNKNOWN_FINDINGS]
    if unknown:
        messages = [no_such_message("finding", name, public) for name in unknown]
        raise SituationError([Problem(("findings",), message) for message in messages])
    return {spelling: name for spelling, name in public.items() if spelling in raw}


def _parse_json(request: HttpRequest, limits: Limits) -> dict[str, Any]:
    raw = request.read(limits.situation_bytes + 1)
    if len(raw) > limits.situation_bytes:
        raise _error("situation", too_big_message(limits))
    try:
        body = json.loads(
            raw,
            parse_float=_decimal,
            parse_int=_decimal,
            parse_constant=Decimal,
            object_pairs_hook=_object_without_repeats,
        )
    except RecursionError:
        raise _error("body", "This is not JSON: it nests too deep.") from None
    except ValueError as error:
        raise _error("body", f"This is not JSON: {error}.") from None
    if not isinstance(body, dict):
        raise _error("body", "This must be a JSON object.")
    return body


def _decimal(text: str) -> Decimal | str:
    try:
        return Decimal(text)
    except ArithmeticError:  # An exponent too long even for Decimal; its field will refuse it.
        return text


def _object_without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise _error(key, f"{quoted(key)} is given twice.")
        fields[key] = value
    return fields
