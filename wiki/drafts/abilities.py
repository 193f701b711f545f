"""Puts abilities into a draft, along with any rulings that are written for them."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db import transaction

from resolver.errors import Problem, quoted
from resolver.names import name_key
from wiki.accounts.models import User
from wiki.articles.models import Game
from wiki.drafts.ability_names import AbilityNames
from wiki.drafts.checking import check_draft
from wiki.drafts.documents import items_by_name, listed_under, replace_items
from wiki.drafts.items import remove_item
from wiki.drafts.new_rulings import NewRuling, write_ruling
from wiki.drafts.operations import DraftError, save_document, up_to_date_draft
from wiki.locking import write_lock
from wiki.rulebooks.models import Draft


@dataclass(frozen=True)
class AbilityEntry:
    """An ability to save. `item` is as a rulebook has it, with text for every value.

    `ruling` is written, and cited after the item's own `cites`. `replaces` is the id of the
    ability that this is a new version of.
    """

    item: Mapping[str, Any]
    ruling: NewRuling | None = None
    replaces: str = ""


class SavedAbilities(NamedTuple):
    """The draft that abilities were put in, and their ids in the order given."""

    draft: Draft
    ids: list[str]


class AbilityError(DraftError):
    """Abilities were refused. Each problem's path starts with "abilities" and an id."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(" ".join(f"{each.path[1]}: {each.message}" for each in problems))
        self.problems = problems


@write_lock()
def save_abilities(
    game: Game, author: User, entries: Sequence[AbilityEntry], draft: Draft | None = None
) -> SavedAbilities:
    """Saves abilities in a draft, by default the author's working one. It saves all or none.

    An entry with the name of an ability that does nothing yet fills that ability in. Entries with
    equal rulings share one. Raises `DraftError`, or `ThrottledError` for too many new drafts.
    """
    draft = draft or up_to_date_draft(game, author)
    document = draft.data
    if reason := why_no_abilities(document):
        raise DraftError(reason)

    abilities = items_by_name(document, "abilities")
    names = AbilityNames(document)
    ruling_ids: dict[NewRuling, str] = {}
    ids = []
    for entry in entries:
        item = dict(entry.item)
        if entry.ruling:
            if entry.ruling not in ruling_ids:
                ruling_ids[entry.ruling] = write_ruling(game, author, entry.ruling)
            item["cites"] = [*item.get("cites", []), ruling_ids[entry.ruling]]

        id = entry.replaces or names.id_for(item["name"])
        if id in abilities:
            item = _succeed(id, abilities[id], item, is_edit=bool(entry.replaces))
        abilities[id] = item
        names.add(id, item)
        ids.append(id)

    document = replace_items(document, "abilities", list(abilities.items()))
    _refuse_new_problems(draft, document, ids)
    save_document(draft, draft.version, document)
    return SavedAbilities(draft, ids)


@transaction.atomic
def remove_ability(game: Game, author: User, id: str, draft: Draft | None = None) -> Draft:
    """Takes an ability out of a draft, by default the author's working one."""
    draft = draft or up_to_date_draft(game, author)
    remove_item(draft, draft.version, "abilities", id)
    return draft


def why_no_abilities(document: Mapping[str, Any]) -> str:
    """What must be done before a rulebook can take abilities. It is blank if nothing need be."""
    if str(document.get("language")) == "1":
        return (
            "This game’s rules are written in language 1, which has no abilities made of effects."
            " A moderator can take the newer starter content, if the game has any. Otherwise, add a"
            " kind of effect to a draft, with a rule that reads it."
        )
    if not items_by_name(document, "effects"):
        return (
            "This game’s rules have no kinds of effect, which abilities are made of."
            " Add one to a draft, with a rule that reads it."
        )
    return ""


def _succeed(id: str, old: Any, new: dict[str, Any], *, is_edit: bool) -> dict[str, Any]:
    """The new version of an ability. It keeps the old name, which profiles and links may use."""
    if not isinstance(old, dict) or old == new:
        return new
    old_name = str(old.get("name", id))
    if not is_edit and (old.get("effects") or old.get("note")):
        message = f"There is already an ability called {quoted(old_name)}. Edit that one."
        raise AbilityError([Problem(("abilities", id, "name"), message)])

    spellings = list(new.get("spellings", []))
    if not is_edit:
        spellings += listed_under(old, "spellings")
    if name_key(old_name) != name_key(new["name"]):
        spellings.append(old_name)
    if not spellings:
        return new
    return new | {"spellings": list(dict.fromkeys(spellings))}


def _refuse_new_problems(draft: Draft, document: Mapping[str, Any], ids: Container[str]) -> None:
    """Refuses errors in these abilities, and any that they cause in others."""
    problems = check_draft(draft, document).problems
    if not problems:
        return
    known = check_draft(draft).problems
    refused = []
    for problem in problems:
        is_in_an_ability = len(problem.path) > 1 and problem.path[0] == "abilities"
        if is_in_an_ability and (problem.path[1] in ids or problem not in known):
            refused.append(problem)
    if refused:
        raise AbilityError(refused)
