"""Publishes a rulebook."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from resolver.authoring.abilities import describe_effects
from resolver.authoring.examples import check_example
from resolver.errors import Problem, RulebookError
from resolver.rulebook import Rulebook
from resolver.situations.facts import fact_paths
from wiki.articles.changes import Action, record_change
from wiki.articles.listed_abilities import replace_listed_abilities
from wiki.articles.models import Game, ListedAbility
from wiki.caching.stamps import invalidate_games
from wiki.clock import today
from wiki.locking import write_lock
from wiki.rulebooks.compiled import compile_text, find_rulebook
from wiki.rulebooks.models import PublishedRulebook
from wiki.rulebooks.ruling_copies import PlannedDetails, ruling_copies


def editable_document(document: Mapping[str, Any]) -> dict[str, Any]:
    """A published document without the parts that publishing adds."""
    return {key: value for key, value in document.items() if key not in ("rulings", "retired")}


def document_to_publish(
    game: Game, draft: Mapping[str, Any], planned: PlannedDetails | None = None
) -> str:
    """The document to publish: the draft, today's rulings, and every fact that the game has had."""
    retired: set[str] = set()
    if newest := find_rulebook(game):
        retired.update(fact_paths(newest.rulebook.facts), newest.rulebook.retired)
    if isinstance(draft.get("retired"), list):
        retired.update(map(str, draft["retired"]))
    rulings = ruling_copies(game.rulings.live(), planned)
    return json.dumps({**draft, "retired": sorted(retired), "rulings": rulings})


@write_lock()
def publish(
    game: Game, draft: Mapping[str, Any], note: str, actor: Any = None
) -> PublishedRulebook:
    """Publishes the game's next rulebook.

    Raises `RulebookError` unless the draft is valid and all its examples hold.
    """
    text = document_to_publish(game, draft)
    rulebook = compile_text(text)
    _check_examples(rulebook)
    # Compiling has taken the facts that are still in use off the list of retired ones.
    text = json.dumps(json.loads(text) | {"retired": sorted(rulebook.retired)})
    last_number = game.rulebooks.values_list("number", flat=True).first() or 0
    published = game.rulebooks.create(
        number=last_number + 1,
        document=text,
        digest=hashlib.sha256(text.encode()).hexdigest(),
        note=note,
        published_by=actor,
        publisher_name=actor.get_username() if actor else "",
    )
    replace_listed_abilities(game, _list_abilities(rulebook))
    invalidate_games(*game.edition_slugs())
    record_change(Action.PUBLISH, actor, game, subject=f"rulebook {published.number}", reason=note)
    return published


@write_lock()
def copy_rulebooks(last: PublishedRulebook, game: Game, note: str, actor: Any) -> None:
    """Gives a new game another's rulebooks up to `last`, under the same numbers.

    Copied articles may pin a widget to any of them. The game must have its rulings already.
    """
    copies = ruling_copies(game.rulings.live())
    for earlier in last.game.rulebooks.filter(number__lt=last.number).reverse().iterator():
        document = earlier.data
        # Authorities and dates stay as they were then. An old title may have been hidden since.
        for key, then in document["rulings"].items():
            now = copies.get(key, {"title": key, "revision": 0})
            then.update(title=now["title"], revision=now["revision"])
        text = json.dumps(document)
        digest = hashlib.sha256(text.encode()).hexdigest()
        game.rulebooks.create(number=earlier.number, document=text, digest=digest, note=note)
    retired = last.data.get("retired", [])
    publish(game, editable_document(last.data) | {"retired": retired}, note, actor)


def _list_abilities(rulebook: Rulebook) -> list[ListedAbility]:
    listed = []
    for ability in rulebook.abilities.values():
        text = ". ".join(filter(None, [*describe_effects(ability, rulebook), ability.note]))
        spellings = "\n".join(ability.spellings)
        listed.append(
            ListedAbility(key=ability.id, name=ability.name, spellings=spellings, text=text)
        )
    return listed


def _check_examples(rulebook: Rulebook) -> None:
    problems = []
    for index, example in enumerate(rulebook.examples):
        for failure in check_example(rulebook, example, today()):
            problems.append(Problem(("examples", index), f"“{example.name}”: {failure}"))
    if problems:
        raise RulebookError(problems)
