"""The form for a profile. A sheet's rows are checked by it too."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django import forms
from django.conf import settings

from resolver.profiles import Profile, Variant
from resolver.rulebook import Authority, Rulebook
from wiki.articles.edits import Edit, normalise_newlines
from wiki.articles.forms import MAX_REVISION_NUMBER, IsoDateField
from wiki.articles.limits import ArticleError
from wiki.articles.markup.outline import check_typed_text
from wiki.articles.models import Game, Revision
from wiki.articles.profile_details import (
    STAT_PREFIX,
    VARIANT_DETAILS,
    Source,
    details_of,
    profile_of,
    source_of,
)
from wiki.profiles import typed_lists
from wiki.profiles.stats import (
    declared_stats,
    filled_facts,
    in_rulebook_order,
    stat_label,
    stat_problem,
)
from wiki.profiles.typed_lists import LONGEST_NAME, TypedListError

LONGEST_SOURCE = 2000

_LONGEST_STAT = 100
_LONGEST_LIST = 50_000
_MOST_CHOICES_IN_HELP = 12

Fields = dict[str, forms.Field]


def typed_values(content: Revision | Edit, rulebook: Rulebook | None) -> dict[str, Any]:
    """A profile as the form's fields show it."""
    profile = profile_of(content.details)
    values = {**content.details, "body": content.body}
    values["authority"] = source_of(content.details).authority.value
    abilities = profile.abilities
    values["abilities"] = "\n".join(each.name for each in abilities if each.may_bear_on_charge)
    values["irrelevant"] = "\n".join(each.name for each in abilities if not each.may_bear_on_charge)
    for name, variants in (("stat_lines", profile.stat_lines), ("weapons", profile.weapons)):
        values[name] = "\n".join(typed_lists.variant_line(each, rulebook) for each in variants)
    return values


class ProfileForm(forms.Form):
    """Edits a profile from its content `before`, which is blank for a new one.

    A value that is as it was is not checked again, since the rulebook may have changed.
    """

    def __init__(
        self, game: Game, rulebook: Rulebook | None, before: Revision | Edit, data: Any
    ) -> None:
        super().__init__(data, initial=typed_values(before, rulebook), label_suffix="")
        self.rulebook = rulebook
        self.before = before
        self.old = profile_of(before.details)
        self.stat_names = in_rulebook_order(rulebook, {*declared_stats(rulebook), *self.old.stats})

        self.fields["name"] = forms.CharField(max_length=LONGEST_NAME)
        self.fields["faction"] = forms.CharField(max_length=LONGEST_NAME, required=False)
        for name in self.stat_names:
            self.fields[STAT_PREFIX + name] = _stat_field(rulebook, name)
        self.fields |= _list_fields() | _source_fields(game) | _saving_fields()

    def clean_abilities(self) -> list[str]:
        return self._read_names("abilities")

    def clean_irrelevant(self) -> list[str]:
        return self._read_names("irrelevant")

    def _read_names(self, field: str) -> list[str]:
        try:
            return typed_lists.read_names(self.cleaned_data[field])
        except TypedListError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_stat_lines(self) -> tuple[Variant, ...]:
        return self._read_variants("stat_lines", self.old.stat_lines)

    def clean_weapons(self) -> tuple[Variant, ...]:
        return self._read_variants("weapons", self.old.weapons)

    def _read_variants(self, field: str, before: tuple[Variant, ...]) -> tuple[Variant, ...]:
        try:
            return typed_lists.read_variants(self.cleaned_data[field], self.rulebook, before)
        except TypedListError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_body(self) -> str:
        body = normalise_newlines(self.cleaned_data["body"])
        try:
            check_typed_text(body, self.before.body, settings.ARTICLE_LIMITS)
        except ArticleError as error:
            raise forms.ValidationError(str(error)) from None
        return body

    def clean(self) -> dict[str, Any]:
        for name, text in self._stats().items():
            if text == self.old.stats.get(name):
                continue
            if problem := stat_problem(self.rulebook, name, text) or self._overruled(name, text):
                self.add_error(STAT_PREFIX + name, problem)
        return self.cleaned_data

    def _overruled(self, stat: str, text: str) -> str:
        """A message if no verdict would use this value, since every variant has another."""
        for field in VARIANT_DETAILS:
            values = [variant.stats.get(stat) for variant in self.cleaned_data.get(field, ())]
            if values and all(values) and text not in values:
                label = self.fields[field].label
                return f"This would never be used, since “{label}” overrules it. Change it there."
        return ""

    def _stats(self) -> dict[str, str]:
        texts = {name: self.cleaned_data.get(STAT_PREFIX + name) for name in self.stat_names}
        return {name: text for name, text in texts.items() if text}

    def to_edit(self, author: object) -> Edit:
        """The edit that a valid form describes. A new profile has no id yet."""
        data: Mapping[str, Any] = self.cleaned_data
        profile = Profile(
            id=self.old.id,
            name=data["name"],
            faction=data["faction"],
            stats=self._stats(),
            abilities=typed_lists.abilities_named(
                data["abilities"], data["irrelevant"], self.old.abilities
            ),
            stat_lines=data["stat_lines"],
            weapons=data["weapons"],
        )
        day = date.fromisoformat(data["source_date"]) if data["source_date"] else None
        authority = Authority(data["authority"] or Authority.COMMUNITY)
        source = Source(data["source"], data["source_url"], day, authority)
        details = details_of(profile, source)
        return Edit(data["body"], self.before.lead, data["summary"], author, details)


def _stat_field(rulebook: Rulebook | None, name: str) -> forms.Field:
    help_text = ""
    if rulebook is None or name not in rulebook.stats:
        help_text = "The rulebook no longer has this stat."
    elif facts := filled_facts(rulebook, rulebook.stats[name]):
        choices = list(facts[0].choices.values())
        if 0 < len(choices) <= _MOST_CHOICES_IN_HELP:
            help_text = f"One of: {', '.join(choices)}."
    label = stat_label(rulebook, name)
    return forms.CharField(
        label=label, max_length=_LONGEST_STAT, required=False, help_text=help_text
    )


def _list_fields() -> Fields:
    line_help = "One to a line, as: Name; Stat = 2; An ability. Its stats overrule those above."
    texts = {
        "abilities": ("Abilities", "One to a line, spells too."),
        "irrelevant": (
            "Abilities with no bearing on a charge",
            "One to a line. Where the rulebook knows an ability, the rulebook decides.",
        ),
        "stat_lines": ("Stat lines", f"For a unit of different models. {line_help}"),
        "weapons": ("Weapons", line_help),
    }
    return {
        name: forms.CharField(
            label=label,
            help_text=help_text,
            required=False,
            max_length=_LONGEST_LIST,
            widget=forms.Textarea(attrs={"rows": 4}),
        )
        for name, (label, help_text) in texts.items()
    }


def _source_fields(game: Game) -> Fields:
    authorities = [(authority.value, game.authority_label(authority)) for authority in Authority]
    return {
        "source": forms.CharField(
            max_length=LONGEST_SOURCE, help_text="Where the numbers were read."
        ),
        "source_url": forms.RegexField(
            r"^https?://\S+\Z",
            label="Link to the source",
            max_length=500,
            required=False,
            strip=True,
            error_messages={"invalid": "A link starts with https:// and has no spaces."},
        ),
        "source_date": IsoDateField(label="Source’s date", required=False),
        "authority": forms.ChoiceField(choices=authorities, required=False),
    }


def _saving_fields() -> Fields:
    return {
        "body": forms.CharField(
            label="Notes",
            required=False,
            strip=False,
            widget=forms.Textarea(attrs={"rows": 4}),
            help_text="Written like an article, with links and citations.",
        ),
        "summary": forms.CharField(label="What did you change?", max_length=500, required=False),
        # The revision and the article that the edit began from.
        "base": forms.IntegerField(
            widget=forms.HiddenInput, required=False, min_value=1, max_value=MAX_REVISION_NUMBER
        ),
        "article": forms.IntegerField(widget=forms.HiddenInput, required=False),
    }
