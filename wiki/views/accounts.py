"""Pages for signing in and up, looking after one's own account, and resetting a password."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import LoginView
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from wiki.accounts import confirming, operations
from wiki.accounts.forms import AccountForm, NewUserForm, ResetForm, SignInForm, SignUpForm
from wiki.accounts.models import Rank, Site, User
from wiki.accounts.operations import AccountError, SetupLinkUsedError
from wiki.accounts.returning import MAX_REDIRECT_LENGTH, next_address, url_with_next
from wiki.accounts.throttle import ThrottledError, client_address
from wiki.community.mail import mail_confirmation_link, mail_reset_links
from wiki.views.access import FORM_METHODS, POST_ONLY, checked_view, signed_in_user
from wiki.views.responses import add_error_from, posted_data, render_form_page


class SignInView(LoginView):
    """Django's sign-in page, made to return to an address of any length."""

    template_name = "accounts/sign_in.html"
    authentication_form = SignInForm

    def get_redirect_url(self, request: HttpRequest | None = None) -> str:
        return next_address(request or self.request)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        login(self.request, form.get_user())
        return _return_to_next(self.request)


@never_cache
@checked_view(methods=FORM_METHODS)
def first_administrator(request: HttpRequest, token: str) -> HttpResponse:
    """The page behind the link that a new site prints when it starts."""
    if not operations.is_setup_token(token):
        raise Http404
    form = NewUserForm(posted_data(request))
    if form.is_valid():
        try:
            user = operations.add_first_administrator(form, token)
        except SetupLinkUsedError:
            raise Http404 from None
        except AccountError as error:
            add_error_from(form, error)
        else:
            _sign_in(request, user)
            return redirect("home")
    title = "Create the first administrator"
    return render_form_page(
        request, title, form, "Create the account", intro="This link works once."
    )


@checked_view(methods=FORM_METHODS)
def sign_up(request: HttpRequest) -> HttpResponse:
    site = Site.get()
    if not site.is_open:
        raise PermissionDenied("Sign-up is closed. Ask an administrator for an account.")
    form = SignUpForm(site, posted_data(request))
    try:
        if form.is_valid():
            user = operations.sign_up(form, client_address(request))
            _sign_in(request, user)
            welcome = "Welcome. You can now propose edits, comment and watch pages."
            messages.success(request, welcome)
            _ask_to_confirm(request, user)
            return _return_to_next(request)
        if "answer" in form.errors:
            operations.count_wrong_answer(client_address(request))
    except (ThrottledError, AccountError) as error:
        # Past the limit, the page must not reveal whether the answer was right.
        form.errors.pop("answer", None)
        add_error_from(form, error)
    return render_form_page(request, "Create an account", form, "Create the account")


@checked_view(Rank.BLOCKED, FORM_METHODS)
def account(request: HttpRequest) -> HttpResponse:
    # A copy, because validating a model form changes its instance even when it fails.
    user = User.objects.get(pk=signed_in_user(request).pk)
    form = AccountForm(posted_data(request), instance=user)
    if form.is_valid():
        operations.update_account(form)
        messages.success(request, "Saved.")
        if "email" in form.changed_data:
            _ask_to_confirm(request, user)
        return redirect("account")
    context = {"form": form, "sends_mail": settings.SENDS_MAIL}
    return render(request, "accounts/account.html", context)


@checked_view(Rank.BLOCKED, POST_ONLY)
def send_confirmation(request: HttpRequest) -> HttpResponse:
    """The account page's button that mails the link to confirm an address."""
    _ask_to_confirm(request, signed_in_user(request))
    return redirect("account")


@never_cache
@checked_view(methods=FORM_METHODS)
def confirm_address(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    """The page behind that link. Its button confirms, since mail scanners open every link."""
    title = "Confirm your mail address"
    user = User.objects.filter(pk=pk).first()
    if user is None or not confirming.is_confirmation_token(user, token):
        intro = "This link has run out, or the account’s address has been changed since."
        links = [("Get another", reverse("account"))]
        return render_form_page(request, title, None, "", intro=intro, links=links)
    if request.method == "POST":
        confirming.confirm_address(user)
        return redirect(request.path)
    if user.has_confirmed_email:
        intro = f"{user.email} is confirmed for {user.username}."
        links = [("Your account", reverse("account")), ("Reset your password", reverse("reset"))]
        return render_form_page(request, "Address confirmed", None, "", intro=intro, links=links)
    intro = f"Confirm {user.email} only if the account {user.username} is yours."
    return render_form_page(request, title, forms.Form(), "Confirm it", intro=intro)


@checked_view(Rank.BLOCKED, FORM_METHODS)
def change_password(request: HttpRequest) -> HttpResponse:
    form = PasswordChangeForm(signed_in_user(request), posted_data(request))
    if form.is_valid():
        user = operations.set_password(form)
        update_session_auth_hash(request, user)
        notice = "Your password has been changed, and your other devices signed out."
        messages.success(request, notice)
        return redirect("account")
    return render_form_page(
        request, "Change your password", form, "Change it", back=reverse("account")
    )


@checked_view(methods=FORM_METHODS)
def reset(request: HttpRequest) -> HttpResponse:
    """The form that asks for a password link by mail. It never says whether an account exists."""
    title = "Reset your password"
    if not settings.SENDS_MAIL:
        intro = "This site sends no mail. Ask an administrator for a link that sets a new password."
        return render_form_page(request, title, None, "", intro=intro)
    form = ResetForm(posted_data(request))
    if form.is_valid():
        try:
            mail_reset_links(form.cleaned_data["who"], client_address(request))
        except ThrottledError as error:
            add_error_from(form, error)
        else:
            messages.success(request, "If that account has a mail address, a link is on its way.")
            return redirect(url_with_next("sign-in", next_address(request), MAX_REDIRECT_LENGTH))
    return render_form_page(request, title, form, "Send a link")


@never_cache
@checked_view(methods=FORM_METHODS)
def reset_confirm(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    """The page behind a password link.

    Django's own view is not used, because it writes the token to the session on a GET.
    """
    title = "Set a new password"
    user = User.objects.filter(pk=pk).first()
    if user is None or not default_token_generator.check_token(user, token):
        intro = "This link has been used, or has run out."
        links = [("Get another", reverse("reset"))]
        return render_form_page(request, title, None, "", intro=intro, links=links)
    form = SetPasswordForm(user, posted_data(request))
    if form.is_valid():
        _sign_in(request, operations.set_password(form))
        messages.success(request, "Your password has been set.")
        return redirect("home")
    return render_form_page(
        request, title, form, "Set it, and sign in", intro=f"For {user.username}."
    )


def _sign_in(request: HttpRequest, user: User) -> None:
    # The site has several backends, so Django must be told which one to record in the session.
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


def _return_to_next(request: HttpRequest) -> HttpResponse:
    """Sends someone who has just signed in back to where they were, or else home."""
    address = next_address(request) or reverse("home")
    if len(address) > MAX_REDIRECT_LENGTH:
        return render(request, "accounts/returning.html", {"address": address})
    return HttpResponseRedirect(address)


def _ask_to_confirm(request: HttpRequest, user: User) -> None:
    """Mails the link that confirms a person's address, if it needs one, and tells them so."""
    if not settings.SENDS_MAIL or not user.email or user.has_confirmed_email:
        return
    try:
        mail_confirmation_link(user)
    except ThrottledError as error:
        messages.warning(request, f"No link was sent to confirm {user.email}. {error}")
    else:
        messages.success(request, f"A link to confirm {user.email} is on its way there.")
