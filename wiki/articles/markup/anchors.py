"""The anchors of a page's headings, and which of them a link to a section means."""

from collections.abc import Iterable

from wiki.articles.titles import slug_of, title_key

_MINUS_SIGNS = str.maketrans("−–", "--")


class Anchors:
    """Makes anchors that are unique in a page: "moving", then "moving-2", and so on."""

    def __init__(self) -> None:
        # Each anchor in use, with the last number that was added to it to make another.
        self._numbers: dict[str, int] = {}

    def take(self, text: str) -> str:
        base = plain_anchor(text)
        anchor = base
        while anchor in self._numbers:
            self._numbers[base] += 1
            anchor = f"{base}-{self._numbers[base]}"
        self._numbers[anchor] = 1
        return anchor


class SectionFinder:
    """Finds the heading that a link names. "+1 to hit" and "-1 to hit" have one plain anchor."""

    def __init__(self, texts_and_anchors: Iterable[tuple[str, str]]) -> None:
        self._anchors: dict[str, str] = {}
        for text, anchor in texts_and_anchors:
            self._anchors.setdefault(_heading_key(text), anchor)

    def anchor(self, section: str) -> str:
        return self._anchors.get(_heading_key(section)) or plain_anchor(section)


def plain_anchor(text: str) -> str:
    return slug_of(text, "section")


def _heading_key(text: str) -> str:
    return title_key(text.translate(_MINUS_SIGNS))
