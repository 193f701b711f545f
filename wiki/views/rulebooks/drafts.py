"""The list of drafts, a draft's overview, trying a draft, and saving an example into it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from resolver.errors import SituationError
from resolver.limits import OutOfStepsError
from resolver.rulebook import DatedRulebook
from resolver.typed_input import TypedInputError
from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError
from wiki.articles.models import Game
from wiki.clock import today
from wiki.drafts.checking import check_draft
from wiki.drafts.editing import add_example, encode_ruling
from wiki.drafts.examples import DRAFT_NUMBER
from wiki.drafts.forms.drafts import CloseDraftForm
from wiki.drafts.operations import DraftError, close_draft, start_draft, up_to_date_draft
from wiki.drafts.presenting.editor import overview_context
from wiki.drafts.presenting.links import draft_url, item_url, new_rule_url
from wiki.drafts.superseding import item_of_rule
from wiki.rulebooks.models import Draft
from wiki.rulebooks.widget_context import draft_widget_context
from wiki.views.access import FORM_METHODS, POST_ONLY, Target, checked_view, rank_of, signed_in_user
from wiki.views.responses import int_parameter, paginate
from wiki.views.rulebooks.parent_changes import offer_for
from wiki.views.widgets.question import question_page


def fetch_draft(request: HttpRequest, game: str, pk: int, **arguments: str) -> Target:
    """Swaps an address's `game` and `pk` for that draft, which is private."""
    signed_in_user(request)  # First, so that a stranger cannot tell which drafts exist.
    draft = get_object_or_404(Draft.objects.select_related("game"), game__slug=game, pk=pk)
    return Target({"draft": draft, **arguments}, draft.game, is_private=True, author=draft.author)


@checked_view(Rank.CONTRIBUTOR, FORM_METHODS)
def drafts(request: HttpRequest, game: Game) -> HttpResponse:
    """Lists the drafts that the user may see. Every button that begins a change posts here."""
    if request.method == "POST":
        try:
            return _begin_change(request, game)
        except (ThrottledError, DraftError) as error:
            messages.warning(request, str(error))

    visible = game.drafts.defer(*Draft.LONG_FIELDS).select_related("author")
    if rank_of(request, game) < Rank.MODERATOR:
        visible = visible.filter(author=signed_in_user(request))
    context = {
        "game": game,
        "page": paginate(request, visible),
        "parent_offer": offer_for(request, game),
    }
    return render(request, "drafts/drafts.html", context)


def _begin_change(request: HttpRequest, game: Game) -> HttpResponse:
    """Acts on the button that was pressed: roll back, encode, add or change a rule, or start."""
    user = signed_in_user(request)
    roll_back_number = int_parameter(request, "roll_back")
    if roll_back_number:
        old_rulebook = get_object_or_404(game.rulebooks, number=roll_back_number)
        draft = start_draft(game, user, roll_back_to=old_rulebook)
        return redirect(draft_url("draft-review", draft))
    if "encode" in request.POST:
        return _encode(request, game, request.POST["encode"])
    if "new_rule" in request.POST:
        draft = up_to_date_draft(game, user)
        return redirect(new_rule_url(draft, finding=request.POST["new_rule"]))
    if "exception_to" in request.POST:
        draft = up_to_date_draft(game, user)
        return redirect(new_rule_url(draft, exception_to=request.POST["exception_to"]))
    if "rule" in request.POST:
        draft = up_to_date_draft(game, user)
        section, name = item_of_rule(request.POST["rule"])
        return redirect(item_url(draft, section, name))
    return redirect(start_draft(game, user))


def _encode(request: HttpRequest, game: Game, ruling_id: str) -> HttpResponse:
    draft, copied_rules, carried = encode_ruling(game, signed_in_user(request), ruling_id)
    if carried:
        labels = ", ".join(item.label for item in carried)
        messages.success(request, f"These now cite both rulings: {labels}. Change any that differ.")
    if carried and not copied_rules:
        return redirect(item_url(draft, *carried[0].key))
    if not copied_rules:
        return redirect(new_rule_url(draft, ruling=ruling_id))
    messages.success(
        request, "Each rule that cites the older ruling has been copied. Change those that differ."
    )
    return redirect(item_url(draft, "rules", copied_rules[0]))


@checked_view(Rank.CONTRIBUTOR, FORM_METHODS, fetch=fetch_draft)
def draft_page(request: HttpRequest, draft: Draft) -> HttpResponse:
    """A draft's overview. A POST closes the draft."""
    if request.method != "POST":
        return render(request, "drafts/draft.html", overview_context(draft))

    form = CloseDraftForm(request.POST)
    if not form.is_valid():
        messages.warning(request, str(form.errors["note"][0]))
        return redirect(draft)
    try:
        close_draft(draft, form.cleaned_data["note"])
    except DraftError as error:
        messages.warning(request, str(error))
    return redirect("drafts", draft.game.slug)


@checked_view(Rank.CONTRIBUTOR, fetch=fetch_draft)
def try_page(request: HttpRequest, draft: Draft, question: str) -> HttpResponse:
    """A question's widget, answered by the draft in place of the published rules."""
    rulebook = check_draft(draft).rulebook
    if rulebook is None:
        messages.warning(request, "The draft cannot be tried until its errors are mended.")
        return redirect(draft)
    dated = DatedRulebook(rulebook, DRAFT_NUMBER, today())
    context = draft_widget_context(draft.game, draft.pk, dated)
    return question_page(request, draft.game, context, question)


@checked_view(Rank.CONTRIBUTOR, POST_ONLY)
def save_example(request: HttpRequest, game: Game) -> HttpResponse:
    """Saves a widget's situation as an example in the user's working draft."""
    return _save_example(request, game, None)


@checked_view(Rank.CONTRIBUTOR, POST_ONLY, fetch=fetch_draft)
def save_draft_example(request: HttpRequest, draft: Draft) -> HttpResponse:
    """Saves a widget's situation as an example in the draft that is being tried."""
    return _save_example(request, draft.game, draft)


def _save_example(request: HttpRequest, game: Game, draft: Draft | None) -> HttpResponse:
    """Adds the example, and opens it so that its answer can be corrected."""
    situation = request.POST.get("situation", "")
    try:
        added = add_example(game, signed_in_user(request), draft, situation)
    except (DraftError, ThrottledError, SituationError, TypedInputError, OutOfStepsError) as error:
        messages.warning(request, str(error))
        return redirect("drafts", game.slug)
    messages.success(
        request, "Saved in your draft, expecting today’s answer. Change that here if it is wrong."
    )
    return redirect(item_url(added.draft, "examples", added.name))
