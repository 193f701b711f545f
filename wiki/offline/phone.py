"""Answers for a kept game, in a browser. `static/js/offline/resolver-worker.js` calls it.

It gives the site's own widget code a context that is made from a pack's records.
"""

import json
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, partial
from typing import Any
from urllib.parse import parse_qsl, quote

from jinja2 import BytecodeCache, FileSystemLoader

from resolver.errors import Problem, SituationError
from resolver.limits import Limits
from resolver.loading import load_rulebook
from resolver.rulebook import Authority, DatedRulebook
from resolver.situations.url import QueryPairs
from resolver.typed_input import TypedInputError, parse_date
from wiki.asking.presenting import is_only_a_name, present_reading
from wiki.asking.reading import read_situation
from wiki.asking.vocabulary import Vocabulary
from wiki.profiles.catalogue import GameCatalogue
from wiki.profiles.index import ProfileIndex, ProfileRow
from wiki.templating.jinja import call_macro, create_environment
from wiki.widgets.build import build_from_query, find_question
from wiki.widgets.context import WidgetContext, WidgetError
from wiki.widgets.form.state import SAVED, read_state
from wiki.widgets.page import Preset, build_page_widgets
from wiki.widgets.render import render_form, render_query
from wiki.widgets.routes import Routes
from wiki.widgets.sharing import Shared, share_ruling_at, share_verdict_at

Record = dict[str, Any]

# The site would make a short link instead. With no signal, a fine code is better than none.
_LONGEST_IN_A_QR_CODE = 2200
# What Django leaves unquoted in an address.
_UNQUOTED = "!$&'()*+,;=/~:@"


@dataclass(frozen=True)
class _KeptRulebook:
    """A widget's `RulebookSource`, with only the newest rulebook and no other edition."""

    newest: DatedRulebook
    superseded: Set[str]
    unpublished: Set[str]
    asked_in_other_editions: Set[str]
    editions: None = None

    def pin(self, as_of: str, number: str) -> DatedRulebook:
        if number.strip() not in ("", str(self.newest.number)):
            message = f"This phone has only rulebook {self.newest.number}. Others need a signal."
            raise SituationError([Problem(("rulebook",), message)])
        try:
            return replace(self.newest, as_of=parse_date(as_of)) if as_of else self.newest
        except TypedInputError as error:
            raise SituationError([Problem(("as_of",), str(error))]) from None


@dataclass(frozen=True)
class _KeptProfiles:
    """A catalogue's `ProfileSource`."""

    index: ProfileIndex

    def exist(self) -> bool:
        return bool(self.index.ids)

    def read_index(self) -> ProfileIndex:
        return self.index


class KeptGame:
    """One game, from the JSON of its pack's rules. `compiled` keeps compiled templates."""

    def __init__(self, rules: str, templates: str, compiled: BytecodeCache | None = None) -> None:
        records: list[Record] = json.loads(rules)
        [game] = [each for each in records if each["kind"] == "rulebook"]
        self.slug: str = game["slug"]
        self.name: str = game["name"]
        self.shorthand: Mapping[str, Sequence[str]] = game["shorthand"]
        self._routes: Mapping[str, str] = game["routes"]
        self._rulings = {each["key"]: each for each in records if each["kind"] == "ruling"}
        self._environment = create_environment(FileSystemLoader(templates), game["static"].get)
        self._environment.bytecode_cache = compiled

        rulebook = load_rulebook(game["document"], Limits(**game["limits"]))
        self._rulebooks = _KeptRulebook(
            DatedRulebook(rulebook, game["number"], date.fromisoformat(game["day"])),
            frozenset(game["superseded"]),
            frozenset(game["unpublished"]),
            frozenset(game["asked_in_other_editions"]),
        )
        rows = [ProfileRow(*each["row"]) for each in records if each["kind"] == "profile"]
        index = ProfileIndex(rows, partial(self._url_of, "article", self.slug))
        self._catalogue = GameCatalogue(_KeptProfiles(index), self._rulebooks)
        labels = {Authority(name): label for name, label in game["authority_labels"].items()}
        routes = Routes(self.slug, self._url_of)
        self._packed_context = WidgetContext(
            self.slug, self.name, labels, routes, self._rulebooks, self._catalogue
        )

    def answer(self, request: str) -> str:
        """Takes JSON with a `kind`, `today` and that kind's arguments. Gives JSON with `html`.

        It has an `error` instead if there is no such widget.
        """
        arguments = json.loads(request)
        context = self._context_on(date.fromisoformat(arguments.pop("today")))
        methods: dict[str, Any] = {
            "reply": self._reply,
            "question": self._question,
            "embeds": self._embeds,
            "situation": self._situation,
            "shareVerdict": self._share_verdict,
            "shareRuling": self._share_ruling,
        }
        try:
            html = methods[arguments.pop("kind")](context, **arguments)
        except WidgetError as error:
            return json.dumps({"error": str(error)})
        return json.dumps({"html": html})

    def warm_up(self) -> None:
        """Compiles the templates, so that the first verdict does not wait for that."""
        for name in self._environment.list_templates():
            self._environment.get_template(name)

    def _url_of(self, name: str, *arguments: str) -> str:
        return self._routes[name].format(*(quote(each, _UNQUOTED) for each in arguments))

    def _context_on(self, today: date) -> WidgetContext:
        """A phone's clock may be wrong, but the day cannot be earlier than the pack's."""
        packed = self._rulebooks.newest
        newest = replace(packed, as_of=max(today, packed.as_of))
        return replace(self._packed_context, rulebooks=replace(self._rulebooks, newest=newest))

    def _reply(self, context: WidgetContext, question: str, query: str) -> str:
        return render_query(self._environment, context, question, query, as_reply=True)

    def _question(self, context: WidgetContext, question: str, query: str) -> list[str]:
        """The form on a question's own page."""
        widget = build_from_query(context, question, _parse(query), is_whole=True)
        return [render_form(self._environment, widget, own_page=True)]

    def _embeds(self, context: WidgetContext, embeds: list[list[str]], query: str) -> list[str]:
        """For each of a page's widgets, its form, or a blank if the query leaves it as it was."""
        presets = []
        for question, preset_query in embeds:
            state = read_state(_parse(preset_query))
            presets.append(Preset(find_question(context, question, state), state))
        widgets = build_page_widgets(context, presets, _parse(query))
        return [
            render_form(self._environment, each) if each.is_from_url else "" for each in widgets
        ]

    def _situation(self, context: WidgetContext, query: str) -> str:
        """What leads a search's results. It is blank if the words describe no situation."""
        pairs = _parse(query)
        text = dict(pairs).get("q", "")
        rulebook = self._rulebooks.newest.rulebook
        if is_only_a_name(text) or not rulebook.questions:
            return ""
        reading = read_situation(text, rulebook, self._vocabulary, self._catalogue)
        situation = present_reading(reading, context, self._catalogue, pairs)
        if situation is None:
            return ""
        arguments = (situation, text, self._url_of("search"), ())
        return call_macro(self._environment, "widgets/typed_situation", "section", *arguments)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self, self._rulebooks.newest.rulebook)

    def _share_verdict(self, context: WidgetContext, question: str, query: str, origin: str) -> str:
        widget = build_from_query(context, question, _parse(query))
        if widget.permalinks is None:
            raise WidgetError("There is no verdict to share. Go back, and see why.")
        url = f"{origin}{widget.url}?{widget.permalinks.link_query}"
        with_code = len(url) <= _LONGEST_IN_A_QR_CODE
        return self._render_shared(share_verdict_at(url, widget, with_code=with_code))

    def _share_ruling(self, context: WidgetContext, key: str, origin: str) -> str:
        ruling = self._rulings.get(key)
        if ruling is None:
            raise WidgetError("This phone has no such ruling.")
        url = origin + context.addresses.ruling(key)
        shared = share_ruling_at(url, ruling["title"], ruling["summary"], ruling["source"])
        return self._render_shared(shared)

    def _render_shared(self, shared: Shared) -> str:
        return call_macro(self._environment, "widgets/sharing", "without_signal", shared)


def _parse(query: str) -> QueryPairs:
    pairs = parse_qsl(query, keep_blank_values=True)
    if SAVED in dict(pairs):
        raise WidgetError("This is a short link, and only the site knows its situation.")
    return pairs
