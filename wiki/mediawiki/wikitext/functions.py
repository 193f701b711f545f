"""MediaWiki's parser functions, such as `#if`, and its variables, such as `PAGENAME`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote, quote_plus

from wiki.mediawiki.dump.names import MAIN, Namespaces, PageTitle, unescape_entities
from wiki.mediawiki.dump.store import Dump
from wiki.mediawiki.wikitext.braces import CallPart, Node
from wiki.mediawiki.wikitext.expr import calculate
from wiki.mediawiki.wikitext.placeholders import as_entity

# A stand-in host, so that a link to an old address parses as an external link. `links` removes it.
THIS_SITE = "//this.invalid"

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
# The characters of a title that would be read as a list or as italics.
_MARKUP_IN_TITLE = re.compile(r"^[*#:;]|'(?=')")


def _group_thousands(text: str) -> str:
    return re.sub(r"^\d{4,30}\b", lambda digits: f"{int(digits[0]):,}", text)


_TEXT_FUNCTIONS: dict[str, Callable[[str], str]] = {
    "lc": str.lower,
    "uc": str.upper,
    "lcfirst": lambda text: text[:1].lower() + text[1:],
    "ucfirst": lambda text: text[:1].upper() + text[1:],
    "urlencode": quote_plus,
    "anchorencode": lambda text: text.replace(" ", "_"),
    "formatnum": _group_thousands,
}


@dataclass(frozen=True)
class FunctionCall:
    """A call of the form `{{name: subject | argument | …}}`.

    The subject is already expanded. The arguments are not, so that only the branch that is taken
    is expanded. `flatten` is `Expander.flatten`, which a text needs before it is compared.
    """

    name: str
    subject: str
    arguments: list[CallPart]
    expand: Callable[[list[Node]], str]
    flatten: Callable[[str], str]
    variables: dict[str, str]  # The page's, as `#vardefine` sets them.

    def argument(self, index: int) -> str:
        """Expands an argument. A missing argument is blank."""
        if index >= len(self.arguments):
            return ""
        return self.expand(self.arguments[index].nodes).strip()

    def subject_equals(self, text: str) -> bool:
        return _are_equal(self.subject, self.flatten(text).strip())


def page_variable(name: str, title: PageTitle) -> str | None:
    """The value for a page of a variable such as PAGENAME. None for any other name."""
    base = ""
    subpage = title.name
    if title.namespace != MAIN:  # The main namespace has no subpages.
        base, _, subpage = title.name.rpartition("/")
    values = {
        "PAGENAME": title.name,
        "SEITENNAME": title.name,
        "FULLPAGENAME": title.full,
        "BASEPAGENAME": base or title.name,
        "ROOTPAGENAME": title.name.partition("/")[0] if base else title.name,
        "SUBPAGENAME": subpage,
        "NAMESPACE": title.full.removesuffix(title.name).removesuffix(":"),
        "NAMESPACENUMBER": str(title.namespace),
    }
    if name in values:
        return _MARKUP_IN_TITLE.sub(as_entity, values[name])
    # An extra E, as in PAGENAMEE, asks for the value encoded for a URL.
    if name.endswith("E") and name[:-1] in values:
        return quote(values[name[:-1]].replace(" ", "_"), safe="/:")
    return None


def run_function(call: FunctionCall, dump: Dump) -> str | None:
    """Runs a parser function. Returns None if the function is not known here, or fails."""
    if call.name in _TEXT_FUNCTIONS:
        return _TEXT_FUNCTIONS[call.name](call.subject)
    match call.name:
        case "#if":
            return call.argument(0 if call.subject else 1)
        case "#ifeq":
            is_equal = call.subject_equals(call.argument(0))
            return call.argument(1 if is_equal else 2)
        case "#switch":
            return _switch(call)
        case "#ifexist":
            title = dump.namespaces.parse_title(call.subject)
            exists = title is not None and dump.page(title.full) is not None
            return call.argument(0 if exists else 1)
        case "#expr":
            return calculate(call.subject)
        case "#ifexpr":
            value = calculate(call.subject)
            if value is None:
                return None
            return call.argument(1 if value in ("", "0") else 0)
        case "#vardefine" | "#vardefineecho":
            call.variables[call.subject] = call.argument(0)
            return call.variables[call.subject] if call.name.endswith("echo") else ""
        case "#var":
            return call.variables.get(call.subject) or call.argument(0)
        case "#varexists":
            if call.subject not in call.variables:
                return call.argument(1)
            return call.argument(0) if call.arguments else "1"
        case "#translation":  # The suffix of a translated page's language.
            return ""
        case "plural":
            if _are_equal(call.subject, "1") or len(call.arguments) < 2:
                return call.argument(0)
            return call.argument(1)
        case "ns":
            return _namespace_name(call.subject, dump.namespaces)
        case "localurl":
            return _local_url(call)
        case "fullurl" | "canonicalurl":
            return THIS_SITE + _local_url(call)
    return None


def _are_equal(left: str, right: str) -> bool:
    """Compares two texts as MediaWiki does: as numbers, if both are numbers."""
    if _NUMBER.fullmatch(left) and _NUMBER.fullmatch(right):
        return float(left) == float(right)
    return unescape_entities(left) == unescape_entities(right)


def _switch(call: FunctionCall) -> str:
    """Runs `#switch`. A case with no value falls through, or is the default if it is the last."""
    default: list[Node] = []
    has_matched = False
    is_default_next = False
    for case in call.arguments:
        label = call.expand(case.name if case.is_named else case.nodes).strip()
        if call.subject_equals(label):
            has_matched = True
        if label == "#default":
            is_default_next = True

        if not case.is_named:
            if case is call.arguments[-1]:
                default = [label]
        elif has_matched:
            return call.expand(case.value).strip()
        elif is_default_next:
            default = case.value
            is_default_next = False
    return call.expand(default).strip()


def _namespace_name(number_or_name: str, namespaces: Namespaces) -> str | None:
    if re.fullmatch(r"-?\d{1,5}", number_or_name):
        return namespaces.names.get(int(number_or_name), "")
    number = namespaces.numbers.get(number_or_name.casefold())
    if number is None:
        return None
    return namespaces.names[number]


def _local_url(call: FunctionCall) -> str:
    """A page's address in MediaWiki's form, which this site redirects."""
    title = quote(unescape_entities(call.subject).replace(" ", "_"))
    query = "&".join(filter(None, [title, call.argument(0)]))
    return f"/index.php?title={query}"
