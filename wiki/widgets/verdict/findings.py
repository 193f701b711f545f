"""Puts one finding of a verdict into words, with its reasons and what it still needs."""

from typing import NamedTuple

from markupsafe import Markup

from resolver.expressions.wording import value_text
from resolver.rulebook import Authority, Finding
from resolver.situations.facts import FactType, fact_at
from resolver.situations.read import UNKNOWN
from resolver.values import Status, Value
from resolver.verdicts.nearest_change import both_sides
from resolver.verdicts.verdict import Conclusion, Verdict
from wiki.templating.jinja import capfirst
from wiki.widgets.form.links import FactLink, FactLinker
from wiki.widgets.form.state import WidgetState
from wiki.widgets.verdict.citations import CitedSentence, Citer

_STATUS_WORDS = {
    Status.NEEDS_FACTS: "Not known yet",
    Status.NOT_APPLICABLE: "Does not arise",
    Status.NOT_COVERED: "Not covered",
    Status.DISPUTED: "Disputed",
}


class PresentedFinding(NamedTuple):
    """A finding, as its template shows it."""

    conclusion: Conclusion
    outcome: str
    reasons: list[CitedSentence]
    # The badges of the unconfirmed rulings that a decided finding rests on.
    unconfirmed: list[Markup]
    needs: list[FactLink]
    # If it hangs on one yes/no fact: the outcome for yes, and then for no.
    yes_no_outcomes: list[str]
    workings: list[CitedSentence]
    overridden: list[CitedSentence]

    @property
    def arises(self) -> bool:
        return self.conclusion.status is not Status.NOT_APPLICABLE


def present_finding(
    verdict: Verdict, name: str, state: WidgetState, linker: FactLinker, citer: Citer
) -> PresentedFinding:
    conclusion = verdict[name]
    reasons = _explain(conclusion, citer)

    yes_no_outcomes = []
    if path := find_deciding_yes_no(verdict, conclusion.needs, state):
        yes_no_outcomes = [outcome_text(side[name]) for side in both_sides(verdict, path)]

    unconfirmed = []
    workings = []
    if conclusion.status is Status.DECIDED:
        for ruling in conclusion.rulings:
            if ruling.authority is Authority.UNCONFIRMED:
                unconfirmed.append(citer.badge(ruling))
        # The terms of an inner sum may be among the reasons already.
        shown_rules = {reason.rule for reason in conclusion.reasons}
        hidden = [reason for reason in verdict.workings(name) if reason.rule not in shown_rules]
        workings = citer.cite_reasons(hidden)

    return PresentedFinding(
        conclusion=conclusion,
        outcome=outcome_text(conclusion),
        reasons=reasons,
        unconfirmed=unconfirmed,
        needs=[linker.link(path) for path in conclusion.needs],
        yes_no_outcomes=yes_no_outcomes,
        workings=workings,
        overridden=citer.cite_reasons(verdict.beaten(name)),
    )


def _explain(conclusion: Conclusion, citer: Citer) -> list[CitedSentence]:
    """The sentences that say why: the rules that stand, and each side of a dispute."""
    sentences = citer.cite_reasons(conclusion.reasons)
    for index, reason in enumerate(conclusion.reasons):
        if reason.amount is not None:
            term = _value_text(reason.amount, conclusion.finding)
            sign = "+" if reason.rule.adds and reason.amount >= 0 else ""
            sentences[index] = sentences[index]._replace(value=sign + term)
    for candidate in conclusion.candidates:
        badges = citer.badges(candidate.rulings[:1])
        value = _value_text(candidate.value, conclusion.finding)
        sentences.append(CitedSentence(candidate.because, badges, value=value))

    # With no rule to speak for it, the conclusion's own sentence leads.
    if not conclusion.reasons and conclusion.status is not Status.NEEDS_FACTS:
        badges = citer.badges(conclusion.rulings[:1])
        sentences.insert(0, CitedSentence(conclusion.because, badges))
    return sentences


def find_deciding_yes_no(
    verdict: Verdict, needs: tuple[str, ...], state: WidgetState
) -> str | None:
    """The path of the one yes/no fact whose two outcomes are worth showing, if there is one.

    It is the only fact that is needed, or else the only needed one that was marked unknown.
    """
    if not needs:
        return None
    facts = verdict.rulebook.facts
    paths = [path for path in needs if fact_at(facts, path).type is FactType.YES_NO]
    if len(needs) > 1:
        paths = [path for path in paths if (path, UNKNOWN) in state.facts]
    if len(paths) != 1:
        return None
    return paths[0]


def outcome_text(conclusion: Conclusion) -> str:
    """A finding's value in words, or its status if it is not decided."""
    if conclusion.status is not Status.DECIDED:
        return _STATUS_WORDS[conclusion.status]
    return _value_text(conclusion.value, conclusion.finding)


def _value_text(value: Value, finding: Finding) -> str:
    text = value_text(value, finding.type)
    # A name is left as the player spelt it.
    if value and finding.type_name in ("names", "text"):
        return text
    return capfirst(text)
