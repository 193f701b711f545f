"""The forms that act on a draft as a whole."""

from django import forms
from django.http import QueryDict

from wiki.drafts.editing import ReviewChoices

_LONGEST_CLOSING_NOTE = 2000
# The review page names a clash's radio buttons with this and then the clash's label.
_CLASH_PREFIX = "keep "


class DraftNoteForm(forms.Form):
    """The note with which a draft is proposed or published."""

    note = forms.CharField(
        label="What changes, and why?", max_length=1000, help_text="Players will read this."
    )


class CloseDraftForm(forms.Form):
    """The reason for closing a draft without publishing it. A long reason is cut short."""

    note = forms.CharField(required=False, strip=False)

    def clean_note(self) -> str:
        note: str = self.cleaned_data["note"]
        return note[:_LONGEST_CLOSING_NOTE]


class DraftTextForm(forms.Form):
    """A whole draft as YAML. Text that does not parse is accepted, so that no work is lost."""

    body = forms.CharField(required=False, strip=False)

    def clean_body(self) -> str:
        body: str = self.cleaned_data["body"]
        return body.replace("\r\n", "\n")


def read_review_choices(data: QueryDict) -> ReviewChoices:
    """Reads the review page's radio buttons and checkboxes, which differ from draft to draft."""
    chosen_sides = {}
    for name, side in data.items():
        if name.startswith(_CLASH_PREFIX):
            chosen_sides[name.removeprefix(_CLASH_PREFIX)] = str(side)
    return ReviewChoices(
        chosen_sides=chosen_sides,
        accepted_examples=frozenset(data.getlist("example")),
        old_answers_day=data.get("pin", ""),
        carried_rules=frozenset(data.getlist("carry")),
    )
