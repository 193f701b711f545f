"""Writes a new game's rulings and first article, and puts its rules in a draft."""

from dataclasses import replace
from typing import Any

from resolver.limits import OutOfStepsError
from resolver.rulebook import Rulebook
from wiki.accounts.models import User
from wiki.articles.edits import Edit
from wiki.articles.models import Game, Kind
from wiki.articles.operations import create_article
from wiki.drafts.checking import check_draft
from wiki.drafts.examples import build_expecting_example
from wiki.drafts.new_rulings import NewRuling, unused_title, write_ruling
from wiki.drafts.operations import DraftError, save_document, start_draft
from wiki.drafts.wizard.answers import ChargeAnswers
from wiki.drafts.wizard.articles import GUIDE_TITLE, guide_text, ruling_texts
from wiki.drafts.wizard.question import add_question, sample_situations
from wiki.drafts.wizard.rulebook import build_rules
from wiki.locking import write_lock
from wiki.rulebooks.models import Draft


@write_lock()
def set_up_game(game: Game, author: User, answers: ChargeAnswers, sourced: NewRuling) -> Draft:
    """Returns the new draft. Every ruling gets the source and the authority of `sourced`."""
    if game.rulebooks.exists():
        raise DraftError("This game has rules already. Change those in a draft.")
    ruling_ids = {}
    for key, ruling in ruling_texts(answers).items():
        ruling_ids[key] = write_ruling(game, author, replace(sourced, **ruling._asdict()))
    guide = Edit(guide_text(answers, ruling_ids), author=author)
    create_article(game, unused_title(game, GUIDE_TITLE), Kind.GUIDE, guide)

    draft = start_draft(game, author)
    document = add_question(build_rules(answers, ruling_ids), answers)
    rulebook = _compile(draft, document)
    samples = sample_situations(document, answers)
    try:
        examples = [build_expecting_example(rulebook, *sample) for sample in samples]
    except OutOfStepsError:
        raise DraftError("The odds of so many dice take too long to work out. Use fewer.") from None
    save_document(draft, draft.version, document | {"examples": examples})
    return draft


def _compile(draft: Draft, document: dict[str, Any]) -> Rulebook:
    rulebook, problems = check_draft(draft, document)
    if rulebook is None:
        raise DraftError(f"These answers do not make a rulebook: {problems[0].message}")
    return rulebook
