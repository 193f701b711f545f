"""Reads and writes a game's shorthand as lines, such as `B2B = base contact, base to base`."""

from wiki.search.query import phrase_of

_MAX_ENTRIES = 300

# Each short form, with the phrases that it stands for.
Shorthand = dict[str, list[str]]


class ShorthandError(Exception):
    """The text is not valid shorthand. The message is for the moderator who typed it."""


def format_shorthand(shorthand: Shorthand) -> str:
    lines = [f"{short} = {', '.join(meanings)}" for short, meanings in shorthand.items()]
    return "\n".join(lines)


def parse_shorthand(text: str) -> Shorthand:
    """Reads lines of shorthand. Blank lines are skipped, and lines for one word are joined."""
    shorthand: Shorthand = {}
    for number, line in enumerate(text.splitlines(), start=1):
        if not line.strip():
            continue
        short, _, listed = line.partition("=")
        short = short.strip()
        # What has no searchable word, such as bare punctuation, counts as missing.
        meanings = [meaning.strip() for meaning in listed.split(",") if phrase_of(meaning)]
        if not phrase_of(short) or not meanings:
            raise ShorthandError(f"Line {number} needs a word, then “=”, then what it stands for.")
        shorthand.setdefault(short, []).extend(meanings)
    if len(shorthand) > _MAX_ENTRIES:
        raise ShorthandError(f"A game may have at most {_MAX_ENTRIES} lines of shorthand.")
    return shorthand
