"""What views share to read a request and to build a response."""

from functools import partial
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

_PER_PAGE = 50
_THROTTLED = "throttled"


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return hand_back(request, "This form has expired, or cookies are turned off.", 403)


def hand_back(request: HttpRequest, cause: str, status: int) -> HttpResponse:
    context = {"cause": cause, "text": request.POST.get("body", "")}
    return render(request, "shared/handed_back.html", context, status=status)


def posted_data(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def paginate(request: HttpRequest, items: Any, per_page: int = _PER_PAGE) -> Page[Any]:
    return Paginator(items, per_page).get_page(request.GET.get("page"))


def int_parameter(request: HttpRequest, name: str) -> int | None:
    text = str(request.POST.get(name) or request.GET.get(name, ""))
    return int(text) if text.isdecimal() and len(text) < 10 else None


def site_context(request: HttpRequest) -> dict[str, object]:
    """What every page's header and footer show."""
    site = SimpleLazyObject(partial(cached, SITE, "site", Site.get))
    return {"this_site": site, "origin": lambda: site_origin(request)}


def site_origin(request: HttpRequest) -> str:
    """What a link that leaves the site starts with."""
    return str(settings.SITE_URL or f"{request.scheme}://{request.get_host()}")


def form_page(
    request: HttpRequest, title: str, form: BaseForm | None, button: str, **more: object
) -> HttpResponse:
    """A page that is one short form. `more` may hold a `game`, an `intro` and a `back` address."""
    context = {"title": title, "form": form, "button": button, **more}
    return render(request, "shared/form.html", context, status=form_status(form))


def form_status(form: BaseForm | None) -> int:
    return 429 if form and form.has_error(NON_FIELD_ERRORS, _THROTTLED) else 200


def add_error_from(form: BaseForm, error: Exception, field: str | None = None) -> None:
    code = _THROTTLED if isinstance(error, ThrottledError) else "refused"
    form.add_error(field, ValidationError(str(error), code))
