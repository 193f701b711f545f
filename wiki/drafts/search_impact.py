"""What a search finds out about a draft, in situations that nobody has saved."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from resolver.authoring.review import Review
from resolver.authoring.stale_numbers import find_stale_numbers
from resolver.rulebook import Rulebook
from wiki.clock import today
from wiki.drafts.presenting.changed_situations import (
    ChangedSituation,
    RuleLink,
    ShownRule,
    Wording,
)
from wiki.drafts.presenting.situations import show_situation
from wiki.rulebooks.models import Draft


class StaleSentence(NamedTuple):
    rule: RuleLink
    number: str
    sentence: str


class UnmentionedChoice(NamedTuple):
    """The labels of a new choice that no rule names and of its fact, and a link that tries it."""

    choice: str
    fact: str
    url: str


@dataclass
class SearchImpact:
    """`troubles` become disputed or uncovered. `differences` are the other changed situations."""

    troubles: list[ChangedSituation] = field(default_factory=list)
    differences: list[ChangedSituation] = field(default_factory=list)
    rules: list[ShownRule] = field(default_factory=list)
    stale: list[StaleSentence] = field(default_factory=list)
    unmentioned: list[UnmentionedChoice] = field(default_factory=list)
    is_complete: bool = True

    @property
    def idle_rules(self) -> list[ShownRule]:
        """The rules that were never found to apply, unless they only wait for an ability."""
        tried = [rule for rule in self.rules if rule.tried.is_tried]
        return [rule for rule in tried if not rule.firing and not rule.waits_for]


def search_draft(draft: Draft, old: Rulebook | None, new: Rulebook, last_day: date) -> SearchImpact:
    """Searches as of the last day on which a ruling starts or lapses, and as of today."""
    impact = SearchImpact()
    for day in sorted({today(), last_day}, reverse=True):
        review = Review(old, new, day)
        wording = Wording(draft, new, day)
        impact.is_complete &= review.is_complete
        for found, shown in (
            (review.troubles, impact.troubles),
            (review.differences, impact.differences),
        ):
            for difference in found:
                situation = wording.describe_changes(difference.changes, difference.rules)
                if not any(_says_the_same(situation, other) for other in shown):
                    shown.append(situation)
        listed = {rule.link.id for rule in impact.rules}
        unlisted = [tried for tried in review.rules if tried.rule.id not in listed]
        impact.rules += [wording.describe_rule(tried) for tried in unlisted]

    for each in review.choices:
        if not each.is_mentioned_in(new):
            fact = each.fact
            url = show_situation(draft, new, fact.name, each.situation).url
            impact.unmentioned.append(UnmentionedChoice(fact.choices[each.choice], fact.label, url))
    for rule, number, sentence in find_stale_numbers(old, new) if old else ():
        impact.stale.append(StaleSentence(wording.link_to(rule), number, sentence))
    return impact


def _says_the_same(one: ChangedSituation, other: ChangedSituation) -> bool:
    return (one.situation.words, one.changes) == (other.situation.words, other.changes)
