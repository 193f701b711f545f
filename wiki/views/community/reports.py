"""“This verdict looks wrong”: filing a report, and answering it."""

from dataclasses import replace
from urllib.parse import parse_qsl

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from wiki.accounts.models import Rank, User
from wiki.accounts.throttle import ThrottledError, client_address
from wiki.articles.models import Game
from wiki.community import mail
from wiki.community.models import Report
from wiki.community.operations import answer_report, file_report
from wiki.views.access import FORM, checked_view, rank_of, require, signed_in_user
from wiki.views.responses import add_error_from, form_page, paginate, posted_data
from wiki.widgets.build import Widgets
from wiki.widgets.form.state import EmbedError, State, pairs_of, read_state
from wiki.widgets.widget import Widget


class ReportForm(forms.Form):
    body = forms.CharField(
        label="What should the verdict be, and why?",
        max_length=4000,
        widget=forms.Textarea(attrs={"rows": 5}),
    )


class AnswerForm(forms.Form):
    body = forms.CharField(
        label="Answer", max_length=4000, widget=forms.Textarea(attrs={"rows": 4})
    )
    closes = forms.BooleanField(label="Close this report", required=False)


def _widget(game: Game, question: str, state: State) -> Widget:
    widgets = Widgets(game)
    try:
        return widgets.build(question, widgets.question(question, state), replace(state, tools={}))
    except EmbedError as error:
        raise Http404 from error


@checked_view(methods=FORM)
def new(request: HttpRequest, game: Game, question: str) -> HttpResponse:
    """A player in mid-game has no account, so none is needed."""
    if request.user.is_authenticated:
        require(request, Rank.CONTRIBUTOR)
    widget, form = (
        _widget(game, question, read_state(pairs_of(request.GET))),
        ReportForm(posted_data(request)),
    )
    headline = widget.shown.answer.text if widget.shown else "No verdict."
    if form.is_valid():
        pinned = replace(
            widget.state, as_of=widget.dated.as_of.isoformat(), rulebook=str(widget.dated.number)
        )
        reporter = request.user if isinstance(request.user, User) else None
        report = Report(
            game=game, question=widget.question.id, query=pinned.query, headline=headline
        )
        report.message, report.reporter = form.cleaned_data["body"], reporter
        try:
            if len(pinned.query) > 3 * settings.RESOLVER_LIMITS.situation_bytes:
                raise ThrottledError("This situation is too large to attach.")
            file_report(report, reporter or client_address(request))
            messages.success(
                request, "Thank you. Keep this page’s address: the answer will appear here."
            )
            return redirect(report)
        except ThrottledError as error:
            add_error_from(form, error)
    intro = f"{widget.question.title} “{headline}” Your situation goes with the report."
    back = f"{widget.url}?{widget.state.query}"
    return form_page(
        request,
        "This verdict looks wrong",
        form,
        "Send the report",
        game=game,
        intro=intro,
        back=back,
    )


@checked_view(Rank.MODERATOR)
def listed(request: HttpRequest) -> HttpResponse:
    reports = Report.objects.filter(game__in=signed_in_user(request).moderated).select_related(
        "game"
    )
    return render(
        request, "community/reports.html", {"page": paginate(request, reports.defer("query"))}
    )


@checked_view(methods=FORM)
def report_page(request: HttpRequest, token: str) -> HttpResponse:
    report = get_object_or_404(Report, token=token)
    form = AnswerForm(posted_data(request), initial={"body": report.answer, "closes": True})
    if form.is_bound:
        require(request, Rank.MODERATOR, report.game)
    if form.is_valid():
        answer_report(
            report,
            form.cleaned_data["body"],
            closes=form.cleaned_data["closes"],
            actor=signed_in_user(request),
        )
        if settings.SENDS_MAIL and report.reporter and report.reporter.email:
            text = f"{report.answer}\n\n{settings.SITE_URL}{report.get_absolute_url()}"
            mail.send([(report.reporter.email, "Your report has been answered", text)])
        return redirect(report)
    state = read_state(pairs_of(request.GET) if "_w" in request.GET else parse_qsl(report.query))
    context = {
        "game": report.game,
        "report": report,
        "widget": _widget(report.game, report.question, state),
        "form": form if rank_of(request, report.game) >= Rank.MODERATOR else None,
    }
    return render(request, "community/report.html", context)
