"""Puts into words what the review's search has found: changed verdicts, and where rules apply."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from resolver.authoring.comparison import RuleChange
from resolver.authoring.differences import TROUBLES
from resolver.authoring.plain_english import rule_text
from resolver.authoring.review import TriedRule
from resolver.rulebook import Rule, Rulebook, reachable
from resolver.situations.read import Situation
from resolver.verdicts.verdict import Conclusion
from wiki.drafts.naming import without_placeholders
from wiki.drafts.presenting.links import item_url
from wiki.drafts.presenting.situations import ShownSituation, show_situation
from wiki.drafts.superseding import item_of_rule
from wiki.rulebooks.models import Draft
from wiki.widgets.verdict.findings import outcome_text


class BeforeAndAfter(NamedTuple):
    """A finding or a headline in words. `before` is blank if the published rules could not say."""

    label: str
    before: str
    after: str


class RuleLink(NamedTuple):
    """A rule's sentence, and the address of its form."""

    id: str
    because: str
    url: str


@dataclass(frozen=True)
class ChangedSituation:
    """A situation, found by searching, in which the draft gives another finding."""

    situation: ShownSituation
    changes: list[BeforeAndAfter]
    because: str
    rules: list[RuleLink]
    day: date


class Outcome(NamedTuple):
    """How a rule's finding comes out in a situation. `other` is a sibling that applies there."""

    situation: ShownSituation
    label: str
    text: str
    is_trouble: bool
    other: RuleLink | None


class ShownRule(NamedTuple):
    """A new or changed rule. `firing` is None if no situation was found in which it applies.

    `waits_for` has the labels of the kinds of effect that it rests on, and that no ability has.
    """

    tried: TriedRule
    link: RuleLink
    text: str
    firing: Outcome | None
    waits_for: list[str]
    meetings: list[Outcome]
    never_met: list[RuleLink]


@dataclass(frozen=True)
class Wording:
    """Words a draft's situations as of one day, with links that try them."""

    draft: Draft
    rulebook: Rulebook
    day: date

    def describe_changes(
        self, changes: Sequence[RuleChange], rule_ids: Sequence[str] = ()
    ) -> ChangedSituation:
        """The changes are all in one situation. The first is explained and linked to."""
        lines = []
        for change in changes:
            before = outcome_text(change.before) if change.before else ""
            after = outcome_text(change.after)
            lines.append(BeforeAndAfter(change.after.finding.label, before, after))
        first = changes[0]
        rules = [self.rulebook.rules[id] for id in rule_ids if id in self.rulebook.rules]
        return ChangedSituation(
            situation=self._show(first.after, first.situation),
            changes=lines,
            because=first.after.because,
            rules=[self.link_to(rule) for rule in rules],
            day=self.day,
        )

    def describe_rule(self, tried: TriedRule) -> ShownRule:
        firing = None
        if tried.fires_in is not None and tried.conclusion:
            firing = self._outcome(tried.conclusion, tried.fires_in, None)
        meetings = []
        for other, situation, conclusion in tried.meetings:
            meetings.append(self._outcome(conclusion, situation, self.link_to(other)))
        return ShownRule(
            tried=tried,
            link=self.link_to(tried.rule),
            text=rule_text(tried.rule, self.rulebook),
            firing=firing,
            waits_for=self._unused_kinds_under(tried.rule),
            meetings=meetings,
            never_met=[self.link_to(other) for other in tried.never_met],
        )

    def link_to(self, rule: Rule) -> RuleLink:
        url = item_url(self.draft, *item_of_rule(rule.id))
        return RuleLink(rule.id, without_placeholders(rule.because.source), url)

    def _unused_kinds_under(self, rule: Rule) -> list[str]:
        names = reachable(rule.when.names if rule.when else (), self.rulebook.reads)
        labels = []
        for name, kind in self.rulebook.effect_kinds.items():
            if name in names and kind.effect_kind and not kind.effect_kind.by_ability:
                labels.append(kind.label)
        return labels

    def _outcome(
        self, conclusion: Conclusion, situation: Situation, other: RuleLink | None
    ) -> Outcome:
        shown = self._show(conclusion, situation)
        is_trouble = conclusion.status in TROUBLES
        return Outcome(shown, conclusion.finding.label, outcome_text(conclusion), is_trouble, other)

    def _show(self, conclusion: Conclusion, situation: Situation) -> ShownSituation:
        name = conclusion.finding.name
        return show_situation(self.draft, self.rulebook, name, situation, self.day)
