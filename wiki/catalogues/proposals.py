"""Proposes effects for abilities from their texts, and puts those that are confirmed in a draft.

A proposal is worked out each time and never stored, so nothing counts until it is published.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from resolver.abilities import Affects, Effect
from resolver.catalogue import CatalogueMapping
from resolver.names import LONGEST_NAME
from wiki.accounts.models import User
from wiki.articles.models import Game
from wiki.catalogues.patterns import PatternReader, TextReading
from wiki.catalogues.texts import Wording, wordings_of
from wiki.drafts.abilities import AbilityEntry, save_abilities
from wiki.drafts.ability_names import index_abilities
from wiki.drafts.documents import is_yes, items_by_name, listed_under
from wiki.drafts.new_rulings import NewRuling
from wiki.rulebooks.models import Draft

# The rulebook is public, so a condition cannot quote the text.
GENERAL_CONDITION = "it applies to this charge, and every condition in its rule is met"
_DIGEST_CHARACTERS = 16
_RULING = NewRuling(
    title="Abilities read from catalogues",
    text=(
        "An ability that cites this ruling has the effects that a moderator confirmed against its"
        " text in a list builder’s catalogue. Volunteers keep those catalogues, so the printed rule"
        " wins where the two differ."
    ),
    source="The BattleScribe catalogues that were imported into this site",
)


@dataclass(frozen=True)
class Proposal:
    """Effects for an ability. `declared` is what the rules hold of it so far, if anything."""

    name: str
    wordings: tuple[Wording, ...]
    reading: TextReading
    declared: Mapping[str, Any]

    @property
    def digest(self) -> str:
        """Changes with all that a moderator is shown, so that only what was seen is confirmed."""
        shown = repr((self.name, self.wordings, self.reading))
        return hashlib.sha256(shown.encode()).hexdigest()[:_DIGEST_CHARACTERS]


@dataclass(frozen=True)
class Confirmation:
    """A moderator's yes. `condition` stands for the words that no pattern accounts for."""

    proposal: Proposal
    condition: str
    affects: Affects


def find_proposals(
    wordings: Mapping[str, list[Wording]], mapping: CatalogueMapping, document: Mapping[str, Any]
) -> list[Proposal]:
    """Proposals for the abilities that a rulebook's document leaves open, whole ones first."""
    reader = PatternReader(mapping)
    abilities = items_by_name(document, "abilities")
    ids_by_key = index_abilities(abilities)
    proposals = {}
    for key, texts in wordings.items():
        id = ids_by_key.get(key, "")
        declared = abilities.get(id, {})
        if not isinstance(declared, dict) or _is_decided(declared):
            continue
        name = str(declared.get("name", texts[0].name))
        spellings = [name, key, *map(str, listed_under(declared, "spellings"))]
        every_text = wordings_of(spellings, wordings)
        reading = _common_reading([reader.read(each.text) for each in every_text])
        if reading and len(name) <= LONGEST_NAME:
            proposals[name] = Proposal(name, tuple(every_text), reading, declared)
    return sorted(
        proposals.values(), key=lambda each: (not each.reading.is_whole, each.name.casefold())
    )


def _is_decided(item: Mapping[str, Any]) -> bool:
    is_irrelevant = is_yes(item.get("irrelevant"))
    return bool(item.get("effects") or item.get("note") or is_irrelevant)


def _common_reading(readings: list[TextReading | None]) -> TextReading | None:
    """The reading that fits every text of a name. An ability's effects go to all who have it."""
    first = readings[0]
    if first is None:
        return None
    for reading in readings:
        if reading is None or (reading.effects, reading.affects) != (first.effects, first.affects):
            return None
    return replace(first, is_whole=all(reading and reading.is_whole for reading in readings))


def confirm_proposals(game: Game, author: User, confirmations: Sequence[Confirmation]) -> Draft:
    """Saves the abilities in the author's working draft. It raises what `save_abilities` does."""
    ruling = game.rulings.live().filter(article__title=_RULING.title, superseded_by=None).first()
    entries = []
    for confirmation in confirmations:
        item = _as_item(confirmation)
        if ruling is None:
            entries.append(AbilityEntry(item, _RULING))
        else:
            cites = dict.fromkeys([*item.get("cites", []), ruling.key])
            entries.append(AbilityEntry(item | {"cites": list(cites)}))
    return save_abilities(game, author, entries).draft


def _as_item(confirmation: Confirmation) -> dict[str, Any]:
    proposal = confirmation.proposal
    item = {"name": proposal.name, **proposal.declared}
    if confirmation.affects is Affects.OTHERS:
        item["affects"] = str(Affects.OTHERS)

    conditions = [item.get("condition", "")]
    if not proposal.reading.is_whole:
        conditions.append(confirmation.condition or GENERAL_CONDITION)
    if any(conditions):
        item["condition"] = ", and ".join(filter(None, conditions))
    item["effects"] = [_effect_item(effect) for effect in proposal.reading.effects]
    return item


def _effect_item(effect: Effect) -> dict[str, str]:
    item = {"kind": effect.kind}
    if effect.amount is not None:
        item["amount"] = str(effect.amount)
    if effect.condition:
        item["condition"] = effect.condition
    return item
