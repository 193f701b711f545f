"""Pages for hiding and unhiding a revision, its summary, a former title or a log entry."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from wiki.accounts.models import Rank
from wiki.articles.forms import ReasonForm
from wiki.articles.limits import ArticleError
from wiki.articles.models import Article, Change, Revision
from wiki.moderation import hiding
from wiki.moderation.copies import Copy, find_copies
from wiki.moderation.forms import HideRevisionForm
from wiki.views.access import FORM_METHODS, Target, checked_view, require_rank, signed_in_user
from wiki.views.articles.history import get_readable_revision
from wiki.views.responses import add_error_from, is_undo, posted_data, render_form_page

_MAX_TICK_BOXES = 500  # Well within the 20,000 fields of DATA_UPLOAD_MAX_NUMBER_FIELDS.
_MAX_NAMES_IN_WARNING = 10


@checked_view(Rank.MODERATOR, FORM_METHODS)
def hide_revision(request: HttpRequest, article: Article, number: int) -> HttpResponse:
    """Hides or unhides a revision, or with `?part=` only its summary or its title."""
    revision = get_readable_revision(request, article, number)
    if request.GET.get("part") == "summary":
        return _hide_summary(request, revision)
    if request.GET.get("part") == "title":
        return _hide_title(request, revision)
    return _hide_whole(request, revision)


def _hide_whole(request: HttpRequest, revision: Revision) -> HttpResponse:
    copies = [] if revision.is_hidden else find_copies(revision)
    hideable = [copy for copy in copies if not copy.is_current]
    form = HideRevisionForm(posted_data(request), hideable[:_MAX_TICK_BOXES])
    if form.is_valid():
        reason = form.cleaned_data["reason"]
        moderator = signed_in_user(request)
        try:
            if is_undo(request):
                hiding.set_hidden(revision, reason, moderator, is_hidden=False)
            else:
                ticked = form.ticked_revisions()
                hiding.hide_together([revision, *ticked], reason, moderator)
                _warn_of_copies(request, [copy for copy in copies if copy.revision not in ticked])
        except ArticleError as error:
            add_error_from(form, error)
        else:
            return redirect(revision.article.url("history"))

    intro = "Only this game’s moderators can read a hidden revision’s text and summary."
    for copy in copies:
        if copy.is_current:
            intro += (
                f" The current text still holds some of what this one added: “{copy.excerpt}”."
                " It cannot be hidden, so revert or edit the article first."
            )
    what = f"revision {revision.number}"
    return _revision_page(request, revision, what, form, intro, is_hidden=revision.is_hidden)


def _warn_of_copies(request: HttpRequest, copies: list[Copy]) -> None:
    if not copies:
        return
    names = [copy.name for copy in copies]
    if len(names) > _MAX_NAMES_IN_WARNING:
        names[_MAX_NAMES_IN_WARNING:] = [f"and {len(names) - _MAX_NAMES_IN_WARNING} more"]
    warning = f"Some of what it added can still be read here: {'; '.join(names)}."
    messages.warning(request, warning)


def _hide_summary(request: HttpRequest, revision: Revision) -> HttpResponse:
    form = ReasonForm(posted_data(request))
    if form.is_valid():
        reason = form.cleaned_data["reason"]
        moderator = signed_in_user(request)
        hiding.set_summary_hidden(revision, reason, moderator, is_hidden=not is_undo(request))
        return redirect(revision.article.url("history"))
    what = f"the summary of revision {revision.number}"
    intro = f"Only this game’s moderators can read a hidden summary. It is “{revision.summary}”."
    return _revision_page(
        request, revision, what, form, intro, is_hidden=revision.is_summary_hidden
    )


def _hide_title(request: HttpRequest, revision: Revision) -> HttpResponse:
    form = ReasonForm(posted_data(request))
    if form.is_valid():
        reason = form.cleaned_data["reason"]
        moderator = signed_in_user(request)
        try:
            hiding.set_title_hidden(revision, reason, moderator, is_hidden=not is_undo(request))
        except ArticleError as error:
            add_error_from(form, error)
        else:
            return redirect(revision.article.url("history"))
    intro = (
        f"While “{revision.title}” is hidden, only this game’s moderators can read it, "
        "and links and addresses that use it do not work."
    )
    what = "a former title"
    return _revision_page(request, revision, what, form, intro, is_hidden=revision.is_title_hidden)


def _revision_page(
    request: HttpRequest,
    revision: Revision,
    what: str,
    form: ReasonForm,
    intro: str,
    *,
    is_hidden: bool,
) -> HttpResponse:
    """The form that confirms hiding or unhiding. `what` names the part, for the heading."""
    article = revision.article
    verb = "Unhide" if is_hidden else "Hide"
    return render_form_page(
        request,
        f"{verb} {what} of “{article.title}”",
        form,
        verb,
        game=article.game,
        intro=intro,
        undo=is_hidden,
        back=article.url("history"),
    )


def _fetch_change(request: HttpRequest, pk: int) -> Target:
    signed_in_user(request)  # First, so that a stranger cannot tell which entries exist.
    change = get_object_or_404(Change, pk=pk)
    return Target({"change": change}, change.game)


@checked_view(Rank.MODERATOR, FORM_METHODS, fetch=_fetch_change)
def hide_change(request: HttpRequest, change: Change) -> HttpResponse:
    """Hides or unhides an entry of recent changes or of the log."""
    if change.game is None:
        require_rank(request, Rank.ADMIN)
    form = ReasonForm(posted_data(request))
    if form.is_valid():
        reason = form.cleaned_data["reason"]
        moderator = signed_in_user(request)
        hiding.set_change_hidden(change, reason, moderator, is_hidden=not is_undo(request))
        return redirect("log")

    verb = "Unhide" if change.is_hidden else "Hide"
    return render_form_page(
        request,
        f"{verb} log entry {change.pk}",
        form,
        verb,
        game=change.game,
        intro=(
            "A hidden entry is left out of the public lists and feeds. "
            "Its summary, note or reason is also hidden on the other pages that show it."
        ),
        undo=change.is_hidden,
        back=reverse("log"),
        text=f"{change}\n{change.uncensored_note}".strip(),
        links=_title_links(change),
    )


def _title_links(change: Change) -> list[tuple[str, str]]:
    """Links to hide a rename's former titles, which the article's history shows as well."""
    links = []
    for revision in change.renamed_revisions:
        article = revision.article
        if article.is_live and revision.number and revision.title != article.title:
            url = article.url("hide-revision", revision.number)
            links.append((f"Hide the title “{revision.title}” everywhere", f"{url}?part=title"))
    return links
