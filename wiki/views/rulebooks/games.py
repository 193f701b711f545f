from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from resolver.errors import RulebookError
from wiki.accounts.models import Rank
from wiki.articles.games import update_game
from wiki.articles.limits import ArticleError
from wiki.articles.models import Game
from wiki.drafts.new_game import start_game
from wiki.views.access import FORM, checked_view, signed_in_user
from wiki.views.responses import form_page, posted_data


class GameForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Game
        fields = ["name", "description", "official_label", "replaced_by", "family", "credit"]
        widgets = {"description": forms.TextInput, "credit": forms.Textarea({"rows": 3})}
        labels = {"official_label": "What its official rulings are called"}
        help_texts = {
            "replaced_by": "The later edition, if there is one.",
            "credit": "Whose rules these are.",
        }


class NewGameForm(GameForm):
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


@checked_view(Rank.MODERATOR, FORM)
def new_game(request: HttpRequest) -> HttpResponse:
    form = NewGameForm(posted_data(request))
    if form.is_valid():
        try:
            start_game(form.instance, form.cleaned_data["source"], signed_in_user(request))
            return redirect(form.instance)
        except (RulebookError, ArticleError) as error:
            form.add_error(
                "source", f"That game cannot be copied as it stands. {str(error).splitlines()[0]}"
            )
    intro = "A copy takes the other edition’s articles, rulings and rules, for you to correct."
    return form_page(request, "Add a game", form, "Add it", intro=intro)


@checked_view(Rank.MODERATOR, FORM)
def game_settings(request: HttpRequest, game: Game) -> HttpResponse:
    form = GameForm(posted_data(request), instance=Game.objects.get(pk=game.pk))
    if form.is_valid():
        update_game(game, form.cleaned_data, "the game’s details", signed_in_user(request))
        return redirect(game)
    return form_page(
        request, "About this game", form, "Save", game=game, back=game.get_absolute_url()
    )
