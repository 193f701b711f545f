"""The form that adds or changes an ability, and may write a ruling for it."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.http import QueryDict

from resolver.abilities import Affects, Role
from resolver.errors import Problem, quoted
from resolver.names import LONGEST_NAME, name_key
from wiki.articles.models import Game
from wiki.drafts.abilities import AbilityEntry
from wiki.drafts.documents import is_yes, items_by_name, listed_under
from wiki.drafts.forms.effects import (
    LONGEST_SENTENCE,
    ConditionField,
    EffectForm,
    EffectMenu,
)
from wiki.drafts.forms.new_rulings import NewRulingFields
from wiki.drafts.forms.vocabulary import ruling_titles
from wiki.transfer.games.read import digest

_SPARE_EFFECTS = 3
_MOST_EFFECTS = 20
_MOST_SPELLINGS = 20
_AFFECTS = [
    (Affects.HOLDER.value, "The model that has it"),
    (Affects.OTHERS.value, "Others, as a spell or an aura does"),
]


class AbilityForm(NewRulingFields):
    """Edits the ability `id` of a document, or a new ability if `id` is blank.

    Its effects are the forms in `rows`, which are checked along with it.
    """

    name = forms.CharField(max_length=LONGEST_NAME)
    spellings = forms.CharField(
        label="Other spellings",
        help_text="One to a line. Capitals, accents and punctuation never matter.",
        widget=forms.Textarea({"rows": 2}),
        required=False,
    )
    affects = forms.ChoiceField(label="Whom it affects", choices=_AFFECTS, required=False)
    condition = ConditionField(
        "All its effects only if",
        "Such as: the target is living. Players are asked when it matters.",
    )
    note = forms.CharField(
        label="Reminder",
        help_text="What else it does, which the resolver does not work out.",
        max_length=LONGEST_SENTENCE,
        required=False,
    )
    not_counted_on = forms.MultipleChoiceField(
        label="Warn that it is not counted, when it is on",
        help_text="Where its effects leave out something that changes the charge.",
        choices=[(role.value, f"The {role}") for role in Role],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    irrelevant = forms.BooleanField(label="It does not bear on a charge", required=False)
    cites = forms.MultipleChoiceField(
        label="It cites", widget=forms.CheckboxSelectMultiple, required=False
    )
    cite = forms.ChoiceField(label="Pick a ruling", required=False)
    # A digest of the ability as it was when the form was opened.
    as_opened = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(
        self,
        game: Game,
        document: Mapping[str, Any],
        id: str,
        data: QueryDict | None,
        *,
        may_write_rulings: bool,
    ) -> None:
        saved = items_by_name(document, "abilities").get(id)
        if not isinstance(saved, dict):
            saved = {}
        self.id = id
        self.menu = EffectMenu(document)
        self.is_stale = False
        if data is not None:
            self.is_stale = bool(id) and data.get("as_opened") != digest(saved)
            # A refused form is brought up to date, so that sending it again saves it.
            if "more" not in data:
                data = data.copy()
                data["as_opened"] = digest(saved)
        super().__init__(data, initial=_initial_values(saved), auto_id="ability--%s")
        self._offer_rulings(game)
        self.offer_new_ruling(game, is_allowed=may_write_rulings)

        effects = listed_under(saved, "effects")
        self.rows = []
        for index in range(_count_rows(effects, data)):
            effect = effects[index] if index < len(effects) else None
            self.rows.append(EffectForm(self.menu, index + 1, effect, data))
        self.may_add_rows = len(self.rows) < _MOST_EFFECTS

    def _offer_rulings(self, game: Game) -> None:
        titles = ruling_titles(game)
        cited = dict.fromkeys([*self.initial["cites"], *(self["cites"].value() or ())])
        by_title = sorted(titles.items(), key=lambda choice: choice[1].casefold())
        choices = {
            "cites": [(id, titles.get(id, id)) for id in cited],
            "cite": [("", "None"), *by_title],
        }
        for name, offered in choices.items():
            field = self.fields[name]
            assert isinstance(field, forms.ChoiceField)
            field.choices = offered

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        self._require_free(name, may_fill_in=not self.id)
        return name

    def clean_spellings(self) -> list[str]:
        lines = [" ".join(line.split()) for line in self.cleaned_data["spellings"].splitlines()]
        spellings = list(dict.fromkeys(filter(None, lines)))
        if len(spellings) > _MOST_SPELLINGS:
            raise forms.ValidationError(f"An ability may have at most {_MOST_SPELLINGS}.")
        for spelling in spellings:
            if len(spelling) > LONGEST_NAME:
                raise forms.ValidationError(f"Each may have at most {LONGEST_NAME} characters.")
            self._require_free(spelling, may_fill_in=False)
        return spellings

    def _require_free(self, spelling: str, *, may_fill_in: bool) -> None:
        """Refuses a name that is another ability's. Saving decides whether one can be filled in."""
        if not name_key(spelling):
            raise forms.ValidationError(f"{quoted(spelling)} has no letter or digit in it.")
        owner = self.menu.ids_by_key.get(name_key(spelling), self.id)
        if owner != self.id and not may_fill_in:
            other = self.menu.names[owner]
            raise forms.ValidationError(f"{quoted(spelling)} already means {quoted(other)}.")

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.is_stale:
            message = "This ability was changed while you had it open. Save again to replace that."
            self.add_error(None, message)
        if any(row.errors for row in self.rows):
            self.add_error(None, "An effect needs mending.")
        if self.errors:
            return data

        has_effects = bool(self._effects())
        does_something = has_effects or bool(data["note"])
        if data["condition"] and not has_effects:
            self.add_error("condition", "A condition needs an effect to apply to.")
        if data["not_counted_on"] and not data["note"]:
            self.add_error("note", "Say what it does that is not counted.")
        if does_something and data["irrelevant"]:
            self.add_error("irrelevant", "An ability with an effect or a reminder bears on one.")
        has_begun_a_ruling = self.check_new_ruling()
        if does_something and not (data["cites"] or data["cite"] or has_begun_a_ruling):
            self.add_error("cite", "An effect or a reminder needs a ruling.")
        return data

    def _effects(self) -> list[dict[str, str]]:
        effects = [row.build_effect() for row in self.rows]
        return [effect for effect in effects if effect]

    def build_entry(self) -> AbilityEntry:
        """What a valid form asks to save. Values that are blank or the default are left out."""
        data = self.cleaned_data
        cites = dict.fromkeys([*data["cites"], data["cite"]])
        values = {
            "name": data["name"],
            "spellings": data["spellings"],
            "affects": data["affects"] if data["affects"] != Affects.HOLDER else "",
            "condition": data["condition"],
            "effects": self._effects(),
            "note": data["note"],
            "not_counted_on": data["not_counted_on"],
            "irrelevant": "yes" if data["irrelevant"] else "",
            "cites": [id for id in cites if id],
        }
        item = {key: value for key, value in values.items() if value}
        ruling = self.build_new_ruling(f"What {data['name']} does")
        return AbilityEntry(item, ruling, replaces=self.id)

    def forget_errors(self) -> None:
        """For a form that was sent only to get more rows, and so is not finished."""
        for form in (self, *self.rows):
            form.errors.clear()

    def add_problems(self, problems: Iterable[Problem]) -> None:
        """Shows the compiler's errors, each beside its field if it has one."""
        for problem in problems:
            key = problem.path[2] if len(problem.path) > 2 else None
            self.add_error(str(key) if key in self.fields else None, problem.message)


def _initial_values(saved: dict[str, Any]) -> dict[str, Any]:
    return saved | {
        "spellings": "\n".join(map(str, listed_under(saved, "spellings"))),
        "not_counted_on": [str(role) for role in listed_under(saved, "not_counted_on")],
        "irrelevant": is_yes(saved.get("irrelevant")),
        "cites": [str(id) for id in listed_under(saved, "cites")],
        "as_opened": digest(saved),
    }


def _count_rows(effects: list[Any], data: QueryDict | None) -> int:
    """The rows to show: those that were sent, or else the saved effects and some spare."""
    if data is None:
        return min(len(effects) + _SPARE_EFFECTS, _MOST_EFFECTS)
    prefixes = {name.partition("-")[0] for name in data}
    sent = [number for number in range(1, _MOST_EFFECTS + 1) if f"effect{number}" in prefixes]
    count = max(sent, default=_SPARE_EFFECTS)
    if "more" in data:
        count += _SPARE_EFFECTS
    return min(count, _MOST_EFFECTS)
