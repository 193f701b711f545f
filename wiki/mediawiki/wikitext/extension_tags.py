"""Converts extension tags: footnotes, galleries, tabs, poems, code and mathematics."""

import re
from dataclasses import dataclass
from typing import Protocol

from wiki.mediawiki.dump.names import FILE
from wiki.mediawiki.dump.notes import Cause
from wiki.mediawiki.wikitext.braces import PLAIN_TAGS, ExtensionTag, parse_attributes
from wiki.mediawiki.wikitext.html_tree import parse_html
from wiki.mediawiki.wikitext.markdown.inline import plain_text
from wiki.mediawiki.wikitext.markdown.writer import code_block
from wiki.mediawiki.wikitext.maths import maths_to_wikitext
from wiki.mediawiki.wikitext.placeholders import MARKER, FinishedMarkdown, escape_wikitext
from wiki.mediawiki.wikitext.templates import Expander


class ContentConverter(Protocol):
    """The steps of a `Conversion` that the wikitext inside a tag goes through."""

    def expand_nested(self, wikitext: str, statement: str = "") -> str: ...

    def convert_to_line(self, text: str) -> FinishedMarkdown: ...


@dataclass
class _Footnote:
    """A `<ref>`. `statement` is the text before its first use, which its citations support."""

    number: int
    group: str
    statement: str
    content: str = ""
    is_listed: bool = False


class TagConverter:
    """Converts a text's extension tags to wikitext and placeholders, and numbers its footnotes."""

    def __init__(self, expander: Expander, content_converter: ContentConverter) -> None:
        self.expander = expander
        self.placeholders = expander.placeholders
        self.content_converter = content_converter
        # By group and name. A number stands in for the name of a footnote that has none.
        self._footnotes: dict[tuple[str, str | int], _Footnote] = {}

    def convert(self, tag: ExtensionTag, text_before: str) -> str:
        attributes = parse_attributes(tag.attributes)
        match tag.name:
            case "ref":
                return self._add_footnote(attributes, tag.content, text_before)
            case "references":
                # The tag may hold the <ref>s that define footnotes used earlier.
                self.content_converter.expand_nested(tag.content)
                return self.list_footnotes(attributes.get("group", ""))
            case "gallery":
                lines = [attributes.get("caption", ""), *tag.content.split("\n")]
                return "".join(self._convert_gallery_line(line) for line in lines)
            case "poem":
                poem = self.content_converter.expand_nested(tag.content).strip()
                return "<div>" + poem.replace("\n", "<br>") + "</div>"
            case "tabber":
                tabs = [tab.partition("=") for tab in tag.content.split("|-|") if tab.strip()]
                return "".join(self._convert_tab(title, content) for title, _, content in tabs)
            case "tabs":
                return self.content_converter.expand_nested(tag.content).strip()
            case "tab":
                return self._convert_tab(attributes.get("name", ""), tag.content)
            case "tabview":  # Each line is a page to show in a tab: "Page|label|options".
                pages = [line.strip().split("|") for line in tag.content.strip().split("\n")]
                return "".join(f"\n* [[:{'|'.join(page[:2])}]]" for page in pages) + "\n"
            case "ac_metadata":  # It holds the subject of a thread on a message wall.
                return f"<div><b>{escape_wikitext(attributes.get('title', ''))}</b></div>"
            case "templatestyles":
                return ""
            case "math":
                return self._convert_maths(tag.content)
            case name if name in PLAIN_TAGS:
                opening = " ".join([name, *tag.attributes.split()])
                message = f"<{opening}> has no form here, so only its words are shown"
                self.expander.add_note(Cause.UNCONVERTED, message)
                return self.content_converter.expand_nested(tag.content)
            case _:
                return self._convert_code(tag)

    def _convert_tab(self, title: str, content: str) -> str:
        """A tab becomes an open box, with the tab's title."""
        title = self.content_converter.expand_nested(title.strip())
        content = self.content_converter.expand_nested(content.strip())
        body = f"<div class=mw-collapsible-content>\n{content}\n</div>"
        return f"<div class=mw-collapsible>{title}{body}</div>"

    def _convert_maths(self, tex: str) -> str:
        if wikitext := maths_to_wikitext(tex):
            return f"<span>{wikitext}</span>"
        message = "<math> was not converted, and is shown as written"
        self.expander.add_note(Cause.UNCONVERTED, message)
        return _inline_code(tex)

    def _convert_code(self, tag: ExtensionTag) -> str:
        code = tag.content
        if tag.name == "pre":
            # Unlike the other code tags, <pre> decodes entities and drops <nowiki>.
            html = escape_wikitext(re.sub("</?nowiki>", "", code))
            code = plain_text(parse_html(html), self.placeholders)
        if re.search(r"""\binline\b|\benclose\s*=\s*["']?none""", tag.attributes):
            return _inline_code(code)
        return self._add_block(code_block(MARKER.sub("", code).strip("\n")), code)

    def _convert_gallery_line(self, line: str) -> str:
        name, _, caption = self.content_converter.expand_nested(line).partition("|")
        if "." in name and (title := self.expander.dump.namespaces.parse_title(name, FILE)):
            return f"[[{title.full}|thumb|{caption}]]"
        return f"<div>{name}{caption}</div>"

    def _add_footnote(self, attributes: dict[str, str], content: str, statement: str) -> str:
        group = attributes.get("group", "")
        key = (group, attributes.get("name") or len(self._footnotes))
        if key not in self._footnotes:
            self._footnotes[key] = _Footnote(len(self._footnotes) + 1, group, statement)
        footnote = self._footnotes[key]

        if not footnote.content.strip():
            footnote.content = content
        elif content.strip() not in footnote.content:
            footnote.content += f" {content}"
        reference = FinishedMarkdown(f"[^{footnote.number}]", f"[{footnote.number}]")
        return self.placeholders.add(reference) + "<span></span>"

    def list_footnotes(self, group: str | None) -> str:
        """Lists the footnotes not yet listed: those of one group, or with None those of all."""
        markdown_lines = []
        plain_lines = []
        # Converting a footnote may add more footnotes.
        while footnotes := self._take_unlisted(group):
            for footnote in footnotes:
                wikitext = footnote.content.strip()
                expanded = self.content_converter.expand_nested(wikitext, footnote.statement)
                line = self.content_converter.convert_to_line(expanded)
                markdown_lines.append(f"[^{footnote.number}]: {line.markdown}")
                plain_lines.append(f"[{footnote.number}] {line.plain}")
        if not markdown_lines:
            return ""
        return self._add_block("\n".join(markdown_lines), " ".join(plain_lines))

    def _take_unlisted(self, group: str | None) -> list[_Footnote]:
        taken = []
        for footnote in self._footnotes.values():
            if not footnote.is_listed and group in (None, footnote.group):
                footnote.is_listed = True
                taken.append(footnote)
        return taken

    def _add_block(self, markdown: str, plain: str) -> str:
        marker = self.placeholders.add(FinishedMarkdown(markdown, plain, is_block=True))
        return f"<div>{marker}</div>"


def _inline_code(code: str) -> str:
    return f"<code>{escape_wikitext(code.replace('&', '&amp;'))}</code>"
