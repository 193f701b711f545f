"""Expands templates, as MediaWiki's preprocessor does."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Protocol, TypeAlias

from django.utils.text import slugify

from wiki.mediawiki.dump.names import MAIN, TEMPLATE, PageTitle
from wiki.mediawiki.dump.notes import Cause, Note
from wiki.mediawiki.dump.store import Dump
from wiki.mediawiki.wikitext import braces
from wiki.mediawiki.wikitext.braces import Call, CallPart, ExtensionTag, Node
from wiki.mediawiki.wikitext.functions import FunctionCall, page_variable, run_function
from wiki.mediawiki.wikitext.inclusion import parse_included
from wiki.mediawiki.wikitext.infoboxes import Infobox
from wiki.mediawiki.wikitext.placeholders import (
    MARKER,
    Placeholders,
    RulingTemplateUse,
    Transclusion,
    escape_wikitext,
)

# Markup that works only at the start of a line, so a template that begins with it starts a line.
LINE_START_MARKUP = ("{|", ":", ";", "#", "*")

_MAX_STEPS = 200_000
_NODES_PER_STEP = 4
_MAX_CHARACTERS = 20_000_000
_MAX_DEPTH = 100

_CALL_MODIFIER = re.compile(r"^(safesubst|subst|msg|raw):\s*", re.IGNORECASE)
_IGNORED_FUNCTIONS = {"DEFAULTSORT", "DISPLAYTITLE", "DEFAULTSORTKEY"}
_UNSUPPORTED_VARIABLE = re.compile(
    r"(CURRENT|LOCAL|REVISION|NUMBEROF|SERVER|TALK|SUBJECT)[A-Z0-9]*"
)
# What an inner call or <nowiki> has been wrapped in.
_ADDED_TAG = re.compile(r"</?(?:code|span)>")
_ANY_MARKER = re.compile(r"\x7f\d+\x7f")

# A template's arguments by name. Each is a function, so that it is expanded only if it is used.
LazyArguments: TypeAlias = Mapping[str, Callable[[], str]]


class ExpansionLimitError(Exception):
    """A page is too large or too deeply nested to convert, once its templates are expanded."""


class TemplateSource(Protocol):
    """What an `Expander` needs to know about the wiki's templates."""

    dump: Dump
    ruling_templates: frozenset[str]

    def is_includable(self, title: PageTitle) -> bool: ...


@dataclass
class Frame:
    """The arguments of the template being expanded, and the titles of the templates it is in.

    `used` has the names of the arguments read so far. Lua may read any, unseen.
    """

    arguments: LazyArguments = field(default_factory=dict)
    template_stack: tuple[str, ...] = ()
    used: set[str] = field(default_factory=set)
    calls_lua: bool = False

    def read(self, name: str) -> str | None:
        if name not in self.arguments:
            return None
        self.used.add(name)
        return self.arguments[name]()

    def not_shown_in(self, text: str) -> LazyArguments:
        """The arguments that the template's text does not show. Some were only tested."""
        return {
            name: argument
            for name, argument in self.arguments.items()
            if name not in self.used or argument().strip() not in text
        }


class Expander:
    """Expands one revision of one page. `notes` is an ordered set of what was not converted."""

    def __init__(self, source: TemplateSource, page_title: PageTitle) -> None:
        self.source = source
        self.dump = source.dump
        self.page_title = page_title
        self.placeholders = Placeholders()
        self.notes: dict[Note, None] = {}
        self._steps = 0
        self._characters = 0
        self._depth = 0
        self._host_uses = 0  # Of the page's title and variables.
        self._variables: dict[str, str] = {}

    def add_note(self, cause: Cause, message: str) -> None:
        self.notes[Note(cause, message)] = None

    def expand_text(self, wikitext: str) -> str:
        if "{{" not in wikitext and "<" not in wikitext:
            return wikitext
        return self.expand(braces.parse(wikitext), Frame())

    def expand(self, nodes: list[Node], frame: Frame) -> str:
        """Expands nodes to wikitext. Extension tags and content templates become placeholders."""
        self._steps += len(nodes) // _NODES_PER_STEP + 1
        self._depth += 1
        self._check_limits()
        texts = []
        for node in nodes:
            if isinstance(node, str):
                text = node
            elif isinstance(node, ExtensionTag):
                text = self._expand_tag(node, frame)
            elif node.is_parameter:
                text = self._expand_parameter(node, frame)
            else:
                text = self._expand_call(node, frame)
            self._characters += len(text)
            texts.append(text)
        self._depth -= 1
        if self._characters > _MAX_CHARACTERS:
            raise ExpansionLimitError
        return "".join(texts)

    def _check_limits(self) -> None:
        is_too_large = self._steps > _MAX_STEPS or self._characters > _MAX_CHARACTERS
        if is_too_large or self._depth > _MAX_DEPTH:
            raise ExpansionLimitError

    def flatten(self, text: str) -> str:
        """Puts each content template's text back in place, for code that must read the text."""

        def restore(marker: re.Match[str]) -> str:
            content = self.placeholders.get(marker[1])
            if isinstance(content, Transclusion):
                return self.flatten(content.text)
            return marker[0]

        return MARKER.sub(restore, text)

    def _expand_tag(self, tag: ExtensionTag, frame: Frame) -> str:
        if tag.name == "nowiki":
            return f"<span>{escape_wikitext(tag.content)}</span>"
        if tag.name == "infobox":
            return self._expand_infobox(tag.content, frame)
        if tag.name:
            return self.placeholders.add(tag)
        # The tag is a comment. A template's comments are reported only for the template's page.
        comment = _collapse_spaces(tag.content)
        if comment and not frame.template_stack:
            self.add_note(Cause.LEFT_OUT, f"A hidden comment was left out: “{comment}”")
        return ""

    def _expand_infobox(self, content: str, frame: Frame) -> str:
        def argument(name: str) -> str:
            # The template's own page shows every field, as it shows any other parameter.
            if name and not frame.template_stack:
                return "{{{" + name + "}}}"
            return frame.read(name) or ""

        infobox = Infobox(argument, lambda text: self.expand(braces.parse(text), frame))
        return infobox.to_table(content)

    def _expand_parameter(self, call: Call, frame: Frame) -> str:
        name = self.expand(call.parts[0].nodes, frame)
        argument = frame.read(name.strip())
        if argument is not None:
            return argument
        has_default = len(call.parts) > 1
        if has_default:
            return self.expand(call.parts[1].nodes, frame)
        return "{{{" + name + "}}}"

    def _expand_call(self, call: Call, frame: Frame) -> str:
        name_part, *parts = call.parts
        name = self.flatten(self.expand(name_part.nodes, frame)).strip()
        name = _CALL_MODIFIER.sub("", name)

        text = self._expand_variable(name, has_arguments=bool(parts))
        if text is None:
            text = self._expand_function(name, parts, frame)
        if text is None:
            if title := self._template_title(name):
                text = self._expand_template(title, parts, frame)
            else:
                text = self._show_as_written(name, parts, frame)

        if text.startswith(LINE_START_MARKUP) and not call.starts_line:
            return f"\n{text}"
        return text

    def _expand_variable(self, name: str, *, has_arguments: bool) -> str | None:
        """Expands `{{PAGENAME}}`, `{{PAGENAME:Title}}`, `{{!}}` and the like. None for others."""
        word, colon, subject = name.partition(":")
        word = word.strip()
        if colon:
            if not word.isupper():
                return None
            title = self.dump.namespaces.parse_title(subject.strip())
            return page_variable(word, title) if title else None

        if word.isupper():
            value = page_variable(word, self.page_title)
            if value is not None:
                self._host_uses += 1
                return value
        if has_arguments:
            return None
        return {"!": "|", "=": "=", "SITENAME": self.dump.site_name}.get(name)

    def _expand_function(self, name: str, parts: list[CallPart], frame: Frame) -> str | None:
        """Expands a parser function. None if the name is not a known function's, or that fails."""
        word, colon, subject = name.partition(":")
        if not colon:
            return None
        word = word.strip()
        subject = subject.strip()
        if word in _IGNORED_FUNCTIONS:
            self.add_note(Cause.LAYOUT, f"{word} has no counterpart, and was left out")
            return ""
        if word.lower() == "#tag" and parts:
            return self._expand_tag_function(subject.lower(), parts, frame)
        if word.lower() == "#invoke":
            return self._show_lua_call(subject, parts[1:], frame)
        if word.lower().startswith("#var"):
            self._host_uses += 1
        expand = partial(self.expand, frame=frame)
        call = FunctionCall(word.lower(), subject, parts, expand, self.flatten, self._variables)
        return run_function(call, self.dump)

    def _expand_tag_function(self, tag_name: str, parts: list[CallPart], frame: Frame) -> str:
        """Expands `{{#tag: name | content | attribute=value}}`."""
        content, *attributes = [self.expand(part.nodes, frame) for part in parts]
        tag = ExtensionTag(tag_name, " ".join(attributes), content)
        if tag_name in braces.EXTENSION_TAGS:
            return self._expand_tag(tag, frame)
        return f"<{tag_name} {tag.attributes}>{content}</{tag_name}>"

    def _template_title(self, name: str) -> PageTitle | None:
        if name.startswith("#") or _UNSUPPORTED_VARIABLE.fullmatch(name):
            return None
        if name.startswith("/"):  # A subpage of the page being converted.
            self._host_uses += 1
            return self.dump.namespaces.parse_title(self.page_title.full + name, MAIN)
        return self.dump.namespaces.parse_title(name.partition("#")[0], TEMPLATE)

    def _show_as_written(self, name: str, parts: list[CallPart], frame: Frame) -> str:
        short_name = name.partition(":")[0][:60]
        self.add_note(
            Cause.UNCONVERTED, "{{" + short_name + "}} was not converted, and is shown as written"
        )
        arguments = [self.expand(part.nodes, frame) for part in parts]
        written = "{{" + "|".join([name, *arguments]) + "}}"
        return f"<code>{escape_wikitext(_ADDED_TAG.sub('', written))}</code>"

    def _show_lua_call(self, module: str, parts: list[CallPart], frame: Frame) -> str:
        frame.calls_lua = True
        self.add_note(Cause.LUA, f"Module:{module} is not run, so its arguments are shown")
        return f"[[:Module:{module}]]" + _list_arguments(self._bind_arguments(parts, frame))

    def _expand_template(self, title: PageTitle, parts: list[CallPart], frame: Frame) -> str:
        arguments = self._bind_arguments(parts, frame)
        page = self.dump.follow_redirects(title.full)
        if page:
            title = page.title

        if page is None or page.text is None:
            text = self._show_missing_template(title, arguments)
        elif title.full in frame.template_stack:
            self.add_note(Cause.UNCONVERTED, f"{title.full} includes itself")
            return f"Template loop detected: [[:{title.full}]]"
        else:
            host_uses_before = self._host_uses
            inner_frame = Frame(arguments, (*frame.template_stack, title.full))
            text = self.expand(parse_included(page.text), inner_frame)
            if inner_frame.calls_lua:
                text += _list_arguments(inner_frame.not_shown_in(text))
            elif not frame.template_stack:
                self._note_unread_arguments(parts, inner_frame)
            if self.source.is_includable(title):
                values = {name: argument() for name, argument in arguments.items()}
                depends_on_host = self._host_uses > host_uses_before
                return self.placeholders.add(Transclusion(title, values, text, depends_on_host))

        if title.full in self.source.ruling_templates:
            return text + self._mark_citation(title, arguments, text)
        return text

    def _note_unread_arguments(self, parts: list[CallPart], frame: Frame) -> None:
        """MediaWiki kept these in the page's source. Here they would be gone."""
        number = 0
        written = []
        for part in parts:
            number += not part.is_named
            name = braces.as_written(part.name).strip() or str(number)
            written.append((name, _collapse_spaces(braces.as_written(part.value))))
        last_values = dict(written)
        for name, value in written:
            if value and (name not in frame.used or value != last_values[name]):
                template = frame.template_stack[-1]
                self.add_note(Cause.LEFT_OUT, f"{template} does not use “{name}={value}”")

    def _bind_arguments(self, parts: list[CallPart], frame: Frame) -> LazyArguments:
        """Names a call's arguments. Those without a name are numbered from 1."""
        arguments = {}
        number = 0
        for part in parts:
            if part.is_named:
                name = self.expand(part.name, frame).strip()
            else:
                number += 1
                name = str(number)
            arguments[name] = cache(partial(self._expand_argument, part, frame))
        return arguments

    def _expand_argument(self, part: CallPart, frame: Frame) -> str:
        text = self.expand(part.value, frame)
        # MediaWiki trims only named arguments.
        return text.strip() if part.is_named else text

    def _show_missing_template(self, title: PageTitle, arguments: LazyArguments) -> str:
        """Writes a link to the template, followed by its arguments so that they are not lost."""
        self.add_note(Cause.MISSING_TEMPLATE, f"{title.full} is not in the export")
        return f"[[:{title.full}]]" + _list_arguments(arguments)

    def _mark_citation(self, template: PageTitle, arguments: LazyArguments, text: str) -> str:
        # Order, spacing and blank arguments must not make two uses into different rulings.
        values = {}
        for name in sorted(arguments):
            if value := _collapse_spaces(arguments[name]()):
                values[name] = value
        use = RulingTemplateUse(_ruling_key(template, values), template, values, text)
        return self.placeholders.add(use)


def _list_arguments(arguments: LazyArguments) -> str:
    values = {name: argument() for name, argument in arguments.items()}
    listing = "; ".join(f"{name}: {value}" for name, value in values.items() if value.strip())
    return f" ({listing})" if listing else ""


def _collapse_spaces(text: str) -> str:
    return " ".join(text.split())


def _ruling_key(template: PageTitle, arguments: Mapping[str, str]) -> str:
    """A ruling's permanent id: a readable slug, and a digest of the template and its arguments."""
    pairs = [f"{name}={value}" for name, value in arguments.items()]
    identity = _ANY_MARKER.sub("", "|".join([template.full, *pairs]))
    digest = hashlib.sha256(identity.encode()).hexdigest()[:8]
    first_argument = _ANY_MARKER.sub("", arguments.get("1", ""))
    slug = slugify(f"{template.name[:30]} {first_argument[-20:]}".replace("_", " "))
    return f"{slug or 'ruling'}-{digest}"
