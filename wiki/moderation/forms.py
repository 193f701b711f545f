"""Forms for blocking a person, reviewing a proposal, and finding and replacing text."""

from datetime import UTC, datetime, timedelta

from django import forms
from django.utils import timezone

from wiki.articles.forms import ReasonForm
from wiki.moderation.replacing import Replacement

_BEFORE_ANY_EDIT = datetime(2000, 1, 1, tzinfo=UTC)


class BlockForm(ReasonForm):
    """The reason for a block, and how many days of the person's work to undo."""

    reverts = forms.ChoiceField(
        label="Undo their edits, proposals and comments",
        choices=[
            ("", "No"),
            ("1", "From the last day"),
            ("7", "From the last week"),
            ("all", "All of them"),
        ],
        required=False,
        help_text="In the games that you moderate. Other people’s later edits are kept.",
    )

    def undo_since(self) -> datetime | None:
        """The time from which the person's work is to be undone, or None to leave it."""
        days = self.cleaned_data["reverts"]
        if not days:
            return None
        if days == "all":
            return _BEFORE_ANY_EDIT
        return timezone.now() - timedelta(days=int(days))


class ReviewForm(forms.Form):
    """A reviewer's note on a proposal. Only a rejection needs one."""

    note = forms.CharField(
        label="Reason", max_length=500, required=False, help_text="Its author sees this."
    )

    def clean_note(self) -> str:
        note: str = self.cleaned_data["note"]
        if "reject" in self.data and not note:
            raise forms.ValidationError("Say why it is rejected.")
        return note


class SettledTextForm(forms.Form):
    """The text with which a reviewer settles a conflict. The page draws this field itself."""

    body = forms.CharField(required=False, strip=False)


class ReplaceForm(forms.Form):
    find = forms.CharField(max_length=500, strip=False)
    put = forms.CharField(label="Replace with", max_length=500, strip=False, required=False)
    match_case = forms.BooleanField(required=False)
    whole_words = forms.BooleanField(label="Whole words only", required=False)

    def replacement(self) -> Replacement:
        """The replacement that a valid form describes."""
        return Replacement(
            old_text=self.cleaned_data["find"],
            new_text=self.cleaned_data["put"],
            match_case=self.cleaned_data["match_case"],
            whole_words=self.cleaned_data["whole_words"],
        )
