from typing import Any

from django import forms
from django.conf import settings
from django.urls import reverse
from markdownx.widgets import MarkdownxWidget

from resolver.rulebook import Authority
from resolver.typed_input import SpellingError, read_date
from wiki.articles.edits import DETAILS, Edit, normalise_newlines
from wiki.articles.limits import ArticleError
from wiki.articles.markup.syntax import parse
from wiki.articles.models import Article, Game, Kind
from wiki.articles.titles import MAX_TITLE

FORM_ID = "editor--form"

Choices = list[tuple[str, str]]


class Editor(MarkdownxWidget):  # type: ignore[misc]
    """markdownx, pointed at this game's views. Its own check and sanitise nothing."""

    def __init__(self, game: Game) -> None:
        super().__init__(attrs={"rows": 24})
        self.game = game

    def add_markdownx_attrs(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return dict(super().add_markdownx_attrs(attrs)) | {
            "data-markdownx-urls-path": reverse("preview", args=[self.game.slug]),
            "data-markdownx-upload-urls-path": reverse("upload", args=[self.game.slug]),
        }


class DayField(forms.CharField):
    widget = forms.DateInput(attrs={"type": "date"})

    def clean(self, value: Any) -> str:
        try:
            return read_date(text).isoformat() if (text := super().clean(value)) else ""
        except SpellingError as error:
            raise forms.ValidationError(str(error)) from None


class EditorForm(forms.Form):
    """Its fields stand outside the form element, since the preview holds forms of its own."""

    def __init__(
        self,
        game: Game,
        article: Article | None,
        kind: str,
        data: Any,
        initial: dict[str, Any],
        successors: Choices | None = None,
    ) -> None:
        super().__init__(data, initial=initial, auto_id="editor--%s", label_suffix="")
        self.article = article
        self.fields = {
            **(_placing_fields(kind) if article is None else _editing_fields()),
            "lead": forms.CharField(label="One-line description", max_length=300, required=False),
            "body": forms.CharField(
                label="Text", widget=Editor(game), strip=False, required=not initial.get("section")
            ),
            **(_ruling_fields(game, article, successors) if kind == Kind.RULING else {}),
            "summary": forms.CharField(
                label="What did you change?", max_length=500, required=False
            ),
            "draft": forms.SlugField(widget=forms.HiddenInput, max_length=40, required=False),
        }
        for field in self.fields.values():
            field.widget.attrs["form"] = FORM_ID

    def clean_body(self) -> str:
        """Parsed now, and remembered, so that other writers do not wait for it."""
        body: str = self.cleaned_data["body"]
        try:
            parse(normalise_newlines(body), settings.ARTICLE_LIMITS)
        except ArticleError as error:
            raise forms.ValidationError(str(error)) from None
        return body

    def edit_by(self, author: object) -> Edit:
        data, details = self.cleaned_data, {}
        if "authority" in self.fields:
            key = self.article.ruling.key if self.article else data["id"]
            details = {"id": key, **{n: data[n].replace("\r\n", "\n") for n in DETAILS if data[n]}}
        return Edit(data["body"], " ".join(data["lead"].split()), data["summary"], author, details)


def _editing_fields() -> dict[str, forms.Field]:
    return {
        "base": forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=10**9),
        "article": forms.IntegerField(widget=forms.HiddenInput, required=False),
        "section": forms.IntegerField(widget=forms.HiddenInput, required=False),
    }


def _placing_fields(kind: str) -> dict[str, forms.Field]:
    fields: dict[str, forms.Field] = {"title": forms.CharField(max_length=MAX_TITLE)}
    if kind != Kind.RULING:
        return fields | {
            "kind": forms.ChoiceField(
                choices=[(k.value, k.label) for k in (Kind.GUIDE, Kind.CLARIFICATION)]
            )
        }
    shape = "Lower-case letters, digits and hyphens."
    fields["id"] = forms.RegexField(
        r"^[a-z0-9]+(-[a-z0-9]+)*\Z",
        max_length=80,
        strip=True,
        help_text=f"{shape} Citations and rules use it, so it can never change.",
        error_messages={"invalid": shape},
    )
    return fields


def _ruling_fields(
    game: Game, article: Article | None, successors: Choices | None
) -> dict[str, forms.Field]:
    others = game.rulings.live().exclude(article=article).order_by("article__title_key")
    authorities = [(each.value, game.authority_label(each)) for each in Authority]
    short = forms.Textarea(attrs={"rows": 2})
    fields: dict[str, forms.Field] = {
        "authority": forms.ChoiceField(choices=[("", "Choose…"), *authorities]),
        "ruled_by": forms.CharField(max_length=200, required=False),
        "source": forms.CharField(max_length=2000, widget=short, help_text="Where it was read."),
        "source_url": forms.RegexField(
            r"^https?://\S+\Z",
            max_length=500,
            required=False,
            strip=True,
            error_messages={"invalid": "A link starts with https:// and has no spaces."},
        ),
        "from": DayField(required=False, help_text="Leave it blank if it is not recorded."),
        "until": DayField(required=False, help_text="The first day on which it no longer held."),
        "quotation": forms.CharField(
            max_length=1000, required=False, widget=short, help_text="Keep it short."
        ),
        "prose_only": forms.CharField(
            max_length=1000, required=False, help_text="Only for history and advice."
        ),
        "superseded_by": forms.ChoiceField(
            choices=[("", "Nothing"), *(successors or others.values_list("key", "article__title"))],
            required=False,
            error_messages={"invalid_choice": "There is no other ruling with the id “%(value)s”."},
        ),
    }
    for name, field in fields.items():
        field.label = DETAILS[name]
    return fields


class ReasonForm(forms.Form):
    reason = forms.CharField(
        max_length=400, required=False, help_text="Anyone can read this in the log."
    )


class TitleForm(forms.Form):
    title = forms.CharField(max_length=MAX_TITLE)


class RenameForm(ReasonForm, TitleForm):
    pass
