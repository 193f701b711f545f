"""The form for a comment in a discussion."""

from django import forms


class CommentForm(forms.Form):
    body = forms.CharField(
        label="Your comment", max_length=10_000, widget=forms.Textarea(attrs={"rows": 4})
    )
