"""The form for a game's details, with its parent."""

from typing import Any

from django import forms

from wiki.articles.models import Game
from wiki.drafts.forms.games import GameForm
from wiki.editions.parents import ParentError, check_parent, parent_of
from wiki.jobs.unfinished_games import finished_games


class GameSettingsForm(GameForm):
    """The details of a game that exists. The view saves `parent`, which is not the game's field."""

    parent: Any = forms.ModelChoiceField(
        Game.objects.none(),
        label="Copied from",
        required=False,
        empty_label="No other game",
        help_text="This game’s moderators are offered that game’s changes to the rules.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields["parent"]
        field.queryset = finished_games().exclude(pk=self.instance.pk)
        field.initial = parent_of(self.instance)

    def clean_parent(self) -> Game | None:
        parent: Game | None = self.cleaned_data["parent"]
        try:
            check_parent(self.instance, parent)
        except ParentError as error:
            raise forms.ValidationError(str(error)) from None
        return parent
