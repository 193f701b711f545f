"""Converts one expanded text to HTML, as MediaWiki would, and writes that as Markdown."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from wiki.articles.limits import ArticleLimits
from wiki.mediawiki.dump.names import FILE, Title
from wiki.mediawiki.wikitext import blocks, links, templates
from wiki.mediawiki.wikitext.braces import Tag, attributes
from wiki.mediawiki.wikitext.html_tree import tree
from wiki.mediawiki.wikitext.markdown import Writer, code_block
from wiki.mediawiki.wikitext.markdown_inline import escaped, plain
from wiki.mediawiki.wikitext.placeholders import MARKER, Cited, Done, Transcluded, literal
from wiki.mediawiki.wikitext.templates import Expander, TooMuchError

_SWITCH = re.compile(
    r"__(?:(?:NO|FORCE)?TOC|NOEDITSECTION|(?:NO)?INDEX|HIDDENCAT|NOGALLERY|(?:NO)?NEWSECTIONLINK"
    r"|STATICREDIRECT|DISAMBIG|[A-Z_]{0,6}INHALTSVERZEICHNIS[A-Z_]{0,10}|ABSCHNITTE_NICHT_BEARBEITEN)__"
)
_STARTS_BLOCK = re.compile(r"\s*(?:[*#:;=]|\{\||<(?:div|table|ul|ol|h\d)\b)", re.IGNORECASE)
_MOST_TAGS, _MOST_TEXTS = 30_000, 50_000


class Citation(NamedTuple):
    key: str
    template: str
    text: str
    address: str
    date: str
    statement: str


@dataclass
class Converted:
    """`includes` counts them however deep, and `depth` is how deep that is."""

    markdown: str
    categories: list[str] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    includes: int = 0
    depth: int = 0


class Wiki(templates.Wiki, links.Wiki, Protocol):
    limits: ArticleLimits

    def include(self, used: Transcluded, host: "Conversion") -> Converted | None: ...


@dataclass
class _Note:
    number: int
    group: str
    content: str = ""
    statement: str = ""


class Conversion:
    def __init__(self, expander: Expander, wiki: Wiki, *, may_include: bool = True) -> None:
        self.expander, self.wiki, self.may_include = expander, wiki, may_include
        self.pieces, self.note = expander.pieces, expander.note
        self.links = links.Links(wiki, expander.page, self.pieces, self.note, self.inline)
        self.writer = Writer(self.pieces, self.note, wiki.limits.list_nesting - 1)
        self.result = Converted("")
        self.footnotes: dict[tuple[str, str | int], _Note] = {}
        self.listed: set[int] = set()
        self.texts = 0

    def page(self, expanded: str) -> Converted:
        text = self.settled(self.included(expanded), "")
        if len(self.listed) < len(self.footnotes):
            text += f"\n\n{self.references(None)}"
        self.result.markdown = self.writer.text(tree(self.html(text)).children)
        self.result.categories = list(self.links.categories)
        self.result.notes = list(self.expander.notes)
        return self.result

    def html(self, text: str) -> str:
        self.texts += 1
        if text.count("<") > _MOST_TAGS or self.texts > _MOST_TEXTS:
            raise TooMuchError
        for switch in dict.fromkeys(_SWITCH.findall(text) if "__" in text else ()):
            self.note(f"{switch} has no counterpart, and was left out")
            text = text.replace(switch, "")
        text = blocks.headings(blocks.tables(blocks.known_tags(text, self.note)))
        text = blocks.quotes(self.links.external(self.links.internal(text)))
        return blocks.lists(re.sub(r"&(?!#?\w+;)", "&amp;", text))

    def inline(self, label: str) -> Done:
        """A label or a caption, whose links are finished already."""
        if not re.search(r"[<&\x7f]|''", label):
            return Done(escaped(label), label)
        nodes = tree(blocks.quotes(re.sub(r"&(?!#?\w+;)", "&amp;", label))).children
        return Done(self.writer.one_line(nodes), plain(nodes, self.pieces))

    def fragment(self, text: str) -> Done:
        nodes = tree(self.html(text)).children
        return Done(self.writer.one_line(nodes), " ".join(plain(nodes, self.pieces).split()))

    def included(self, text: str, *, is_inline: bool = False) -> str:
        """Each content template becomes an include, or else its text."""
        lines = text.split("\n") if "\x7f" in text else [text]
        return "\n".join(self.included_in(line, is_inline) for line in lines)

    def included_in(self, line: str, is_inline: bool) -> str:
        def is_used(match: re.Match[str]) -> bool:
            return isinstance(self.pieces.at(match[1]), Transcluded)

        def placed(match: re.Match[str]) -> str:
            used = self.pieces.at(match[1])
            if not isinstance(used, Transcluded):
                return match[0]
            is_block = _STARTS_BLOCK.match(used.text)
            stands_apart = not is_inline and (is_block or not rest.strip())
            if self.may_include and stands_apart and (marker := self.include(used)):
                return f"<div>{marker}</div>"
            if self.may_include:
                self.note(f"{used.title.full} was copied in, and will not follow later edits to it")
            gap = "\n" * bool(match.start() and used.text.startswith(("{|", *"*#:;")))
            return gap + self.included(used.text, is_inline=not stands_apart)

        if "\x7f" not in line:
            return line
        rest = MARKER.sub(lambda match: "" if is_used(match) else match[0], line)
        rest = re.sub(r"</?(?:div|br|center)\b[^<>]*>|\[\[[^\[\]:]+:[^\[\]]*\]\]", "", rest)
        return MARKER.sub(placed, line)

    def include(self, used: Transcluded) -> str:
        found, limits, result = self.wiki.include(used, self), self.wiki.limits, self.result
        if found is None or found.depth >= limits.include_depth:
            return ""
        if result.includes + found.includes >= limits.includes:
            return ""
        result.includes += found.includes + 1
        result.depth = max(result.depth, found.depth + 1)
        self.links.categories |= dict.fromkeys(found.categories)
        return self.pieces.hold(Done(found.markdown, used.title.full, is_block=True))

    def settled(self, text: str, statement: str) -> str:
        """With its extension tags and citations converted, in the order that they are read."""

        def placed(match: re.Match[str]) -> str:
            piece = self.pieces.at(match[1])
            if not isinstance(piece, Tag | Cited):
                return match[0]
            start = text.rfind("\n", max(match.start() - 2000, 0), match.start()) + 1
            before = text[max(start, match.start() - 2000) : match.start()]
            if isinstance(piece, Cited):
                return self.cited(piece, before, statement)
            return self.tag(piece, before)

        return MARKER.sub(placed, text)

    def cited(self, cited: Cited, before: str, statement: str) -> str:
        own = Conversion(self.expander, self.wiki, may_include=False)
        text = own.fragment(cited.text).plain
        address = "".join(own.links.addresses[:1])
        said = statement or before
        for number in MARKER.findall(said):
            if isinstance(other := self.pieces.at(number), Cited):
                said = said.replace(other.text, "")
        said = own.fragment(said.replace(cited.text, "").lstrip("*#:;|! ")).plain
        date = cited.arguments.get("date", "")
        self.result.citations.append(
            Citation(cited.key, cited.template.full, text, address, date, said)
        )
        return self.pieces.hold(Done(f" {{{{cite {cited.key} if-published}}}}"))

    def nested(self, wikitext: str, statement: str = "", *, is_inline: bool = True) -> str:
        expanded = self.included(self.expander.text(wikitext), is_inline=is_inline)
        return self.settled(expanded, statement)

    def tag(self, tag: Tag, before: str) -> str:
        given, content = attributes(tag.attributes), tag.content
        group = given.get("group", "")
        match tag.name:
            case "ref":
                name = given.get("name") or len(self.footnotes)
                note = self.footnotes.setdefault(
                    (group, name), _Note(len(self.footnotes) + 1, group, statement=before)
                )
                if not note.content.strip():
                    note.content = content
                elif content.strip() not in note.content:
                    note.content += f" {content}"
                return (
                    self.pieces.hold(Done(f"[^{note.number}]", f"[{note.number}]"))
                    + "<span></span>"
                )
            case "references":
                self.nested(content)
                return self.references(group)
            case "gallery":
                return "".join(map(self.exhibit, [given.get("caption", ""), *content.split("\n")]))
            case "poem":
                return f"<div>{self.nested(content).strip().replace(chr(10), '<br>')}</div>"
            case "templatestyles":
                return ""
            case "math":
                self.note("<math> was not converted, and is shown as written")
        if tag.name == "pre":
            content = plain(tree(literal(re.sub("</?nowiki>", "", content))).children, self.pieces)
        if tag.name == "math" or re.search(r"\binline\b", tag.attributes):
            return f"<code>{literal(content.replace('&', '&amp;'))}</code>"
        block = Done(code_block(MARKER.sub("", content).strip("\n")), content, is_block=True)
        return f"<div>{self.pieces.hold(block)}</div>"

    def exhibit(self, line: str) -> str:
        name, _, caption = self.nested(line).partition("|")
        title = self.wiki.export.names.title(name, FILE) if "." in name else None
        return f"[[{title.full}|thumb|{caption}]]" if title else f"<div>{name}{caption}</div>"

    def references(self, group: str | None) -> str:
        lines, words = [], []
        while due := [
            note
            for note in self.footnotes.values()
            if note.number not in self.listed and group in (None, note.group)
        ]:
            self.listed |= {note.number for note in due}
            for note in due:
                text = self.fragment(self.nested(note.content.strip(), note.statement))
                lines.append(f"[^{note.number}]: {text.markdown}")
                words.append(f"[{note.number}] {text.plain}")
        block = Done("\n".join(lines), " ".join(words), is_block=True)
        return f"<div>{self.pieces.hold(block)}</div>" if lines else ""


def as_written(wikitext: str, why: str) -> Converted:
    return Converted(code_block(wikitext), notes=[f"It {why}, and is shown as written"])


def converted(wiki: Wiki, page: Title, wikitext: str, *, may_include: bool = True) -> Converted:
    expander = Expander(wiki, page)
    return Conversion(expander, wiki, may_include=may_include).page(expander.text(wikitext))
