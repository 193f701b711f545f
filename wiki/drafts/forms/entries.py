"""The entries of a list within an item, such as a question's charts, while its form is open.

The texts of an entry's fields, and the values of their rows, have names that start "charts.0.".
"""

import re
from collections.abc import Mapping

MOST_ENTRIES = 40

_NAME_IN_AN_ENTRY = re.compile(r"(?P<list>[a-z_]+)\.(?P<index>[0-9]{1,2})\.(?P<rest>.+)", re.DOTALL)


def entries_in_use(texts: Mapping[str, str], list_key: str) -> list[int]:
    """The numbers of the entries in which anything has been typed or chosen."""
    indexes = set()
    for name, text in texts.items():
        parts = _NAME_IN_AN_ENTRY.fullmatch(name)
        if parts and parts["list"] == list_key and text.strip():
            indexes.add(int(parts["index"]))
    return sorted(index for index in indexes if index < MOST_ENTRIES)


def rearrange(texts: Mapping[str, str]) -> dict[str, str]:
    """Acts on an entry's "Take out" or "Move up" button, whose value is such as "charts.0"."""
    dropped = texts.get("drop_entry", "")
    moved = {}
    list_key, _, index = texts.get("raise_entry", "").partition(".")
    in_use = [str(number) for number in entries_in_use(texts, list_key)]
    if index in in_use[1:]:
        above = in_use[in_use.index(index) - 1]
        moved = {
            f"{list_key}.{index}": f"{list_key}.{above}",
            f"{list_key}.{above}": f"{list_key}.{index}",
        }

    rearranged = {}
    for name, text in texts.items():
        parts = _NAME_IN_AN_ENTRY.fullmatch(name)
        if parts is None:
            rearranged[name] = text
            continue
        entry = f"{parts['list']}.{parts['index']}"
        if entry != dropped:
            rearranged[f"{moved.get(entry, entry)}.{parts['rest']}"] = text
    return rearranged
