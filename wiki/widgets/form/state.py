"""A widget's state, and the two places where it is written: a URL and an embed.

In a URL, one widget's facts stand under their own names, and `_w` says which widget that is.
Each of the other widgets on the page is packed into one parameter, `_w.<its id>`.
"""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from urllib.parse import parse_qsl, urlencode

from resolver.abilities import Role
from resolver.errors import quoted
from resolver.rulebook import Rulebook
from resolver.situations.url import QueryPairs
from wiki.widgets.context import WidgetError
from wiki.widgets.form.packing import COMPRESSED, DamagedQueryError, compress_if_long, expand

ACTIVE = "_w"
PACKED = "_w."
# The parameter of a short link. It holds the digest of a `SavedSituation`.
SAVED = "_saved"

# The value of `_example` that says that the facts beside it are an example, whatever they are.
WHOLE_EXAMPLE = "yes"

# Each names a profile to fill facts in from. It may be written with a `_` before it, or without.
MODEL_PARAMETERS = frozenset(Role)

# The other `_` parameters: pins, what the form shows, its buttons, and the table's controls.
_OWN_PARAMETER = re.compile(
    r"_(as_of|rulebook|digest|else|example|leftovers|show|seen|ask|open"
    r"|set|add|remove|add_circumstance|remove_circumstance"
    r"|charger|target|unit|suggest|typed"
    r"|(pick|picked|brought|keep|find|unmatched)\.(charger|target|ability)"
    r"|selected|place|from|distance|resize|length|breadth)"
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
    # The names of what else applies, which the rulebook does not know.
    left_out: tuple[str, ...] = ()
    # The models that the facts were filled in from, and what each brought. See `picking/`.
    picked: QueryPairs = field(default_factory=list)
    # Blank unless the facts began as an example. See `example.py`.
    example: str = ""
    # Whether the facts are the question's own example, and so give way to a model that is named.
    is_opening_example: bool = False
    # The other `_` parameters, without the `_`: the buttons pressed, the selected piece.
    tools: QueryPairs = field(default_factory=list)
    # Why the query could not be read, if it could not.
    damage: str = ""

    @property
    def pins(self) -> QueryPairs:
        """The pins that are set, as parameters."""
        pins = []
        if self.as_of:
            pins.append(("_as_of", self.as_of))
        if self.rulebook:
            pins.append(("_rulebook", self.rulebook))
        return pins

    @property
    def pairs(self) -> QueryPairs:
        """All that bears on the verdict, as parameters."""
        return [*self.facts, *(("_else", name) for name in self.left_out), *self.picked, *self.pins]

    @cached_property
    def query(self) -> str:
        """All that bears on the verdict, as a query string."""
        return urlencode(self.pairs)

    @cached_property
    def link_query(self) -> str:
        """The query for a link, in which an example stays an example."""
        query = compress_if_long(self.query)
        if self.example:
            return f"{query}&_example={WHOLE_EXAMPLE}"
        return query

    @property
    def names_a_model(self) -> bool:
        """Whether it asks for facts to be filled in from a profile."""
        return any(self.tool(role) for role in Role)

    def with_named_models(self, rulebook: Rulebook) -> "WidgetState":
        """Reads a bare `charger` or `target` as a profile's name, unless it is one of the facts."""
        facts = []
        tools = list(self.tools)
        for key, text in self.facts:
            if key in MODEL_PARAMETERS and not _is_fact(key, rulebook):
                tools.append((key, text))
            else:
                facts.append((key, text))
        return replace(self, facts=facts, tools=tools)

    def tool(self, name: str) -> str:
        return dict(self.tools).get(name, "")

    def has_tool(self, name: str) -> bool:
        return any(key == name for key, _ in self.tools)

    def tool_values(self, name: str) -> list[str]:
        """Each value of a parameter that may be repeated, as when presses wait for the network."""
        return [text for key, text in self.tools if key == name]


def _is_fact(name: str, rulebook: Rulebook) -> bool:
    if name in rulebook.facts or rulebook.is_retired(name):
        return True
    return any(name in fact.aliases for fact in rulebook.facts.values())


def is_widget_parameter(name: str) -> bool:
    """Whether a parameter is one that widgets read, other than a fact."""
    if name in (ACTIVE, SAVED, COMPRESSED) or name.startswith(PACKED):
        return True
    return _OWN_PARAMETER.fullmatch(name) is not None


def is_tracking_parameter(name: str) -> bool:
    return _TRACKING_PARAMETER.fullmatch(name) is not None


def read_state(pairs: QueryPairs) -> WidgetState:
    """The state in a query's parameters."""
    try:
        pairs = expand(pairs)
    except DamagedQueryError as error:
        return WidgetState([], damage=str(error))

    # A "what if" button sends `_set`: a query of values that take the place of the form's.
    changes = parse_qsl(dict(pairs).get("_set", ""), keep_blank_values=True)
    if changes:
        changed_keys = {key for key, _ in changes}
        pairs = [(key, text) for key, text in pairs if key not in changed_keys] + changes

    facts = []
    tools = []
    for key, text in pairs:
        if key.startswith("_"):
            tools.append((key.removeprefix("_"), text))
        elif not is_tracking_parameter(key):
            facts.append((key, text))

    settings = dict(tools)
    names = [" ".join(text.split()) for key, text in tools if key == "else"]
    return WidgetState(
        facts,
        as_of=settings.get("as_of", ""),
        rulebook=settings.get("rulebook", ""),
        left_out=tuple(dict.fromkeys(filter(None, names))),
        picked=[
            (f"_{key}", text) for key, text in tools if key.startswith(("picked.", "brought."))
        ],
        example=settings.get("example", ""),
        tools=tools,
    )


def state_in_url(
    query: QueryPairs, widget_ids: Sequence[str], *, takes_bare_facts: bool
) -> WidgetState | None:
    """The state that a page's query holds for one widget, under any of its ids, if it holds one.

    With `takes_bare_facts`, facts that have no `_w` to say whose they are belong to this widget.
    """
    parameters = dict(query)
    for widget_id in widget_ids:
        if parameters.get(ACTIVE) == widget_id:
            return read_state(query)
        if PACKED + widget_id in parameters:
            return read_state(parse_qsl(parameters[PACKED + widget_id]))
    if takes_bare_facts and ACTIVE not in parameters:
        state = read_state(query)
        if state.facts or state.names_a_model:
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
    state = read_state(pairs)
    # An embed can name its models, but cannot press a button.
    models = [(name, text) for name, text in state.tools if name in MODEL_PARAMETERS]
    return question_name, replace(state, tools=models, example=WHOLE_EXAMPLE)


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
    for key, text in state.pairs:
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
