"""Joining, signing in, and looking after one's own account."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from wiki.accounts.forms import AccountForm, NewUserForm, SignUpForm
from wiki.accounts.models import Rank, Role, Site, User
from wiki.accounts.operations import AccountError, add_user, is_setup_token, reset_path
from wiki.accounts.throttle import ThrottledError, client_address, throttle
from wiki.community import mail
from wiki.locking import write_lock
from wiki.views.access import FORM, checked_view, signed_in_user
from wiki.views.responses import add_error_from, form_page, posted_data

_BACKEND = "django.contrib.auth.backends.ModelBackend"


@never_cache
@checked_view(methods=FORM)
def first_administrator(request: HttpRequest, token: str) -> HttpResponse:
    if not is_setup_token(token):
        raise Http404
    form = NewUserForm(posted_data(request))
    if not form.is_valid():
        title = "Create the first administrator"
        return form_page(request, title, form, "Create the account", intro="This link works once.")
    with write_lock():
        if not is_setup_token(token):  # Someone else used the link meanwhile.
            raise Http404
        user = add_user(form, Role.ADMIN)
    login(request, user, backend=_BACKEND)
    return redirect("home")


@checked_view(methods=FORM)
def sign_up(request: HttpRequest) -> HttpResponse:
    site = Site.get()
    if not site.is_open:
        raise PermissionDenied("Sign-up is closed. Ask an administrator for an account.")
    form = SignUpForm(site, posted_data(request))
    # A wrong answer counts as a try, or the question could be guessed at; a weak password does not.
    if form.is_valid() or "answer" in form.errors:
        try:
            throttle("sign_ups", client_address(request))
            if form.is_valid():
                login(request, add_user(form, Role.CONTRIBUTOR), backend=_BACKEND)
                messages.success(
                    request, "Welcome. You can now propose edits, comment and watch pages."
                )
                onward = request.GET.get("next", "")
                return redirect(
                    onward
                    if onward[:1] == "/" and url_has_allowed_host_and_scheme(onward, None)
                    else "/"
                )
        except (ThrottledError, AccountError) as error:
            form.errors.pop("answer", None)
            add_error_from(form, error)
    return form_page(request, "Create an account", form, "Create the account")


@checked_view(Rank.BLOCKED, FORM)
def account(request: HttpRequest) -> HttpResponse:
    form = AccountForm(
        posted_data(request), instance=User.objects.get(pk=signed_in_user(request).pk)
    )
    if not settings.SENDS_MAIL:
        del form.fields["wants_mail"]
    if form.is_valid():
        form.instance.save(update_fields=["email", "wants_mail"])
        messages.success(request, "Saved.")
        return redirect("account")
    links = [
        ("Change your password", reverse("password")),
        ("Your contributions", form.instance.get_absolute_url()),
    ]
    intro = "" if settings.SENDS_MAIL else "This site sends no mail at present."
    return form_page(request, "Your account", form, "Save", links=links, intro=intro)


@checked_view(Rank.BLOCKED, FORM)
def change_password(request: HttpRequest) -> HttpResponse:
    form = PasswordChangeForm(signed_in_user(request), posted_data(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(
            request, "Your password has been changed, and your other devices signed out."
        )
        return redirect("account")
    return form_page(request, "Change your password", form, "Change it", back=reverse("account"))


class ResetForm(forms.Form):
    who = forms.CharField(label="Your name or mail address", max_length=254)


@checked_view(methods=FORM)
def reset(request: HttpRequest) -> HttpResponse:
    title = "Reset your password"
    if not settings.SENDS_MAIL:
        intro = "This site sends no mail. Ask an administrator for a link that sets a new password."
        return form_page(request, title, None, "", intro=intro)
    form = ResetForm(posted_data(request))
    if form.is_valid():
        try:
            throttle("resets", client_address(request))
            _mail_reset_links(form.cleaned_data["who"])
            messages.success(request, "If that account has a mail address, a link is on its way.")
            return redirect("sign-in")
        except ThrottledError as error:
            add_error_from(form, error)
    return form_page(request, title, form, "Send a link")


def _mail_reset_links(who: str) -> None:
    named = User.objects.filter(username__iexact=who) | User.objects.filter(email__iexact=who)
    text = "To set a new password for {}, open this within three days:\n\n{}{}\n\n"
    text += "If you did not ask for it, you need do nothing."
    users = named.exclude(email="")[:5]
    mail.send(
        [
            (
                u.email,
                "Reset your password",
                text.format(u.username, settings.SITE_URL, reset_path(u)),
            )
            for u in users
        ]
    )


@never_cache
@checked_view(methods=FORM)
def reset_confirm(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    """Not Django's view, which writes the token to the session on a GET."""
    title, user = "Set a new password", User.objects.filter(pk=pk).first()
    if user is None or not default_token_generator.check_token(user, token):
        intro, links = (
            "This link has been used, or has run out.",
            [("Get another", reverse("reset"))],
        )
        return form_page(request, title, None, "", intro=intro, links=links)
    form = SetPasswordForm(user, posted_data(request))
    if form.is_valid():
        login(request, form.save(), backend=_BACKEND)
        messages.success(request, "Your password has been set.")
        return redirect("home")
    return form_page(request, title, form, "Set it, and sign in", intro=f"For {user.username}.")
