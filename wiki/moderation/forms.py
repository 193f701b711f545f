"""Forms for blocking a person, hiding revisions, reviewing a proposal, and replacing text."""

from datetime import UTC, datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone

from wiki.articles.forms import ReasonForm
from wiki.articles.models import Revision
from wiki.articles.titles import MAX_TITLE
from wiki.moderation.copies import Copy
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
    hides_summaries = forms.BooleanField(
        label="Hide the summaries of the edits that are undone",
        required=False,
        help_text="Their texts stay in each article’s history until you hide them there.",
    )

    def clean_hides_summaries(self) -> bool:
        hides_summaries: bool = self.cleaned_data["hides_summaries"]
        if hides_summaries and not self.cleaned_data.get("reverts"):
            raise forms.ValidationError("Choose which of their edits to undo.")
        return hides_summaries

    def undo_since(self) -> datetime | None:
        """The time from which the person's work is to be undone, or None to leave it."""
        days = self.cleaned_data["reverts"]
        if not days:
            return None
        if days == "all":
            return _BEFORE_ANY_EDIT
        return timezone.now() - timedelta(days=int(days))


class _ChangingChoicesField(forms.MultipleChoiceField):
    """Tick boxes that accept a choice which has gone since the page was opened."""

    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: str) -> bool:
        return True


class HideRevisionForm(ReasonForm):
    """The reason for hiding a revision, and which copies of its text to hide with it."""

    def __init__(self, data: Any, copies: list[Copy]) -> None:
        super().__init__(data)
        self.copies = copies
        if copies:
            choices = [(copy.revision.pk, f"{copy.name}: “{copy.excerpt}”") for copy in copies]
            self.fields["also"] = _ChangingChoicesField(
                label="These still hold some of what it added. Hide them too:",
                choices=choices,
                initial=[copy.revision.pk for copy in copies],
                required=False,
            )
            self.order_fields(["also"])

    def ticked_revisions(self) -> list[Revision]:
        ticked = self.cleaned_data.get("also", [])
        return [copy.revision for copy in self.copies if str(copy.revision.pk) in ticked]


class ReviewForm(forms.Form):
    """A reviewer's note on a proposal, which only a rejection needs, and a new article's title."""

    title = forms.CharField(
        max_length=MAX_TITLE, required=False, help_text="It is published under this title."
    )
    note = forms.CharField(
        label="Reason",
        max_length=500,
        required=False,
        help_text="Its author sees this. It is not public.",
    )

    def __init__(self, data: Any, proposal: Revision) -> None:
        super().__init__(data, initial={"title": proposal.title})
        if proposal.article.current_id is not None:
            del self.fields["title"]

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
