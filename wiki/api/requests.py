"""Reads the body of a resolve request. By hand, to keep numbers exact and list every error."""

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.http import HttpRequest

from resolver.errors import Problem, SituationError, no_such, quoted
from resolver.limits import Limits
from resolver.rulebook import DatedRulebook, Rulebook
from resolver.situations.read import Situation, read_situation
from resolver.situations.url import too_big
from wiki.api.schemas import ResolveRequest
from wiki.articles.models import Game
from wiki.rulebooks.compiled import pin_rulebook


@dataclass(frozen=True)
class Asked:
    dated: DatedRulebook
    situation: Situation
    findings: list[str]
    retired: list[str]


def read_request(request: HttpRequest, game: Game, newest: DatedRulebook) -> Asked:
    body = _json(request, newest.rulebook.limits)
    keys = ResolveRequest.model_fields
    problems = [Problem((key,), no_such("key", key, keys)) for key in body if key not in keys]
    dated, situation, retired = newest, None, dict[str, Any]()
    try:
        dated = pin_rulebook(game, newest, body.get("as_of"), body.get("rulebook"))
    except SituationError as error:
        problems += error.problems
    if isinstance(body.get("situation"), dict):
        try:
            rulebook = dated.rulebook
            situation = read_situation(
                _current(body["situation"], "", rulebook, retired), rulebook.facts, rulebook.limits
            )
        except SituationError as error:
            problems += error.problems
    else:
        problems.append(Problem(("situation",), "This is required: an object of named facts."))
    findings = _findings(body.get("findings"), dated.rulebook, problems)
    if problems or situation is None:
        raise SituationError(problems)
    return Asked(dated, situation, findings, list(retired))


def _current(raw: Any, path: str, rulebook: Rulebook, retired: dict[str, Any]) -> Any:
    """Moves the facts that the rulebook no longer has into `retired`."""
    if not rulebook.retired or path.count(".") > 8 or not isinstance(raw, dict | list):
        return raw
    if isinstance(raw, list):
        return [
            _current(row, f"{path}{index}.", rulebook, retired) for index, row in enumerate(raw)
        ]
    retired |= {path + key: value for key, value in raw.items() if rulebook.is_retired(path + key)}
    kept = (key for key in raw if path + key not in retired)
    return {key: _current(raw[key], f"{path}{key}.", rulebook, retired) for key in kept}


def _json(request: HttpRequest, limits: Limits) -> dict[str, Any]:
    raw = request.read(limits.situation_bytes + 1)
    if len(raw) > limits.situation_bytes:
        raise SituationError([Problem(("situation",), too_big(limits))])
    try:
        body = json.loads(
            raw,
            parse_float=_decimal,
            parse_int=_decimal,
            parse_constant=Decimal,
            object_pairs_hook=_without_repeats,
        )
    except (ValueError, RecursionError) as error:
        cause = "it nests too deep" if isinstance(error, RecursionError) else error
        raise SituationError([Problem(("body",), f"This is not JSON: {cause}.")]) from None
    if not isinstance(body, dict):
        raise SituationError([Problem(("body",), "This must be a JSON object.")])
    return body


def _decimal(text: str) -> Decimal | str:
    try:
        return Decimal(text)
    except ArithmeticError:  # An exponent too long even for Decimal; its field will refuse it.
        return text


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise SituationError([Problem((key,), f"{quoted(key)} is given twice.")])
        found[key] = value
    return found


def _findings(raw: object, rulebook: Rulebook, problems: list[Problem]) -> list[str]:
    public = rulebook.public_findings
    if raw is None:
        return public
    if not isinstance(raw, list) or not all(isinstance(name, str) for name in raw):
        problems.append(Problem(("findings",), "This must be a list of the names of findings."))
        return []
    unknown = [name for name in dict.fromkeys(raw) if name not in public]
    problems += [Problem(("findings",), no_such("finding", name, public)) for name in unknown[:50]]
    return [name for name in public if name in raw]
