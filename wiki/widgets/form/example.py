"""Tells an example from the player's own situation.

A form that shows an example holds a short digest of each of its facts. When it comes back with
any fact changed, the situation has become the player's. Every value stays, since a form shows all
that it is given.
"""

import hashlib
from collections.abc import Collection

from resolver.errors import SituationError
from resolver.rulebook import Rulebook
from resolver.situations.url import decode, encode
from wiki.widgets.form.entries import Entries, as_pairs
from wiki.widgets.form.state import WHOLE_EXAMPLE

_DIGEST_CHARACTERS = 6


def next_example_marker(
    marker: str, entries: Entries, rulebook: Rulebook, *, has_new_pick: bool
) -> str:
    """The form's next `_example`. It is blank once the situation is the player's."""
    if not marker:
        return ""
    digests = _digest_facts(entries, rulebook)
    is_untouched = set(digests) == set(marker.split()) and not has_new_pick
    if marker == WHOLE_EXAMPLE or is_untouched:
        return " ".join(digests)
    return ""


def find_leftovers(
    marker: str, entries: Entries, rulebook: Rulebook, names: Collection[str]
) -> list[str]:
    """The digests of those of the named facts that still have the value that a marker gives."""
    digests = _digest_facts({name: entries[name] for name in names}, rulebook) if marker else []
    return [digest for digest in digests if digest in marker.split()]


def _digest_facts(entries: Entries, rulebook: Rulebook) -> list[str]:
    """`name:digest` for each fact that is given."""
    digests = []
    for name, entry in entries.items():
        if entry.is_blank:
            continue
        pairs = as_pairs({name: entry})
        try:
            # A form sends a value back as its control spells it, which may not be as it was typed.
            pairs = encode(decode(pairs, rulebook.facts, rulebook.limits))
        except SituationError:
            pairs = sorted(pairs)
        digest = hashlib.sha256(ascii(pairs).encode()).hexdigest()
        digests.append(f"{name}:{digest[:_DIGEST_CHARACTERS]}")
    return digests
