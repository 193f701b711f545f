"""A verdict's permalink, and whether today's rules give a different answer."""

from dataclasses import dataclass, replace
from functools import cached_property

from resolver.errors import SituationError
from resolver.limits import Budget
from resolver.rulebook import DatedRulebook, Question
from resolver.situations.url import QueryPairs, decode
from resolver.verdicts.abilities import pass_over_idle_conditions
from resolver.verdicts.answer import answer_question, digest
from resolver.verdicts.verdict import Verdict, reach_verdict
from wiki.widgets.context import WidgetContext
from wiki.widgets.form.packing import compress_if_long
from wiki.widgets.form.state import ACTIVE, WidgetState

# Past this many characters a QR code is too fine for one phone to read off another.
_LONGEST_SHARED = 500


@dataclass(frozen=True)
class Permalinks:
    """The ways to pass a verdict on, and how it has aged."""

    # The query that pins the day, the rulebook and a digest of the answer.
    permalink: str
    # The query for the same situation under whatever rules are in force.
    unpinned_query: str
    share_url: str
    report_url: str
    # What the newest rulebook says today, or blank if it says the same.
    todays_answer: str
    # Whether the link that was followed was made with a different answer.
    is_corrected: bool

    @property
    def is_too_long_to_share(self) -> bool:
        return len(self.permalink) > _LONGEST_SHARED

    @cached_property
    def link_query(self) -> str:
        """The permalink as an address has it."""
        return compress_if_long(self.permalink)


def make_permalinks(
    context: WidgetContext,
    verdict: Verdict,
    question: Question,
    dated: DatedRulebook,
    state: WidgetState,
    link_digest: str,
) -> Permalinks:
    """The links to a verdict. `link_digest` is the digest in the link that was followed, if any."""
    answer_digest = digest(verdict, question)
    permalink = f"{pin_state(state, dated).query}&_digest={answer_digest}"
    if not state.facts:
        # With no facts and no widget named, the page would open with the worked example instead.
        permalink += f"&{ACTIVE}={question.id}"

    newest = context.require_newest()
    todays_answer = ""
    if dated != newest:
        todays_answer = _describe_todays_answer(verdict, question, newest, state.facts)

    return Permalinks(
        permalink=permalink,
        unpinned_query=compress_if_long(replace(state, as_of="", rulebook="").query),
        share_url=context.addresses.share(question.id),
        report_url=context.addresses.report(question.id),
        todays_answer=todays_answer,
        is_corrected=bool(link_digest) and link_digest != answer_digest,
    )


def pin_state(state: WidgetState, dated: DatedRulebook) -> WidgetState:
    """The state, pinned to this rulebook and its day."""
    return replace(state, as_of=dated.as_of.isoformat(), rulebook=str(dated.number))


def evaluate_typed_facts(dated: DatedRulebook, facts: QueryPairs, budget: Budget) -> Verdict:
    """The verdict of a rulebook on typed facts, leaving out any that it has retired."""
    rulebook = dated.rulebook
    live_facts = [(key, text) for key, text in facts if not rulebook.is_retired(key)]
    situation = decode(live_facts, rulebook.facts, rulebook.limits)
    return reach_verdict(rulebook, situation, dated.as_of, budget)


def _describe_todays_answer(
    old_verdict: Verdict, old_question: Question, newest: DatedRulebook, facts: QueryPairs
) -> str:
    """What the newest rulebook says of the same facts, or blank if nothing has changed."""
    new_question = newest.rulebook.find_question(old_question.id)
    if new_question is None:
        return "This question is no longer asked."
    try:
        new_verdict = evaluate_typed_facts(newest, facts, old_verdict.evaluation.budget)
    except SituationError as error:
        return f"This situation is no longer accepted. {error.problems[0].message}"

    new_verdict = pass_over_idle_conditions(new_verdict, new_question)
    changed_labels = _changed_findings(old_verdict, new_verdict, old_question)
    headline = answer_question(new_verdict, new_question).text
    headline_differs = headline != answer_question(old_verdict, old_question).text
    # A headline that has only been reworded is not a different answer.
    substance_differs = bool(changed_labels) or new_question.answer != old_question.answer
    if headline_differs and substance_differs:
        return headline
    if changed_labels:
        return f"{headline} What has changed: {', '.join(changed_labels)}."
    return ""


def _changed_findings(old_verdict: Verdict, new_verdict: Verdict, question: Question) -> list[str]:
    """The labels of the question's findings that both rulebooks have, and conclude differently."""
    labels = []
    for name in (*question.findings, *question.odds):
        if name not in new_verdict.rulebook.findings:
            continue
        new = new_verdict[name]
        old = old_verdict[name]
        if new.status != old.status or new.value != old.value:
            labels.append(new.finding.label)
    return labels
