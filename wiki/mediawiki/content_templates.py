"""Tells content templates, which become includes, from templates that only format."""

import re
from collections.abc import Iterator
from functools import lru_cache

from wiki.mediawiki.wikitext import braces
from wiki.mediawiki.wikitext.braces import Call, Node
from wiki.mediawiki.wikitext.inclusion import parse_included

_MIN_WORDS = 3
_MIN_WORDS_PER_PARAMETER = 4

_PLAIN_VALUE = re.compile(r"(?:(?!'')[^|{}\[\]<>&\n\x7f]){0,200}")
_VALUE_NAME = re.compile(r"[\w -]+")
_OPENS_BLOCK = re.compile(r"<(?:div|table)\b|^:*\{\|", re.IGNORECASE | re.MULTILINE)
_CLOSES_BLOCK = re.compile(r"</(?:div|table)\b|^\|\}", re.IGNORECASE | re.MULTILINE)
# Table rows, or a cell's attributes or style.
_TABLE_FRAGMENT = re.compile(r"\s*(?:[|!]|[a-z-]+ ?(?:=|: ?[^;\n]*;))")
# HTML tags, attributes, and links with a prefix, such as images and categories.
_MARKUP = re.compile(r"""<[^<>]*>|\b\w+=(?:"[^"]*"|\S*)|\[\[[^\[\]|:]*:[^\[\]]*\]\]""")
# Chinese and Japanese have no spaces, so two characters count as a word.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\d_]{2,}")


@lru_cache(maxsize=256)
def is_content_template(wikitext: str) -> bool:
    """Whether a template has words of its own, needs no argument, and closes whatever it opens."""
    nodes = parse_included(wikitext)
    names = set()
    names_with_default = set()
    for parameter in _parameters(nodes):
        name = _literal_text(parameter.parts[0].nodes)
        names.add(name)
        if len(parameter.parts) > 1:
            names_with_default.add(name)
    if names != names_with_default:
        return False

    text = _template_text(nodes)
    is_balanced = len(_OPENS_BLOCK.findall(text)) == len(_CLOSES_BLOCK.findall(text))
    if not is_balanced or _TABLE_FRAGMENT.match(text):
        return False

    words = _WORD.findall(_MARKUP.sub(" ", text))
    return len(words) >= max(_MIN_WORDS, _MIN_WORDS_PER_PARAMETER * len(names))


def is_plain_value(text: str) -> bool:
    """Whether a text is short and has no markup, so that it can be an include's value."""
    return _PLAIN_VALUE.fullmatch(text) is not None


def plain_defaults(nodes: list[Node]) -> dict[str, str]:
    """The default of each parameter whose name and default would suit an include's value."""
    defaults = {}
    for parameter in _parameters(nodes):
        if len(parameter.parts) < 2:
            continue
        name = _literal_text(parameter.parts[0].nodes)
        default = _literal_text(parameter.parts[1].nodes)
        if name is None or default is None:
            continue
        if _VALUE_NAME.fullmatch(name) and is_plain_value(default):
            defaults[name.strip()] = default.strip()
    return defaults


def _parameters(nodes: list[Node]) -> Iterator[Call]:
    return (call for call in braces.walk_calls(nodes) if call.is_parameter)


def _literal_text(nodes: list[Node]) -> str | None:
    """The nodes' text. None if they include a call or a tag."""
    texts = []
    for node in nodes:
        if not isinstance(node, str):
            return None
        texts.append(node)
    return "".join(texts)


def _template_text(nodes: list[Node]) -> str:
    """A template's text, with the arguments that it passes on, but no parameter's default."""
    texts = []
    for node in nodes:
        if isinstance(node, str):
            texts.append(node)
        elif isinstance(node, Call) and not node.is_parameter:
            arguments = [_template_text(part.value) for part in node.parts[1:]]
            texts.append(" ".join(arguments))
    return "".join(texts)
