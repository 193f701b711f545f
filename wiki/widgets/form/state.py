"""Where a widget's state lives: in an embed's text, and in the URL.

In a URL one widget's facts stand under their own names, and `_w` says which widget that is.
Each of the others on the page is packed into one parameter, `_w.<its id>`.
"""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from urllib.parse import parse_qsl, urlencode

from django.http import QueryDict

from resolver.errors import quoted
from resolver.situations.url import Pairs

ACTIVE = "_w"
PACKED = "_w."
SAVED = "_saved"
_EMBEDDABLE = str.maketrans("'{}", "’()")
_MOST_LINES = 200
_TRACKING = re.compile(r"utm_\w+|fbclid|gclid|igshid|mc_[ce]id")


class EmbedError(Exception):
    pass


@dataclass(frozen=True)
class State:
    """`tools` are the form's other `_` parameters: a button just pressed, the piece in hand."""

    facts: Pairs
    as_of: str = ""
    rulebook: str = ""
    tools: Mapping[str, str] = field(default_factory=dict)

    @property
    def pins(self) -> Pairs:
        named = [("_as_of", self.as_of), ("_rulebook", self.rulebook)]
        return [(key, text) for key, text in named if text]

    @cached_property
    def query(self) -> str:
        return urlencode([*self.facts, *self.pins])

    def tool(self, name: str) -> str:
        return self.tools.get(name, "")


def read_state(pairs: Pairs) -> State:
    tools = {key[1:]: text for key, text in pairs if key.startswith("_")}
    facts = [(k, text) for k, text in pairs if not k.startswith("_") and not _TRACKING.fullmatch(k)]
    if changes := parse_qsl(tools.get("set", ""), keep_blank_values=True):
        changed = {key for key, _ in changes}
        facts = [pair for pair in facts if pair[0] not in changed] + changes
    return State(facts, tools.pop("as_of", ""), tools.pop("rulebook", ""), tools)


def pairs_of(query: QueryDict) -> Pairs:
    return [(key, str(text)) for key, texts in query.lists() for text in texts]


def state_in_url(query: QueryDict, widget_id: str, *, is_default: bool) -> State | None:
    """`is_default`: facts with no `_w` to say whose they are belong to this widget."""
    if query.get(ACTIVE) == widget_id:
        return read_state(pairs_of(query))
    if PACKED + widget_id in query:
        return read_state(parse_qsl(str(query[PACKED + widget_id])))
    state = read_state(pairs_of(query))
    return state if is_default and ACTIVE not in query and state.facts else None


def read_embed(source: str) -> tuple[str, State]:
    """The question and the facts of `question spd=6 gap='2 1/2'`."""
    words = shlex.shlex(source, posix=True)
    # A double quote is an inch mark here, so only single ones quote.
    words.whitespace_split, words.quotes, words.escape, words.commenters = True, "'", "", ""
    try:
        question, *settings = list(words) or [""]
    except ValueError:
        raise EmbedError("A single quote in this widget has no partner.") from None
    pairs = []
    for setting in settings:
        key, equals, text = setting.partition("=")
        if not equals:
            advice = "Write name=value, with single quotes round a value that has spaces."
            raise EmbedError(f"{quoted(setting)} cannot be read. {advice}")
        pairs.append((key, text))
    return question, replace(read_state(pairs), tools={})


def write_embed(question: str, state: State) -> str:
    """The embed that shows this state, with a line for each record."""
    lines: dict[str, list[str]] = {"": [question]}
    for key, text in [*state.facts, *state.pins]:
        # An embed has no escapes, and these can stand only in a name.
        plain = " ".join(text.translate(_EMBEDDABLE).split())
        setting = f"{key}='{plain}'" if " " in plain else f"{key}={plain}"
        lines.setdefault(key.rpartition(".")[0], []).append(setting)
    joiner = "\n" if len(lines) <= _MOST_LINES else " "
    return "{{resolver " + joiner.join(" ".join(line) for line in lines.values()) + "}}"
