"""The forms for comments, and for reports, questions and their answers."""

from typing import Any

from django import forms
from django.db.models import QuerySet

from wiki.articles.models import Game

_LONGEST_MESSAGE = 4000


class CommentForm(forms.Form):
    body = forms.CharField(
        label="Your comment", max_length=10_000, widget=forms.Textarea(attrs={"rows": 4})
    )


class ReportForm(forms.Form):
    body = forms.CharField(
        label="What should the verdict be, and why?",
        max_length=_LONGEST_MESSAGE,
        widget=forms.Textarea(attrs={"rows": 5}),
    )


class QuestionForm(forms.Form):
    game = forms.ModelChoiceField(Game.objects.none(), to_field_name="slug", empty_label="Choose…")
    q = forms.CharField(label="Your question", max_length=300)
    body = forms.CharField(
        label="Anything else that the judges should know",
        max_length=_LONGEST_MESSAGE,
        required=False,
        widget=forms.Textarea(attrs={"rows": 4}),
    )

    def __init__(self, games: QuerySet[Game], data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        field = self.fields["game"]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = games


class AnswerForm(forms.Form):
    body = forms.CharField(
        label="Answer",
        max_length=_LONGEST_MESSAGE,
        widget=forms.Textarea(attrs={"rows": 4}),
    )
    closes = forms.BooleanField(label="Close this report", required=False)
