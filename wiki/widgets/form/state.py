"""A widget's state, and the two places where it is written: a URL and an embed.

In a URL, one widget's facts stand under their own names, and `_w` says which widget that is.
Each of the other widgets on the page is packed into one parameter, `_w.<its id>`.
"""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from urllib.parse import parse_qsl, urlencode

from resolver.errors import quoted
from resolver.situations.url import QueryPairs
from wiki.widgets.context import WidgetError

ACTIVE = "_w"
PACKED = "_w."
# The parameter of a short link. It holds the digest of a `SavedSituation`.
SAVED = "_saved"

# The other `_` parameters: pins, buttons, and the table's controls.
_OWN_PARAMETER = re.compile(
    r"_(as_of|rulebook|digest|set|add|remove"
    r"|selected|shown|place|from|distance|resize|length|breadth)"
)
# Added to links by social networks and newsletters. They would be refused as unknown facts.
_TRACKING_PARAMETER = re.compile(
    r"utm_\w+|(fb|g|d|tt|tw|y)clid|msclkid|[gw]braid|gad_(source|campaignid)|srsltid"
    r"|igsh(id)?|mibextid|mc_[ce]id|mkt_tok"
)
# An embed has no escapes. These characters can stand only in a name, so look-alikes will do.
_EMBEDDABLE = str.maketrans("'{}", "’()")
_MOST_EMBED_LINES = 200


@dataclass(frozen=True)
class WidgetState:
    """What a widget's form holds, all as text that has not been validated."""

    facts: QueryPairs
    # The pins: a day and a rulebook's number. Blank means today, and the newest.
    as_of: str = ""
    rulebook: str = ""
    # The other `_` parameters, without the `_`: a button just pressed, the selected piece.
    tools: Mapping[str, str] = field(default_factory=dict)

    @property
    def pins(self) -> QueryPairs:
        """The pins that are set, as parameters."""
        pins = []
        if self.as_of:
            pins.append(("_as_of", self.as_of))
        if self.rulebook:
            pins.append(("_rulebook", self.rulebook))
        return pins

    @cached_property
    def query(self) -> str:
        """The facts and the pins as a query string."""
        return urlencode([*self.facts, *self.pins])

    @property
    def changes_rows(self) -> bool:
        """Whether an Add or a Remove button was pressed."""
        return "add" in self.tools or "remove" in self.tools

    def tool(self, name: str) -> str:
        return self.tools.get(name, "")


def is_widget_parameter(name: str) -> bool:
    """Whether a parameter is one that widgets read, other than a fact."""
    if name in (ACTIVE, SAVED) or name.startswith(PACKED):
        return True
    return _OWN_PARAMETER.fullmatch(name) is not None


def is_tracking_parameter(name: str) -> bool:
    return _TRACKING_PARAMETER.fullmatch(name) is not None


def read_state(pairs: QueryPairs) -> WidgetState:
    """The state in a query's parameters."""
    facts = []
    tools = {}
    for key, text in pairs:
        if key.startswith("_"):
            tools[key.removeprefix("_")] = text
        elif not is_tracking_parameter(key):
            facts.append((key, text))

    # A "what if" button sends `_set`: a query of facts that take the place of the form's.
    changes = parse_qsl(tools.get("set", ""), keep_blank_values=True)
    if changes:
        changed_keys = {key for key, _ in changes}
        unchanged = [(key, text) for key, text in facts if key not in changed_keys]
        facts = unchanged + changes

    as_of = tools.pop("as_of", "")
    rulebook = tools.pop("rulebook", "")
    return WidgetState(facts, as_of, rulebook, tools)


def state_in_url(
    query: QueryPairs, widget_id: str, *, takes_bare_facts: bool
) -> WidgetState | None:
    """The state that a page's query holds for one of its widgets, if it holds one.

    With `takes_bare_facts`, facts that have no `_w` to say whose they are belong to this widget.
    """
    parameters = dict(query)
    if parameters.get(ACTIVE) == widget_id:
        return read_state(query)
    if PACKED + widget_id in parameters:
        return read_state(parse_qsl(parameters[PACKED + widget_id]))
    if takes_bare_facts and ACTIVE not in parameters:
        state = read_state(query)
        if state.facts:
            return state
    return None


def read_embed(source: str) -> tuple[str, WidgetState]:
    """The question's name and the state in an embed's text, such as `charge spd=6 gap='2 1/2'`."""
    words = _split_words(source)
    question_name = words[0] if words else ""
    pairs = []
    for setting in words[1:]:
        key, equals, text = setting.partition("=")
        if not equals:
            advice = "Write name=value, with single quotes round a value that has spaces."
            raise WidgetError(f"{quoted(setting)} cannot be read. {advice}")
        pairs.append((key, text))
    # An embed cannot press a button.
    return question_name, replace(read_state(pairs), tools={})


def _split_words(source: str) -> list[str]:
    lexer = shlex.shlex(source, posix=True)
    lexer.whitespace_split = True
    lexer.quotes = "'"  # A double quote is an inch mark here.
    lexer.escape = ""
    lexer.commenters = ""
    try:
        return list(lexer)
    except ValueError:
        raise WidgetError("A single quote in this widget has no partner.") from None


def write_embed(question: str, state: WidgetState) -> str:
    """The embed that shows a question in this state, with a line for each record."""
    words_by_record: dict[str, list[str]] = {"": [question]}
    for key, text in [*state.facts, *state.pins]:
        record_path = key.rpartition(".")[0]
        words_by_record.setdefault(record_path, []).append(_write_setting(key, text))
    lines = [" ".join(words) for words in words_by_record.values()]
    separator = "\n" if len(lines) <= _MOST_EMBED_LINES else " "
    return "{{resolver " + separator.join(lines) + "}}"


def _write_setting(key: str, text: str) -> str:
    value = " ".join(text.translate(_EMBEDDABLE).split())
    if " " in value:
        return f"{key}='{value}'"
    return f"{key}={value}"
