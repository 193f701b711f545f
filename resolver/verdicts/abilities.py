"""What became of the abilities in a situation, and which of their conditions are worth asking."""

from datetime import date
from itertools import product

from resolver.abilities import CONDITIONS, Ability, Role
from resolver.evaluation.engine import Evaluation
from resolver.rulebook import Question, Rulebook
from resolver.verdicts.answer import answer_question
from resolver.verdicts.verdict import Verdict

# Each further condition doubles the verdicts that must be tried.
_MOST_CONDITIONS_TRIED = 4


def held_abilities(evaluation: Evaluation, side: Role | None = None) -> list[Ability]:
    """The abilities of one side or of both, and all that those may grant, once each."""
    rulebook = evaluation.rulebook
    held = []
    for role, fact in rulebook.ability_facts.items():
        if side in (None, role):
            held += [rulebook.abilities[id] for id in evaluation.situation.get(fact.name) or ()]
    held = list(dict.fromkeys(held))
    for ability in held:  # The list grows as it is walked.
        for effect in ability.effects:
            if effect.grants and rulebook.abilities[effect.grants] not in held:
                held.append(rulebook.abilities[effect.grants])
    return held


def find_not_counted(evaluation: Evaluation) -> list[Ability]:
    """The abilities that may bear on the charge, and that the verdict does not wholly take in."""
    not_counted = []
    for role in evaluation.rulebook.ability_facts:
        for ability in held_abilities(evaluation, role):
            is_lapsed = _has_lapsed(ability, evaluation.rulebook, evaluation.as_of)
            if ability.is_left_out_on(role) or is_lapsed:
                not_counted.append(ability)
    return list(dict.fromkeys(not_counted))


def _has_lapsed(ability: Ability, rulebook: Rulebook, day: date) -> bool:
    """Whether it cites a ruling that is out of force, and none that stands in for that one."""
    rulings = [rulebook.rulings[id] for id in ability.cites]
    in_force = [ruling for ruling in rulings if ruling.in_force(day)]
    for ruling in rulings:
        if ruling not in in_force and not any(ruling.is_version_of(other) for other in in_force):
            return True
    return False


def pass_over_idle_conditions(verdict: Verdict, question: Question) -> Verdict:
    """Takes as no each unanswered condition that could not change the answer.

    A bonus that may or may not apply leaves a move's length open, though either length may do.
    """
    held = held_abilities(verdict.evaluation)
    if CONDITIONS not in question.rests_on or not any(each.has_conditions for each in held):
        return verdict
    needs = answer_question(verdict, question).needs
    paths = [path for path in needs if path.startswith(f"{CONDITIONS}.")]
    answered = verdict.evaluation.situation.get(CONDITIONS) or {}
    if not paths or len(paths) > _MOST_CONDITIONS_TRIED:
        return verdict

    texts = {}
    for values in product((False, True), repeat=len(paths)):
        supposed = _suppose(verdict.evaluation, dict(zip(paths, values, strict=True)))
        texts[values] = answer_question(Verdict(supposed), question).text

    idle = []
    for index, path in enumerate(paths):
        is_marked_unknown = path.partition(".")[2] in answered
        if not is_marked_unknown and _makes_no_difference(index, texts):
            idle.append(path)
    return Verdict(_suppose(verdict.evaluation, dict.fromkeys(idle, False)), idle)


def _suppose(evaluation: Evaluation, answers: dict[str, bool]) -> Evaluation:
    for path, value in answers.items():
        evaluation = evaluation.what_if(path, value)
    return evaluation


def _makes_no_difference(index: int, texts: dict[tuple[bool, ...], str]) -> bool:
    """Whether one condition leaves the answer alone, however the others are answered."""
    for values, text in texts.items():
        flipped = (*values[:index], not values[index], *values[index + 1 :])
        if texts[flipped] != text:
            return False
    return True
