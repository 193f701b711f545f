"""What can be read from a published rulebook's document without compiling it."""

import json
from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from wiki.caching.by_content import cached_by_content
from wiki.rulebooks.models import PublishedRulebook


class ListedQuestion(NamedTuple):
    """A question as a list of links shows it."""

    id: str
    title: str
    about: str


class RulebookSummary(NamedTuple):
    """A rulebook's questions, and every name that a question or a fact has or once had."""

    questions: tuple[ListedQuestion, ...] = ()
    fact_names: frozenset[str] = frozenset()
    question_names: frozenset[str] = frozenset()


def newest_digest() -> Subquery:
    """An annotation for games: the digest of the newest rulebook, or None if there is none."""
    return Subquery(PublishedRulebook.objects.filter(game=OuterRef("pk")).values("digest")[:1])


def newest_summary(game_slug: str) -> RulebookSummary:
    """The summary of a game's newest rulebook. It is empty if there is none."""
    rulebooks = PublishedRulebook.objects.filter(game__slug=game_slug)
    return summarise(rulebooks.values_list("digest", flat=True).first())


@cached_by_content
def summarise(digest: str | None) -> RulebookSummary:
    """The summary of the published rulebook with this digest. It is empty for None."""
    if digest is None:
        return RulebookSummary()
    document = json.loads(read_document(digest))

    questions = []
    question_names = set()
    for question_id, question in document.get("questions", {}).items():
        title = question["title"].strip()
        questions.append(ListedQuestion(question_id, title, question.get("about", "")))
        question_names.update([question_id, *question.get("aliases", [])])

    fact_names = {path.partition(".")[0] for path in document.get("retired", [])}
    for name, fact in document.get("facts", {}).items():
        fact_names.update([name, *fact.get("aliases", [])])
    return RulebookSummary(tuple(questions), frozenset(fact_names), frozenset(question_names))


def read_document(digest: str) -> str:
    """The JSON of the published rulebook with this digest."""
    return PublishedRulebook.objects.filter(digest=digest).values_list("document", flat=True)[0]
