"""The names that can be typed in a draft's forms, for selects and for completion."""

from typing import get_args

from resolver.abilities import Combining, Role
from resolver.loading.effects import EFFECT_TYPES
from resolver.loading.schema import FindingType
from resolver.situations.facts import FactType
from resolver.values import Tone
from wiki.articles.models import Game
from wiki.drafts.documents import RulebookDocument, named_items

# Lists of words, by the list's name. Each list maps a word to its description, which may be blank.
Vocabulary = dict[str, dict[str, str]]


def ruling_titles(game: Game) -> dict[str, str]:
    """The titles of the rulings that a draft can cite, by id."""
    return dict(game.rulings.live().values_list("key", "article__title"))


def build_vocabulary(document: RulebookDocument, rulings: dict[str, str]) -> Vocabulary:
    """Collects the names that a document defines. `rulings` holds titles by id."""
    facts = _describe_items(document, "facts", "label")
    findings = _describe_items(document, "findings", "label")
    kinds = _describe_items(document, "effects", "label")
    return {
        "facts": facts,
        "circumstances": _describe_items(document, "circumstances", "label"),
        "findings": findings,
        "names": facts | findings | kinds | _describe_choices(document),
        "rules": _describe_items(document, "rules", "because"),
        "steps": _describe_items(document, "steps", "label"),
        "rulings": rulings,
        "fact types": dict.fromkeys(map(str, FactType), ""),
        "finding types": dict.fromkeys(get_args(FindingType), ""),
        "effect types": dict.fromkeys(EFFECT_TYPES, ""),
        "roles": dict.fromkeys(map(str, Role), ""),
        "combinings": dict.fromkeys(map(str, Combining), ""),
        "tones": dict.fromkeys(map(str, Tone), ""),
    }


def _describe_items(document: RulebookDocument, section: str, key: str) -> dict[str, str]:
    """Maps the name of each item in a section to the text that the item has under `key`."""
    descriptions = {}
    for name, item in named_items(document, section):
        if isinstance(item, dict):
            descriptions[name] = str(item.get(key, ""))
        else:
            descriptions[name] = ""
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
