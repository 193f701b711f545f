"""Converts links and images. Each becomes a placeholder, so that no later step can alter it."""

import re
from collections.abc import Callable
from typing import NamedTuple, Protocol
from urllib.parse import quote, unquote

from wiki.articles.titles import slug_of
from wiki.mediawiki.dump.names import (
    CATEGORY,
    FILE,
    MAIN,
    MEDIA,
    SPECIAL,
    USER,
    USER_TALK,
    PageTitle,
    unescape_entities,
)
from wiki.mediawiki.dump.notes import AddNote, Cause
from wiki.mediawiki.wikitext.functions import THIS_SITE
from wiki.mediawiki.wikitext.interwiki import is_interwiki, is_language_link
from wiki.mediawiki.wikitext.placeholders import (
    DELIMITER,
    MARKER,
    FinishedMarkdown,
    escape_wikitext,
)
from wiki.mediawiki.wikitext.templates import Expander
from wiki.text.escaping import escape_markdown

_BRACKETS = re.compile(r"\[\[(?!\[)|\]\]")
# The letters after a link, which join its label: [[charge]]s.
_TRAIL = re.compile(r"[a-z]*")
_SCHEME = r"(?:https?://|ftps?://|ircs?://|mailto:)"
_AFTER_SCHEME = r"""(?:(?!&lt;|&gt;|&nbsp;|'')[^\s\[\]<>"\x7f]){1,2000}"""
_EXTERNAL_LINK = re.compile(
    rf"\[(?P<url>(?:{_SCHEME}|//){_AFTER_SCHEME})[ \t]*(?P<label>[^\]\n]{{0,2000}})\]"
    rf"|\b(?P<bare_url>{_SCHEME}{_AFTER_SCHEME})",
    re.IGNORECASE,
)
# An image's options, in English, German, French and Spanish. Anything else is its caption.
_FRAME_OPTION = re.compile(
    r"thumb|thumbnail|frame|framed|mini|miniatur|gerahmt|rahmen|vignette|cadre|miniatura|marco"
)
_OTHER_OPTION = re.compile(
    r"left|right|cent(?:er|re)|none|border|frameless|baseline|middle|sub|super|(?:text-)?(?:top|bottom)"
    r"|links|rechts|zentriert|gauche|droite|(?:upright|hochkant|redresse).{0,8}|rahmenlos|ohne"
    r"|(?:alt|page|class|lang)=.*"
    r"|(?P<width>\d{1,4})?(?:x\d+)? ?px",
    re.DOTALL,
)
_LINK_OPTION = re.compile(r"(?:link|verweis|lien|enlace)=(?P<target>.*)", re.DOTALL)
_OLD_ESCAPE = re.compile(r"\.(?=[0-9A-F]{2})")
_IN_MY_LANGUAGE = re.compile(r"^:?Special:MyLanguage/", re.IGNORECASE)
_BRACKETS_TO_PARENTHESES = str.maketrans("[]", "()")
_MAX_DEPTH = 5
_MAX_ICON_WIDTH = 40
_MAX_LABEL_LENGTH = 500
_MAX_SECTION_LENGTH = 300


class ImageSource(Protocol):
    """Gives the URL of an image, or a blank if the image cannot be shown."""

    def image_url(self, title: PageTitle, add_note: AddNote) -> str: ...


class _ImageOptions(NamedTuple):
    is_framed: bool
    caption: str
    alt: str
    width: str
    link: str


class LinkConverter:
    """Converts one text's links, and collects its `categories` (an ordered set) and `web_urls`."""

    def __init__(
        self,
        expander: Expander,
        images: ImageSource,
        convert_label: Callable[[str], FinishedMarkdown],
    ) -> None:
        self.dump = expander.dump
        self.page_title = expander.page_title
        self.placeholders = expander.placeholders
        self.add_note = expander.add_note
        self.images = images
        self.convert_label = convert_label
        self.categories: dict[str, None] = {}
        self.web_urls: list[str] = []
        self._unlabelled_count = 0

    def convert_internal(self, text: str) -> str:
        """Converts `[[links]]`, innermost first, since an image's caption may hold links."""
        # The text so far at the top level, and then inside each link that is still open.
        stack: list[list[str]] = [[]]
        position = 0
        while bracket := _BRACKETS.search(text, position):
            stack[-1].append(text[position : bracket.start()])
            position = bracket.end()
            if bracket[0] == "[[":
                if len(stack) > _MAX_DEPTH:  # The outermost open link becomes text.
                    stack[0] += ["[[", *stack.pop(1)]
                stack.append([])
            elif len(stack) == 1:
                stack[0].append("]]")
            else:
                inside = "".join(stack.pop())
                # In "]]]", the first bracket may close an external link in a caption.
                if inside.count("[") > inside.count("]") and text.startswith("]", position):
                    inside += "]"
                    position += 1
                trail = _TRAIL.match(text, position)
                assert trail is not None
                position = trail.end()
                stack[-1].append(self._convert_link(inside, trail[0]))
        return "[[".join("".join(texts) for texts in stack) + text[position:]

    def _convert_link(self, inside: str, trail: str) -> str:
        target, bar, label = inside.partition("|")
        name, _, section = unescape_entities(target).partition("#")
        name = _IN_MY_LANGUAGE.sub("", name.strip())
        section = section.strip()
        title = self.dump.namespaces.parse_title(self._resolve_relative(name))

        section = self._decode_section(section, title or self.page_title)

        is_on_this_page = not name and bool(section)
        is_malformed = "\n" in target or DELIMITER in target or re.match(_SCHEME, name)
        if is_malformed or not (title or is_on_this_page):
            return f"[[{inside}]]{trail}"

        # A leading colon makes an ordinary link to a category or a file.
        if title and not name.startswith(":"):
            if title.namespace == CATEGORY:
                self.categories[title.name] = None
                return f"<span></span>{trail}"
            if title.namespace == FILE:
                options = label.split("|") if bar else []
                return (
                    self._convert_image(title, _parse_image_options(options, self.add_note)) + trail
                )

        is_for_another_wiki = title is not None and self._is_for_another_wiki(title, name)
        if is_for_another_wiki and is_language_link(name) and not bar:
            self.add_note(Cause.LINK, f"A link to the page in another language: [[{inside}]]")
            return f"<span></span>{trail}"

        if not label.strip():
            label = escape_wikitext(target.strip().removeprefix(":"))
        converted_label = self.convert_label(label + trail)
        if is_for_another_wiki:
            self.add_note(Cause.LINK, f"A link to another wiki became plain text: [[{target}]]")
            markdown = converted_label.markdown
        elif title:
            markdown = self._link_to_title(title, section, converted_label)
        else:
            markdown = _article_link("", section, converted_label)
        return self.placeholders.add(FinishedMarkdown(markdown, converted_label.plain))

    def _decode_section(self, section: str, title: PageTitle) -> str:
        """Reads “.28” in an old anchor as a bracket, if the page then has those words."""
        decoded = unquote(_OLD_ESCAPE.sub("%", section))
        if decoded == section:
            return section
        page = self.dump.follow_redirects(title.full)
        text = (page.text or "") if page else ""
        return decoded if decoded.replace("_", " ") in text else section

    def _is_for_another_wiki(self, title: PageTitle, name: str) -> bool:
        """Whether a link is for a wiki whose address is not known."""
        if title.namespace != MAIN or not is_interwiki(name):
            return False
        return self.dump.page(title.full) is None and not _wikipedia_url(title, "")

    def convert_anchor(self, tag: str, element_id: str) -> str:
        """Makes an element's id a place to link to. Most ids of blocks are only for style."""
        anchor = slug_of(unescape_entities(element_id), "")
        if not anchor or (tag != "span" and anchor not in self.dump.linked_sections):
            return ""
        return self.placeholders.add(FinishedMarkdown("{{anchor " + anchor + "}}"))

    def _resolve_relative(self, name: str) -> str:
        """The whole title that `/Below` or `../Beside` means. Any other name is unchanged."""
        steps = self.page_title.full.split("/")
        if name.startswith("../"):
            levels_up = name.count("../")
            if levels_up >= len(steps):
                return name
            steps = steps[:-levels_up]
            name = name[len("../") * levels_up :]
        elif not name.startswith("/") or self.page_title.namespace == MAIN:
            return name
        return "/".join([*steps, name.strip("/")]).rstrip("/")

    def _link_to_title(self, title: PageTitle, section: str, label: FinishedMarkdown) -> str:
        if title.namespace == MEDIA:
            return self._link_to_file(title.name, label)
        if title.namespace == CATEGORY:
            return f"[[:Category:{title.name}|{_plain_label(label)}]]"
        if page := self.dump.follow_redirects(title.full):
            return _article_link(page.local_title, section or page.section, label)
        if url := _wikipedia_url(title, section):
            return f"[{label.markdown}]({url})"
        if title.namespace in (SPECIAL, USER, USER_TALK):
            self.add_note(
                Cause.LINK, "Links to special pages, and to users with no page, became plain text"
            )
            return label.markdown
        return _article_link(title.full, section, label)

    def _link_to_file(self, name: str, label: FinishedMarkdown) -> str:
        title = self.dump.namespaces.parse_title(name, FILE)
        if title and (url := self.images.image_url(title, self.add_note)):
            return f"[{label.markdown}]({url})"
        return label.markdown

    def _convert_image(self, title: PageTitle, options: _ImageOptions) -> str:
        """Converts an image. A missing image is replaced by its caption or its title."""
        if url := self.images.image_url(title, self.add_note):
            alt = self.convert_label(options.alt).plain or title.name.rpartition(".")[0]
            size = f' "{options.width}px"' if options.width else ""
            markdown = f"![{escape_markdown(alt)}]({url}{size})"
            image = self.placeholders.add(FinishedMarkdown(markdown))
        elif options.caption and not options.is_framed:
            image = options.caption
        else:
            image = escape_wikitext(title.full)
        if options.link:
            image = self._link_image(image, options, is_shown=bool(url))

        if not options.is_framed:
            if url and options.caption != options.alt and options.caption:
                self.add_note(
                    Cause.LEFT_OUT, f"A tooltip: “{self.convert_label(options.caption).plain}”"
                )
            return image
        caption = options.caption.replace("\n", " ")
        return f"<div>{image}<br>{caption}</div>"

    def _link_image(self, image: str, options: _ImageOptions, *, is_shown: bool) -> str:
        """Adds an image's `link=`. A link to an article cannot hold an image, so follows it."""
        if re.match(rf"{_SCHEME}|//", options.link):
            address = unescape_entities(options.link)
            return self._add_external_link(address, self.convert_label(image), is_bare=False)
        if is_shown and options.width and int(options.width) <= _MAX_ICON_WIDTH:
            # The page's name would break into the sentence that the icon is in.
            self.add_note(Cause.LINK, f"An icon’s link to “{options.link}” was left out")
            return image
        return f"{image} {self._convert_link(':' + options.link.removeprefix(':'), '')}"

    def convert_external(self, text: str) -> str:
        """Converts `[url label]`, `[url]` and bare URLs."""
        if "//" not in text and "mailto:" not in text:
            return text
        return _EXTERNAL_LINK.sub(self._convert_external_link, text)

    def _convert_external_link(self, match: re.Match[str]) -> str:
        if match["bare_url"]:
            address, punctuation = _split_final_punctuation(unescape_entities(match["bare_url"]))
            link = self._add_external_link(address, _literal_label(address), is_bare=True)
            return link + escape_wikitext(punctuation)

        if match["label"].strip():
            label = self.convert_label(match["label"])
        else:
            self._unlabelled_count += 1
            label = _literal_label(f"[{self._unlabelled_count}]")
        return self._add_external_link(unescape_entities(match["url"]), label, is_bare=False)

    def _add_external_link(self, address: str, label: FinishedMarkdown, *, is_bare: bool) -> str:
        url = address.removeprefix(THIS_SITE)
        if url.startswith("//"):
            url = f"https:{url}"
        url = _quote_url(url)
        if url.lower().startswith("http"):
            self.web_urls.append(url)

        if url.lower().startswith(("ftp", "irc")):  # An article cannot link to these.
            markdown = label.markdown
            if not is_bare:
                markdown += escape_markdown(f" ({address})")
        elif url == label.plain:
            markdown = f"<{url}>"
        else:
            markdown = f"[{label.markdown}]({url})"
        return self.placeholders.add(FinishedMarkdown(markdown, label.plain))


def _article_link(title: str, section: str, label: FinishedMarkdown) -> str:
    """Writes a link to an article here. A blank title means the article that the link is in."""
    text = _plain_label(label)
    if text[:1].upper() + text[1:] == title:
        title = text  # [[charge]] reads better than [[Charge|charge]].
    section = re.sub(r"[\[\]|_]", " ", section)[:_MAX_SECTION_LENGTH]
    if section:
        link = f"[[{title}#{section}|{text}]]"
    elif title == text:
        link = f"[[{title}]]"
    else:
        link = f"[[{title}|{text}]]"
    if label.markdown.startswith("!["):  # Such a link's label cannot hold an image.
        return f"{label.markdown} {link}"
    return link


def _wikipedia_url(title: PageTitle, section: str) -> str:
    """The URL that a `[[wikipedia:…]]` link means. Blank for any other title."""
    site, _, name = title.full.partition(":")
    if site.lower() != "wikipedia" or not name or title.namespace != MAIN:
        return ""
    url = f"https://en.wikipedia.org/wiki/{name.strip()}#{section}".rstrip("#")
    return _quote_url(url.replace(" ", "_"))


def _parse_image_options(options: list[str], add_note: AddNote) -> _ImageOptions:
    """Reads what follows an image's name. The last caption counts, and the first width and alt."""
    is_framed = False
    caption = ""
    alt = None
    width = ""
    link = ""
    for option in map(str.strip, options):
        if _FRAME_OPTION.fullmatch(option):
            is_framed = True
        elif match := _LINK_OPTION.fullmatch(option):
            link = match["target"].strip()
        elif match := _OTHER_OPTION.fullmatch(option):
            if match["width"] and not width:
                width = match["width"]
            if option.startswith("alt=") and alt is None:
                alt = option.removeprefix("alt=")
        else:
            if caption:
                add_note(
                    Cause.LEFT_OUT, f"An image’s earlier caption: “{MARKER.sub('…', caption)}”"
                )
            caption = option
    return _ImageOptions(is_framed, caption, caption if alt is None else alt, width, link)


def _split_final_punctuation(text: str) -> tuple[str, str]:
    """Separates a bare URL from the punctuation of the sentence around it."""
    punctuation = ",;.:!?"
    if "(" not in text:
        punctuation += ")"
    url = text.rstrip(punctuation)
    return url, text[len(url) :]


def _literal_label(text: str) -> FinishedMarkdown:
    return FinishedMarkdown(escape_markdown(text), text)


def _plain_label(label: FinishedMarkdown) -> str:
    """A label as one line with no square brackets, to go inside `[[…]]`."""
    words = label.plain.translate(_BRACKETS_TO_PARENTHESES).split()
    return " ".join(words)[:_MAX_LABEL_LENGTH]


def _quote_url(url: str) -> str:
    """Escapes whatever would end a Markdown link, or be read in it as an entity."""
    url = quote(url, safe="%/:?#@!$&'*+,;=~", errors="replace")
    return re.sub(r"&(?=#?\w+;)", "&amp;", url)
