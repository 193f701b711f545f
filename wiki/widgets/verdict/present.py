"""Turns a verdict into what a widget shows unfolded: the answer, why, and what was left out."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from resolver.abilities import Role
from resolver.expressions.wording import value_text
from resolver.figures.lane import measure_lane
from resolver.rulebook import Authority, Question
from resolver.situations.facts import label_at
from resolver.values import Tone, Undecided
from resolver.verdicts.abilities import held_abilities
from resolver.verdicts.answer import Answer, answer_question
from resolver.verdicts.nearest_change import both_sides
from resolver.verdicts.usage import Unused, find_usage
from resolver.verdicts.verdict import Verdict
from wiki.widgets.context import WidgetContext
from wiki.widgets.form.links import FactLink, FactLinker
from wiki.widgets.form.state import WidgetState
from wiki.widgets.input import Input
from wiki.widgets.picking.choosing import Chosen
from wiki.widgets.table.switching import TableOffer, offer_table
from wiki.widgets.verdict.citations import Citer
from wiki.widgets.verdict.findings import find_deciding_yes_no
from wiki.widgets.verdict.lane import DrawnLane, draw_lane
from wiki.widgets.verdict.left_out import leaving_out, list_left_out, suggest_known_choices
from wiki.widgets.verdict.why import Why, explain_answer

_MOST_OPTIONAL_FACTS = 2


@dataclass(frozen=True)
class WhatIf:
    """The answer if one fact were different, and the button that makes it so."""

    button: FactLink
    answer: Answer


@dataclass(frozen=True)
class PresentedVerdict:
    """A question's verdict, as its templates show it."""

    answer: Answer
    # The names of what else applies. The answer holds only if they make no difference.
    left_out: tuple[str, ...]
    # Links to the facts that naming the charger assumed, where the verdict read them.
    taken_for_granted: list[FactLink]
    # Each ability's reminder of what no rule works out: its name, and the note.
    notes: list[tuple[str, str]]
    # The conditions that were not asked about, because they could not change the answer.
    passed_over: list[str]
    # Buttons that count such a name, where it is one of a fact's choices after all.
    known_choices: list[FactLink]
    why: Why
    # Links to the facts that could settle or sharpen the answer.
    needs: list[FactLink]
    # What was given and not used, in words.
    unused: list[str]
    # The paths of all the facts that the verdict read.
    read_paths: frozenset[str]
    scope: str
    # If the answer hangs on one yes/no fact: the answer for yes, and then for no.
    yes_no_answers: list[WhatIf]
    lane: DrawnLane | None
    table_offer: TableOffer | None
    # The label and the value of each of the odds that is decided.
    decided_odds: list[tuple[str, str]]
    has_editions: bool
    # The badges of the unconfirmed rulings that the answer rests on.
    unconfirmed: list[Markup]
    # The badges of the rulings behind the verdict that have changed since it was published.
    outdated: list[Markup]

    @property
    def headline(self) -> str:
        return leaving_out(self.left_out, self.answer)

    @property
    def tone(self) -> Tone:
        return Tone.OPEN if self.left_out else self.answer.tone


def present_verdict(
    context: WidgetContext,
    verdict: Verdict,
    typed: Input,
    linker: FactLinker,
    citer: Citer,
) -> PresentedVerdict:
    """Words, cites and draws a question's verdict."""
    question = typed.question
    state = typed.state
    answer = answer_question(verdict, question)
    usage = find_usage(verdict, question)
    lane = _draw_lane(verdict, question)
    url = context.addresses.question(question.id)
    return PresentedVerdict(
        answer=answer,
        left_out=list_left_out(verdict, typed.chosen.set_aside),
        taken_for_granted=_link_taken_for_granted(verdict, typed.chosen, usage.read, linker),
        notes=_list_notes(verdict),
        passed_over=_list_passed_over(verdict, answer),
        known_choices=suggest_known_choices(verdict, state),
        why=explain_answer(verdict, question, answer, citer),
        needs=_link_needs(answer, verdict, linker),
        unused=_describe_unused(usage.unused, verdict, typed.chosen),
        read_paths=usage.read,
        scope=question.scope or verdict.scope,
        yes_no_answers=_yes_no_answers(verdict, question, answer, state, linker),
        lane=lane,
        table_offer=offer_table(verdict, url, state) if lane else None,
        decided_odds=_list_decided_odds(verdict, question),
        has_editions=_has_editions(context, question),
        unconfirmed=_cite_unconfirmed(verdict, answer, citer),
        outdated=_cite_outdated(verdict, question, answer, citer),
    )


def _link_needs(answer: Answer, verdict: Verdict, linker: FactLinker) -> list[FactLink]:
    """Links to the missing facts. Many that would only add to the answer go by circumstance."""
    if answer.open_needs or len(answer.needs) <= _MOST_OPTIONAL_FACTS:
        return [linker.link(path) for path in answer.open_needs or answer.needs]
    links_by_label: dict[str, FactLink] = {}
    for link in map(linker.link, answer.needs):
        circumstance = verdict.rulebook.circumstance_of.get(link.fact_name)
        label = circumstance.label if circumstance else link.label
        links_by_label.setdefault(label, link._replace(label=label))
    return list(links_by_label.values())


def _link_taken_for_granted(
    verdict: Verdict, chosen: Chosen, read: frozenset[str], linker: FactLinker
) -> list[FactLink]:
    links = []
    for name in verdict.rulebook.assumed_if_named:
        if name in chosen.filled_facts and name in read:
            links.append(linker.setter(name, verdict.evaluation.situation[name]))
    return links


def _list_passed_over(verdict: Verdict, answer: Answer) -> list[str]:
    # While the answer waits for another fact, a condition may yet decide it.
    if answer.open_needs:
        return []
    return [label_at(verdict.rulebook.facts, path) for path in verdict.passed_over]


def _list_notes(verdict: Verdict) -> list[tuple[str, str]]:
    notes = []
    for role, owner in ((Role.CHARGER, ""), (Role.TARGET, "The target’s ")):
        for ability in held_abilities(verdict.evaluation, role):
            if ability.note:
                notes.append((owner + ability.name, ability.note))
    return notes


def _describe_unused(unused: Sequence[Unused], verdict: Verdict, chosen: Chosen) -> list[str]:
    """Names what the player gave to no purpose. A model gives all it has, so that is left out."""
    facts = verdict.rulebook.facts
    labels = []
    for path, choice in unused:
        if choice:
            filling = chosen.fillings.get(facts[path].abilities_of or Role.CHARGER)
            if not filling or choice not in filling.abilities:
                labels.append(facts[path].choices[choice])
        elif path not in chosen.filled_facts and path not in verdict.passed_over:
            labels.append(label_at(facts, path))
    return labels


def _list_decided_odds(verdict: Verdict, question: Question) -> list[tuple[str, str]]:
    odds = []
    for name in question.odds:
        finding = verdict.rulebook.findings[name]
        value = verdict.decision(name).value
        if not isinstance(value, Undecided):
            odds.append((finding.label, value_text(value, finding.type)))
    return odds


def _has_editions(context: WidgetContext, question: Question) -> bool:
    """Whether another edition of the game asks the same question."""
    asked = context.rulebooks.asked_in_other_editions
    return not asked.isdisjoint([question.id, *question.aliases])


def _cite_unconfirmed(verdict: Verdict, answer: Answer, citer: Citer) -> list[Markup]:
    rulings = {}
    for name in answer.reported:
        for ruling in verdict[name].rulings:
            if ruling.authority is Authority.UNCONFIRMED:
                rulings[ruling.id] = ruling
    return citer.badges(rulings.values())


def _cite_outdated(
    verdict: Verdict, question: Question, answer: Answer, citer: Citer
) -> list[Markup]:
    if not citer.outdated_keys:
        return []
    rulings = {}
    for name in (*question.findings, *question.odds, *answer.reported):
        beaten_rulings = [ruling for reason in verdict.beaten(name) for ruling in reason.cites]
        for ruling in (*verdict[name].rulings, *beaten_rulings):
            if ruling.id in citer.outdated_keys:
                rulings[ruling.id] = ruling
    return citer.badges(rulings.values())


def _draw_lane(verdict: Verdict, question: Question) -> DrawnLane | None:
    # A table has its own picture.
    if question.lane is None or verdict.has_table:
        return None
    lane = measure_lane(question.lane, verdict.evaluation)
    if lane is None:
        return None
    return draw_lane(lane)


def _yes_no_answers(
    verdict: Verdict, question: Question, answer: Answer, state: WidgetState, linker: FactLinker
) -> list[WhatIf]:
    path = find_deciding_yes_no(verdict, answer.needs, state)
    if path is None:
        return []
    if_yes, if_no = both_sides(verdict, path)
    return [
        WhatIf(linker.setter(path, True), answer_question(if_yes, question)),
        WhatIf(linker.setter(path, False), answer_question(if_no, question)),
    ]
