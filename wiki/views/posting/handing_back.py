"""Reads what a refused form held, so that the page which refuses it can hand it all back."""

from dataclasses import dataclass, field
from typing import NamedTuple

from django.conf import settings
from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import HttpRequest
from django.http.multipartparser import MultiPartParserError
from django.middleware.csrf import get_token

_TOKEN_FIELDS = {"csrfmiddlewaretoken", "token"}
# Hidden fields, which say what a form was opened on. They are sent again, but not shown.
_BOOKKEEPING_FIELDS = {
    "article",
    "as_opened",
    "base",
    "draft",
    "next",
    "rulings",
    "section",
    "seen",
    "version",
}
_MOST_ROWS = 14
_CHARACTERS_A_ROW = 36  # On a phone.


class PostedField(NamedTuple):
    name: str
    text: str

    @property
    def label(self) -> str:
        if self.name == "body":
            return "Your text"
        return self.name.replace("_", " ").capitalize()

    @property
    def rows(self) -> int:
        """The height of a box that shows the text."""
        rows = 1 + self.text.count("\n") + len(self.text) // _CHARACTERS_A_ROW
        return min(rows, _MOST_ROWS)


@dataclass(frozen=True)
class PostedForm:
    """A form's fields, without its passwords and tokens."""

    typed: list[PostedField] = field(default_factory=list)
    hidden: list[PostedField] = field(default_factory=list)
    # A new CSRF token, if the form may be sent again from the page that hands it back.
    csrf_token: str = ""


def read_posted_form(request: HttpRequest, *, may_resend: bool = False) -> PostedForm:
    """The form that was posted. It is empty if there is none, or if it cannot be read."""
    try:
        posted = list(request.POST.lists())
    except (BadRequest, SuspiciousOperation, MultiPartParserError, OSError):
        return PostedForm()

    typed = []
    hidden = []
    is_whole = not request.FILES
    for name, texts in posted:
        if "password" in name.lower():
            is_whole = False
        elif name not in _TOKEN_FIELDS:
            for text in map(str, texts):
                if text and name not in _BOOKKEEPING_FIELDS:
                    typed.append(PostedField(name, text))
                else:
                    hidden.append(PostedField(name, text))

    if may_resend and posted and is_whole and _is_from_this_site(request):
        return PostedForm(typed, hidden, get_token(request))
    return PostedForm(typed)


def _is_from_this_site(request: HttpRequest) -> bool:
    """Whether our own page sent it. A button to resend another site's would complete a forgery.

    Browsers name the origin of every form that they post, so a form with none is not trusted.
    """
    own_origins = {f"{request.scheme}://{request.headers.get('Host')}", settings.SITE_URL}
    origin = request.headers.get("Origin")
    return bool(origin) and origin in own_origins
