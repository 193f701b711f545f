"""People's contributions, their blocks and roles, and the site's settings."""

from datetime import UTC, datetime, timedelta

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from wiki.accounts.forms import RoleForm, SiteForm
from wiki.accounts.models import Rank, Site, User
from wiki.accounts.operations import AccountError, appoint, reset_path, update_site
from wiki.articles.changes import Action, recent_changes, record_change
from wiki.articles.forms import ReasonForm
from wiki.articles.models import Revision
from wiki.moderation.blocking import set_blocked, undo_all
from wiki.views.access import FORM, checked_view, rank_of, signed_in_user
from wiki.views.responses import form_page, paginate, posted_data, site_origin

_MOST_LISTED = 30


class BlockForm(ReasonForm):
    reverts = forms.ChoiceField(
        label="Undo their edits, proposals and comments",
        choices=[
            ("", "No"),
            ("1", "From the last day"),
            ("7", "From the last week"),
            ("all", "All of them"),
        ],
        required=False,
        help_text="In the games that you moderate. Other people’s later edits are kept.",
    )


@checked_view(Rank.MODERATOR)
def people(request: HttpRequest) -> HttpResponse:
    users = User.objects.filter(username__icontains=request.GET.get("q", "").replace("\0", "")[:60])
    return render(
        request, "moderation/people.html", {"page": paginate(request, users.order_by("-pk"))}
    )


@checked_view()
def person(request: HttpRequest, pk: int) -> HttpResponse:
    user, rank = get_object_or_404(User, pk=pk), rank_of(request)
    context: dict[str, object] = {
        "person": user,
        "page": paginate(request, recent_changes().filter(actor=user)),
        "may_block": rank >= Rank.MODERATOR,
        "is_admin": rank >= Rank.ADMIN,
    }
    if user == request.user:
        proposals = Revision.objects.filter(author=user, number=None).defer("body").order_by("-pk")
        context |= {
            "proposals": proposals[:_MOST_LISTED],
            "reports": user.reports.all()[:_MOST_LISTED],
        }
    return render(request, "moderation/person.html", context)


@checked_view(Rank.MODERATOR, FORM)
def block(request: HttpRequest, pk: int) -> HttpResponse:
    user, actor = get_object_or_404(User, pk=pk), signed_in_user(request)
    form = BlockForm(posted_data(request))
    if form.is_valid():
        try:
            with transaction.atomic():
                set_blocked(
                    user, form.cleaned_data["reason"], actor, is_blocked="undo" not in request.POST
                )
                if days := form.cleaned_data["reverts"]:
                    _undo(request, user, days)
            return redirect(user)
        except AccountError as error:
            form.add_error(None, str(error))
    verb = "Unblock" if user.is_blocked else "Block"
    intro = "Someone who is blocked can still read and sign in, but can change nothing."
    more = {"intro": intro, "undo": user.is_blocked, "back": user.get_absolute_url()}
    also = "Keep the block, and undo" if user.is_blocked else ""
    return form_page(request, f"{verb} {user.username}", form, verb, also=also, **more)


def _undo(request: HttpRequest, user: User, days: str) -> None:
    since = (
        datetime(2000, 1, 1, tzinfo=UTC) if days == "all" else timezone.now() - timedelta(int(days))
    )
    undone = undo_all(user, since, signed_in_user(request))
    messages.success(request, f"Articles put back: {len(undone.reverted)}.")
    if undone.left:
        titles = ", ".join(f"“{each.title}”" for each in undone.left[:10])
        messages.warning(
            request,
            f"{len(undone.left)} need mending by hand, since others built on the edits: {titles}.",
        )


@checked_view(Rank.ADMIN, FORM)
def role(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    form = RoleForm(posted_data(request), instance=user)
    if form.is_valid():
        try:
            appoint(form, signed_in_user(request))
            return redirect(user)
        except AccountError as error:
            form.add_error(None, str(error))
    return form_page(
        request, f"The role of {user.username}", form, "Save", back=user.get_absolute_url()
    )


@checked_view(Rank.ADMIN, FORM)
def reset_link(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    title, intro = (
        f"A password link for {user.username}",
        "It works once, for three days. Pass it on privately.",
    )
    if request.method != "POST":
        return form_page(
            request, title, forms.Form(), "Issue a link", intro=intro, back=user.get_absolute_url()
        )
    record_change(Action.RESET, signed_in_user(request), subject=user.username)
    link = site_origin(request) + reset_path(user)
    return form_page(request, title, None, "", intro=intro, text=link)


@checked_view(Rank.ADMIN, FORM)
def site_settings(request: HttpRequest) -> HttpResponse:
    form = SiteForm(posted_data(request), instance=Site.get())
    if form.is_valid():
        update_site(form, signed_in_user(request))
        return redirect("home")
    return form_page(request, "Site settings", form, "Save")
