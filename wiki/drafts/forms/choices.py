"""A fact's or a finding's choices, as lines of text."""

import re
from typing import Any

from wiki.drafts.naming import name_from
from wiki.drafts.rows.subjects import choice_labels

_NAMED_CHOICE = re.compile(r"(?P<name>[a-z][a-z0-9_]*):\s+(?P<label>.+)")


def choices_text(choices: Any) -> str:
    """Each line has the choice's name too, so that its label can change and its name stay."""
    return "".join(f"{name}: {label}\n" for name, label in choice_labels(choices).items())


def read_choices(text: str) -> dict[str, str]:
    """The labels by name. A line whose name is missing or taken gets one from its label."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    given_names = {named["name"] for named in map(_NAMED_CHOICE.fullmatch, lines) if named}
    choices: dict[str, str] = {}
    for line in lines:
        named = _NAMED_CHOICE.fullmatch(line)
        label = named["label"] if named else line
        if named and named["name"] not in choices:
            choices[named["name"]] = label
        else:
            choices[name_from(label, given_names | choices.keys(), "choice")] = label
    return choices
