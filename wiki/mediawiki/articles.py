"""Converts a page's wikitext to an article's text, and decides which template uses are includes."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from cachetools import LRUCache

from wiki.articles.limits import ArticleLimits
from wiki.mediawiki.content_templates import is_content_template, is_plain_value, plain_defaults
from wiki.mediawiki.dump.names import FILE, TEMPLATE, PageTitle
from wiki.mediawiki.dump.notes import AddNote, Cause, Note
from wiki.mediawiki.dump.store import Dump
from wiki.mediawiki.wikitext.braces import Node
from wiki.mediawiki.wikitext.convert import Conversion, ConvertedText, convert_wikitext
from wiki.mediawiki.wikitext.inclusion import InclusionSegment, parse_included, split_by_inclusion
from wiki.mediawiki.wikitext.markdown.writer import code_block, fenced_box, join_blocks
from wiki.mediawiki.wikitext.placeholders import DELIMITER, FinishedMarkdown, Transclusion
from wiki.mediawiki.wikitext.templates import Expander, ExpansionLimitError, Frame
from wiki.text.escaping import escape_markdown

_VALUE = re.compile(r"\{\{value (?P<name>[^={}]+)=(?P<default>[^{}]*)\}\}")
_FIRST_BOX = re.compile(r"\A(?P<fence>:{3,}) (?P<state>open|closed)")
_MAX_VALUES = 12
# Such a page is about a template, and not about the game.
_WORKING_SUBPAGE = re.compile(
    r"/(?:doc|docs|documentation|doku|sandbox|testcases|draft)(?:/|$)", re.IGNORECASE
)


@dataclass(frozen=True)
class _IncludedText:
    """What an include of a page shows, and the default of each value that a host may set."""

    converted: ConvertedText
    defaults: Mapping[str, str]


class PageConverter:
    """Converts the pages of one dump. It is the `ConversionContext` of each conversion."""

    def __init__(
        self,
        dump: Dump,
        limits: ArticleLimits,
        image_url: Callable[[PageTitle, AddNote], str],
        ruling_templates: frozenset[str],
    ) -> None:
        self.dump = dump
        self.limits = limits
        self.ruling_templates = ruling_templates
        self._image_url = image_url
        self._included_texts: LRUCache[str, _IncludedText | None] = LRUCache(200)
        self._includes: LRUCache[object, ConvertedText | None] = LRUCache(2000)

    def image_url(self, title: PageTitle, add_note: AddNote) -> str:
        return self._image_url(title, add_note)

    def is_includable(self, title: PageTitle) -> bool:
        """Whether a page may become an include: a content template, or any page but a template."""
        page = self.dump.page(title.full)
        if page is None or page.text is None or title.full in self.ruling_templates:
            return False
        if title.namespace != TEMPLATE:
            return True
        return not _WORKING_SUBPAGE.search(title.name) and is_content_template(page.text)

    def convert(self, title: PageTitle, wikitext: str, model: str = "wikitext") -> ConvertedText:
        """Converts one revision. Text that cannot be converted becomes a code block."""
        if model != "wikitext":
            return _show_as_written(wikitext, Cause.LAYOUT, "is not wikitext")
        if len(wikitext) > self.limits.expanded_bytes:
            return _show_as_written(wikitext, Cause.UNREADABLE, "is too long to convert")
        if redirect := self.dump.match_redirect(wikitext):
            rest_of_link = wikitext[redirect.start("target") :].removeprefix(":")
            wikitext = f"Redirect to: [[:{rest_of_link}"
        try:
            body = self._convert_body(title, wikitext)
        except (ExpansionLimitError, RecursionError):
            return _show_as_written(wikitext, Cause.UNREADABLE, "expands to too much")

        notes = list(body.notes)
        image = ""

        def add_note(cause: Cause, message: str) -> None:
            notes.append(Note(cause, message))

        if title.namespace == FILE and (url := self.image_url(title, add_note)):
            image = f"![{escape_markdown(title.name)}]({url})"
        categories = " ".join(f"[[Category:{name}]]" for name in body.categories)
        return replace(body, markdown=join_blocks(image, body.markdown, categories), notes=notes)

    def _convert_body(self, title: PageTitle, wikitext: str) -> ConvertedText:
        segments = split_by_inclusion(wikitext)
        on_page = "".join(segment.text for segment in segments if segment.is_on_page)
        as_page = convert_wikitext(self, title, on_page)
        if title.namespace != TEMPLATE or not self.is_includable(title):
            if any(segment.text.strip() and not segment.is_on_page for segment in segments):
                message = "Its <includeonly> text is only on the pages that used it"
                return replace(as_page, notes=[*as_page.notes, Note(Cause.LEFT_OUT, message)])
            return as_page

        # A content template's article is the text that its hosts get. The rest, such as its
        # documentation, goes before and after that in boxes that only its own page shows.
        start = _first_included_index(segments)
        before = self._own_page_box(title, segments[:start])
        after = self._own_page_box(title, segments[start:])
        included = self._convert_template(title, wikitext).converted
        return replace(
            included,
            markdown=join_blocks(before, included.markdown, after),
            categories=as_page.categories,
            notes=list(dict.fromkeys([*as_page.notes, *included.notes])),
        )

    def _own_page_box(self, title: PageTitle, segments: list[InclusionSegment]) -> str:
        wikitext = "".join(segment.text for segment in segments if not segment.is_included)
        markdown = convert_wikitext(self, title, wikitext, may_include=False).markdown
        return fenced_box("own-page", markdown) if markdown else ""

    def _convert_template(self, title: PageTitle, wikitext: str) -> _IncludedText:
        """Converts a content template. A parameter that is only printed becomes a value."""
        nodes = parse_included(wikitext)
        without_values = self._convert_with_values(title, nodes, {})
        candidates = list(plain_defaults(nodes).items())[:_MAX_VALUES]
        defaults = {}
        for name, default in candidates:
            trial = self._convert_with_values(title, nodes, {name: default}).markdown
            is_printed = trial != without_values.markdown
            if is_printed and _fill_values(trial, {}) == without_values.markdown:
                defaults[name] = default
        if not defaults:
            return _IncludedText(without_values, {})
        return _IncludedText(self._convert_with_values(title, nodes, defaults), defaults)

    def _convert_with_values(
        self, title: PageTitle, nodes: list[Node], defaults: Mapping[str, str]
    ) -> ConvertedText:
        """Converts a template, passing `{{value name=default}}` for each named parameter."""
        expander = Expander(self, title)
        arguments = {}
        for name, default in defaults.items():
            value = FinishedMarkdown("{{value " + name + "=" + default + "}}", default)
            arguments[name] = partial(expander.placeholders.add, value)
        expanded = expander.expand(nodes, Frame(arguments, (title.full,)))
        return Conversion(expander, self).convert(expanded)

    def _included_text(self, title: PageTitle) -> _IncludedText | None:
        """What an include of a page shows. None while that same page is being converted."""
        if title.full in self._included_texts:
            return self._included_texts[title.full]
        self._included_texts[title.full] = None  # Whatever leads back here meanwhile is a loop.
        page = self.dump.page(title.full)
        assert page is not None
        assert page.text is not None
        if title.namespace == TEMPLATE:
            included = self._convert_template(title, page.text)
        else:
            included = _IncludedText(self._convert_body(title, page.text), {})
        self._included_texts[title.full] = included
        return included

    def include_for(self, transclusion: Transclusion, host: Expander) -> ConvertedText | None:
        """The include that shows exactly what a use of a template shows. None if none would."""
        use = (host.page_title, transclusion.text) if transclusion.depends_on_host else None
        key = (transclusion.title, tuple(transclusion.arguments.items()), use)
        if key in self._includes:
            return self._includes[key]
        include = self._build_include(transclusion, host)
        # A placeholder's number means something else on another page.
        has_placeholder = any(DELIMITER in text for text in transclusion.arguments.values())
        if not has_placeholder:
            self._includes[key] = include
        return include

    def _build_include(self, transclusion: Transclusion, host: Expander) -> ConvertedText | None:
        included = self._included_text(transclusion.title)
        page = self.dump.page(transclusion.title.full)
        if included is None or page is None or transclusion.title == host.page_title:
            return None

        # This conversion is only for comparison, so its notes must not reach the host's report.
        host_notes = dict(host.notes)
        expected = Conversion(host, self).convert(transclusion.text)
        host.notes = host_notes

        values = _changed_values(transclusion.arguments, included.defaults)
        actual = _fill_values(included.converted.markdown, values)
        if _without_box_state(actual) != _without_box_state(expected.markdown):
            return None
        if not expected.markdown or not all(map(is_plain_value, values.values())):
            return None
        markdown = _include_markdown(page.local_title, expected.markdown, values)
        return replace(expected, markdown=markdown)


def _show_as_written(wikitext: str, cause: Cause, reason: str) -> ConvertedText:
    note = Note(cause, f"It {reason}, and is shown as written")
    return ConvertedText(code_block(wikitext), notes=[note])


def _first_included_index(segments: list[InclusionSegment]) -> int:
    for index, segment in enumerate(segments):
        if segment.is_included and segment.text.strip():
            return index
    return 0


def _changed_values(arguments: Mapping[str, str], defaults: Mapping[str, str]) -> dict[str, str]:
    """The arguments that set one of an include's values to something other than its default."""
    values = {}
    for name, argument in arguments.items():
        value = argument.strip()
        if name in defaults and value != defaults[name]:
            values[name] = value
    return values


def _fill_values(markdown: str, values: Mapping[str, str]) -> str:
    """Replaces each `{{value}}` with its entry in `values`, or else with its default."""

    def fill(match: re.Match[str]) -> str:
        return escape_markdown(values.get(match["name"], match["default"]))

    return _VALUE.sub(fill, markdown)


def _without_box_state(markdown: str) -> str:
    """Drops "open" or "closed" from a leading box, since each include sets that for itself."""
    return _FIRST_BOX.sub(r"\g<fence>", markdown)


def _include_markdown(local_title: str, expected: str, values: Mapping[str, str]) -> str:
    """Writes an `{{include}}`, which is open unless the expected text starts with a closed box."""
    fields = [local_title]
    box = _FIRST_BOX.match(expected)
    if box is None or box["state"] == "open":
        fields.append("open")
    for name, value in values.items():
        fields.append(f"{name}={value}")
    return "{{include " + " | ".join(fields) + "}}"
