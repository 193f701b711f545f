"""What becomes of the rules that cite a ruling, when another supersedes it."""

from collections.abc import Collection
from copy import deepcopy
from typing import Any

from resolver.rulebook import Rule, Rulebook, Ruling
from wiki.drafts.documents import Document, items, with_items

_LONGEST_ID = 80


def copy_id(rule: str, successor: str) -> str:
    stem = rule.replace("_", "-").replace(":", "-").strip("-")
    return f"{stem}-{successor}"[:_LONGEST_ID].rstrip("-")


def carried_over(
    document: Document, rulebook: Rulebook, successor: str
) -> tuple[Document, list[str]]:
    """Copies each rule that cites an older ruling, to cite `successor`, and gives the copies' ids.

    Each copy beats and is beaten by the same rules, so no verdict changes until one is edited.
    """
    older = {id for id, each in rulebook.rulings.items() if each.successors[:1] == (successor,)}
    due = [rule for rule, _, new in lapsing(rulebook, older) if new.id == successor]
    for rule in [each for each in due if each.is_otherwise and _is_fixed(each)]:
        document = citing_too(document, rule.id, successor)
        due.remove(rule)
    ids = {rule.id: copy_id(rule.id, successor) for rule in due}
    rules = deepcopy(dict(items(document, "rules")))
    for rule in due:
        item = {"finding": rule.finding, **_item(document, rule.id), "id": ids[rule.id]}
        cites = dict.fromkeys(successor if each in older else each for each in item["cites"])
        rules[ids[rule.id]] = deepcopy(item) | {"cites": list(cites)}
    fallbacks = {rule.finding: ids[rule.id] for rule in due if rule.is_otherwise}
    for id, item in rules.items():
        beaten = [ids[each] for each in item.get("overrides", ()) if each in ids]
        if fallbacks.get(item["finding"], id) != id and item.get("add") is None:
            beaten.append(fallbacks[item["finding"]])
        item |= {"overrides": [*item.get("overrides", ()), *beaten]} if beaten else {}
    return with_items(document, "rules", list(rules.items())), list(ids.values())


def _is_fixed(rule: Rule) -> bool:
    return rule.then is None or rule.then.source.lower() in ("yes", "no", "true", "false")


def _item(document: Document, rule: str) -> Any:
    name, is_otherwise, _ = rule.partition(":")
    item = dict(items(document, "findings" if is_otherwise else "rules"))[name]
    return item["otherwise"] if is_otherwise else item


def citing_too(document: Document, rule: str, ruling: str) -> Document:
    result = deepcopy(document)
    _item(result, rule)["cites"].append(ruling)
    return result


def lapsing(rulebook: Rulebook, rulings: Collection[str]) -> list[tuple[Rule, Ruling, Ruling]]:
    """Each rule that ends with one of these and has no copy, with that ruling and its successor."""
    return [
        (rule, ruling, rulebook.rulings[ruling.successors[0]])
        for rule in rulebook.rules.values()
        for ruling in rule.cites
        if ruling.id in rulings and ruling.successors
        if not any(each.id in ruling.successors for each in rule.cites)
        if copy_id(rule.id, ruling.successors[0]) not in rulebook.rules
    ]


def newly_lapsing(new: Rulebook, old: Rulebook | None) -> list[tuple[Rule, Ruling, Ruling]]:
    known = {(rule.id, each.id) for rule, each, _ in lapsing(old, old.rulings)} if old else set()
    return [each for each in lapsing(new, new.rulings) if (each[0].id, each[1].id) not in known]
