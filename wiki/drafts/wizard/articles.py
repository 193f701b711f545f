"""The rulings and the first article that the answers give. They say only what was answered."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from wiki.drafts.wizard.answers import FAILURE_WORDS, REROLL_WORDS, ChargeAnswers, inches

GUIDE_TITLE = "Charging"

# Signs that could be read as markup. A full stop could only end a list's number.
_MARKUP = re.compile(r"[\\`*_\[\]<>#+|~&!)-]|(?<=\d)\.(?= )")


class RulingText(NamedTuple):
    title: str
    text: str


def ruling_texts(answers: ChargeAnswers) -> dict[str, RulingText]:
    """The rulings, by the keys under which `rulebook` cites them."""
    rulings = {
        "who": RulingText("Who may charge", _who_may_charge(answers)),
        "distance": RulingText(
            "How far a charge goes", f"A charger goes {_as_text(answers.distance_words)}."
        ),
        "success": RulingText(
            "When a charge succeeds",
            f"A charge succeeds if the charger can end {answers.reach_words}.",
        ),
    }
    if answers.rerolls:
        who = "A charger" if answers.always_rerolls else "A charger that has a re-roll"
        what = " or ".join(REROLL_WORDS[reroll] for reroll in answers.rerolls)
        rulings["reroll"] = RulingText("Re-rolling a charge", f"{who} may roll {what} again, once.")
    if answers.failure:
        text = f"A charger that falls short {FAILURE_WORDS[answers.failure]}."
        rulings["failure"] = RulingText("A failed charge", text)
    return rulings


def _as_text(typed: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", typed)


def _who_may_charge(answers: ChargeAnswers) -> str:
    reasons = [_as_text(label) for label in answers.forbidden]
    if answers.furthest is not None:
        reasons.append(f"The target is more than {inches(answers.furthest)} away")
    if not reasons:
        return "Nothing that forbids a charge has been recorded yet."
    listed = "\n".join(f"- {reason}" for reason in reasons)
    return f"A charge may be made unless one of these is so:\n\n{listed}"


def guide_text(answers: ChargeAnswers, ruling_ids: Mapping[str, str]) -> str:
    sections = ["{{resolver charge}}"]
    for key, ruling in ruling_texts(answers).items():
        sections.append(f"## {ruling.title}\n\n{ruling.text}\n\n{{{{cite {ruling_ids[key]}}}}}")
    return "\n\n".join(sections)
