"""The editor's form, and the short forms that act on an article or on a game's shorthand."""

from typing import Any

from django import forms
from django.conf import settings
from django.urls import reverse
from markdownx.widgets import MarkdownxWidget

from resolver.rulebook import Authority
from resolver.typed_input import TypedInputError, parse_date
from wiki.articles.edits import DETAILS, Edit, normalise_newlines
from wiki.articles.limits import ArticleError
from wiki.articles.markup.outline import check_typed_text
from wiki.articles.models import Article, Game, Kind
from wiki.articles.titles import MAX_TITLE
from wiki.search.shorthand import Shorthand, ShorthandError, parse_shorthand

MAX_REVISION_NUMBER = 10**9  # A larger number could overflow the database's integer column.
MAX_ASKED_AS = 4000

_FORM_ELEMENT_ID = "editor--form"
# A program that was written before these fields existed must not erase them.
_KEPT_IF_NOT_SENT = ("about", "asked_as")

Choices = list[tuple[str, str]]
Fields = dict[str, forms.Field]


class Editor(MarkdownxWidget):  # type: ignore[misc]
    """markdownx's text area, pointed at one game's preview and upload views.

    markdownx's own views must not be used: they check no access and sanitise nothing. Pages use
    this class's name, in lower case, as the CSS class of the field's row.
    """

    def __init__(self, game: Game) -> None:
        super().__init__(attrs={"rows": 24})
        self.game = game

    def add_markdownx_attrs(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs = dict(super().add_markdownx_attrs(attrs))
        attrs["data-markdownx-urls-path"] = reverse("preview", args=[self.game.slug])
        attrs["data-markdownx-upload-urls-path"] = reverse("upload", args=[self.game.slug])
        return attrs


class IsoDateField(forms.CharField):
    """A date, cleaned to ISO text because a revision stores a ruling's details as text."""

    widget = forms.DateInput(attrs={"type": "date"})

    def clean(self, value: Any) -> str:
        text = super().clean(value)
        if not text:
            return ""
        try:
            return parse_date(text).isoformat()
        except TypedInputError as error:
            raise forms.ValidationError(str(error)) from None


class EditorForm(forms.Form):
    """The form for writing an article, or a new one if `article` is None.

    A ruling has more fields, for its details. `successors` are the choices for "superseded by",
    which by default are the game's other rulings.
    """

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
        self.is_ruling = kind == Kind.RULING

        # The fields are added in the order in which the page shows them.
        if article is not None:
            self.fields |= _starting_point_fields()
        elif self.is_ruling:
            self.fields |= _new_ruling_fields()
        else:
            self.fields |= _new_article_fields()
        self.fields |= _text_fields(game, is_section=bool(initial.get("section")))
        if self.is_ruling:
            self.fields |= _detail_fields(game, successors or _other_rulings(game, article))
        self.fields |= _saving_fields()

        # The preview holds widgets' forms, and forms cannot nest. So the fields stand outside
        # their form element, and name it.
        for field in self.fields.values():
            field.widget.attrs["form"] = _FORM_ELEMENT_ID

    def clean_body(self) -> str:
        """Parses the text now. The parse is cached, so saving holds the write lock for less."""
        body: str = self.cleaned_data["body"]
        saved_body = self.article.body if self.article else ""
        try:
            check_typed_text(normalise_newlines(body), saved_body, settings.ARTICLE_LIMITS)
        except ArticleError as error:
            raise forms.ValidationError(str(error)) from None
        return body

    def clean_asked_as(self) -> str:
        lines = [" ".join(line.split()) for line in self.cleaned_data["asked_as"].splitlines()]
        return "\n".join(dict.fromkeys(filter(None, lines)))

    def to_edit(self, author: object) -> Edit:
        """The edit that a valid form describes."""
        data = self.cleaned_data
        lead = " ".join(data["lead"].split())
        return Edit(data["body"], lead, data["summary"], author, self._ruling_details())

    def _ruling_details(self) -> dict[str, str]:
        """A ruling's id and its details that are not blank. Other articles have none."""
        if not self.is_ruling:
            return {}
        if self.article is None:
            details = {"id": self.cleaned_data["id"]}
        else:
            details = {"id": self.article.ruling.key}
        for name in DETAILS:
            value = self.cleaned_data[name]
            if name in _KEPT_IF_NOT_SENT and name not in self.data:
                value = self.initial.get(name, "")
            if value:
                details[name] = value.replace("\r\n", "\n")
        return details


def _starting_point_fields() -> Fields:
    """Hidden fields for the revision, article and section that an edit began from."""
    return {
        "base": forms.IntegerField(
            widget=forms.HiddenInput, min_value=1, max_value=MAX_REVISION_NUMBER
        ),
        "article": forms.IntegerField(widget=forms.HiddenInput, required=False),
        "section": forms.IntegerField(widget=forms.HiddenInput, required=False),
    }


def _new_article_fields() -> Fields:
    kinds = [(kind.value, kind.label) for kind in (Kind.GUIDE, Kind.CLARIFICATION)]
    return {
        "title": forms.CharField(max_length=MAX_TITLE),
        "kind": forms.ChoiceField(choices=kinds),
    }


def _new_ruling_fields() -> Fields:
    id_format = "Lower-case letters, digits and hyphens."
    return {
        "title": forms.CharField(max_length=MAX_TITLE),
        "id": forms.RegexField(
            r"^[a-z0-9]+(-[a-z0-9]+)*\Z",
            max_length=80,
            strip=True,
            help_text=f"{id_format} Citations and rules use it, so it can never change.",
            error_messages={"invalid": id_format},
        ),
    }


def _text_fields(game: Game, *, is_section: bool) -> Fields:
    return {
        "lead": forms.CharField(label="One-line description", max_length=300, required=False),
        # Emptying a section removes it, but a whole article must have some text.
        "body": forms.CharField(
            label="Text", widget=Editor(game), strip=False, required=not is_section
        ),
    }


def _detail_fields(game: Game, successors: Choices) -> Fields:
    """A field for each of a ruling's details."""
    authorities = [(authority.value, game.authority_label(authority)) for authority in Authority]
    two_lines = forms.Textarea(attrs={"rows": 2})
    fields: Fields = {
        "about": forms.CharField(
            max_length=200, required=False, help_text="Its page then lists this ruling."
        ),
        "authority": forms.ChoiceField(choices=[("", "Choose…"), *authorities]),
        "ruled_by": forms.CharField(max_length=200, required=False),
        "source": forms.CharField(
            max_length=2000, widget=two_lines, help_text="Where it was read."
        ),
        "source_url": forms.RegexField(
            r"^https?://\S+\Z",
            max_length=500,
            required=False,
            strip=True,
            error_messages={"invalid": "A link starts with https:// and has no spaces."},
        ),
        "from": IsoDateField(required=False, help_text="Leave it blank if it is not recorded."),
        "until": IsoDateField(
            required=False, help_text="The first day on which it no longer held."
        ),
        "quotation": forms.CharField(
            max_length=1000, required=False, widget=two_lines, help_text="Keep it short."
        ),
        "asked_as": forms.CharField(
            max_length=MAX_ASKED_AS,
            required=False,
            widget=forms.Textarea(attrs={"rows": 3}),
            help_text="One to a line, in players’ words. Search finds the ruling by these too.",
        ),
        "prose_only": forms.CharField(
            max_length=1000, required=False, help_text="Only for history and advice."
        ),
        "superseded_by": forms.ChoiceField(
            choices=[("", "Nothing"), *successors],
            required=False,
            error_messages={"invalid_choice": "There is no other ruling with the id “%(value)s”."},
        ),
    }
    for name, field in fields.items():
        field.label = DETAILS[name]
    return fields


def _other_rulings(game: Game, article: Article | None) -> Choices:
    rulings = game.rulings.live().exclude(article=article).order_by("article__title_key")
    return list(rulings.values_list("key", "article__title"))


def _saving_fields() -> Fields:
    return {
        "summary": forms.CharField(label="What did you change?", max_length=500, required=False),
        # The id under which the browser autosaved this text. It is not a rulebook's draft.
        "draft": forms.SlugField(widget=forms.HiddenInput, max_length=40, required=False),
    }


class ReasonForm(forms.Form):
    """The optional reason for an action, which goes into the moderation log."""

    reason = forms.CharField(
        max_length=400, required=False, help_text="Anyone can read this in the log."
    )


class TitleForm(forms.Form):
    title = forms.CharField(max_length=MAX_TITLE)


class RenameForm(ReasonForm, TitleForm):
    """A new title, and the reason for it."""


class RestoreForm(TitleForm):
    """The title under which a deleted article comes back."""

    hide_old_title = forms.BooleanField(
        label="Hide its old title",
        required=False,
        help_text="Give it a new title too. Links and addresses that use the old one stop working.",
    )


class ShorthandForm(forms.Form):
    """A game's search shorthand, typed as lines and cleaned to a dictionary."""

    body = forms.CharField(
        label="Shorthand",
        help_text="One to a line, such as: B2B = base contact, base to base",
        max_length=20_000,
        required=False,
        widget=forms.Textarea(attrs={"rows": 14}),
    )

    def clean_body(self) -> Shorthand:
        try:
            return parse_shorthand(self.cleaned_data["body"])
        except ShorthandError as error:
            raise forms.ValidationError(str(error)) from None
