"""The abilities and kinds of effect that cite rulings, and those that would lapse with one."""

from collections.abc import Collection, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from resolver.rulebook import Rulebook, Ruling
from wiki.drafts.documents import ItemKey, RulebookDocument, item_noun


class CitingItem(NamedTuple):
    """An ability or a kind of effect, what pages call it, and the ids of its rulings."""

    key: ItemKey
    label: str
    cites: tuple[str, ...]


class LapsingItem(NamedTuple):
    """An ability or a kind of effect that cites a superseded ruling, and no successor of it."""

    item: CitingItem
    ruling: Ruling
    successor: Ruling

    @property
    def choice(self) -> str:
        """What the review's checkbox sends to keep it in force. No rule's id has a slash."""
        return f"{self.item.key.section}/{self.item.key.name} {self.successor.id}"

    @property
    def text(self) -> str:
        return f"The {item_noun(self.item.key.section)} “{self.item.label}”"


def citing_items(rulebook: Rulebook, ruling_ids: Collection[str]) -> list[CitingItem]:
    """The abilities and kinds of effect that cite any of these rulings."""
    items = []
    for id, ability in rulebook.abilities.items():
        items.append(CitingItem(ItemKey("abilities", id), ability.name, ability.cites))
    for name, finding in rulebook.effect_kinds.items():
        assert finding.effect_kind is not None
        items.append(CitingItem(ItemKey("effects", name), finding.label, finding.effect_kind.cites))
    return [item for item in items if any(id in ruling_ids for id in item.cites)]


def lapsing_items(rulebook: Rulebook) -> list[LapsingItem]:
    superseded = {id: ruling for id, ruling in rulebook.rulings.items() if ruling.successors}
    lapsing = []
    for item in citing_items(rulebook, superseded):
        for id in item.cites:
            ruling = superseded.get(id)
            if ruling and set(ruling.successors).isdisjoint(item.cites):
                lapsing.append(LapsingItem(item, ruling, rulebook.rulings[ruling.successors[0]]))
    return lapsing


def newly_lapsing_items(new: Rulebook, old: Rulebook | None) -> list[LapsingItem]:
    """Those that lapse in the new rulebook, and did not already in the old."""
    known = {lapse.choice for lapse in lapsing_items(old)} if old else set()
    return [lapse for lapse in lapsing_items(new) if lapse.choice not in known]


def carry_to_successors(document: Mapping[str, Any], lapses: list[LapsingItem]) -> RulebookDocument:
    """Returns a copy of the document in which each item cites its ruling's successor too."""
    carried = deepcopy(dict(document))
    for lapse in lapses:
        section, name = lapse.item.key
        cites = carried[section][name]["cites"]
        if lapse.successor.id not in cites:
            cites.append(lapse.successor.id)
    return carried
