"""The forms for comments, and for reports and their answers."""

from django import forms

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


class AnswerForm(forms.Form):
    body = forms.CharField(
        label="Answer",
        max_length=_LONGEST_MESSAGE,
        widget=forms.Textarea(attrs={"rows": 4}),
    )
    closes = forms.BooleanField(label="Close this report", required=False)
