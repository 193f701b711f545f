import hashlib
import json
from collections.abc import Mapping
from typing import Any

from resolver.authoring.examples import failures
from resolver.errors import Problem, RulebookError
from resolver.situations.facts import fact_paths
from wiki.articles.changes import Action, record_change
from wiki.articles.models import Game
from wiki.caching.stamps import invalidate_games
from wiki.clock import today
from wiki.locking import write_lock
from wiki.rulebooks.compiled import compile_text, find_rulebook
from wiki.rulebooks.models import PublishedRulebook
from wiki.rulebooks.ruling_copies import ruling_copies


def editable(document: Mapping[str, Any]) -> dict[str, Any]:
    """Without what publishing adds."""
    return {key: value for key, value in document.items() if key not in ("rulings", "retired")}


def document_to_publish(game: Game, draft: Mapping[str, Any]) -> str:
    """The document to publish: the draft, today's rulings, and every fact that the game has had."""
    newest = find_rulebook(game)
    given = draft.get("retired")
    had = {*fact_paths(newest.rulebook.facts), *newest.rulebook.retired} if newest else set()
    retired = sorted({*had, *map(str, given if isinstance(given, list) else ())})
    return json.dumps({**draft, "retired": retired, "rulings": ruling_copies(game.rulings.live())})


@write_lock()
def publish(
    game: Game, draft: Mapping[str, Any], note: str, actor: Any = None
) -> PublishedRulebook:
    """Raises `RulebookError` unless the draft is valid and all its examples hold."""
    text = document_to_publish(game, draft)
    rulebook = compile_text(text)
    failing = [
        Problem(("examples", index), f"“{example.name}”: {failure}")
        for index, example in enumerate(rulebook.examples)
        for failure in failures(rulebook, example, today())
    ]
    if failing:
        raise RulebookError(failing)
    text = json.dumps(json.loads(text) | {"retired": sorted(rulebook.retired)})
    book = game.rulebooks.create(
        number=(game.rulebooks.values_list("number", flat=True).first() or 0) + 1,
        document=text,
        digest=hashlib.sha256(text.encode()).hexdigest(),
        note=note,
        published_by=actor,
        publisher_name=actor.get_username() if actor else "",
    )
    invalidate_games(*game.edition_slugs())
    record_change(Action.PUBLISH, actor, game, subject=f"rulebook {book.number}", reason=note)
    return book
