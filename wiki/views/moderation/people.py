"""Pages about people: their accounts, contributions, blocks, roles and password links."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import format_html

from wiki.accounts.forms import NewNameForm, RoleForm
from wiki.accounts.models import MAX_NAME_LENGTH, Rank, Role, User
from wiki.accounts.names import name_key
from wiki.accounts.operations import AccountError, appoint, invite, issue_reset_link, reset_path
from wiki.articles.changes import recent_changes
from wiki.articles.models import Revision
from wiki.moderation.blocking import set_blocked
from wiki.moderation.forms import BlockForm
from wiki.moderation.undoing import UndoResult
from wiki.views.access import FORM_METHODS, checked_view, rank_of, signed_in_user
from wiki.views.posting.stale_forms import lock_if_posted, refuse_if_stale
from wiki.views.responses import (
    add_error_from,
    is_undo,
    paginate,
    posted_data,
    render_form_page,
    site_origin,
)

_MAX_OWN_ITEMS = 30
_ABOUT_PASSWORD_LINK = "It works once, for three days. Pass it on privately."
_MOST_ARTICLES_NAMED = 20


@checked_view(Rank.MODERATOR)
def people(request: HttpRequest) -> HttpResponse:
    """The accounts whose names contain `?q=`, newest first."""
    name = request.GET.get("q", "").strip()[:MAX_NAME_LENGTH]
    users = User.objects.filter(name_key__contains=name_key(name)).order_by("-pk")
    context = {"page": paginate(request, users), "is_admin": rank_of(request) >= Rank.ADMIN}
    return render(request, "moderation/people.html", context)


@checked_view(Rank.ADMIN, FORM_METHODS)
def new_person(request: HttpRequest) -> HttpResponse:
    """Creates an account, even while sign-up is closed, and shows its password link."""
    form = NewNameForm(posted_data(request))
    if form.is_valid():
        try:
            user = invite(form, signed_in_user(request))
        except AccountError as error:
            add_error_from(form, error)
        else:
            return _new_account_page(request, user)
    intro = "You will get a link to pass on, with which its owner sets a password."
    return render_form_page(
        request, "Add a person", form, "Create the account", intro=intro, back=reverse("people")
    )


def _new_account_page(request: HttpRequest, user: User) -> HttpResponse:
    return render_form_page(
        request,
        f"{user.username} has an account",
        None,
        "",
        intro=f"This link sets its password. {_ABOUT_PASSWORD_LINK}",
        text=site_origin(request) + reset_path(user),
        links=[
            ("Change role", reverse("role", args=[user.pk])),
            ("Add another person", reverse("new-person")),
        ],
    )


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
                hides_summaries=form.cleaned_data["hides_summaries"],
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
    """Says what was undone, and then what is left for the moderator to do."""
    messages.success(request, f"Articles put back: {undone.reverted_count}.")
    for label, count in (
        ("Articles deleted", undone.deleted_count),
        ("Comments hidden", undone.hidden_comment_count),
        ("Images removed", undone.removed_image_count),
    ):
        if count:
            messages.success(request, f"{label}: {count}.")

    for article, reason in list(undone.skipped.items())[:_MOST_ARTICLES_NAMED]:
        warning = format_html(
            '<a href="{}">“{}” needs mending by hand.</a> {}',
            article.get_absolute_url(),
            article.title,
            reason,
        )
        messages.warning(request, warning)
    unnamed_count = len(undone.skipped) - _MOST_ARTICLES_NAMED
    if unnamed_count > 0:
        messages.warning(request, f"Other articles that need mending by hand: {unnamed_count}.")
    for name in sorted({draft.game.name for draft in undone.published_drafts}):
        messages.warning(
            request,
            f"A draft of theirs was published in {name}. If it is wrong, roll the rules back.",
        )


@checked_view(Rank.ADMIN, FORM_METHODS)
def role(request: HttpRequest, pk: int) -> HttpResponse:
    """Sets a person's role, and the games that they moderate."""
    with lock_if_posted(request):
        user = get_object_or_404(User, pk=pk)
        form = RoleForm(posted_data(request), instance=user)
        refuse_if_stale(form)
        if form.is_valid():
            try:
                appoint(form, signed_in_user(request))
            except AccountError as error:
                add_error_from(form, error)
            else:
                _warn_about_games(request, user)
                return redirect(user)
    title = f"The role of {user.username}"
    return render_form_page(request, title, form, "Save", back=user.get_absolute_url())


def _warn_about_games(request: HttpRequest, user: User) -> None:
    """Warns of a role and games that do not go together.

    A moderator with no game is not refused, since they may be about to add their own.
    """
    has_games = user.has_every_game or user.games.exists()
    if user.role == Role.MODERATOR and not has_games:
        warning = (
            f"{user.username} is a moderator of no game, and so cannot review proposals or "
            "publish rulings. To give them a game, change their role again."
        )
        messages.warning(request, warning)
    elif user.role_rank < Rank.MODERATOR and has_games:
        warning = f"{user.username} is not a moderator, so the games that are ticked do not count."
        messages.warning(request, warning)


@checked_view(Rank.ADMIN, FORM_METHODS)
def reset_link(request: HttpRequest, pk: int) -> HttpResponse:
    """Gives an administrator a password link to pass on, for when mail cannot bring one."""
    user = get_object_or_404(User, pk=pk)
    title = f"A password link for {user.username}"
    intro = _ABOUT_PASSWORD_LINK
    if request.method == "POST":
        link = site_origin(request) + issue_reset_link(user, signed_in_user(request))
        return render_form_page(request, title, None, "", intro=intro, text=link)
    back = user.get_absolute_url()
    return render_form_page(request, title, forms.Form(), "Issue a link", intro=intro, back=back)
