"""Works out what an article would be if some of its revisions had never been saved.

Everyone else's changes are replayed in order, on the text from before the first unwanted revision.
A revert by hand, or an earlier undoing, then changes nothing, so nothing is undone twice.
"""

from collections.abc import Collection
from dataclasses import dataclass

from wiki.articles.edits import Edit, edit_of, merge_edits
from wiki.articles.models import Article, Revision

_CREATED = "They created it, and others have edited it since."
_BUILT_ON = "Someone else has since changed the same lines."
_HIDDEN = "The text from before their edit is hidden."


@dataclass(frozen=True)
class ReplayedTitles:
    """The title that an article should have, and who gave it each one that it has had."""

    title: str
    wanted: set[str]  # Given by others. It is empty if nobody else has named the article.
    unwanted: set[str]


@dataclass(frozen=True)
class ReplayedText:
    """The content that an article should have, and why unwanted text may remain in it."""

    edit: Edit
    problem: str


def replay_titles(article: Article, unwanted_ids: Collection[int]) -> ReplayedTitles:
    """Finds the last title that someone else gave an article, unless that title is hidden."""
    history = article.revisions.filter(number__gt=0).order_by("number")
    public = history.filter(is_hidden=False, is_title_hidden=False)
    public_titles = set(public.values_list("title", flat=True))
    given_by_others = []
    unwanted = []
    previous_title = None
    for pk, title in history.values_list("pk", "title"):
        if title == previous_title:
            continue
        previous_title = title
        if pk in unwanted_ids:
            unwanted.append(title)
        elif title in public_titles:
            given_by_others.append(title)

    title = given_by_others[-1] if given_by_others else article.title
    return ReplayedTitles(title, set(given_by_others), set(unwanted))


def replay_text(article: Article, unwanted_ids: Collection[int]) -> ReplayedText:
    """Replays others' changes to an article's text and details.

    A revision that cannot be replayed is kept whole, and the replay goes on from there.
    """
    history = article.revisions.filter(number__gt=0).order_by("number")
    first_unwanted = next(pk for pk in history.values_list("pk", flat=True) if pk in unwanted_ids)
    first_number = history.get(pk=first_unwanted).number
    previous = history.filter(number__lt=first_number).last()

    replayed = _content(previous) if previous else None
    problem = "" if previous else _CREATED
    before_clash = None
    for revision in history.filter(number__gte=first_number).iterator():
        if revision.pk in unwanted_ids:
            if previous and previous.is_hidden and previous.pk not in unwanted_ids:
                replayed = None
                problem = problem or _HIDDEN
        elif previous is None or replayed is None:
            replayed = _content(revision)
        elif before_clash and before_clash.says_the_same(revision):  # It was reverted by hand.
            replayed = before_clash
            before_clash = None
            problem = ""
        else:
            merged, clashes = merge_edits(previous, replayed, revision)
            if clashes and not problem:
                before_clash = replayed
                problem = _BUILT_ON
            replayed = _content(revision) if clashes else merged
        previous = revision

    assert previous is not None
    return ReplayedText(replayed or _content(previous), problem)


def _content(revision: Revision) -> Edit:
    return edit_of(revision, "", None)
