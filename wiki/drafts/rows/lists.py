"""Lists as rows: names picked from a menu, and facts or findings with a value for each."""

from collections.abc import Collection, Sequence
from typing import Any

from wiki.drafts.documents import is_yes
from wiki.drafts.rows.controls import MISSING, Options, Rows, Values
from wiki.drafts.rows.subjects import Subject, Subjects

_MOST_ITEMS = 200
_YES_OR_NO = {"yes": "yes", "no": "no"}
_LIST_TYPES = ("set", "names")
# The types whose values have parts, and so do not fit in a row.
_NESTED_TYPES = ("record", "list", "table")


def fill_names(names: Sequence[str], name: str) -> Values | None:
    """Returns None if there are too many for rows."""
    if len(names) >= _MOST_ITEMS:
        return None
    return {f"{name}:{index}": listed for index, listed in enumerate(names)}


def read_names(rows: Rows, name: str, menu: Sequence[Options]) -> list[str]:
    """Reads a menu for each name, and adds a spare one."""
    names = []
    for number, index in enumerate(_rows_in_use(rows, name), start=1):
        rows.start_line()
        names.append(_read_name(rows, f"{name}:{index}", str(number), menu))
    return [listed for listed in dict.fromkeys(names) if listed]


def _rows_in_use(rows: Rows, name: str) -> list[int]:
    used = [index for index in range(_MOST_ITEMS - 1) if rows.values.get(f"{name}:{index}")]
    return [*used, max(used, default=-1) + 1]


def _read_name(rows: Rows, name: str, label: str, menu: Sequence[Options]) -> str:
    chosen = rows.values.get(name, "")
    blank = Options("", {"": "(take this out)" if chosen else "Add…"})
    return rows.menu(name, label, with_chosen([blank, *menu], chosen), "wide")


def with_chosen(menu: Sequence[Options], chosen: str) -> list[Options]:
    """A menu that offers what is chosen even if that is an error, so that saving keeps it."""
    if any(chosen in options.labels for options in menu):
        return list(menu)
    return [*menu, Options("", {chosen: chosen})]


def fill_pairs(pairs: Any, name: str, subjects: Subjects) -> Values | None:
    """Returns None unless every value fits in a row."""
    if not isinstance(pairs, dict) or len(pairs) >= _MOST_ITEMS:
        return None
    values: Values = {}
    for index, (subject_name, value) in enumerate(pairs.items()):
        filled = fill_plain_value(value, f"{name}:{index}:value", subjects.get(subject_name))
        if filled is None:
            return None
        values |= {f"{name}:{index}": subject_name} | filled
    return values


def read_pairs(rows: Rows, name: str, names: Collection[str], subjects: Subjects) -> dict[str, Any]:
    """Reads a row for each of some subjects with its value, and adds a spare one."""
    menu = subjects.menu([each for each in names if subjects.get(each).type not in _NESTED_TYPES])
    pairs = {}
    for number, index in enumerate(_rows_in_use(rows, name), start=1):
        rows.start_line()
        chosen = _read_name(rows, f"{name}:{index}", str(number), menu)
        if chosen in pairs:
            rows.refuse("This is in the list already.")
        if chosen:
            subject = subjects.get(chosen)
            value_name = f"{name}:{index}:value"
            pairs[chosen] = read_plain_value(rows, value_name, f"{number}, value", subject)
    return pairs


def fill_plain_value(value: Any, name: str, subject: Subject) -> Values | None:
    """Fills in a value as a player would give it. Returns None if it does not fit in a row."""
    if subject.type in _NESTED_TYPES:
        return None
    if isinstance(value, list) and subject.type in _LIST_TYPES:
        fits = all(isinstance(member, str) and "," not in member for member in value)
        return {name: ", ".join(value) or "none"} if fits else None
    if not isinstance(value, str):
        return None
    if subject.type == "yes_no" and is_yes(value):
        return {name: "yes"}
    return {name: value}


def read_plain_value(rows: Rows, name: str, label: str, subject: Subject) -> Any:
    chosen = rows.values.get(name, "")
    if subject.type in ("yes_no", "choice"):
        menu = [Options("", subject.choices or _YES_OR_NO)]
        return rows.required_menu(name, label, with_chosen(menu, chosen) if chosen else menu)
    if subject.type not in _LIST_TYPES:
        return rows.box(name, label, "slim")

    typed = rows.box(name, label, "wide", words="abilities")
    if typed == MISSING:
        return MISSING
    if typed.lower() == "none":
        return []
    return [member.strip() for member in typed.split(",") if member.strip()]
