"""What becomes of the rules that cite a ruling, when another ruling supersedes it."""

from collections.abc import Collection, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from resolver.rulebook import Rule, Rulebook, Ruling
from wiki.drafts.documents import ItemKey, RulebookDocument, items_by_name, replace_items

_LONGEST_RULE_ID = 80
_YES_OR_NO = ("yes", "no", "true", "false")


class LapsingRule(NamedTuple):
    """A rule that ends with a superseded ruling, and that nothing carries on."""

    rule: Rule
    ruling: Ruling
    successor: Ruling


def item_of_rule(rule_id: str) -> ItemKey:
    """The item in which a rule is written. The rule "x:otherwise" is part of the finding "x"."""
    name, colon, _ = rule_id.partition(":")
    if colon:
        return ItemKey("findings", name)
    return ItemKey("rules", name)


def lapsing_rules(rulebook: Rulebook, ruling_ids: Collection[str]) -> list[LapsingRule]:
    """The rules that lapse with any of these rulings."""
    lapsing = []
    for rule in rulebook.rules.values():
        for ruling in rule.cites:
            if ruling.id in ruling_ids and _lapses_with(rule, ruling, rulebook):
                successor = rulebook.rulings[ruling.successors[0]]
                lapsing.append(LapsingRule(rule, ruling, successor))
    return lapsing


def _lapses_with(rule: Rule, ruling: Ruling, rulebook: Rulebook) -> bool:
    """Whether a ruling is superseded, and the rule neither cites a successor nor has a copy."""
    if not ruling.successors:
        return False
    if any(cited.id in ruling.successors for cited in rule.cites):
        return False
    return _copy_id(rule.id, ruling.successors[0]) not in rulebook.rules


def newly_lapsing_rules(new: Rulebook, old: Rulebook | None) -> list[LapsingRule]:
    """The rules that lapse in the new rulebook, and did not already in the old."""
    lapsing = lapsing_rules(new, new.rulings)
    if old is None:
        return lapsing
    known = {(rule.id, ruling.id) for rule, ruling, _ in lapsing_rules(old, old.rulings)}
    return [lapse for lapse in lapsing if (lapse.rule.id, lapse.ruling.id) not in known]


def add_citation(document: RulebookDocument, rule_id: str, ruling_id: str) -> RulebookDocument:
    """Returns a copy of the document in which a rule cites one more ruling."""
    document = deepcopy(document)
    _written_rule(document, rule_id)["cites"].append(ruling_id)
    return document


def copy_rules_to_successor(
    document: RulebookDocument, rulebook: Rulebook, successor_id: str
) -> tuple[RulebookDocument, list[str]]:
    """Copies each rule whose ruling is superseded by `successor_id`, to cite that ruling instead.

    Returns the new document and the ids of the copies. A copy overrides, and is overridden by,
    the same rules as its original, so no verdict changes until a copy is edited.
    """
    superseded_ids = set()
    for ruling_id, ruling in rulebook.rulings.items():
        if ruling.successors and ruling.successors[0] == successor_id:
            superseded_ids.add(ruling_id)

    originals = []
    for rule, _, _ in lapsing_rules(rulebook, superseded_ids):
        if rule.is_otherwise and _has_fixed_outcome(rule):
            # A plain default holds no number or condition to edit, so it just cites both rulings.
            document = add_citation(document, rule.id, successor_id)
        else:
            originals.append(rule)

    copy_ids = {rule.id: _copy_id(rule.id, successor_id) for rule in originals}
    rules = deepcopy(items_by_name(document, "rules"))
    for rule in originals:
        copy = {"finding": rule.finding, **deepcopy(_written_rule(document, rule.id))}
        copy["id"] = copy_ids[rule.id]
        copy["cites"] = _replace_citations(copy["cites"], superseded_ids, successor_id)
        rules[copy["id"]] = copy

    default_ids = {rule.finding: copy_ids[rule.id] for rule in originals if rule.is_otherwise}
    for rule_id, item in rules.items():
        _override_copies(rule_id, item, copy_ids, default_ids)
    return replace_items(document, "rules", list(rules.items())), list(copy_ids.values())


def _replace_citations(cites: list[str], old_ids: Collection[str], new_id: str) -> list[str]:
    replaced = [new_id if ruling_id in old_ids else ruling_id for ruling_id in cites]
    return list(dict.fromkeys(replaced))


def _override_copies(
    rule_id: str, item: dict[str, Any], copy_ids: Mapping[str, str], default_ids: Mapping[str, str]
) -> None:
    """Makes a rule override the copy of every rule that it beats.

    `copy_ids` is keyed by the original's id. `default_ids` holds, by finding, the id of the copy
    of that finding's "otherwise".
    """
    overrides = item.get("overrides", ())
    beaten_copies = [copy_ids[overridden] for overridden in overrides if overridden in copy_ids]

    # An "otherwise" gives way to any rule that sets a value. Its copy is an ordinary rule, which
    # gives way only to the rules that name it.
    default_id = default_ids.get(item["finding"])
    sets_value = item.get("add") is None
    if default_id is not None and default_id != rule_id and sets_value:
        beaten_copies.append(default_id)

    if beaten_copies:
        item["overrides"] = [*overrides, *beaten_copies]


def _copy_id(rule_id: str, successor_id: str) -> str:
    # The id of an "otherwise" has characters that an ordinary rule's id may not.
    stem = rule_id.replace("_", "-").replace(":", "-").strip("-")
    return f"{stem}-{successor_id}"[:_LONGEST_RULE_ID].rstrip("-")


def _has_fixed_outcome(rule: Rule) -> bool:
    """Whether a rule just says yes, no or not covered."""
    return rule.then is None or rule.then.source.lower() in _YES_OR_NO


def _written_rule(document: RulebookDocument, rule_id: str) -> Any:
    """The mapping within the document that a compiled rule came from."""
    section, name = item_of_rule(rule_id)
    item = items_by_name(document, section)[name]
    if section == "findings":
        return item["otherwise"]
    return item
