"""Reporting a wrong verdict or putting a question to the judges, and answering either."""

from urllib.parse import parse_qsl

from django.conf import settings
from django.contrib import messages
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from resolver.situations.url import QueryPairs
from wiki.accounts.models import Rank, User
from wiki.accounts.throttle import ThrottledError, client_address
from wiki.articles.models import Game
from wiki.community import mail
from wiki.community.forms import AnswerForm, QuestionForm, ReportForm
from wiki.community.models import Report
from wiki.community.operations import answer_report, file_report
from wiki.jobs.unfinished_games import finished_games
from wiki.rulebooks.widget_context import widget_context
from wiki.views.access import (
    FORM_METHODS,
    Target,
    checked_view,
    rank_of,
    require_rank,
    signed_in_user,
)
from wiki.views.posting.stale_forms import lock_if_posted, refuse_if_stale
from wiki.views.responses import (
    add_error_from,
    form_status,
    paginate,
    posted_data,
    render_form_page,
)
from wiki.views.widgets.question import query_pairs
from wiki.widgets.build import build_widget, find_question
from wiki.widgets.context import WidgetError
from wiki.widgets.form.state import ACTIVE, read_state
from wiki.widgets.permalinks import pin_state
from wiki.widgets.widget import Widget

# A query may spell each byte of a situation in three characters, as in `%2C`.
_QUERY_CHARACTERS_PER_BYTE = 3
_THANKS = "Thank you. Keep this page’s address: the answer will appear here."


@checked_view(methods=FORM_METHODS)
def new_report(request: HttpRequest, game: Game, question: str) -> HttpResponse:
    """The form that reports a verdict. A player in mid-game has no account, so none is needed."""
    if request.user.is_authenticated:
        require_rank(request, Rank.CONTRIBUTOR)
    widget = _get_reported_widget(game, question, query_pairs(request))
    form = ReportForm(posted_data(request))

    if form.is_valid():
        query = pin_state(widget.state, widget.dated).query  # So a moderator sees this verdict.
        report = Report(
            game=game,
            question=widget.question.id,
            query=query,
            headline=_headline(widget),
            message=form.cleaned_data["body"],
        )
        if _try_to_file(request, form, report):
            return redirect(report)

    return render_form_page(
        request,
        "This verdict looks wrong",
        form,
        "Send the report",
        game=game,
        intro=f"{widget.question.title} “{_headline(widget)}” Your situation goes with the report.",
        back=f"{widget.url}?{widget.state.link_query}",
    )


@checked_view(methods=FORM_METHODS)
def ask_the_judges(request: HttpRequest) -> HttpResponse:
    """The form for a question that search did not answer. It needs no account either."""
    if request.user.is_authenticated:
        require_rank(request, Rank.CONTRIBUTOR)
    form = QuestionForm(finished_games(), posted_data(request), request.GET.dict())
    if form.is_valid():
        typed = form.cleaned_data
        report = Report(game=typed["game"], headline=typed["q"], message=typed["body"])
        if _try_to_file(request, form, report):
            return redirect(report)
    return render_form_page(
        request,
        "Put it to the judges",
        form,
        "Send the question",
        intro="The game’s moderators will see it. You get a page on which their answer appears.",
        back=f"{reverse('search')}?{request.GET.urlencode()}",
    )


def _try_to_file(request: HttpRequest, form: Form, report: Report) -> bool:
    """Files the report and thanks its sender, or else gives the form the reason why not."""
    longest_query = _QUERY_CHARACTERS_PER_BYTE * settings.RESOLVER_LIMITS.situation_bytes
    report.reporter = request.user if isinstance(request.user, User) else None
    try:
        if len(report.query) > longest_query:
            raise ThrottledError("This situation is too large to attach.")
        file_report(report, report.reporter or client_address(request))
    except ThrottledError as error:
        add_error_from(form, error)
        return False
    messages.success(request, _THANKS)
    return True


def _headline(widget: Widget) -> str:
    if widget.verdict is None:
        return "No verdict."
    return widget.verdict.headline


@checked_view(Rank.MODERATOR)
def report_list(request: HttpRequest) -> HttpResponse:
    """The reports about the games that the user moderates."""
    games = signed_in_user(request).moderated_games
    reports = Report.objects.filter(game__in=games).select_related("game").defer("query")
    return render(request, "community/reports.html", {"page": paginate(request, reports)})


def _fetch_report(request: HttpRequest, token: str) -> Target:
    report = get_object_or_404(Report, token=token)
    return Target({"report": report}, report.game)


@checked_view(methods=FORM_METHODS, to_post=Rank.MODERATOR, fetch=_fetch_report)
def report_page(request: HttpRequest, report: Report) -> HttpResponse:
    """A report. Anyone who has its address may read it, and a moderator may answer it."""
    with lock_if_posted(request):
        report.refresh_from_db(fields=["answer", "answered_by", "is_closed"])
        form = AnswerForm(posted_data(request), initial={"body": report.answer, "closes": True})
        refuse_if_stale(form, {"body": report.answer, "closes": report.is_closed})
        if form.is_valid():
            answer_report(
                report,
                form.cleaned_data["body"],
                closes=form.cleaned_data["closes"],
                actor=signed_in_user(request),
            )
    if form.is_valid():
        mail.mail_answer(report)
        return redirect(report)

    # The widget is live, so the reader may have changed the situation since the page opened.
    pairs = query_pairs(request) if ACTIVE in request.GET else parse_qsl(report.query)
    may_answer = rank_of(request, report.game) >= Rank.MODERATOR
    context: dict[str, object] = {
        "game": report.game,
        "report": report,
        "form": form if may_answer else None,
    }
    if report.question:
        context["widget"] = _get_reported_widget(report.game, report.question, pairs)
    return render(request, "community/report.html", context, status=form_status(form))


def _get_reported_widget(game: Game, question_name: str, pairs: QueryPairs) -> Widget:
    """The widget for exactly these facts: no example is filled in."""
    context = widget_context(game)
    state = read_state(pairs)
    try:
        question = find_question(context, question_name, state)
    except WidgetError as error:
        raise Http404 from error
    return build_widget(context, question_name, question, state)
