"""Reads `<noinclude>`, `<includeonly>` and `<onlyinclude>`, which say where a text is shown."""

import re
from functools import lru_cache
from typing import NamedTuple

from wiki.mediawiki.wikitext import braces

# Comments, <nowiki> and <pre> are matched too, so that the tags inside them are skipped.
_INCLUSION_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(nowiki|pre)>.*?(?:</\1>|\Z)"
    r"|<(?P<end>/?)(?P<name>noinclude|includeonly|onlyinclude)\s*(?P<empty>/?)>",
    re.IGNORECASE | re.DOTALL,
)


class InclusionSegment(NamedTuple):
    """A run of wikitext, and whether it is shown on its own page and on pages that include it."""

    text: str
    is_on_page: bool
    is_included: bool


def split_by_inclusion(wikitext: str) -> list[InclusionSegment]:
    """Splits wikitext at its inclusion tags, which are dropped."""
    tags = [match for match in _INCLUSION_TAG.finditer(wikitext) if match["name"]]
    has_onlyinclude = any(tag["name"] == "onlyinclude" and tag["end"] for tag in tags)
    open_tags: set[str] = set()

    def make_segment(text: str) -> InclusionSegment:
        is_included = "noinclude" not in open_tags
        if has_onlyinclude and "onlyinclude" not in open_tags:
            is_included = False
        return InclusionSegment(text, "includeonly" not in open_tags, is_included)

    segments = []
    position = 0
    for tag in tags:
        segments.append(make_segment(wikitext[position : tag.start()]))
        position = tag.end()
        if tag["end"] or tag["empty"]:
            open_tags.discard(tag["name"].lower())
        else:
            open_tags.add(tag["name"].lower())
    segments.append(make_segment(wikitext[position:]))
    return segments


@lru_cache(maxsize=256)
def parse_included(wikitext: str) -> list[braces.Node]:
    """Parses the part of a template that other pages get."""
    segments = split_by_inclusion(wikitext)
    return braces.parse("".join(segment.text for segment in segments if segment.is_included))
