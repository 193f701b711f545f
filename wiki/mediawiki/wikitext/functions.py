"""MediaWiki's parser functions and variables."""

import re
from collections.abc import Callable
from urllib.parse import quote, quote_plus

from wiki.mediawiki.dump.names import Title, unescaped
from wiki.mediawiki.dump.store import Export
from wiki.mediawiki.wikitext.braces import Node, Part
from wiki.mediawiki.wikitext.expr import calculate

Expand = Callable[[list[Node]], str]

# A link to an old address, written so that it passes for an external one until it is Markdown.
THIS_SITE = "//this.invalid"

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_OF_TEXT: dict[str, Callable[[str], str]] = {
    "lc": str.lower,
    "uc": str.upper,
    "lcfirst": lambda text: text[:1].lower() + text[1:],
    "ucfirst": lambda text: text[:1].upper() + text[1:],
    "urlencode": quote_plus,
    "anchorencode": lambda text: text.replace(" ", "_"),
    "formatnum": lambda text: re.sub(r"^\d{4,30}\b", lambda n: f"{int(n[0]):,}", text),
}


def about_page(word: str, title: Title) -> str | None:
    base, _, last = title.name.rpartition("/") if title.namespace else ("", "", title.name)
    known = {
        "PAGENAME": title.name,
        "SEITENNAME": title.name,
        "FULLPAGENAME": title.full,
        "BASEPAGENAME": base or title.name,
        "ROOTPAGENAME": title.name.partition("/")[0] if base else title.name,
        "SUBPAGENAME": last,
        "NAMESPACE": title.full.removesuffix(title.name).removesuffix(":"),
        "NAMESPACENUMBER": str(title.namespace),
    }
    if word not in known and word.endswith("E") and word[:-1] in known:
        return quote(known[word[:-1]].replace(" ", "_"), safe="/:")
    if word not in known:
        return None
    return re.sub(r"^[*#:;]|'(?=')", lambda mark: f"&#{ord(mark[0])};", known[word])


def run(
    name: str,
    first: str,
    rest: list[Part],
    expand: Expand,
    flat: Callable[[str], str],
    export: Export,
) -> str | None:
    """None if it is not known here, or fails. Only the branch that is taken is expanded."""

    def branch(place: int) -> str:
        return expand(rest[place].nodes).strip() if place < len(rest) else ""

    if name in _OF_TEXT:
        return _OF_TEXT[name](first)
    match name:
        case "#if":
            return branch(0 if first else 1)
        case "#ifeq":
            return branch(1 if _same(first, flat(branch(0)).strip()) else 2)
        case "#switch":
            return _switch(first, rest, expand, flat)
        case "#ifexist":
            title = export.names.title(first)
            return branch(0 if title and export.page(title.full) else 1)
        case "#expr":
            return calculate(first)
        case "#ifexpr":
            value = calculate(first)
            return None if value is None else branch(1 if value in ("", "0") else 0)
        case "plural":
            return branch(0 if _same(first, "1") else min(1, max(len(rest) - 1, 0)))
        case "ns" if re.fullmatch(r"-?\d{1,5}", first):
            return export.names.names.get(int(first), "")
        case "ns" if first.casefold() in export.names.numbers:
            return export.names.names[export.names.numbers[first.casefold()]]
        case "fullurl" | "canonicalurl" | "localurl":
            query = "&".join(filter(None, [quote(unescaped(first).replace(" ", "_")), branch(0)]))
            return f"{'' if name == 'localurl' else THIS_SITE}/index.php?title={query}"
    return None


def _same(left: str, right: str) -> bool:
    if _NUMBER.fullmatch(left) and _NUMBER.fullmatch(right):
        return float(left) == float(right)
    return unescaped(left) == unescaped(right)


def _switch(wanted: str, cases: list[Part], expand: Expand, flat: Callable[[str], str]) -> str:
    """A case with no value falls through to the next, and is the default if it is the last."""
    default: list[Node] = []
    is_found = is_default = False
    for case in cases:
        label = expand(case.nodes if case.equals is None else case.name).strip()
        is_found |= _same(flat(label).strip(), wanted)
        is_default |= label == "#default"
        if case.equals is None:
            default = [label] if case is cases[-1] else default
        elif is_found:
            return expand(case.value).strip()
        elif is_default:
            default, is_default = case.value, False
    return expand(default).strip()
