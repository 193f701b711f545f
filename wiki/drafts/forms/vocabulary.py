"""The names that can be typed in a draft's forms, for completion."""

import re

from wiki.articles.models import Game
from wiki.drafts.documents import RulebookDocument, named_items

# Lists of words, by the list's name. Each list maps a word to its description, which may be blank.
Vocabulary = dict[str, dict[str, str]]

_LISTED_NAME = re.compile(r"[^\s,]+")


def listed_names(text: str) -> list[str]:
    """The names in a list that is separated by commas or spaces."""
    return _LISTED_NAME.findall(text)


def group_label(id: str) -> str:
    """A group of rules has no label but its id."""
    return id.replace("-", " ").capitalize()


def ruling_titles(game: Game) -> dict[str, str]:
    """The titles of the rulings that a draft can cite, by id."""
    return dict(game.rulings.live().values_list("key", "article__title"))


def build_vocabulary(document: RulebookDocument, rulings: dict[str, str]) -> Vocabulary:
    """Collects the names that a document defines. `rulings` holds titles by id."""
    facts = describe_items(document, "facts", "label")
    findings = describe_items(document, "findings", "label")
    kinds = describe_items(document, "effects", "label")
    return {
        "facts": facts,
        "findings": findings,
        "names": facts | findings | kinds | _describe_choices(document),
        "rules": describe_items(document, "rules", "because"),
        "rulings": rulings,
        "abilities": dict.fromkeys(describe_items(document, "abilities", "name").values(), ""),
    }


def describe_items(document: RulebookDocument, section: str, key: str) -> dict[str, str]:
    """Maps the name of each item in a section to its text under `key`, or else to itself."""
    descriptions = {}
    for name, item in named_items(document, section):
        text = item.get(key) if isinstance(item, dict) else None
        descriptions[name] = str(text or name)
    return descriptions


def _describe_choices(document: RulebookDocument) -> dict[str, str]:
    """Describes the choices of all facts and findings, each quoted as in an expression."""
    descriptions = {}
    for _, item in named_items(document, "facts") + named_items(document, "findings"):
        if not isinstance(item, dict) or not isinstance(item.get("choices"), dict | list):
            continue
        for choice in item["choices"]:
            descriptions[f"'{choice}'"] = f"a choice of {item.get('label', '')}"
    return descriptions
