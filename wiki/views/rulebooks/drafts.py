"""Starting a draft, its overview, and trying it."""

from urllib.parse import parse_qsl, urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from resolver.errors import Problem, SituationError
from resolver.limits import Budget, OutOfStepsError
from resolver.rulebook import DatedRulebook
from resolver.typed_input import SpellingError, read_date
from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError
from wiki.articles.models import Game
from wiki.articles.titles import unused_name
from wiki.clock import today
from wiki.drafts import operations
from wiki.drafts.documents import SECTIONS, Document, compare_documents, items, with_items
from wiki.drafts.examples import expecting, written
from wiki.drafts.operations import DraftError, checked
from wiki.drafts.superseding import carried_over
from wiki.rulebooks.models import Draft
from wiki.rulebooks.operations import editable
from wiki.views.access import BUTTON, FORM, checked_view, rank_of, require, signed_in_user
from wiki.views.responses import int_parameter, paginate
from wiki.views.widgets.question import question_page
from wiki.widgets.build import Widgets
from wiki.widgets.form.state import read_state
from wiki.widgets.permalinks import verdict_under


def own_draft(request: HttpRequest, game: Game, pk: int) -> Draft:
    draft = get_object_or_404(game.drafts, pk=pk)
    if draft.author != request.user:
        require(request, Rank.MODERATOR, game)
    return draft


def item_url(draft: Draft, section: str, name: str) -> str:
    return f"{draft.get_absolute_url()}/{section}/edit?{urlencode({'name': name})}"


def owner_of(document: Document, problem: Problem) -> tuple[str, str] | None:
    """The section and the name of the item that a problem is in."""
    if len(problem.path) < 2 or problem.path[0] not in SECTIONS:
        return None
    section, place = str(problem.path[0]), problem.path[1]
    return section, items(document, section)[place][0] if isinstance(place, int) else place


def placed_problems(
    draft: Draft, document: Document, problems: tuple[Problem, ...]
) -> list[tuple[str, str, str]]:
    """Each as its place in words, its message, and the address at which to mend it."""
    found = []
    for problem in problems:
        owner = owner_of(document, problem)
        place = (
            " ".join([owner[0].removesuffix("s"), owner[1], *map(str, problem.path[2:3])])
            if owner
            else problem.field
        )
        url = item_url(draft, *owner) if owner else f"{draft.get_absolute_url()}/text"
        found.append((place or "the text", problem.message, url))
    return found


@checked_view(Rank.CONTRIBUTOR, FORM)
def drafts(request: HttpRequest, game: Game) -> HttpResponse:
    """A POST starts work: afresh, or on a ruling to `encode`, a `rule` or a `roll_back`."""
    user, form = signed_in_user(request), request.POST
    if request.method == "POST":
        try:
            if number := int_parameter(request, "roll_back"):
                old = get_object_or_404(game.rulebooks, number=number)
                return redirect(f"{operations.start(game, user, old).get_absolute_url()}/review")
            if "encode" in form:
                return _encode(request, operations.working_draft(game, user), form["encode"])
            if "rule" in form:
                name, is_otherwise, _ = form["rule"].partition(":")
                return redirect(
                    item_url(
                        operations.working_draft(game, user),
                        "findings" if is_otherwise else "rules",
                        name,
                    )
                )
            return redirect(operations.start(game, user))
        except (ThrottledError, DraftError) as error:
            messages.warning(request, str(error))
    listed = game.drafts.defer("document", "text").select_related("author")
    listed = listed if rank_of(request, game) >= Rank.MODERATOR else listed.filter(author=user)
    return render(request, "drafts/drafts.html", {"game": game, "page": paginate(request, listed)})


def _encode(request: HttpRequest, draft: Draft, key: str) -> HttpResponse:
    rulebook = checked(draft)[0]
    document, copies = carried_over(draft.data, rulebook, key) if rulebook else (draft.data, [])
    if document != draft.data:
        operations.save(draft, draft.version, document)
    if not copies:
        return redirect(f"{draft.get_absolute_url()}/rules/edit?{urlencode({'ruling': key})}")
    messages.success(
        request, "Each rule that cites the older ruling has been copied. Change those that differ."
    )
    return redirect(item_url(draft, "rules", copies[0]))


@checked_view(Rank.CONTRIBUTOR, FORM)
def draft_page(request: HttpRequest, game: Game, pk: int) -> HttpResponse:
    draft = own_draft(request, game, pk)
    if request.method == "POST":
        try:
            operations.set_state(
                draft,
                Draft.State.CLOSED,
                request.POST.get("note", "").replace("\0", "")[:2000] or draft.note,
            )
        except DraftError as error:
            messages.warning(request, str(error))
        return redirect("drafts", game.slug)
    document, (rulebook, problems) = draft.data, checked(draft)
    context = {
        "game": game,
        "draft": draft,
        "problems": placed_problems(draft, document, problems),
        "questions": rulebook.questions.values() if rulebook else (),
        "parts": compare_documents(editable(draft.base.data) if draft.base else {}, document),
        "sections": [
            (s, s.removesuffix("s"), [name for name, _ in items(document, s)]) for s in SECTIONS
        ],
    }
    return render(request, "drafts/draft.html", context)


@checked_view(Rank.CONTRIBUTOR)
def try_page(request: HttpRequest, game: Game, pk: int, question: str) -> HttpResponse:
    draft = own_draft(request, game, pk)
    rulebook, widgets = checked(draft)[0], Widgets(game)
    if rulebook is None:
        messages.warning(request, "The draft cannot be tried until its errors are mended.")
        return redirect(draft)
    widgets.try_out(DatedRulebook(rulebook, 0, today()), draft.get_absolute_url())
    return question_page(request, widgets, question)


@checked_view(Rank.CONTRIBUTOR, BUTTON)
def save_example(request: HttpRequest, game: Game, pk: int | None = None) -> HttpResponse:
    """It expects what the draft gives today. Its form then opens, to say what it should give."""
    name, _, query = request.POST.get("situation", "").partition("?")
    try:
        draft = (
            own_draft(request, game, pk)
            if pk
            else operations.working_draft(game, signed_in_user(request))
        )
        rulebook = checked(draft)[0]
        question = rulebook.question(name) if rulebook else None
        if rulebook is None or question is None:
            raise DraftError(
                "The example was not saved: your draft has errors, or lacks this question."
            )
        state = read_state(parse_qsl(query))
        day = read_date(state.as_of) if state.as_of else rulebook.settled_on(today())
        is_dated = any(
            rule.in_force(day) != rule.in_force(rulebook.settled_on(today()))
            for rule in rulebook.dated_rules
        )
        verdict = verdict_under(
            DatedRulebook(rulebook, 0, day), state.facts, Budget(rulebook.limits.steps)
        )
        named = items(draft.data, "examples")
        title = unused_name(question.title[:150], dict(named).__contains__)
        example = expecting(
            {"name": title, "given": written(verdict.evaluation.situation)}
            | ({"as_of": day.isoformat()} if is_dated else {}),
            verdict,
            [question.answer],
        )
        operations.save(
            draft, draft.version, with_items(draft.data, "examples", [*named, (title, example)])
        )
    except (DraftError, ThrottledError, SituationError, SpellingError, OutOfStepsError) as error:
        messages.warning(request, str(error))
        return redirect("drafts", game.slug)
    messages.success(
        request, "Saved in your draft, expecting today’s answer. Change that here if it is wrong."
    )
    return redirect(item_url(draft, "examples", title))
