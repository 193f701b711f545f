"""The forms that add a game and change its details."""

from typing import Any

from django import forms

from wiki.articles.models import Game


class GameForm(forms.ModelForm):  # type: ignore[type-arg]
    """The details of a game that its moderators can change."""

    class Meta:
        model = Game
        fields = [
            "name",
            "description",
            "official_label",
            "replaced_by",
            "successor",
            "family",
            "credit",
        ]
        widgets = {"description": forms.TextInput, "credit": forms.Textarea({"rows": 3})}
        labels = {"official_label": "What its official rulings are called"}
        help_texts = {
            "replaced_by": "The later edition, if there is one.",
            "successor": "That edition’s address on this site, to link to it.",
            "credit": "Whose rules these are.",
        }


class NewGameForm(GameForm):
    """A new game's details, with its permanent address and the edition to copy, if any."""

    slug = forms.RegexField(
        r"^[a-z0-9]+(-[a-z0-9]+)*\Z",
        label="Address",
        max_length=80,
        strip=True,
        help_text="Lower-case letters, digits and hyphens. It can never change.",
        error_messages={"invalid": "Use lower-case letters, digits and hyphens."},
    )
    source: Any = forms.ModelChoiceField(
        Game.objects.all(), label="Start from", required=False, empty_label="Nothing"
    )

    field_order = ["name", "slug", "source"]

    class Meta(GameForm.Meta):
        fields = ["slug", *GameForm.Meta.fields]
