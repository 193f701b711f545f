"""The form for a rule, which can also settle a clash with another rule and write a ruling."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.utils.text import Truncator

from wiki.articles.models import Game
from wiki.articles.titles import unused_name
from wiki.drafts.documents import RulebookDocument, is_yes, items_by_name
from wiki.drafts.forms.items import ItemForm
from wiki.drafts.forms.new_rulings import NEW_RULING_FIELDS
from wiki.drafts.forms.vocabulary import listed_names
from wiki.drafts.items import ItemEdit, overriders_of
from wiki.drafts.naming import id_from
from wiki.drafts.new_rulings import NewRuling
from wiki.drafts.superseding import item_of_rule

_LONGEST_RULING_TITLE = 100
# The buttons that answer "Which wins?", and the list that each adds its value to.
_CLASH_ANSWERS = {"wins_over": "overrides", "gives_way_to": "overridden_by"}


class RuleForm(ItemForm):
    def saved_texts(self) -> dict[str, str]:
        texts = super().saved_texts()
        texts["overridden_by"] = ", ".join(overriders_of(self.document, self.saved_name))
        texts["effect"] = _effect_of(self.original)
        return texts

    def adjust_posted(self, texts: dict[str, str]) -> dict[str, str]:
        # A program that posts only the rule's own keys sends neither of these.
        if "effect" not in texts:
            texts["effect"] = _effect_of(texts)
            texts["overridden_by"] = ", ".join(overriders_of(self.document, self.saved_name))
        for button, key in _CLASH_ANSWERS.items():
            if texts.get(button):
                texts[key] = ", ".join([*_names_in_rows(texts, key), texts[button]])
        return texts

    def can_be_tried(self) -> bool:
        """Whether the form says what the rule does. Its new ruling may be half written."""
        if not self.errors.keys() <= set(NEW_RULING_FIELDS):
            return False
        item = self.build_item()
        return "finding" in item and not item.keys().isdisjoint(["then", "add", "not_covered"])

    def build_item(self) -> dict[str, Any]:
        item = super().build_item()
        if self.cleaned_data["effect"] == "not_covered":
            item.setdefault("not_covered", "yes")
        else:
            item.pop("not_covered", None)
        if "group" in item:
            item["group"] = _group_id(str(item["group"]), self.original)
        return item

    def build_edit(self) -> ItemEdit:
        return replace(super().build_edit(), overridden_by=self.values["overridden_by"] or ())

    def build_ruling(self) -> NewRuling | None:
        """The ruling that was written in the form. Its first sentence is its title."""
        text = " ".join(self.cleaned_data.get("ruling_text", "").split())
        first_sentence, _, _ = text.partition(". ")
        title = Truncator(first_sentence.rstrip(".")).chars(_LONGEST_RULING_TITLE)
        return self.build_new_ruling(title)


def _effect_of(rule: Mapping[str, Any]) -> str:
    if is_yes(rule.get("not_covered")):
        return "not_covered"
    return "add" if rule.get("add") else "then"


def _names_in_rows(texts: Mapping[str, str], key: str) -> list[str]:
    """The names that a list has now, which its text does not show until the form is refreshed."""
    if texts.get(f"{key}:shown") != texts.get(key):
        return listed_names(texts.get(key, ""))
    return [text for name, text in texts.items() if name.startswith(f"{key}:rows:") and text]


def _group_id(typed: str, saved_rule: Mapping[str, Any]) -> str:
    return typed if typed == saved_rule.get("group") else id_from(typed, fallback="group")


def suggest_rule(
    game: Game, document: RulebookDocument, query: Mapping[str, str]
) -> dict[str, str]:
    """The first texts of a new rule, from its address's `ruling`, `finding` and `exception_to`.

    An exception starts with the finding and the condition of the rule that it is an exception to.
    """
    texts = {}
    section, name = item_of_rule(query.get("exception_to", ""))
    if (excepted := items_by_name(document, section).get(name)) is not None:
        texts["finding"] = str(excepted.get("finding", name))
        texts["when"] = str(excepted.get("when", ""))
    if query.get("finding") in items_by_name(document, "findings"):
        texts["finding"] = query["finding"]
    ruling = game.rulings.live().filter(key=query.get("ruling", "")).first()
    if ruling:
        texts["name"] = unused_name(ruling.key, items_by_name(document, "rules").__contains__)
        texts["because"] = f"{ruling.article.title}."
        texts["cites"] = ruling.key
    return texts
