from itertools import islice

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from wiki.accounts.models import Rank
from wiki.articles.models import Game
from wiki.moderation.replacing import Replacement, preview, replace_in
from wiki.views.access import FORM, checked_view, signed_in_user

_AT_ONCE = 200


class ReplaceForm(forms.Form):
    find = forms.CharField(max_length=500, strip=False)
    put = forms.CharField(label="Replace with", max_length=500, strip=False, required=False)
    match_case = forms.BooleanField(required=False)
    whole_words = forms.BooleanField(label="Whole words only", required=False)


@checked_view(Rank.MODERATOR, FORM)
def replace_page(request: HttpRequest, game: Game) -> HttpResponse:
    """The query says what to replace. GET previews it, and POST does it in the articles ticked."""
    form = ReplaceForm(request.GET if "find" in request.GET else None, initial={"match_case": True})
    context: dict[str, object] = {"game": game, "form": form}
    if form.is_valid():
        replacement = Replacement(**form.cleaned_data)
        if request.method == "POST":
            ticked = (each.partition(":") for each in request.POST.getlist("seen")[:_AT_ONCE])
            seen = {
                int(pk): int(n)
                for pk, _, n in ticked
                if all(x.isdecimal() and len(x) < 12 for x in (pk, n))
            }
            done, left = replace_in(game, replacement, seen, signed_in_user(request))
            messages.success(request, f"{done} article{' was' if done == 1 else 's were'} changed.")
            for message in left[:10]:
                messages.warning(request, message)
            return redirect(request.get_full_path())
        found = list(islice(preview(game, replacement), _AT_ONCE + 1))
        context |= {"found": found[:_AT_ONCE], "has_more": len(found) > _AT_ONCE}
    return render(request, "moderation/replace.html", context)
