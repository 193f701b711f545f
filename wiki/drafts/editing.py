"""The operations that change several parts of a draft at once. Each is one transaction.

Each works out a new document and hands it to `save_document`, which checks the version.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction

from resolver.rulebook import Rulebook
from wiki.accounts.models import User
from wiki.articles.models import Game
from wiki.articles.titles import unused_name
from wiki.drafts.checking import check_draft
from wiki.drafts.citing import CitingItem, carry_to_successors, lapsing_items
from wiki.drafts.documents import (
    named_items,
    replace_items,
)
from wiki.drafts.examples import accept_new_answers, build_example, suggest_example_name
from wiki.drafts.operations import DraftError, rebase_draft, save_document, up_to_date_draft
from wiki.drafts.superseding import add_citation, copy_rules_to_successor, lapsing_rules
from wiki.rulebooks.models import Draft


class EncodedRuling(NamedTuple):
    """The draft in which a ruling is being encoded, and the items that now cite it."""

    draft: Draft
    copied_rules: list[str]
    carried: list[CitingItem]


class AddedExample(NamedTuple):
    """The draft that an example was added to, and the name that the example was given."""

    draft: Draft
    name: str


@dataclass(frozen=True)
class ReviewChoices:
    """What the user chose on a draft's review page."""

    # "mine" or "theirs", by the label of a clash.
    chosen_sides: Mapping[str, str]
    # The names of the failing examples whose new answers are right.
    accepted_examples: frozenset[str]
    # The day as of which those examples' old answers are kept too. Blank keeps none.
    old_answers_day: str
    # The lapsing rules that still hold, each as "rule-id successor-id", and each such
    # ability or kind of effect as its `LapsingItem.choice`.
    carried_rules: frozenset[str]


@transaction.atomic
def encode_ruling(game: Game, author: User, ruling_id: str) -> EncodedRuling:
    """Readies the author's draft for a ruling, by copying the rules of any that it supersedes.

    An ability or a kind of effect cannot have a copy, so it cites both rulings. Nothing is changed
    in a draft that has errors.
    """
    draft = up_to_date_draft(game, author)
    rulebook = check_draft(draft).rulebook
    if rulebook is None:
        return EncodedRuling(draft, [], [])
    document, copied_rules = copy_rules_to_successor(draft.data, rulebook, ruling_id)
    lapses = [lapse for lapse in lapsing_items(rulebook) if lapse.successor.id == ruling_id]
    document = carry_to_successors(document, lapses)
    if document != draft.data:
        save_document(draft, draft.version, document)
    return EncodedRuling(draft, copied_rules, [lapse.item for lapse in lapses])


@transaction.atomic
def add_example(game: Game, author: User, draft: Draft | None, situation: str) -> AddedExample:
    """Saves a situation as an example that expects the answer which the draft gives now.

    `situation` is a question's id and a widget's query, as in "charge?gap=3". Without a `draft`,
    the example goes into the draft that the author is working on.
    """
    if draft is None:
        draft = up_to_date_draft(game, author)
    question_id, _, query = situation.partition("?")
    rulebook = check_draft(draft).rulebook
    question = rulebook.find_question(question_id) if rulebook else None
    if rulebook is None or question is None:
        raise DraftError(
            "The example was not saved: your draft has errors, or lacks this question."
        )

    document = draft.data
    examples = named_items(document, "examples")
    taken_names = dict(examples)
    name = unused_name(suggest_example_name(question, query), taken_names.__contains__)
    examples.append((name, build_example(name, rulebook, question, query)))
    save_document(draft, draft.version, replace_items(document, "examples", examples))
    return AddedExample(draft, name)


@transaction.atomic
def apply_review_choices(
    draft: Draft, version: int, seen_number: int, choices: ReviewChoices
) -> None:
    """Rebases a draft on the rulebook that its review showed, and applies the choices made there.

    After an error the `draft` object may hold changes that were rolled back, so reload it.
    """
    if version != draft.version:
        raise DraftError(
            "This draft was changed elsewhere meanwhile. Check it, and then try again."
        )
    seen_rulebook = draft.game.rulebooks.filter(number=seen_number).first()
    rebase_draft(draft, version, seen_rulebook or draft.base, choices.chosen_sides)
    if choices.accepted_examples:
        _accept_examples(draft, choices)
    if choices.carried_rules:
        _carry_rules(draft, choices)


def _accept_examples(draft: Draft, choices: ReviewChoices) -> None:
    rulebook = _require_rulebook(draft)
    document = accept_new_answers(
        draft.data, rulebook, choices.accepted_examples, choices.old_answers_day
    )
    save_document(draft, draft.version, document)


def _carry_rules(draft: Draft, choices: ReviewChoices) -> None:
    """Keeps the chosen rules in force, by making each cite its ruling's successor too."""
    rulebook = _require_rulebook(draft)
    document = draft.data
    for rule, _, successor in lapsing_rules(rulebook, rulebook.rulings):
        if f"{rule.id} {successor.id}" in choices.carried_rules:
            document = add_citation(document, rule.id, successor.id)
    lapses = [lapse for lapse in lapsing_items(rulebook) if lapse.choice in choices.carried_rules]
    save_document(draft, draft.version, carry_to_successors(document, lapses))


def _require_rulebook(draft: Draft) -> Rulebook:
    rulebook = check_draft(draft).rulebook
    if rulebook is None:
        raise DraftError("Mend the draft’s errors first.")
    return rulebook
