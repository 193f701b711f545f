"""Pages about people: their contributions, blocks, roles and password links."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from wiki.accounts.forms import RoleForm
from wiki.accounts.models import Rank, User
from wiki.accounts.operations import AccountError, appoint, issue_reset_link
from wiki.articles.changes import recent_changes
from wiki.articles.models import Revision
from wiki.moderation.blocking import UndoResult, set_blocked
from wiki.moderation.forms import BlockForm
from wiki.views.access import FORM_METHODS, checked_view, rank_of, signed_in_user
from wiki.views.responses import (
    add_error_from,
    is_undo,
    paginate,
    posted_data,
    render_form_page,
    site_origin,
)

_MAX_NAME_LENGTH = 60
_MAX_OWN_ITEMS = 30
_MAX_TITLES_IN_WARNING = 10


@checked_view(Rank.MODERATOR)
def people(request: HttpRequest) -> HttpResponse:
    """The accounts whose names contain `?q=`, newest first."""
    name = request.GET.get("q", "")[:_MAX_NAME_LENGTH]
    users = User.objects.filter(username__icontains=name).order_by("-pk")
    return render(request, "moderation/people.html", {"page": paginate(request, users)})


@checked_view()
def person(request: HttpRequest, pk: int) -> HttpResponse:
    """A person's public contributions. They alone also see their proposals and reports."""
    user = get_object_or_404(User, pk=pk)
    visitor_rank = rank_of(request)
    context: dict[str, object] = {
        "person": user,
        "page": paginate(request, recent_changes().filter(actor=user)),
        "may_block": visitor_rank >= Rank.MODERATOR,
        "is_admin": visitor_rank >= Rank.ADMIN,
    }
    if user == request.user:
        proposals = Revision.objects.filter(author=user, number=None).defer("body").order_by("-pk")
        context["proposals"] = proposals[:_MAX_OWN_ITEMS]
        context["reports"] = user.reports.all()[:_MAX_OWN_ITEMS]
    return render(request, "moderation/person.html", context)


@checked_view(Rank.MODERATOR, FORM_METHODS)
def block(request: HttpRequest, pk: int) -> HttpResponse:
    """Blocks or unblocks a person, and undoes their work if the form asks for that."""
    user = get_object_or_404(User, pk=pk)
    form = BlockForm(posted_data(request))
    if form.is_valid():
        try:
            undone = set_blocked(
                user,
                form.cleaned_data["reason"],
                signed_in_user(request),
                is_blocked=not is_undo(request),
                undo_since=form.undo_since(),
            )
        except AccountError as error:
            add_error_from(form, error)
        else:
            if undone is not None:
                _report_undoing(request, undone)
            return redirect(user)
    return _block_page(request, user, form)


def _block_page(request: HttpRequest, user: User, form: BlockForm) -> HttpResponse:
    if user.is_blocked:
        verb = "Unblock"
        second_button = "Keep the block, and undo"
    else:
        verb = "Block"
        second_button = ""
    return render_form_page(
        request,
        f"{verb} {user.username}",
        form,
        verb,
        intro="Someone who is blocked can still read and sign in, but can change nothing.",
        undo=user.is_blocked,
        also=second_button,
        back=user.get_absolute_url(),
    )


def _report_undoing(request: HttpRequest, undone: UndoResult) -> None:
    messages.success(request, f"Articles put back: {len(undone.reverted)}.")
    if undone.skipped:
        count = len(undone.skipped)
        named = undone.skipped[:_MAX_TITLES_IN_WARNING]
        titles = ", ".join(f"“{article.title}”" for article in named)
        warning = f"{count} need mending by hand, since others built on the edits: {titles}."
        messages.warning(request, warning)


@checked_view(Rank.ADMIN, FORM_METHODS)
def role(request: HttpRequest, pk: int) -> HttpResponse:
    """Sets a person's role, and the games that they moderate."""
    user = get_object_or_404(User, pk=pk)
    form = RoleForm(posted_data(request), instance=user)
    if form.is_valid():
        try:
            appoint(form, signed_in_user(request))
        except AccountError as error:
            add_error_from(form, error)
        else:
            return redirect(user)
    title = f"The role of {user.username}"
    return render_form_page(request, title, form, "Save", back=user.get_absolute_url())


@checked_view(Rank.ADMIN, FORM_METHODS)
def reset_link(request: HttpRequest, pk: int) -> HttpResponse:
    """Gives an administrator a password link to pass on, for when mail cannot bring one."""
    user = get_object_or_404(User, pk=pk)
    title = f"A password link for {user.username}"
    intro = "It works once, for three days. Pass it on privately."
    if request.method == "POST":
        link = site_origin(request) + issue_reset_link(user, signed_in_user(request))
        return render_form_page(request, title, None, "", intro=intro, text=link)
    back = user.get_absolute_url()
    return render_form_page(request, title, forms.Form(), "Issue a link", intro=intro, back=back)
