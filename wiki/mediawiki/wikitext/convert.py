"""Converts one expanded text to HTML, as MediaWiki would, and writes that HTML as Markdown."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from wiki.articles.limits import ArticleLimits
from wiki.mediawiki.dump.names import PageTitle
from wiki.mediawiki.dump.notes import Cause, Note
from wiki.mediawiki.wikitext import blocks
from wiki.mediawiki.wikitext.braces import ExtensionTag
from wiki.mediawiki.wikitext.extension_tags import TagConverter
from wiki.mediawiki.wikitext.html_tree import HtmlNode, parse_html
from wiki.mediawiki.wikitext.links import ImageSource, LinkConverter
from wiki.mediawiki.wikitext.markdown.inline import plain_text
from wiki.mediawiki.wikitext.markdown.writer import MarkdownWriter
from wiki.mediawiki.wikitext.placeholders import (
    DELIMITER,
    MARKER,
    FinishedMarkdown,
    RulingTemplateUse,
    Transclusion,
)
from wiki.mediawiki.wikitext.quotes import convert_quotes
from wiki.mediawiki.wikitext.templates import (
    LINE_START_MARKUP,
    Expander,
    ExpansionLimitError,
    TemplateSource,
)
from wiki.text.escaping import escape_markdown

_BEHAVIOUR_SWITCH = re.compile(
    r"__(?:(?:NO|FORCE)?TOC|NOEDITSECTION|(?:NO)?INDEX|HIDDENCAT|NOGALLERY|(?:NO)?NEWSECTIONLINK"
    r"|STATICREDIRECT|DISAMBIG|[A-Z_]{0,6}INHALTSVERZEICHNIS[A-Z_]{0,10}|ABSCHNITTE_NICHT_BEARBEITEN)__"
)
_STARTS_BLOCK = re.compile(r"\s*(?:[*#:;=]|\{\||<(?:div|table|ul|ol|h\d)\b)", re.IGNORECASE)
# Layout tags, and links with a prefix such as categories, which do not make a line a sentence.
_NOT_PROSE = re.compile(r"</?(?:div|br|center)\b[^<>]*>|\[\[[^\[\]:]+:[^\[\]]*\]\]")
_MARKUP_IN_LABEL = re.compile(r"[<&\x7f]|''")
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_MAX_TAGS = 30_000
_MAX_FRAGMENTS = 50_000
_MAX_STATEMENT_LENGTH = 2000


class Citation(NamedTuple):
    """A use of a ruling template, with what is needed to propose a ruling.

    `key` is the ruling's id, `text` is what the template shows, and `statement` is the text that
    the citation supports.
    """

    key: str
    template: str
    text: str
    url: str
    date: str
    statement: str


@dataclass(frozen=True)
class ConvertedText:
    """The result of a conversion. `include_count` counts nested includes too."""

    markdown: str
    categories: list[str] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    include_count: int = 0
    include_depth: int = 0


class ConversionContext(TemplateSource, ImageSource, Protocol):
    """Everything that a conversion needs to know about the rest of the wiki."""

    limits: ArticleLimits

    def include_for(self, transclusion: Transclusion, host: Expander) -> ConvertedText | None: ...


def convert_wikitext(
    context: ConversionContext, title: PageTitle, wikitext: str, *, may_include: bool = True
) -> ConvertedText:
    """Expands and converts a text. Without `may_include`, every template is copied in."""
    expander = Expander(context, title)
    conversion = Conversion(expander, context, may_include=may_include)
    return conversion.convert(expander.expand_text(wikitext))


class Conversion:
    """The conversion of one text whose templates have been expanded."""

    def __init__(
        self, expander: Expander, context: ConversionContext, *, may_include: bool = True
    ) -> None:
        self.expander = expander
        self.context = context
        self.may_include = may_include
        self.placeholders = expander.placeholders
        self.add_note = expander.add_note
        self.links = LinkConverter(expander, context, self._convert_label)
        self.tags = TagConverter(expander, self)
        self.writer = MarkdownWriter(
            self.placeholders, self.add_note, nesting_left=context.limits.list_nesting - 1
        )
        self._citations: list[Citation] = []
        self._include_count = 0
        self._include_depth = 0
        self._fragment_count = 0

    def convert(self, expanded: str) -> ConvertedText:
        text = self._resolve_transclusions(expanded, is_inline=False)
        text = self._resolve_tags_and_citations(text, statement="")
        if remaining_footnotes := self.tags.list_footnotes(None):
            text += f"\n\n{remaining_footnotes}"
        markdown = self.writer.write(self._to_html_tree(text))
        return ConvertedText(
            markdown,
            categories=list(self.links.categories),
            citations=self._citations,
            notes=list(self.expander.notes),
            include_count=self._include_count,
            include_depth=self._include_depth,
        )

    def expand_nested(self, wikitext: str, statement: str = "") -> str:
        """Expands the wikitext inside a tag. Any citation in it supports `statement`."""
        text = self.expander.expand_text(wikitext)
        text = self._resolve_transclusions(text, is_inline=True)
        return self._resolve_tags_and_citations(text, statement)

    def convert_to_line(self, text: str) -> FinishedMarkdown:
        """Converts expanded text to a single line, as a footnote needs."""
        nodes = self._to_html_tree(text)
        words = plain_text(nodes, self.placeholders).split()
        return FinishedMarkdown(self.writer.write_as_one_line(nodes), " ".join(words))

    def _convert_label(self, label: str) -> FinishedMarkdown:
        """Converts a link's label or an image's caption, whose own links are already converted."""
        if not _MARKUP_IN_LABEL.search(label):
            return FinishedMarkdown(escape_markdown(label), label)
        nodes = parse_html(convert_quotes(_BARE_AMPERSAND.sub("&amp;", label)))
        markdown = self.writer.write_as_one_line(nodes)
        return FinishedMarkdown(markdown, plain_text(nodes, self.placeholders))

    def _to_html_tree(self, text: str) -> list[HtmlNode]:
        self._fragment_count += 1
        if text.count("<") > _MAX_TAGS or self._fragment_count > _MAX_FRAGMENTS:
            raise ExpansionLimitError
        text = self._remove_behaviour_switches(text)
        text = blocks.clean_tags(text, self.add_note, self.links.convert_anchor)
        text = blocks.convert_tables(text, self.add_note)
        text = blocks.convert_headings(text)
        text = self.links.convert_internal(text)
        text = self.links.convert_external(text)
        text = convert_quotes(text)
        text = _BARE_AMPERSAND.sub("&amp;", text)
        text = blocks.convert_lists(text)
        return parse_html(text)

    def _remove_behaviour_switches(self, text: str) -> str:
        if "__" not in text:
            return text
        for switch in dict.fromkeys(_BEHAVIOUR_SWITCH.findall(text)):
            self.add_note(Cause.LAYOUT, f"{switch} has no counterpart, and was left out")
            text = text.replace(switch, "")
        return text

    def _resolve_transclusions(self, text: str, *, is_inline: bool) -> str:
        """Replaces each use of a content template with an include, or else with its text."""
        if DELIMITER not in text:
            return text
        lines = []
        for line in text.split("\n"):
            lines.append(self._resolve_transclusions_in_line(line, is_inline=is_inline))
        return "\n".join(lines)

    def _resolve_transclusions_in_line(self, line: str, *, is_inline: bool) -> str:
        if DELIMITER not in line:
            return line
        has_prose = self._has_prose(line)

        def resolve(marker: re.Match[str]) -> str:
            transclusion = self.placeholders.get(marker[1])
            if not isinstance(transclusion, Transclusion):
                return marker[0]
            # An include is a block, so it cannot be part of a sentence.
            is_in_sentence = has_prose and not _STARTS_BLOCK.match(transclusion.text)
            must_be_inline = is_inline or is_in_sentence
            if self.may_include:
                if not must_be_inline and (include := self._try_include(transclusion)):
                    return include
                title = transclusion.title.full
                self.add_note(
                    Cause.COPIED, f"{title} was copied in, and will not follow later edits to it"
                )

            text = self._resolve_transclusions(transclusion.text, is_inline=must_be_inline)
            if marker.start() > 0 and transclusion.text.startswith(LINE_START_MARKUP):
                return f"\n{text}"
            return text

        return MARKER.sub(resolve, line)

    def _has_prose(self, line: str) -> bool:
        """Whether a line shows anything besides its content templates."""

        def drop_transclusion(marker: re.Match[str]) -> str:
            if isinstance(self.placeholders.get(marker[1]), Transclusion):
                return ""
            return marker[0]

        rest = MARKER.sub(drop_transclusion, line)
        return bool(_NOT_PROSE.sub("", rest).strip())

    def _try_include(self, transclusion: Transclusion) -> str:
        """The HTML that places an include. Blank if there is none, or it would pass a limit."""
        include = self.context.include_for(transclusion, self.expander)
        if include is None:
            return ""
        depth = include.include_depth + 1
        count = self._include_count + include.include_count + 1
        if depth > self.context.limits.include_depth or count > self.context.limits.includes:
            return ""
        self._include_count = count
        self._include_depth = max(self._include_depth, depth)
        self.links.categories |= dict.fromkeys(include.categories)
        block = FinishedMarkdown(include.markdown, transclusion.title.full, is_block=True)
        return f"<div>{self.placeholders.add(block)}</div>"

    def _resolve_tags_and_citations(self, text: str, statement: str) -> str:
        """Converts extension tags and citations, in reading order, which numbers the footnotes."""

        def resolve(marker: re.Match[str]) -> str:
            content = self.placeholders.get(marker[1])
            if isinstance(content, ExtensionTag):
                return self.tags.convert(content, _line_before(marker))
            if isinstance(content, RulingTemplateUse):
                return self._add_citation(content, statement or _line_before(marker))
            return marker[0]

        return MARKER.sub(resolve, text)

    def _add_citation(self, use: RulingTemplateUse, statement: str) -> str:
        """Records a citation, and returns the placeholder for its badge."""
        # A separate conversion, so that its links are the citation's alone.
        scratch = Conversion(self.expander, self.context, may_include=False)
        text = scratch.convert_to_line(use.text).plain
        url = scratch.links.web_urls[0] if scratch.links.web_urls else ""
        bare_statement = scratch.convert_to_line(self._strip_citations(statement, use)).plain
        date = use.arguments.get("date", "")
        self._citations.append(
            Citation(use.key, use.template.full, text, url, date, bare_statement)
        )
        return self.placeholders.add(FinishedMarkdown(" {{cite " + use.key + " if-published}}"))

    def _strip_citations(self, statement: str, use: RulingTemplateUse) -> str:
        """Removes the text of every citation from a statement, and any list or table marks."""
        for number in MARKER.findall(statement):
            earlier_use = self.placeholders.get(number)
            if isinstance(earlier_use, RulingTemplateUse):
                statement = statement.replace(earlier_use.text, "")
        return statement.replace(use.text, "").lstrip("*#:;|! ")


def _line_before(marker: re.Match[str]) -> str:
    """The text between the start of a marker's line and the marker, up to a limit."""
    start = max(marker.start() - _MAX_STATEMENT_LENGTH, 0)
    return marker.string[start : marker.start()].rpartition("\n")[2]
