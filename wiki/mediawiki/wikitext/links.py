"""Converts links and images. Each becomes a finished piece, so no later step can alter it."""

import re
from collections.abc import Callable
from typing import Protocol
from urllib.parse import quote

from wiki.mediawiki.dump.names import (
    CATEGORY,
    FILE,
    MEDIA,
    SPECIAL,
    USER,
    USER_TALK,
    Title,
    unescaped,
)
from wiki.mediawiki.dump.store import Export
from wiki.mediawiki.wikitext.functions import THIS_SITE
from wiki.mediawiki.wikitext.markdown_inline import escaped
from wiki.mediawiki.wikitext.placeholders import Done, Pieces, literal

_BRACKETS = re.compile(r"\[\[(?!\[)|\]\]")
_TRAIL = re.compile(r"[a-z]*")
_ADDRESS = r"(?:https?://|ftps?://|ircs?://|mailto:)"
_REST = r"""(?:(?!&lt;|&gt;|&nbsp;|'')[^\s\[\]<>"\x7f]){1,2000}"""
_EXTERNAL = re.compile(
    rf"\[((?:{_ADDRESS}|//){_REST})[ \t]*([^\]\n]{{0,2000}})\]|\b({_ADDRESS}{_REST})", re.IGNORECASE
)
_FRAMED = {"thumb", "thumbnail", "frame", "framed", "mini", "miniatur", "vignette", "miniatura"}
_FRAMED |= {"gerahmt", "rahmen", "cadre", "marco"}
_OPTION = re.compile(
    r"left|right|cent(?:er|re)|none|border|frameless|baseline|middle|sub|super|(?:text-)?(?:top|bottom)"
    r"|links|rechts|zentriert|gauche|droite|(?:upright|hochkant|redresse).{0,8}|rahmenlos|ohne"
    r"|(?:link|verweis|lien|enlace|alt|page|class|lang)=.*"
    r"|(?P<width>\d{1,4})?(?:x\d+)? ?px",
    re.DOTALL,
)
_DEEPEST = 5


class Wiki(Protocol):
    export: Export

    def image(self, title: Title, note: Callable[[str], None]) -> str: ...


def _label(text: str) -> str:
    return " ".join(text.translate(str.maketrans("[]", "()")).split())[:500]


def _url(address: str) -> str:
    return re.sub(
        r"&(?=#?\w+;)", "&amp;", quote(address, safe="%/:?#@!$&'*+,;=~", errors="replace")
    )


class Links:
    """`inline` converts a label's wikitext."""

    def __init__(
        self,
        wiki: Wiki,
        page: Title,
        pieces: Pieces,
        note: Callable[[str], None],
        inline: Callable[[str], Done],
    ) -> None:
        self.wiki, self.export, self.page = wiki, wiki.export, page
        self.pieces, self.note, self.inline = pieces, note, inline
        self.categories: dict[str, None] = {}
        self.addresses: list[str] = []
        self.numbered = 0

    def internal(self, text: str) -> str:
        """Innermost first, since an image's caption may hold links."""
        stack, done = [list[str]()], 0
        while match := _BRACKETS.search(text, done):
            stack[-1].append(text[done : match.start()])
            done = match.end()
            if match[0] == "[[":
                if len(stack) > _DEEPEST:
                    stack[0] += ["[[", *stack.pop(1)]
                stack.append([])
            elif len(stack) == 1:
                stack[0].append("]]")
            else:
                inside = "".join(stack.pop())
                if inside.count("[") > inside.count("]") and text.startswith("]", done):
                    inside, done = f"{inside}]", done + 1
                trail = _TRAIL.match(text, done)
                assert trail is not None
                done = trail.end()
                stack[-1].append(self.link(inside, trail[0]))
        return "[[".join("".join(each) for each in stack) + text[done:]

    def link(self, inside: str, trail: str) -> str:
        target, bar, label = inside.partition("|")
        name, _, section = (each.strip() for each in unescaped(target).partition("#"))
        title = self.export.names.title(self.from_here(name))
        is_own_section = not name and section
        if (
            not (title or is_own_section)
            or re.match(_ADDRESS, name)
            or re.search("[\n\x7f]", target)
        ):
            return f"[[{inside}]]{trail}"
        if title and not name.startswith(":") and title.namespace == CATEGORY:
            self.categories[title.name] = None
            return f"<span></span>{trail}"
        if title and not name.startswith(":") and title.namespace == FILE:
            return self.image(title, label.split("|") if bar else []) + trail
        shown = self.inline(
            (label if label.strip() else literal(target.strip().removeprefix(":"))) + trail
        )
        return self.pieces.hold(Done(self.to_page(title, section, shown), shown.plain))

    def from_here(self, name: str) -> str:
        """The whole title of `/Below` or `../Beside`."""
        ups = name.count("../") if name.startswith("../") else 0
        parts = self.page.full.split("/")
        if 0 < ups < len(parts) or (name.startswith("/") and self.page.namespace):
            return "/".join([*parts[: len(parts) - ups], name[3 * ups :].strip("/")]).rstrip("/")
        return name

    def to_page(self, title: Title | None, section: str, shown: Done) -> str:
        label, page = _label(shown.plain), self.export.followed(title.full) if title else None
        if title and title.namespace == MEDIA:
            file = self.export.names.title(title.name, FILE)
            address = self.wiki.image(file, self.note) if file else ""
            return f"[{shown.markdown}]({address})" if address else shown.markdown
        if title and title.namespace == CATEGORY:
            return f"[[:Category:{title.name}|{label}]]"
        if title and page is None:
            site, _, rest = title.full.partition(":")
            if site.lower() == "wikipedia" and rest and not title.namespace:
                address = f"https://en.wikipedia.org/wiki/{rest.strip()}#{section}".rstrip("#")
                return f"[{shown.markdown}]({_url(address.replace(' ', '_'))})"
            if title.namespace in (SPECIAL, USER, USER_TALK):
                self.note("Links to special pages, and to users with no page, became plain text")
                return shown.markdown
        name = page.local if page else title.full if title else ""
        name = label if label[:1].upper() + label[1:] == name else name
        section = re.sub(r"[\[\]|_]", " ", section or (page.section if page else ""))[:300]
        target = f"{name}#{section}" if section else name
        markdown = f"[[{target}]]" if target == label and not section else f"[[{target}|{label}]]"
        return f"{shown.markdown} {markdown}" if shown.markdown.startswith("![") else markdown

    def image(self, title: Title, options: list[str]) -> str:
        options = [each.strip() for each in options]
        is_framed = not _FRAMED.isdisjoint(options)
        matches = [(each, _OPTION.fullmatch(each)) for each in options if each not in _FRAMED]
        caption = next((each for each, match in reversed(matches) if not match), "")
        width = next((match["width"] for _, match in matches if match and match["width"]), "")
        alt = next((each[4:] for each in options if each.startswith("alt=")), caption)
        if address := self.wiki.image(title, self.note):
            words = self.inline(alt).plain or title.name.rpartition(".")[0]
            size = f' "{width}px"' if width else ""
            shown = self.pieces.hold(Done(f"![{escaped(words)}]({address}{size})"))
        else:
            shown = literal(title.full) if is_framed or not caption else caption
        return f"<div>{shown}<br>{caption.replace(chr(10), ' ')}</div>" if is_framed else shown

    def external(self, text: str) -> str:
        return _EXTERNAL.sub(self.outward, text) if "//" in text or "mailto:" in text else text

    def outward(self, match: re.Match[str]) -> str:
        address, after = unescaped(match[1] or match[3]), ""
        if match[3]:
            kept = address.rstrip(",;.:!?" + ")" * ("(" not in address))
            address, after = kept, literal(address[len(kept) :])
            shown = Done(escaped(address), address)
        elif match[2].strip():
            shown = self.inline(match[2])
        else:
            self.numbered += 1
            shown = Done(escaped(f"[{self.numbered}]"), f"[{self.numbered}]")
        url = _url(re.sub("^//", "https://", address.removeprefix(THIS_SITE)))
        if url.lower().startswith("http"):
            self.addresses.append(url)
        if url.lower().startswith(("ftp", "irc")):
            markdown = shown.markdown + escaped(f" ({address})") * (not match[3])
        else:
            markdown = f"<{url}>" if url == shown.plain else f"[{shown.markdown}]({url})"
        return self.pieces.hold(Done(markdown, shown.plain)) + after
