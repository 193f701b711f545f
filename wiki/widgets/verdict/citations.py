"""A verdict's sentences with their citations: the rulings' badges, and links to the rules."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from markupsafe import Markup

from resolver.rulebook import DatedRulebook, Rule, Ruling
from resolver.verdicts.verdict import Reason
from wiki.templating.badges import badge_html
from wiki.widgets.context import WidgetContext


class CitedSentence(NamedTuple):
    """A sentence of explanation, and the badges of the rulings behind it."""

    text: str
    badges: list[Markup]
    rule_url: str = ""
    # Where rules disagree, the value that this sentence argues for. In a sum, its term.
    value: str = ""


class Citer:
    """Makes the citations of one verdict."""

    def __init__(self, context: WidgetContext, dated: DatedRulebook) -> None:
        self._context = context
        self._is_newest = dated.rulebook is context.require_newest().rulebook
        self._rule_query = "" if self._is_newest else f"?rulebook={dated.number}"
        self._badges: dict[str, Markup] = {}

    def badge(self, ruling: Ruling) -> Markup:
        if ruling.id not in self._badges:
            context = self._context
            self._badges[ruling.id] = badge_html(
                context.addresses.ruling(ruling.id),
                ruling.title,
                ruling.authority,
                context.authority_labels[ruling.authority],
                superseded=ruling.id in context.rulebooks.superseded,
            )
        return self._badges[ruling.id]

    def badges(self, rulings: Iterable[Ruling]) -> list[Markup]:
        return [self.badge(ruling) for ruling in rulings]

    def cite_reasons(self, reasons: Iterable[Reason]) -> list[CitedSentence]:
        """The sentence of each rule that fired, with its rulings and a link to the rule."""
        sentences = []
        for reason in reasons:
            rule_url = self._rule_url(reason.rule)
            sentences.append(CitedSentence(reason.because, self.badges(reason.cites), rule_url))
        return sentences

    @property
    def outdated_keys(self) -> Set[str]:
        """The keys of the rulings that have changed since the rulebook was published.

        An older rulebook has none: it was asked for as it stood.
        """
        if not self._is_newest:
            return frozenset()
        return self._context.rulebooks.unpublished

    def _rule_url(self, rule: Rule) -> str:
        if self._context.draft:
            return ""  # A draft's rules have no pages.
        if rule.ability:
            return self._context.addresses.ability(rule.ability) if self._is_newest else ""
        return self._context.addresses.rule(rule.id) + self._rule_query
