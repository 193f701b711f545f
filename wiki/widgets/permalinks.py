"""What a widget says about its two clocks: its permalink, and whether today's answer differs."""

from dataclasses import dataclass, replace

from resolver.errors import SituationError
from resolver.evaluation.engine import Evaluation
from resolver.limits import Budget
from resolver.rulebook import DatedRulebook, Question
from resolver.situations.url import Pairs, decode
from resolver.verdicts.answer import answer, digest
from resolver.verdicts.verdict import Verdict
from wiki.widgets.form.state import ACTIVE, State

# Past this a QR code is too fine for one phone to read off another.
_LONGEST_SHARED = 500


@dataclass(frozen=True)
class Timing:
    """`today` is the newest rulebook's answer, where that differs. Links are queries."""

    permalink: str
    unpinned: str
    today: str
    is_corrected: bool

    @property
    def is_too_long_to_share(self) -> bool:
        return len(self.permalink) > _LONGEST_SHARED


def verdict_under(dated: DatedRulebook, facts: Pairs, budget: Budget) -> Verdict:
    rulebook = dated.rulebook
    kept = [pair for pair in facts if not rulebook.is_retired(pair[0])]
    return Verdict(
        Evaluation(rulebook, decode(kept, rulebook.facts, rulebook.limits), dated.as_of, budget)
    )


def timing(
    verdict: Verdict,
    question: Question,
    dated: DatedRulebook,
    newest: DatedRulebook,
    state: State,
    given: str,
) -> Timing:
    """`given` is the digest in the link that was followed."""
    own = digest(verdict, question)
    pinned = replace(state, as_of=dated.as_of.isoformat(), rulebook=str(dated.number))
    # With no facts and no widget named, a page would open with the worked example instead.
    blank = "" if state.facts else f"&{ACTIVE}={question.id}"
    today = "" if dated == newest else _todays(verdict, question, newest, state)
    return Timing(
        f"{pinned.query}&_digest={own}{blank}",
        State(state.facts).query,
        today,
        bool(given) and given != own,
    )


def _todays(verdict: Verdict, question: Question, newest: DatedRulebook, state: State) -> str:
    asked = newest.rulebook.question(question.id)
    if asked is None:
        return "This question is no longer asked."
    try:
        now = verdict_under(newest, state.facts, verdict.evaluation.budget)
    except SituationError as error:
        return f"This situation is no longer accepted. {error.problems[0].message}"
    shared = (n for n in (*question.findings, *question.odds) if n in newest.rulebook.findings)
    changed = [
        now[n].finding.label
        for n in shared
        if (now[n].status, now[n].value) != (verdict[n].status, verdict[n].value)
    ]
    text = answer(now, asked).text
    if text != answer(verdict, question).text and (changed or asked.answer != question.answer):
        return text
    return f"{text} What has changed: {', '.join(changed)}." if changed else ""
