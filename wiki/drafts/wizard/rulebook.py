"""The facts, findings and rules that the answers give.

Rows can show nearly every expression here, so a moderator can go on from it in the forms.
"""

from collections.abc import Mapping
from typing import Any

from resolver.expressions.wording import decimal_text
from resolver.loading.schema import LANGUAGE
from resolver.values import Number
from wiki.drafts.documents import RulebookDocument
from wiki.drafts.naming import id_from, name_from
from wiki.drafts.wizard.answers import (
    FAILURE_WORDS,
    REROLL_WORDS,
    ChargeAnswers,
    ChargeDice,
    Failure,
    Keeping,
    Reroll,
    inches,
)

_PLACES = 6
_SCOPE = "One charger and one target. Only what is named here is counted."
_WITH_REROLL = {
    Reroll.ALL: "one_roll_chance + (1 - one_roll_chance) * one_roll_chance",
    Reroll.ONE: "at_least(reroll_one(charge_dice, roll_needed), roll_needed)",
}
_FAILED_MOVES = {
    Failure.STAYS: "0",
    Failure.FULL_MOVE: "charge_distance",
    Failure.HALF_MOVE: "charge_distance / 2",
    Failure.ONLY_THE_ROLL: "charge_roll",
    Failure.ONLY_ITS_MOVE: "move",
}


def number(value: Number) -> str:
    return decimal_text(value, _PLACES)


def reach_of(answers: ChargeAnswers) -> str:
    return "reach" if answers.reach is None else number(answers.reach)


def build_rules(answers: ChargeAnswers, ruling_ids: Mapping[str, str]) -> RulebookDocument:
    """A document with no question yet. `ruling_ids` is keyed as `articles.ruling_texts` is."""
    book = _Book(ruling_ids)
    _add_who_may_charge(book, answers)
    _add_fixed_distance(book, answers)
    if answers.dice:
        _add_dice(book, answers.dice)
        _add_odds(book, answers)
    _add_success(book, answers)
    book.fact("abilities", "set", "Abilities", abilities_of="charger", assume=[])
    book.fact("target_abilities", "set", "Target’s abilities", abilities_of="target", assume=[])
    # These come last, so that their names can keep clear of all the others.
    _add_what_forbids(book, answers)
    return book.document


class _Book:
    """A document while it is being written. A ruling is cited by its key."""

    def __init__(self, ruling_ids: Mapping[str, str]) -> None:
        self.ruling_ids = ruling_ids
        self.document: RulebookDocument = {
            "language": str(LANGUAGE),
            "scope": _SCOPE,
            "steps": {"declare": {"label": "Declare the charge"}, "move": {"label": "Move"}},
            "facts": {},
            "effects": {},
            "findings": {},
            "rules": [],
        }

    def fact(self, name: str, type: str, label: str, **more: Any) -> None:
        self.document["facts"][name] = {"label": label, "type": type, **more}

    def effect(self, name: str, type: str, label: str, says: str) -> None:
        self.document["effects"][name] = {"label": label, "type": type, "says": says}

    def finding(
        self, name: str, type: str, label: str, default: tuple[str, str, str], **more: str
    ) -> None:
        """`default` is its value where no rule speaks, the reason, and the ruling."""
        then, because, ruling = default
        otherwise = {"then": then, "because": because, "cites": [self.ruling_ids[ruling]]}
        placing = more if "step" in more else {"internal": "yes", **more}
        self.document["findings"][name] = {
            "label": label,
            "type": type,
            **placing,
            "otherwise": otherwise,
        }

    def rule(
        self, id: str, finding: str, when: str, because: str, ruling: str, **effect: Any
    ) -> None:
        rule = {"id": id, "finding": finding, "when": when, **effect, "because": because}
        self.document["rules"].append(rule | {"cites": [self.ruling_ids[ruling]]})


def _add_who_may_charge(book: _Book, answers: ChargeAnswers) -> None:
    book.fact(
        "gap",
        "distance",
        "Gap",
        help="Between the nearest bases.",
        less="{by} closer",
        more="{by} further away",
    )
    book.finding(
        "may_charge", "yes_no", "May charge", ("yes", "Nothing forbids it.", "who"), step="declare"
    )
    book.effect("may_not_charge", "yes_no", "Forbids charging", "{ability} forbids it to charge.")
    because = "An ability forbids it to charge."
    book.rule("an-ability-forbids-it", "may_charge", "may_not_charge", because, "who", then="no")
    if answers.furthest is not None:
        when = f"gap > {number(answers.furthest)}"
        because = f"The target is {{gap}} away, and must be within {inches(answers.furthest)}."
        book.rule("too-far-to-declare", "may_charge", when, because, "who", then="no")


def _add_what_forbids(book: _Book, answers: ChargeAnswers) -> None:
    document = book.document
    for label in answers.forbidden:
        taken = {*document["facts"], *document["findings"], *document["effects"]}
        name = name_from(label, taken, "fact")
        book.fact(name, "yes_no", label, assume="no")
        id = id_from(f"forbidden {name}", [rule["id"] for rule in document["rules"]])
        book.rule(
            id, "may_charge", name, f"It may not charge, because of “{label}”.", "who", then="no"
        )


def _add_fixed_distance(book: _Book, answers: ChargeAnswers) -> None:
    terms = []
    if answers.move_label:
        label = answers.move_label
        book.fact(
            "move", "distance", label, less=f"{{by}} less {label}", more=f"{{by}} more {label}"
        )
        book.document["stats"] = {"move": {"label": label, "charger": ["move"]}}
        terms.append("move" if answers.move_times == 1 else f"move * {number(answers.move_times)}")
    if answers.bonus:
        terms.append(number(answers.bonus))

    label = "Distance besides the roll" if answers.dice else "Charge distance"
    because = "Only the roll counts."
    if terms:
        because = f"It goes {answers.fixed_words}, which is {{fixed_distance}}."
    book.finding(
        "fixed_distance", "distance", label, (" + ".join(terms) or "0", because, "distance")
    )

    book.fact("modifier", "number", "Bonus or penalty", help="In inches.", min="-100", assume="0")
    because = "It has a bonus or penalty of {modifier}."
    book.rule("modifier", "fixed_distance", "modifier != 0", because, "distance", add="modifier")
    book.effect(
        "distance_bonus", "distance", "Adds to the charge distance", "{ability} gives {amount}."
    )
    because = "Abilities give {distance_bonus}."
    when = "distance_bonus != 0"
    book.rule("abilities-add", "fixed_distance", when, because, "distance", add="distance_bonus")


def _add_dice(book: _Book, dice: ChargeDice) -> None:
    """The dice are three numbers, so that a rule or an ability can change any of them."""
    dropped = dice.count - dice.kept
    counts = [
        ("dice_counted", dice.kept, "Dice that count", "more_dice", "Rolls extra dice, or fewer"),
        (
            "low_dice_dropped",
            dropped if dice.keeping is Keeping.HIGHEST else 0,
            "Extra dice, dropping the lowest",
            "more_dice_dropping_lowest",
            "Rolls extra dice, and drops as many of the lowest",
        ),
        (
            "high_dice_dropped",
            dropped if dice.keeping is Keeping.LOWEST else 0,
            "Extra dice, dropping the highest",
            "more_dice_dropping_highest",
            "Rolls extra dice, and drops as many of the highest",
        ),
    ]
    for name, usual, label, kind, kind_label in counts:
        book.finding(
            name, "number", label, (str(usual), f"The usual roll is {dice.words}.", "distance")
        )
        book.effect(kind, "number", kind_label, "{ability} is {amount} to these dice.")
        because = f"Abilities change that by {{{kind}}}."
        book.rule(id_from(kind), name, f"{kind} != 0", because, "distance", add=kind)

    total = f"dice(dice_counted, {dice.sides})"
    because = f"It rolls {{dice_counted}}D{dice.sides}."
    book.finding("kept_dice", "dice", "The dice that are kept", (total, because, "distance"))
    for keeping, extra in (("highest", "low_dice_dropped"), ("lowest", "high_dice_dropped")):
        rolled = f"dice_counted + {extra}"
        because = f"It rolls {{{rolled}}}D{dice.sides}, and keeps the {keeping} {{dice_counted}}."
        then = f"{keeping}({rolled}, {dice.sides}, dice_counted)"
        book.rule(
            f"keeps-the-{keeping}", "kept_dice", f"{extra} > 0", because, "distance", then=then
        )
    book.rule(
        "drops-both-ends",
        "kept_dice",
        "low_dice_dropped > 0 and high_dice_dropped > 0",
        "No ruling says how dropping the lowest dice and dropping the highest go together.",
        "distance",
        not_covered="yes",
        overrides=["keeps-the-highest", "keeps-the-lowest"],
    )
    default = ("kept_dice", "The dice that are kept are added up.", "distance")
    book.finding("charge_dice", "dice", "The charge dice", default)
    label = "Adds dice on top of those that are kept"
    book.effect("dice_on_top", "number", label, "{ability} is {amount} to the dice on top.")
    because = f"It adds {{dice_on_top}}D{dice.sides} on top."
    then = f"kept_dice + dice(dice_on_top, {dice.sides})"
    book.rule("dice-on-top", "charge_dice", "dice_on_top > 0", because, "distance", then=then)
    book.fact(
        "charge_roll",
        "roll",
        "Charge roll",
        help="The total of the dice that count, after any re-roll and before any bonus.",
        dice="charge_dice",
        min="1",
        less="rolling {by} less",
        more="rolling {by} more",
    )


def _add_odds(book: _Book, answers: ChargeAnswers) -> None:
    """The odds come from trying each roll, so that they follow any exception that is added."""
    in_the_move = {"step": "move", "only_if": "may_charge"}
    default = (
        "chance(charge_succeeds, charge_roll)",
        "One roll succeeds {one_roll_chance} of the time.",
        "distance",
    )
    book.finding("one_roll_chance", "chance", "The chance on one roll", default)
    because = f"To end {answers.reach_words} from {{gap}} away, the dice must make {{roll_needed}}."
    book.finding(
        "roll_needed",
        "number",
        "Roll needed",
        ("lowest_roll(charge_succeeds, charge_roll)", because, "success"),
        step="move",
        only_if="one_roll_chance > 0",
        not_applicable="No roll makes this charge.",
    )
    book.rule(
        "no-one-roll-is-needed",
        "roll_needed",
        "one_roll_chance != at_least(charge_dice, lowest_roll(charge_succeeds, charge_roll))",
        "Some rolls fail though a lower one succeeds, so no one number is needed.",
        "success",
        not_covered="yes",
    )
    default = ("one_roll_chance", "One roll succeeds {one_roll_chance} of the time.", "distance")
    book.finding(
        "charge_chance", "chance", "Chance of the charge, before the roll", default, **in_the_move
    )

    for reroll in answers.rerolls:
        what = REROLL_WORDS[reroll]
        name = f"may_reroll_{reroll}"
        book.fact(
            f"reroll_{reroll}",
            "yes_no",
            f"Re-rolls {what}",
            assume="yes" if answers.always_rerolls else "no",
        )
        book.effect(
            f"rerolls_{reroll}",
            "yes_no",
            f"May re-roll {what}",
            f"{{ability}} lets it re-roll {what}.",
        )
        has_it = (
            f"reroll_{reroll} or rerolls_{reroll}",
            f"With a re-roll, it may roll {what} again.",
            "reroll",
        )
        book.finding(name, "yes_no", f"May re-roll {what}", has_it, **in_the_move)
        when = f"{name} and one_roll_chance > 0"
        because = f"It needs {{roll_needed}} or more, and may roll {what} again."
        book.rule(
            f"re-rolls-{reroll}",
            "charge_chance",
            when,
            because,
            "reroll",
            then=_WITH_REROLL[reroll],
        )
    if len(answers.rerolls) > 1:
        book.rule(
            "has-both-re-rolls",
            "charge_chance",
            " and ".join(f"may_reroll_{reroll}" for reroll in Reroll),
            "No ruling says how the two re-rolls go together.",
            "reroll",
            not_covered="yes",
            overrides=[f"re-rolls-{reroll}" for reroll in Reroll],
        )


def _add_success(book: _Book, answers: ChargeAnswers) -> None:
    in_the_move = {"step": "move", "only_if": "may_charge"}
    if answers.reach is None:
        book.fact("reach", "distance", "Reach", less="{by} less reach", more="{by} more reach")
    distance = "max(fixed_distance + charge_roll, 0)" if answers.dice else "max(fixed_distance, 0)"
    default = (distance, "It can go {charge_distance}.", "distance")
    book.finding("charge_distance", "distance", "How far it can go", default, **in_the_move)

    reaches = f"gap <= charge_distance + {reach_of(answers)}"
    because = f"It can go {{charge_distance}} of the {{gap}}, and must end {answers.reach_words}."
    book.finding(
        "charge_succeeds",
        "yes_no",
        "The charge succeeds",
        (reaches, because, "success"),
        **in_the_move,
    )

    if answers.failure:
        because = f"A charger that falls short {FAILURE_WORDS[answers.failure]}."
        book.finding(
            "failed_move",
            "distance",
            "How far it goes after failing",
            (_FAILED_MOVES[answers.failure], because, "failure"),
            step="move",
            only_if="not charge_succeeds",
        )
