"""The form in which a moderator confirms proposed effects."""

from collections.abc import Sequence
from typing import Any

from django import forms

from resolver.abilities import Affects
from wiki.catalogues.proposals import GENERAL_CONDITION, Confirmation, Proposal

_LONGEST_CONDITION = 200
_AFFECTS_CHOICES = [
    (Affects.HOLDER.value, "The model that has it"),
    (Affects.OTHERS.value, "Other models, as a spell does"),
]


class ProposalForm(forms.Form):
    """One proposal's row. Its fields are named after all that it shows."""

    is_confirmed = forms.BooleanField(required=False)
    condition = forms.CharField(
        label="Only if",
        max_length=_LONGEST_CONDITION,
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )
    affects = forms.ChoiceField(label="It affects", choices=_AFFECTS_CHOICES, required=False)

    def __init__(self, proposal: Proposal, data: Any) -> None:
        initial = {
            "is_confirmed": proposal.reading.is_whole,
            "condition": GENERAL_CONDITION,
            "affects": proposal.reading.affects.value,
        }
        super().__init__(data, prefix=proposal.digest, initial=initial)
        self.proposal = proposal

    def build_confirmation(self) -> Confirmation:
        condition = " ".join(self.cleaned_data["condition"].split())
        affects = Affects(self.cleaned_data["affects"] or self.proposal.reading.affects)
        return Confirmation(self.proposal, condition, affects)


def has_stale_tick(data: Any, proposals: Sequence[Proposal]) -> bool:
    """Whether a row was ticked whose proposal has since changed, or been dealt with."""
    current = {f"{proposal.digest}-is_confirmed" for proposal in proposals}
    return any(name.endswith("-is_confirmed") and name not in current for name in data)
