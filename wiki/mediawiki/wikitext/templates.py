"""Expands templates, as MediaWiki's preprocessor does."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from typing import Protocol

from django.utils.text import slugify

from wiki.mediawiki.dump.names import MAIN, TEMPLATE, Title
from wiki.mediawiki.dump.store import Export
from wiki.mediawiki.wikitext import braces, functions
from wiki.mediawiki.wikitext.braces import Call, Node, Part, Tag
from wiki.mediawiki.wikitext.placeholders import MARKER, Cited, Pieces, Transcluded, literal

_STEPS, _CHARACTERS, _DEEPEST = 200_000, 20_000_000, 100
_STARTS_BLOCK = ("{|", ":", ";", "#", "*")
_NO_EFFECT = {"DEFAULTSORT", "DISPLAYTITLE", "DEFAULTSORTKEY"}
_VARIABLE = re.compile(r"(CURRENT|LOCAL|REVISION|NUMBEROF|SERVER|TALK|SUBJECT)[A-Z0-9]*")


class TooMuchError(Exception):
    pass


class Wiki(Protocol):
    export: Export
    ruling_templates: frozenset[str]

    def is_content(self, title: Title) -> bool: ...


@dataclass(frozen=True)
class Frame:
    """An argument is expanded when it is first used."""

    arguments: Mapping[str, Callable[[], str]] = field(default_factory=dict)
    within: tuple[str, ...] = ()


@lru_cache(maxsize=256)
def included_nodes(text: str) -> list[Node]:
    return braces.parse("".join(s.text for s in braces.stretches(text) if s.is_included))


class Expander:
    """For one revision of one page. `notes` tell of what was not converted."""

    def __init__(self, wiki: Wiki, page: Title) -> None:
        self.wiki, self.export, self.page = wiki, wiki.export, page
        self.pieces = Pieces()
        self.notes: dict[str, None] = {}
        self.steps = self.characters = self.depth = self.page_names = 0

    def note(self, message: str) -> None:
        self.notes[message] = None

    def text(self, wikitext: str) -> str:
        has_any = "{{" in wikitext or "<" in wikitext
        return self.expand(braces.parse(wikitext), Frame()) if has_any else wikitext

    def expand(self, nodes: list[Node], frame: Frame) -> str:
        self.steps += len(nodes) // 4 + 1
        self.depth += 1
        if self.steps > _STEPS or self.characters > _CHARACTERS or self.depth > _DEEPEST:
            raise TooMuchError
        texts = []
        for node in nodes:
            if isinstance(node, Call):
                node = self.parameter(node, frame) if node.is_parameter else self.call(node, frame)
            elif isinstance(node, Tag):
                node = self.tag(node, frame)
            self.characters += len(node)
            texts.append(node)
        self.depth -= 1
        if self.characters > _CHARACTERS:
            raise TooMuchError
        return "".join(texts)

    def tag(self, tag: Tag, frame: Frame) -> str:
        if tag.name == "nowiki":
            return f"<span>{literal(tag.content)}</span>"
        if tag.name:
            return self.pieces.hold(tag)
        if not frame.within and tag.content.strip():
            self.note(f"A hidden comment was left out: “{' '.join(tag.content.split())}”")
        return ""

    def parameter(self, call: Call, frame: Frame) -> str:
        name = self.expand(call.parts[0].nodes, frame)
        if given := frame.arguments.get(name.strip()):
            return given()
        if len(call.parts) > 1:
            return self.expand(call.parts[1].nodes, frame)
        return "{{{" + name + "}}}"

    def call(self, call: Call, frame: Frame) -> str:
        name = self.flat(self.expand(call.parts[0].nodes, frame)).strip()
        name = re.sub(r"(?i)^(safesubst|subst|msg|raw):\s*", "", name)
        rest = call.parts[1:]
        text = self.function(name, rest, frame)
        if text is None:
            is_ours = name.startswith("#") or _VARIABLE.fullmatch(name)
            title = None if is_ours else self.title(name)
            text = self.template(title, rest, frame) if title else self.unknown(name, rest, frame)
        return f"\n{text}" if text.startswith(_STARTS_BLOCK) and not call.starts_line else text

    def flat(self, text: str) -> str:
        """With each content template's text, for what must look at it."""

        def shown(marker: re.Match[str]) -> str:
            piece = self.pieces.at(marker[1])
            return self.flat(piece.text) if isinstance(piece, Transcluded) else marker[0]

        return MARKER.sub(shown, text)

    def title(self, name: str) -> Title | None:
        if name.startswith("/"):
            self.page_names += 1
            return self.export.names.title(self.page.full + name, MAIN)
        return self.export.names.title(name.partition("#")[0], TEMPLATE)

    def function(self, name: str, rest: list[Part], frame: Frame) -> str | None:
        word, colon, first = (each.strip() for each in name.partition(":"))
        if word.isupper():
            page = self.export.names.title(first) if colon else self.page
            if page and (text := functions.about_page(word, page)) is not None:
                self.page_names += not colon
                return text
        if not colon:
            return None if rest else {"!": "|", "=": "=", "SITENAME": self.export.name}.get(name)
        if word in _NO_EFFECT:
            self.note(f"{word} has no counterpart, and was left out")
            return ""
        if word.lower() == "#tag" and rest:
            content, *more = (self.expand(part.nodes, frame) for part in rest)
            tag = Tag(first.lower(), " ".join(more), content)
            written = f"<{tag.name} {tag.attributes}>{content}</{tag.name}>"
            return self.tag(tag, frame) if tag.name in braces.TAGS.split("|") else written
        expand = partial(self.expand, frame=frame)
        return functions.run(word.lower(), first, rest, expand, self.flat, self.export)

    def unknown(self, name: str, rest: list[Part], frame: Frame) -> str:
        self.note(
            f"{{{{{name.partition(':')[0][:60]}}}}} was not converted, and is shown as written"
        )
        written = "|".join([name, *(self.expand(part.nodes, frame) for part in rest)])
        return f"<code>{literal('{{' + written + '}}')}</code>"

    def template(self, title: Title, parts: list[Part], frame: Frame) -> str:
        page = self.export.followed(title.full)
        arguments, number = {}, 0
        for part in parts:
            number += part.equals is None
            name = str(number) if part.equals is None else self.expand(part.name, frame).strip()
            arguments[name] = cache(partial(self.argument, part, frame))
        title = page.title if page else title
        if page is None or page.text is None:
            self.note(f"{title.full} is not in the export")
            given = "; ".join(f"{name}: {value()}" for name, value in arguments.items())
            text = f"[[:{title.full}]]" + (f" ({given})" if given else "")
        elif title.full in frame.within:
            self.note(f"{title.full} includes itself")
            return f"Template loop detected: [[:{title.full}]]"
        else:
            names = self.page_names
            inner = Frame(arguments, (*frame.within, title.full))
            text = self.expand(included_nodes(page.text), inner)
            if title.full not in self.wiki.ruling_templates and self.wiki.is_content(title):
                values = {name: value() for name, value in arguments.items()}
                return self.pieces.hold(Transcluded(title, values, text, self.page_names > names))
        if title.full in self.wiki.ruling_templates:
            values = {name: " ".join(value().split()) for name, value in sorted(arguments.items())}
            values = {name: value for name, value in values.items() if value}
            text += self.pieces.hold(Cited(_ruling_key(title, values), title, values, text))
        return text

    def argument(self, part: Part, frame: Frame) -> str:
        text = self.expand(part.value, frame)
        return text if part.equals is None else text.strip()


def _ruling_key(template: Title, arguments: Mapping[str, str]) -> str:
    said = re.sub(r"\x7f\d+\x7f", "", "|".join([template.full, *map("=".join, arguments.items())]))
    first = re.sub(r"\x7f\d+\x7f", "", arguments.get("1", ""))
    words = slugify(f"{template.name[:30]} {first[-20:]}".replace("_", " "))
    return f"{words or 'ruling'}-{hashlib.sha256(said.encode()).hexdigest()[:8]}"
