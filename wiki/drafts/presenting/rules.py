"""The template contexts of the pages that show a published rulebook's rules in English."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from resolver.authoring.abilities import describe_kind
from resolver.authoring.examples import find_rule_uses
from resolver.authoring.plain_english import condition_text, rule_text
from resolver.rulebook import DatedRulebook, Example, Finding, Rule, Rulebook
from resolver.situations.url import encode
from resolver.verdicts.verdict import Verdict
from wiki.articles.markup.badges import game_badge
from wiki.articles.models import Game
from wiki.drafts.citing import citing_items
from wiki.rulebooks.compiled import find_rulebook
from wiki.rulebooks.ruling_copies import edited_since
from wiki.templating.urls import url_of
from wiki.widgets.form.state import WidgetState

_MOST_EXAMPLES = 12
_MOST_ABILITIES = 8


@dataclass(frozen=True)
class BrowsedRulebook:
    """The rulebook that a reader is looking at, and what has since happened to its rulings."""

    game: Game
    # None if the game has no such rulebook.
    dated: DatedRulebook | None
    is_old: bool
    # The query string that keeps a link within an old rulebook. Blank for the newest.
    query: str
    edited_rulings: frozenset[str]
    superseded_rulings: frozenset[str]


@dataclass(frozen=True)
class RuleLine:
    """A rule as a page lists it."""

    rule: Rule
    url: str
    text: str
    badges: list[str]
    # A ruling that the rule cites has changed since the rule was published.
    is_flagged: bool
    is_lapsed: bool


class FindingListing(NamedTuple):
    """A finding, the condition under which it arises in English, and its rules."""

    finding: Finding
    gate: str
    lines: list[RuleLine]


class KindListing(NamedTuple):
    """A kind of effect, how it is worked out, the rules that read it and who has it."""

    finding: Finding
    text: str
    rule_ids: list[str]
    # The first few abilities' names, and how many more there are.
    names: list[str]
    more: int


def browse_rulebook(game: Game, number: int | None) -> BrowsedRulebook:
    """Looks up a game's rulebook by number. Without a number it is the newest."""
    newest = find_rulebook(game)
    dated = find_rulebook(game, number) if number else newest
    is_old = dated != newest

    # Only the newest rulebook is expected to match today's rulings.
    edited: frozenset[str] = frozenset()
    if newest and not is_old:
        edited = frozenset(edited_since(game, newest.rulebook))
    superseded = game.rulings.superseded().values_list("key", flat=True)
    return BrowsedRulebook(
        game=game,
        dated=dated,
        is_old=is_old,
        query=f"?rulebook={number}" if is_old else "",
        edited_rulings=edited,
        superseded_rulings=frozenset(superseded),
    )


def rule_list_context(browsed: BrowsedRulebook) -> dict[str, object]:
    """All of a rulebook's rules by finding, with the findings that only rules use last."""
    context: dict[str, object] = {"game": browsed.game, "browsed": browsed}
    if browsed.dated is None:
        return context

    rulebook = browsed.dated.rulebook
    listings = []
    flagged = []
    for finding in sorted(rulebook.findings.values(), key=lambda finding: finding.internal):
        if finding.effect_kind:
            continue
        lines = [_rule_line(browsed, rule) for rule in finding.rules]
        listings.append(FindingListing(finding, _gate_text(finding, rulebook), lines))
        flagged += [line for line in lines if line.is_flagged]
    return context | {
        "findings": listings,
        "kinds": [_list_kind(finding, rulebook) for finding in rulebook.effect_kinds.values()],
        "flagged": flagged,
        "flagged_items": citing_items(rulebook, browsed.edited_rulings),
    }


def _list_kind(finding: Finding, rulebook: Rulebook) -> KindListing:
    assert finding.effect_kind is not None
    rule_ids = []
    for rule in rulebook.rules.values():
        if any(finding.name in expression.names for expression in rule.expressions):
            rule_ids.append(rule.id)
    names = sorted(rulebook.abilities[id].name for id in finding.effect_kind.by_ability)
    shown = names[:_MOST_ABILITIES]
    return KindListing(finding, describe_kind(finding), rule_ids, shown, len(names) - len(shown))


def rule_context(browsed: BrowsedRulebook, rule: Rule) -> dict[str, object]:
    """One rule, with the rules that it overrides, those that override it, and its examples."""
    assert browsed.dated is not None
    rulebook = browsed.dated.rulebook
    finding = rulebook.findings[rule.finding]
    overridden = [other for other in finding.rules if rule.id in other.beaten_by]
    overriding = [rulebook.rules[rule_id] for rule_id in sorted(rule.beaten_by)]
    examples = _examples_by_rule(rulebook, browsed.dated.as_of).get(rule.id, {})
    return {
        "game": browsed.game,
        "browsed": browsed,
        "finding": finding,
        "gate": _gate_text(finding, rulebook),
        "shown": _rule_line(browsed, rule),
        "sections": [
            ("It overrides", [_rule_line(browsed, other) for other in overridden]),
            ("It is overridden by", [_rule_line(browsed, other) for other in overriding]),
        ],
        "examples": list(examples.items())[:_MOST_EXAMPLES],
        "pinned": f"&_rulebook={browsed.dated.number}" if browsed.is_old else "",
    }


def _rule_line(browsed: BrowsedRulebook, rule: Rule) -> RuleLine:
    assert browsed.dated is not None
    badges: list[str] = []
    for ruling in rule.cites:
        is_superseded = ruling.id in browsed.superseded_rulings
        badges.append(
            game_badge(
                browsed.game, ruling.id, ruling.title, ruling.authority, superseded=is_superseded
            )
        )
    return RuleLine(
        rule=rule,
        url=url_of("rule", browsed.game.slug, rule.id) + browsed.query,
        text=rule_text(rule, browsed.dated.rulebook),
        badges=badges,
        is_flagged=any(ruling.id in browsed.edited_rulings for ruling in rule.cites),
        is_lapsed=not rule.in_force(browsed.dated.as_of),
    )


def _gate_text(finding: Finding, rulebook: Rulebook) -> str:
    if not finding.gate:
        return ""
    return condition_text(finding.gate, rulebook)


class ExampleLink(NamedTuple):
    """The question and the query string that open an example in a widget."""

    question_id: str
    query: str


@lru_cache(maxsize=16)
def _examples_by_rule(rulebook: Rulebook, day: date) -> dict[str, dict[str, ExampleLink | None]]:
    """By rule id, the examples in which the rule fires: each example's name and link."""
    examples: dict[str, dict[str, ExampleLink | None]] = defaultdict(dict)
    for example, verdict, finding_name, rule in find_rule_uses(rulebook, day):
        links = examples[rule.id]
        # An example may check several findings. The first that a question shows gives the link.
        if links.get(example.name) is None:
            links[example.name] = _example_link(rulebook, example, verdict, finding_name)
    return dict(examples)


def _example_link(
    rulebook: Rulebook, example: Example, verdict: Verdict, finding_name: str
) -> ExampleLink | None:
    """None if no question shows the finding."""
    for question in rulebook.questions.values():
        if finding_name in question.findings or finding_name in question.odds:
            as_of = example.as_of.isoformat() if example.as_of else ""
            query = WidgetState(encode(verdict.evaluation.situation), as_of).query
            return ExampleLink(question.id, f"_w={question.id}&{query}")
    return None
