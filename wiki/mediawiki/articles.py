"""Makes an article of a page, and decides which templates become includes."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from cachetools import LRUCache

from wiki.articles.limits import ArticleLimits
from wiki.mediawiki.dump.names import FILE, TEMPLATE, Title
from wiki.mediawiki.dump.store import Export
from wiki.mediawiki.wikitext import braces
from wiki.mediawiki.wikitext.braces import Call, Node
from wiki.mediawiki.wikitext.convert import Conversion, Converted, as_written, converted
from wiki.mediawiki.wikitext.markdown import boxed
from wiki.mediawiki.wikitext.markdown_inline import escaped
from wiki.mediawiki.wikitext.placeholders import Done, Transcluded
from wiki.mediawiki.wikitext.templates import Expander, Frame, TooMuchError, included_nodes

_VALUE = re.compile(r"\{\{value ([^={}]+)=([^{}]*)\}\}")
_PLAIN = re.compile(r"(?:(?!'')[^|{}\[\]<>&\n\x7f]){0,200}")
_FIRST_BOX = re.compile(r"\A(:{3,}) (open|closed)")
_LEAST_WORDS, _WORDS_A_PARAMETER, _MOST_PARAMETERS = 3, 4, 12

Image = Callable[[Title, Callable[[str], None]], str]


@dataclass(frozen=True)
class _Shared:
    """What an include of it shows, and the default of each value that a host may give."""

    text: Converted
    defaults: Mapping[str, str]


class Converter:
    def __init__(
        self, export: Export, limits: ArticleLimits, image: Image, ruling_templates: frozenset[str]
    ) -> None:
        self.export, self.limits, self._image = export, limits, image
        self.ruling_templates = ruling_templates
        self._shared: LRUCache[str, _Shared | None] = LRUCache(200)
        self._includes: LRUCache[object, Converted | None] = LRUCache(2000)

    def image(self, title: Title, note: Callable[[str], None]) -> str:
        return self._image(title, note)

    def is_content(self, title: Title) -> bool:
        page = self.export.page(title.full)
        if page is None or page.text is None or title.full in self.ruling_templates:
            return False
        return title.namespace != TEMPLATE or _is_prose(page.text)

    def article(self, title: Title, wikitext: str, model: str = "wikitext") -> Converted:
        if model != "wikitext":
            return as_written(wikitext, "is not wikitext")
        if len(wikitext) > self.limits.expanded_bytes:
            return as_written(wikitext, "is too long to convert")
        if redirect := self.export.redirect_in(wikitext):
            wikitext = f"Redirect to: [[:{wikitext[redirect.start(2) :].removeprefix(':')}"
        try:
            result = self._article(title, wikitext)
        except (TooMuchError, RecursionError):
            return as_written(wikitext, "expands to too much")
        notes: list[str] = []
        address = self.image(title, notes.append) if title.namespace == FILE else ""
        picture = f"![{escaped(title.name)}]({address})" if address else ""
        categories = " ".join(f"[[Category:{name}]]" for name in result.categories)
        markdown = "\n\n".join(filter(None, [picture, result.markdown, categories]))
        return replace(result, markdown=markdown, notes=result.notes + notes)

    def _article(self, title: Title, wikitext: str) -> Converted:
        stretches = braces.stretches(wikitext)
        on_page = "".join(each.text for each in stretches if each.is_on_page)
        whole = converted(self, title, on_page)
        if title.namespace != TEMPLATE or not self.is_content(title):
            return whole
        first = next((n for n, s in enumerate(stretches) if s.is_included and s.text.strip()), 0)
        before, after = (
            converted(
                self, title, "".join(s.text for s in some if not s.is_included), may_include=False
            )
            for some in (stretches[:first], stretches[first:])
        )
        shared = self._share(title, wikitext).text
        own = [
            boxed("own-page", each.markdown) if each.markdown else "" for each in (before, after)
        ]
        return replace(
            shared,
            markdown="\n\n".join(filter(None, [own[0], shared.markdown, own[1]])),
            categories=whole.categories,
            notes=list(dict.fromkeys([*whole.notes, *shared.notes])),
        )

    def _share(self, title: Title, wikitext: str) -> _Shared:
        """A parameter becomes a value if it does nothing but stand in the text."""
        nodes = included_nodes(wikitext)

        def with_values(defaults: Mapping[str, str]) -> Converted:
            expander = Expander(self, title)
            given = {
                name: partial(expander.pieces.hold, Done(f"{{{{value {name}={text}}}}}", text))
                for name, text in defaults.items()
            }
            expanded = expander.expand(nodes, Frame(given, (title.full,)))
            return Conversion(expander, self).page(expanded)

        plain, defaults = with_values({}), {}
        for name, text in list(_defaults(nodes).items())[:_MOST_PARAMETERS]:
            tried = with_values({name: text}).markdown
            if tried != plain.markdown and _filled(tried, {}) == plain.markdown:
                defaults[name] = text
        return _Shared(with_values(defaults) if defaults else plain, defaults)

    def _shared_by(self, title: Title) -> _Shared | None:
        if title.full in self._shared:
            return self._shared[title.full]
        self._shared[title.full] = None  # Whatever leads back to it meanwhile is a loop.
        page = self.export.page(title.full)
        assert page is not None
        assert page.text is not None
        if title.namespace == TEMPLATE:
            shared = self._share(title, page.text)
        else:
            shared = _Shared(self._article(title, page.text), {})
        self._shared[title.full] = shared
        return shared

    def include(self, used: Transcluded, host: Conversion) -> Converted | None:
        """The include that says just what this use of the template says, if there is one."""
        key = (used.title, *used.arguments.items(), used.names_its_host and host.expander.page)
        if key in self._includes:
            return self._includes[key]
        found = self._include(used, host)
        if "\x7f" not in "".join(used.arguments.values()):
            self._includes[key] = found
        return found

    def _include(self, used: Transcluded, host: Conversion) -> Converted | None:
        shared, page = self._shared_by(used.title), self.export.page(used.title.full)
        if shared is None or page is None or used.title == host.expander.page:
            return None
        notes = dict(host.expander.notes)
        wanted = Conversion(host.expander, self).page(used.text)
        host.expander.notes = notes
        given = {name: text.strip() for name, text in used.arguments.items()}
        values = {n: t for n, t in given.items() if shared.defaults.get(n, t) != t}
        texts = wanted.markdown, _filled(shared.text.markdown, values)
        if len({_FIRST_BOX.sub(r"\1", each) for each in texts}) > 1:
            return None
        if not wanted.markdown or not all(map(_PLAIN.fullmatch, values.values())):
            return None
        box = _FIRST_BOX.match(wanted.markdown)
        options = ["open"] * (not box or box[2] == "open") + list(map("=".join, values.items()))
        return replace(wanted, markdown="{{include " + " | ".join([page.local, *options]) + "}}")


def _filled(markdown: str, values: Mapping[str, str]) -> str:
    return _VALUE.sub(lambda value: escaped(values.get(value[1], value[2])), markdown)


def _written(nodes: list[Node]) -> str | None:
    return None if any(not isinstance(each, str) for each in nodes) else "".join(map(str, nodes))


def _defaults(nodes: list[Node]) -> dict[str, str]:
    found = {}
    for call in braces.calls(nodes):
        if call.is_parameter and len(call.parts) > 1:
            name, text = _written(call.parts[0].nodes), _written(call.parts[1].nodes)
            if (
                name
                and re.fullmatch(r"[\w -]+", name)
                and text is not None
                and _PLAIN.fullmatch(text)
            ):
                found[name.strip()] = text.strip()
    return found


@lru_cache(maxsize=256)
def _is_prose(wikitext: str) -> bool:
    """It has words of its own, needs no argument, and closes whatever it opens."""
    nodes = included_nodes(wikitext)
    parameters = [call for call in braces.calls(nodes) if call.is_parameter]
    names = {_written(call.parts[0].nodes) for call in parameters}
    optional = {_written(call.parts[0].nodes) for call in parameters if len(call.parts) > 1}
    text = _own_text(nodes)
    opened, closed = (
        len(re.findall(marks, text, re.IGNORECASE | re.MULTILINE))
        for marks in (r"<(?:div|table)\b|^:*\{\|", r"</(?:div|table)\b|^\|\}")
    )
    is_rows = re.match(r"\s*(?:[|!]|[a-z-]+ ?(?:=|: ?[^;\n]*;))", text)  # Or a cell's style.
    text = re.sub(r"""<[^<>]*>|\b\w+=(?:"[^"]*"|\S*)|\[\[[^\[\]|:]*:[^\[\]]*\]\]""", " ", text)
    words = len(re.findall(r"[\u3040-\u9fff]{1,2}|[^\W\d_]{2,}", text))
    enough = max(_LEAST_WORDS, _WORDS_A_PARAMETER * len(names))
    return names == optional and opened == closed and not is_rows and words >= enough


def _own_text(nodes: list[Node]) -> str:
    """With what it hands to other templates, and without its parameters' defaults."""
    return "".join(
        " ".join(_own_text(part.value) for part in node.parts[1:])
        if isinstance(node, Call)
        else node
        for node in nodes
        if isinstance(node, str) or (isinstance(node, Call) and not node.is_parameter)
    )
