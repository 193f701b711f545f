"""What views share to read a request and to build a response."""

from functools import partial
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.functional import SimpleLazyObject

from wiki.accounts.models import Site
from wiki.accounts.throttle import ThrottledError
from wiki.caching.per_worker import cached
from wiki.caching.stamps import SITE
from wiki.offline.release import code_digest
from wiki.views.posting.handing_back import read_posted_form

YEAR_IN_SECONDS = 365 * 24 * 60 * 60
# The code of the error on a form that would overwrite someone else's change.
STALE_CODE = "stale"

_PER_PAGE = 50
_MAX_DIGITS = 9  # So that any number fits a database's integer column.
_THROTTLED_CODE = "throttled"


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """The view for a failed CSRF check, which hands back the posted form."""
    cause = "This form has expired, or cookies are turned off."
    return hand_back(request, cause, HTTPStatus.FORBIDDEN, may_resend=True)


def hand_back(
    request: HttpRequest, cause: str, status: int, *, may_resend: bool = False
) -> HttpResponse:
    """A page that says why nothing was saved, and shows all that was typed.

    With `may_resend`, it has a button that sends the form again.
    """
    posted = read_posted_form(request, may_resend=may_resend)
    context = {"cause": cause, "posted": posted, "may_resend": may_resend}
    return render(request, "shared/handed_back.html", context, status=status)


def posted_data(request: HttpRequest) -> Any:
    """The data to bind a form to. It is None unless the request is a POST."""
    if request.method == "POST":
        return request.POST
    return None


def csv_download(content: bytes, file_name: str) -> HttpResponse:
    return HttpResponse(
        content,
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{file_name}"'},
    )


def is_undo(request: HttpRequest) -> bool:
    """Whether the button pressed asks for the opposite: to unhide, unblock, unwatch and so on."""
    return "undo" in request.POST


def paginate(request: HttpRequest, items: Any, per_page: int = _PER_PAGE) -> Page[Any]:
    """The page of `items` that `?page=` asks for. A number out of range gives the last page."""
    return Paginator(items, per_page).get_page(request.GET.get("page"))


def int_parameter(request: HttpRequest, name: str) -> int | None:
    """A whole number from the posted form or else the query string, or None if it is not one."""
    text = str(request.POST.get(name) or request.GET.get(name, ""))
    if text.isdecimal() and len(text) <= _MAX_DIGITS:
        return int(text)
    return None


def site_context(request: HttpRequest) -> dict[str, object]:
    """The context processor for every page's header and footer.

    Its values are lazy, because fragments use none.
    """
    site = SimpleLazyObject(partial(cached, SITE, "site", Site.get))
    return {
        "this_site": site,
        "origin": lambda: site_origin(request),
        "code_digest": code_digest,
        "is_for_keeping": getattr(request, "is_for_keeping", False),
    }


def site_origin(request: HttpRequest) -> str:
    """The scheme and host for an absolute link: CHARGEWIKI_URL, or else the request's own."""
    if settings.SITE_URL:
        return str(settings.SITE_URL)
    return f"{request.scheme}://{request.get_host()}"


def render_form_page(
    request: HttpRequest, title: str, form: BaseForm | None, button: str, **extra: object
) -> HttpResponse:
    """Renders a page that is one short form, or only a message if `form` is None.

    `extra` may hold:
    - `game`, for the header;
    - `intro`, a sentence, and `parts`, a comparison of revisions, both shown above the form;
    - `base`, a revision number to post back;
    - `undo`, to make the button post `undo`, and `also`, the label of a second button;
    - `back`, the address that Cancel leads to;
    - `text`, to copy, and `links`, pairs of label and address, both shown below the form.
    """
    context = {"title": title, "form": form, "button": button, **extra}
    return render(request, "shared/form.html", context, status=form_status(form))


def form_status(form: BaseForm | None) -> int:
    """The status of a page that shows a form: 429 past a rate limit, 409 if stale, or else 200."""
    if form is not None and form.has_error(NON_FIELD_ERRORS, _THROTTLED_CODE):
        return HTTPStatus.TOO_MANY_REQUESTS
    if form is not None and form.has_error(NON_FIELD_ERRORS, STALE_CODE):
        return HTTPStatus.CONFLICT
    return HTTPStatus.OK


def add_error_from(form: BaseForm, error: Exception, field: str | None = None) -> None:
    """Shows an operation's refusal on the form, marking a rate limit for `form_status`."""
    code = _THROTTLED_CODE if isinstance(error, ThrottledError) else "refused"
    form.add_error(field, ValidationError(str(error), code))
