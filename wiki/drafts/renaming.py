"""Carries a new name through a document, so that a rename is one edit."""

import re
from typing import Any

from wiki.drafts.documents import Document, items, with_items

_EXPRESSIONS = {
    *("when", "then", "add", "only_if", "assume_from", "dice", "measured", "measured_if", "shows"),
    *(
        "gap",
        "moved",
        "reach",
        "at",
        "length",
        "each",
        "heading",
        "to",
        "base",
        "avoid",
        "try_angles",
    ),
}
_SENTENCES = {"because", "say", "not_applicable", "label"}
_NAMES = {"finding", "answer", "findings", "odds", "facts", "by", "of", "varies", "ignoring"}
_NAME_LISTS = {"not_applicable", "not_covered", "disputed", "refused"}
_KEYED = {"given", "opens_with", "supposing", "expect", "needs"}


def renamed(document: Document, section: str, old: str, new: str) -> Document:
    if section == "rules":
        return {**document, "rules": [_overriding(rule, old, new) for rule in document["rules"]]}
    if section not in ("facts", "findings"):
        return document
    renamer = _Renamer(old, new)
    return {
        key: {name: renamer.within(item) for name, item in value.items()}
        if isinstance(value, dict) and key != "drawing"
        else renamer.within(value)
        for key, value in document.items()
    }


def with_later_names(old: Document, newest: Document) -> Document:
    """A name that was given since becomes an alias, so that links which use it go on working."""

    def aliased(before: Any, after: Any) -> Document:
        result = dict(before)
        for name, item in before.items():
            for later, other in after.items():
                names = [later, *other.get("aliases", ())]
                if name in names:
                    more = [
                        n
                        for n in dict.fromkeys([*item.get("aliases", ()), *names])
                        if n not in before
                    ]
                    fields = aliased(item.get("fields", {}), other.get("fields", {}))
                    result[name] = item | {
                        k: v for k, v in (("aliases", more), ("fields", fields)) if v
                    }
        return result

    sections = [each for each in ("facts", "questions") if old.get(each) and newest.get(each)]
    return old | {each: aliased(old[each], newest[each]) for each in sections}


def following_renames(document: Document, base: Document, theirs: Document) -> Document:
    """With the new name of each fact that was renamed between `base` and `theirs`."""
    before = dict(items(base, "facts"))
    for name, fact in items(theirs, "facts"):
        old = next((each for each in fact.get("aliases", ()) if each in before), None)
        own = items(document, "facts")
        if old and name not in before and name not in dict(own):
            own = [(name if each == old else each, item) for each, item in own]
            document = renamed(with_items(document, "facts", own), "facts", old, name)
    return document


def _overriding(rule: Any, old: str, new: str) -> Any:
    if isinstance(rule, dict) and isinstance(rule.get("overrides"), list):
        return {**rule, "overrides": [new if each == old else each for each in rule["overrides"]]}
    return rule


class _Renamer:
    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = old, new
        # Not in quotes, a field of something, or a function.
        self.word = re.compile(
            rf"""('[^']*'|"[^"]*"|‘[^’]*’)|(?<![\w.]){re.escape(old)}(?!\w|\s*\()"""
        )

    def expression(self, source: str) -> str:
        return self.word.sub(lambda match: match[1] or self.new, source)

    def path(self, path: Any) -> Any:
        first, dot, rest = path.partition(".") if isinstance(path, str) else ("", "", "")
        return f"{self.new}{dot}{rest}" if first == self.old else path

    def within(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.within(each) for each in value]
        return (
            {k: self.value(k, each) for k, each in value.items()}
            if isinstance(value, dict)
            else value
        )

    def value(self, key: str, value: Any) -> Any:
        if isinstance(value, str):
            if key in _SENTENCES:
                return re.sub(r"\{[^{}]*\}", lambda match: self.expression(match[0]), value)
            return (
                self.expression(value)
                if key in _EXPRESSIONS
                else self.path(value)
                if key in _NAMES
                else value
            )
        if isinstance(value, list) and key in _NAMES | _NAME_LISTS:
            return [self.path(each) for each in value]
        if isinstance(value, dict) and key in _KEYED:
            return {
                self.path(k): self.value("facts", v) if key == "needs" else v
                for k, v in value.items()
            }
        if isinstance(value, dict) and key == "with":
            return {name: self.value("when", each) for name, each in value.items()}
        if isinstance(value, dict) and key == "fields":
            return {name: self.within(each) for name, each in value.items()}
        return value if key in ("choices", "assume") else self.within(value)
