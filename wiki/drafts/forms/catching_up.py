"""Brings a posted form up to date with changes that were saved to its item in the meantime."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from wiki.drafts.forms.fields import EntryList
from wiki.drafts.forms.item_fields import ITEM_FIELDS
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
    """Takes the other side's text for each field that was not also edited here.

    A list, such as a question's headlines, counts as one field, since its entries may have moved.
    """
    texts = dict(form.texts)
    notes: list[str] = []
    if not texts.get(BEGAN_WITH) or form.saved_name is None:
        return CaughtUp(texts, notes)

    began = dict(parse_qsl(texts[BEGAN_WITH]))
    saved = form.saved_texts()
    lists = {field.key for field in ITEM_FIELDS[form.section] if isinstance(field, EntryList)}
    keys_by_field = defaultdict(list)
    for key in saved | began | dict.fromkeys(form.fields):
        list_key, _, _ = key.partition(".")
        keys_by_field[list_key if list_key in lists else key].append(key)

    for name, keys in keys_by_field.items():
        first, theirs, mine = (_words_in(each, keys) for each in (began, saved, texts))
        if theirs in (first, mine):
            continue
        label = form.fields[name].label if name in form.fields else name.capitalize()
        if mine == first:
            texts = {key: text for key, text in texts.items() if not key.startswith(f"{name}.")}
            texts |= {key: saved.get(key, "") for key in keys}
            notes.append(f"“{label}” now shows that change.")
        elif name in lists:
            notes.append(f"“{label}” was changed there too, and yours would replace all of that.")
        else:
            notes.append(
                f"“{label}” was saved as “{saved.get(name, '')}”, which yours would replace."
            )
    return CaughtUp(texts, notes)


def _words_in(texts: Mapping[str, str], keys: list[str]) -> list[list[str]]:
    return [texts.get(key, "").split() for key in keys]
