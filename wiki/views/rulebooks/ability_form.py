"""The form that adds or changes an ability. Saving it leads to the draft's review."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from resolver.names import name_key
from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError
from wiki.articles.models import Game
from wiki.drafts.abilities import (
    AbilityError,
    remove_ability,
    save_abilities,
    why_no_abilities,
)
from wiki.drafts.ability_names import index_abilities
from wiki.drafts.documents import RulebookDocument, items_by_name
from wiki.drafts.forms.abilities import AbilityForm
from wiki.drafts.new_rulings import RulingError
from wiki.drafts.operations import DraftError, up_to_date_document
from wiki.drafts.presenting.editor import ability_problems
from wiki.drafts.presenting.links import draft_url
from wiki.rulebooks.models import Draft
from wiki.views.access import FORM_METHODS, checked_view, rank_of, signed_in_user
from wiki.views.posting.stale_forms import lock_if_posted


@checked_view(Rank.CONTRIBUTOR, FORM_METHODS)
def add_ability(request: HttpRequest, game: Game) -> HttpResponse:
    """A new ability, for the user's working draft. A `name` that is known leads to its form."""
    with lock_if_posted(request):
        document = up_to_date_document(game, signed_in_user(request))
        ids_by_key = index_abilities(items_by_name(document, "abilities"))
        known_id = ids_by_key.get(name_key(request.GET.get("name", "")))
        if known_id and known_id.isidentifier() and request.method != "POST":
            return redirect("edit-ability", game.slug, known_id)
        return ability_form_page(request, game, None, document, "")


@checked_view(Rank.CONTRIBUTOR, FORM_METHODS)
def edit_ability(request: HttpRequest, game: Game, id: str) -> HttpResponse:
    """An ability as the user's working draft has it, or else as it is published."""
    with lock_if_posted(request):
        document = up_to_date_document(game, signed_in_user(request))
        if id not in items_by_name(document, "abilities"):
            if request.method != "POST":
                raise Http404
            id = ""  # It was removed meanwhile. A 404 would lose what the user typed.
        return ability_form_page(request, game, None, document, id)


def ability_form_page(
    request: HttpRequest, game: Game, draft: Draft | None, document: RulebookDocument, id: str
) -> HttpResponse:
    """Shows or saves the form. Without a `draft`, it saves into the user's working one."""
    is_moderator = rank_of(request, game) >= Rank.MODERATOR
    data = request.POST if request.method == "POST" else None
    form = AbilityForm(game, document, id, data, may_write_rulings=is_moderator)
    if not id:
        form.initial["name"] = request.GET.get("name", "")

    if "more" in request.POST:
        form.forget_errors()
    elif form.is_bound:
        saved_in = _save(request, game, draft, form)
        if saved_in is not None:
            messages.success(request, "Saved in the draft. Players see it once it is published.")
            return redirect(draft_url("draft-review", saved_in))

    context = {
        "game": game,
        "draft": draft,
        "form": form,
        "name": form.menu.names.get(id, id),
        "obstacle": why_no_abilities(document),
        "saved_problems": ability_problems(draft, id) if draft and not form.is_bound else [],
        "moderates": is_moderator,
    }
    return render(request, "drafts/ability.html", context)


def _save(request: HttpRequest, game: Game, draft: Draft | None, form: AbilityForm) -> Draft | None:
    """Returns the draft that was changed, or else None, with the reasons on the form."""
    user = signed_in_user(request)
    try:
        if "remove" in request.POST and form.id:
            return remove_ability(game, user, form.id, draft)
        if form.is_valid():
            return save_abilities(game, user, [form.build_entry()], draft).draft
    except AbilityError as error:
        form.add_problems(error.problems)
    except RulingError as error:
        form.add_error("ruling_text", str(error))
    except (DraftError, ThrottledError) as error:
        form.add_error(None, str(error))
    return None
