"""Keeps a form that was opened before someone else's change from overwriting that change unseen.

with lock_if_posted(request):
    form = SiteForm(posted_data(request), instance=Site.get())
    refuse_if_stale(form)
    if form.is_valid():
        ...
"""

import hashlib
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext

from django import forms
from django.http import HttpRequest

from wiki.locking import write_lock
from wiki.views.responses import STALE_CODE

# The hidden field that holds a digest of each value as it was saved when the form was opened.
_AS_OPENED = "as_opened"
_DIGEST_LENGTH = 12
_STALE = (
    "Someone else saved this while you had it open, so yours has not been saved. "
    "What you typed is below. Send it again to replace theirs."
)


def lock_if_posted(request: HttpRequest) -> AbstractContextManager[None]:
    """The write lock for a POST, so that nothing is saved between the check and the save."""
    if request.method == "POST":
        return write_lock()
    return nullcontext()


def refuse_if_stale(form: forms.BaseForm, saved: Mapping[str, object] | None = None) -> None:
    """Gives a form errors that show each saved value which it would overwrite unseen.

    The refused form is then up to date, so sending it again saves it. `saved` has the values that
    are saved now, by field. By default they are the form's initial values.
    """
    if saved is None:
        saved = {field.name: field.initial for field in form}
    digests = [_digest(name, value) for name, value in saved.items()]
    as_saved = " ".join(digests)
    form.fields[_AS_OPENED] = forms.CharField(
        widget=forms.HiddenInput, required=False, initial=as_saved
    )
    if not form.is_bound:
        return

    as_opened = form.data.get(_AS_OPENED, as_saved).split()
    form.data = form.data.copy()  # type: ignore[attr-defined]
    form.data[_AS_OPENED] = as_saved
    form.full_clean()
    form.cleaned_data.pop(_AS_OPENED, None)

    clashes = []
    for (name, value), digest in zip(saved.items(), digests, strict=True):
        field = form[name]
        if digest not in as_opened and field.field.has_changed(value, field.data):
            clashes.append(f"“{field.label}” is now {_describe(value)}.")
    if clashes:
        for message in [_STALE, *clashes]:
            form.add_error(None, forms.ValidationError(message, STALE_CODE))


def _digest(name: str, value: object) -> str:
    return hashlib.sha256(f"{name}={_describe(value)}".encode()).hexdigest()[:_DIGEST_LENGTH]


def _describe(value: object) -> str:
    if isinstance(value, bool):
        return "ticked" if value else "not ticked"
    if not value:
        return "empty"
    if isinstance(value, list):
        return ", ".join(f"“{item}”" for item in value)
    return f"“{value}”"
