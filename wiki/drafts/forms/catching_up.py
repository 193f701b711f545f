"""Brings a posted form up to date with changes that were saved to its item in the meantime."""

from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from wiki.drafts.forms.items import ItemForm

# The hidden field that holds the item as the form first showed it.
BEGAN_WITH = "began_with"


class CaughtUp(NamedTuple):
    """The texts to show, and a sentence for each field that someone else has changed."""

    texts: dict[str, str]
    notes: list[str]


def describe_saved(form: ItemForm) -> str:
    return urlencode({key: text for key, text in form.saved_texts().items() if text})


def catch_up(form: ItemForm) -> CaughtUp:
    """Takes the other side's text for each field that was not also edited here."""
    texts = dict(form.texts)
    notes: list[str] = []
    if not texts.get(BEGAN_WITH) or form.saved_name is None:
        return CaughtUp(texts, notes)

    began = dict(parse_qsl(texts[BEGAN_WITH]))
    saved = form.saved_texts()
    for key in saved | began:
        first, theirs, mine = (each.get(key, "") for each in (began, saved, texts))
        if theirs.split() in (first.split(), mine.split()):
            continue
        label = form.fields[key].label if key in form.fields else key
        if mine.split() == first.split():
            texts[key] = theirs
            notes.append(f"“{label}” now shows that change.")
        else:
            notes.append(f"“{label}” was saved as “{theirs}”, and yours would replace that.")
    return CaughtUp(texts, notes)
