"""One row of the ability form: an effect, picked from the draft's kinds."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from django import forms
from django.conf import settings

from resolver.abilities import Role
from resolver.errors import quoted
from resolver.names import name_key
from resolver.situations.url import format_value
from resolver.typed_input import TypedInputError, parse_number
from wiki.drafts.ability_names import index_abilities
from wiki.drafts.documents import items_by_name

# The menu's choice for granting an ability. No kind's name can start with a sign.
GRANTS = "+grants"
LONGEST_SENTENCE = 300

_GROUP_LABELS = {Role.CHARGER: "When it is on the charger", Role.TARGET: "When it is on the target"}


class EffectMenu:
    """What a document offers an effect: its kinds, and the abilities that can be granted."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        self.kinds = _well_formed(items_by_name(document, "effects"))
        abilities = _well_formed(items_by_name(document, "abilities"))
        self.names = {id: str(item.get("name", id)) for id, item in abilities.items()}
        self.ids_by_key = index_abilities(abilities)

    def choices(self) -> list[tuple[str, Any]]:
        choices: list[tuple[str, Any]] = [("", "None"), (GRANTS, "Grants another ability")]
        for role, heading in _GROUP_LABELS.items():
            group = []
            for name, kind in self.kinds.items():
                if kind.get("on", Role.CHARGER) == role:
                    group.append((name, str(kind.get("label", name))))
            if group:
                choices.append((heading, sorted(group, key=lambda choice: choice[1].casefold())))
        return choices

    def takes_amount(self, name: str) -> bool:
        return name in self.kinds and self.kinds[name].get("type") != "yes_no"


def _well_formed(items: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {name: item for name, item in items.items() if isinstance(item, dict)}


class _KindSelect(forms.Select):
    """Marks what each choice needs, so that the style sheet can hide the other fields."""

    def __init__(self, menu: EffectMenu) -> None:
        super().__init__()
        self.menu = menu

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        if value == GRANTS:
            option["attrs"]["data-needs"] = "grants"
        elif self.menu.takes_amount(value):
            option["attrs"]["data-needs"] = "amount"
        return option


class ConditionField(forms.CharField):
    """A condition in words. Pages put their own "if" before it."""

    def __init__(self, label: str, help_text: str = "") -> None:
        widget = forms.TextInput({"placeholder": " "})
        super().__init__(
            label=label,
            help_text=help_text,
            widget=widget,
            max_length=LONGEST_SENTENCE,
            required=False,
        )

    def clean(self, value: Any) -> str:
        words = super().clean(value).split()
        if len(words) > 1 and words[0].lower() == "if":
            del words[0]
        return " ".join(words)


class EffectForm(forms.Form):
    """An effect, or a blank row. `number` counts from 1."""

    def __init__(self, menu: EffectMenu, number: int, saved: Any, data: Any) -> None:
        initial = dict(saved) if isinstance(saved, dict) else {}
        if granted := str(initial.get("grants") or ""):
            initial |= {"kind": GRANTS, "grants": menu.names.get(granted, granted)}
        prefix = f"effect{number}"
        super().__init__(data, initial=initial, prefix=prefix, auto_id="ability--%s")
        self.menu = menu
        self.number = number

        choices = menu.choices()
        saved_kind = str(initial.get("kind", ""))
        if saved_kind not in ("", GRANTS, *menu.kinds):
            # It is offered although it is an error, so that saving does not drop it unseen.
            choices.append((saved_kind, saved_kind))
        self.fields["kind"] = forms.ChoiceField(
            label=f"Effect {number}",
            choices=choices,
            widget=_KindSelect(menu),
            required=False,
            error_messages={"invalid_choice": "The rules no longer have that kind of effect."},
        )
        self.fields["amount"] = forms.CharField(
            label="Amount", required=False, widget=forms.TextInput({"placeholder": "+2 or −2"})
        )
        grants_attributes = {"list": "ability--names", "placeholder": " ", "autocomplete": "off"}
        self.fields["grants"] = forms.CharField(
            label="Which ability", required=False, widget=forms.TextInput(grants_attributes)
        )
        self.fields["condition"] = ConditionField("This effect only if")

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        if data["grants"] and not data["kind"]:
            data["kind"] = GRANTS
        if not data["kind"]:
            if data["amount"] or data["condition"]:
                self.add_error("kind", "Choose an effect, or empty this row’s other fields.")
            return data
        self._parse_amount(data["kind"], data["amount"])
        self._find_granted(data["kind"], data["grants"])
        return data

    def _parse_amount(self, kind: str, text: str) -> None:
        if not self.menu.takes_amount(kind):
            if text:
                self.add_error("amount", "This effect takes no amount. Leave it empty.")
            return
        if not text:
            self.add_error("amount", "This effect needs an amount, such as +2 or −2.")
            return
        is_distance = self.menu.kinds[kind].get("type") == "distance"
        try:
            amount = parse_number(text, settings.RESOLVER_LIMITS, distance=is_distance)
        except TypedInputError as error:
            self.add_error("amount", str(error))
        else:
            self.cleaned_data["amount"] = format_value(amount)

    def _find_granted(self, kind: str, name: str) -> None:
        if kind != GRANTS:
            if name:
                self.add_error("grants", "To grant an ability too, use another row.")
        elif not name:
            self.add_error("grants", "Name the ability that it grants.")
        elif id := self.menu.ids_by_key.get(name_key(name)):
            self.cleaned_data["grants"] = id
        else:
            message = f"There is no ability called {quoted(name)}."
            for near in get_close_matches(name_key(name), self.menu.ids_by_key, n=1):
                message += f" Did you mean {quoted(self.menu.names[self.menu.ids_by_key[near]])}?"
            self.add_error("grants", message)

    def build_effect(self) -> dict[str, str]:
        """The effect as a rulebook has it. It is empty for a blank row."""
        effect = {name: value for name, value in self.cleaned_data.items() if value}
        if effect.get("kind") == GRANTS:
            del effect["kind"]
        return effect
