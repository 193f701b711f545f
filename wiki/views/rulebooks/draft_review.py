"""The impact review, from which a draft is proposed or published."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from resolver.authoring.examples import example_verdict, failures
from resolver.authoring.plain_english import rule_text
from resolver.errors import RulebookError, SituationError
from resolver.limits import OutOfStepsError
from resolver.rulebook import Rulebook
from resolver.typed_input import SpellingError, read_date
from wiki.accounts.models import Rank
from wiki.articles.models import Game
from wiki.clock import today
from wiki.drafts import operations
from wiki.drafts.documents import Clash, compare_documents, is_mergeable, items, with_items
from wiki.drafts.examples import expecting
from wiki.drafts.impact import Impact
from wiki.drafts.operations import DraftError, checked, up_to_date
from wiki.drafts.superseding import citing_too, lapsing, newly_lapsing
from wiki.rulebooks.compiled import find_rulebook
from wiki.rulebooks.models import Draft
from wiki.rulebooks.operations import editable
from wiki.rulebooks.ruling_copies import edited_since
from wiki.views.access import FORM, checked_view, rank_of, require, signed_in_user
from wiki.views.responses import int_parameter
from wiki.views.rulebooks.drafts import own_draft, placed_problems


class NoteForm(forms.Form):
    note = forms.CharField(
        label="What changes, and why?", max_length=1000, help_text="Players will read this."
    )


@checked_view(Rank.CONTRIBUTOR, FORM)
def review(request: HttpRequest, game: Game, pk: int) -> HttpResponse:
    draft = own_draft(request, game, pk)
    decides = "publish" in request.POST or "propose" in request.POST
    form = NoteForm(request.POST if decides else None, initial={"note": draft.note})
    if "publish" in request.POST:
        require(request, Rank.MODERATOR, game)
    if request.method == "POST" and (not decides or form.is_valid()):
        try:
            return _act(request, draft, form)
        except (DraftError, RulebookError, SpellingError, SituationError, OutOfStepsError) as error:
            messages.warning(request, str(error).partition("\n")[0])
            draft.refresh_from_db()
    return render(request, "drafts/draft_review.html", _reviewed(request, draft) | {"form": form})


def _reviewed(request: HttpRequest, draft: Draft) -> dict[str, object]:
    game = draft.game
    rulings = operations.rulings_digest(game)  # First, so that a change meanwhile is caught.
    newest, dated = game.rulebooks.first(), find_rulebook(game)
    document, (rulebook, problems) = draft.data, checked(draft)
    clashes: list[Clash] = []
    if newest != draft.base and not draft.is_unreadable and is_mergeable(document):
        document, clashes = up_to_date(draft, newest, {})
        rulebook, problems = (None, ()) if clashes else checked(draft, document)
    edited = edited_since(game, dated.rulebook) if dated else {}
    return {
        "game": game,
        "draft": draft,
        "seen": newest.number if newest else 0,
        "rulings": rulings,
        "is_behind": newest != draft.base,
        "clashes": clashes,
        "problems": placed_problems(draft, document, problems),
        "parts": compare_documents(editable(newest.data) if newest else {}, document),
        "impact": Impact(game, dated.rulebook if dated else None, rulebook)
        if rulebook and draft.is_open
        else None,
        "edited": [
            (ruling, [id for id, rule in rulebook.rules.items() if ruling in rule.cites])
            for key, ruling in (rulebook.rulings.items() if rulebook else ())
            if rulebook and key in edited
        ],
        "lapsing": [
            (rule, rule_text(rule, rulebook), old, new)
            for rule, old, new in newly_lapsing(rulebook, dated.rulebook if dated else None)
        ]
        if rulebook
        else [],
        "moderates": rank_of(request, game) >= Rank.MODERATOR,
    }


def _act(request: HttpRequest, draft: Draft, form: NoteForm) -> HttpResponse:
    version, seen = int_parameter(request, "version") or 0, int_parameter(request, "seen") or 0
    if "publish" in request.POST:
        rulings, note = request.POST.get("rulings", ""), form.cleaned_data["note"]
        book = operations.publish(draft, version, seen, rulings, note, signed_in_user(request))
        messages.success(request, f"Rulebook {book.number} is published, and in use from now on.")
        return redirect(book)
    if "propose" in request.POST:
        operations.set_state(draft, Draft.State.PROPOSED, form.cleaned_data["note"])
        messages.success(request, "Thank you. Your draft is waiting for a moderator.")
        return redirect(draft)
    keep = {
        key.removeprefix("keep "): str(side)
        for key, side in request.POST.items()
        if key.startswith("keep ")
    }
    with transaction.atomic():
        if version != draft.version:
            raise DraftError(
                "This draft was changed elsewhere meanwhile. Check it, and then try again."
            )
        operations.catch_up(
            draft, version, draft.game.rulebooks.filter(number=seen).first() or draft.base, keep
        )
        if ticked := request.POST.getlist("example"):
            _update_examples(draft, set(ticked), request.POST.get("pin"))
        if ticked := request.POST.getlist("carry"):
            _carry_over(draft, set(ticked))
    return redirect(request.path)


def _sound(draft: Draft) -> Rulebook:
    rulebook = checked(draft)[0]
    if rulebook is None:
        raise DraftError("Mend the draft’s errors first.")
    return rulebook


def _carry_over(draft: Draft, ticked: set[str]) -> None:
    rulebook, document = _sound(draft), draft.data
    for rule, _, successor in lapsing(rulebook, rulebook.rulings):
        if f"{rule.id} {successor.id}" in ticked:
            document = citing_too(document, rule.id, successor.id)
    operations.save(draft, draft.version, document)


def _update_examples(draft: Draft, ticked: set[str], pin: str | None) -> None:
    """They come to expect the new answers. With `pin`, a copy keeps the old ones as of that day."""
    rulebook, named = _sound(draft), items(draft.data, "examples")
    for place, example in enumerate(rulebook.examples):
        if example.name in ticked and not example.refused and failures(rulebook, example, today()):
            name, old = named[place]
            verdict = example_verdict(rulebook, example, today())
            named[place] = (
                name,
                expecting(old, verdict, [each.finding for each in example.expectations]),
            )
            if pin and not example.as_of:
                earlier = f"{name}, as of {read_date(pin)}"
                named.append((earlier, old | {"name": earlier, "as_of": pin}))
    operations.save(draft, draft.version, with_items(draft.data, "examples", named))
