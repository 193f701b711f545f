"""Hides what must not stay public, from everyone but moderators.

Hiding sets a flag and alters no text, so it can be undone. Its log entry never quotes what it hid.
"""

from typing import Any

from django.db.models import Q, QuerySet

from wiki.accounts.models import User
from wiki.articles import operations
from wiki.articles.changes import Action, record_change
from wiki.articles.edits import compare_revisions
from wiki.articles.limits import ArticleError
from wiki.articles.models import Alias, Article, Change, Kind, Revision
from wiki.articles.search.indexing import reindex
from wiki.articles.titles import slug_of, title_key
from wiki.caching.stamps import invalidate_games
from wiki.locking import write_lock
from wiki.moderation.proposals import record_proposal_change
from wiki.text.diff import DiffSpan


@write_lock()
def set_hidden(revision: Revision, reason: str, actor: User, *, is_hidden: bool) -> None:
    """Hides an old revision from all but the game's moderators, or shows it again."""
    article = operations.reload_article(revision.article)
    if article.current_id == revision.pk:
        raise ArticleError("The current text cannot be hidden. Revert or edit the article first.")
    if _set_flag(article.revisions.filter(pk=revision.pk), "is_hidden", is_hidden=is_hidden):
        _refresh_title(article, revision.title)
        subject = f"revision {revision.number} of"
        record_change(_action(is_hidden=is_hidden), actor, article, subject=subject, reason=reason)


@write_lock()
def hide_together(revisions: list[Revision], reason: str, actor: User) -> None:
    """Hides several revisions and proposals, or none if any is refused."""
    for revision in revisions:
        if revision.number is None:
            set_proposal_hidden(revision, actor, is_hidden=True)
        else:
            set_hidden(revision, reason, actor, is_hidden=True)


@write_lock()
def set_proposal_hidden(proposal: Revision, actor: User, *, is_hidden: bool) -> None:
    """Hides a proposal from its author, or shows it again. Until then it cannot be approved."""
    if _set_flag(Revision.objects.filter(pk=proposal.pk), "is_hidden", is_hidden=is_hidden):
        record_proposal_change(_action(is_hidden=is_hidden), actor, proposal)


@write_lock()
def set_summary_hidden(revision: Revision, reason: str, actor: User, *, is_hidden: bool) -> None:
    """Hides a revision's summary and leaves its text, or shows the summary again."""
    if _flag_summary(revision, is_hidden=is_hidden):
        subject = f"the summary of revision {revision.number} of"
        action = _action(is_hidden=is_hidden)
        record_change(action, actor, revision.article, subject=subject, reason=reason)


@write_lock()
def set_title_hidden(revision: Revision, reason: str, actor: User, *, is_hidden: bool) -> None:
    """Hides a former title in every revision that has it, or shows it again."""
    article = operations.reload_article(revision.article)
    if is_hidden and revision.title == article.title:
        raise ArticleError(
            "The current title cannot be hidden. Rename or delete the article first."
        )
    with_title = article.revisions.filter(title=revision.title)
    if _set_flag(with_title, "is_title_hidden", is_hidden=is_hidden):
        _refresh_title(article, revision.title)
        action = _action(is_hidden=is_hidden)
        record_change(action, actor, article, subject="a former title of", reason=reason)


@write_lock()
def restore_without_old_title(article: Article, title: str, actor: User) -> Article:
    """Restores a deleted article under a new title, and hides the one that it had."""
    restored = operations.restore(article, title, actor)
    if restored.title == article.title:
        raise ArticleError("To hide its old title, give it a new one.")
    assert article.current is not None
    set_title_hidden(article.current, "", actor, is_hidden=True)
    return restored


@write_lock()
def set_change_hidden(change: Change, reason: str, actor: User, *, is_hidden: bool) -> None:
    """Takes an entry out of the public lists and feeds, or puts it back.

    An edit's summary goes with its entry. So does a reason that is shown through `public_reason`.
    """
    if not _set_flag(Change.objects.filter(pk=change.pk), "is_hidden", is_hidden=is_hidden):
        return
    if change.revision is not None:
        _flag_summary(change.revision, is_hidden=is_hidden)
    subject = f"log entry {change.pk}"
    record_change(_action(is_hidden=is_hidden), actor, change.game, subject=subject, reason=reason)


def compare_publicly(old: Revision | None, new: Revision) -> list[tuple[str, list[list[DiffSpan]]]]:
    """The differences between two revisions, without their titles if either is hidden."""
    parts = compare_revisions(old, new)
    if new.is_title_hidden or (old is not None and old.is_title_hidden):
        return [(label, passages) for label, passages in parts if label != "Title"]
    return parts


def _action(*, is_hidden: bool) -> Action:
    return Action.HIDE if is_hidden else Action.SHOW


def _set_flag(rows: QuerySet[Any], flag: str, *, is_hidden: bool) -> bool:
    """Sets a flag on some rows, and returns whether that changed any."""
    return rows.exclude(**{flag: is_hidden}).update(**{flag: is_hidden}) > 0


def _flag_summary(revision: Revision, *, is_hidden: bool) -> bool:
    """Hides or shows a revision's summary, and the same one on the proposal that it came from."""
    as_proposed = Q(number=None, author_name=revision.author_name, summary=revision.summary)
    revisions = revision.article.revisions.filter(Q(pk=revision.pk) | as_proposed)
    return _set_flag(revisions, "is_summary_hidden", is_hidden=is_hidden)


def _refresh_title(article: Article, title: str) -> None:
    """Brings what shows a former title into step with whether it is hidden."""
    _update_aliases(article, title)
    if article.kind == Kind.RULING:
        # Rulebooks have copied the title, and other editions' widgets show their verdicts.
        invalidate_games(*article.game.edition_slugs())


def _update_aliases(article: Article, title: str) -> None:
    """Lets links, addresses and searches find a former title only while some revision shows it."""
    public_revisions = article.revisions.filter(
        number__gt=0, is_hidden=False, is_title_hidden=False
    )
    public_titles = set(public_revisions.values_list("title", flat=True))
    if title in public_titles:
        has_changed = _restore_aliases(article, title)
    else:
        has_changed = _remove_aliases(article, title, public_titles)
    if has_changed:
        reindex(article, _alias_values(title))
        invalidate_games(article.game.slug)


def _remove_aliases(article: Article, title: str, public_titles: set[str]) -> bool:
    """Removes a title's aliases, and returns whether it had any."""
    # Different titles can share a key or a slug, which must then go on working.
    hidden_values = _alias_values(title)
    for public_title in public_titles:
        hidden_values -= _alias_values(public_title)
    removed_count, _ = article.aliases.filter(value__in=hidden_values).delete()
    return removed_count > 0


def _restore_aliases(article: Article, title: str) -> bool:
    """Gives a title back the aliases that are still free, and returns whether it lacked any."""
    game = article.game
    key = title_key(title)
    slug = slug_of(title, "article")
    free_names = []
    if not game.articles.published().filter(title_key=key).exists():
        free_names.append((Alias.Kind.TITLE, key))
    if not game.articles.published().filter(slug=slug).exists():
        free_names.append((Alias.Kind.SLUG, slug))

    has_changed = False
    for kind, value in free_names:
        _, is_new = game.aliases.get_or_create(
            kind=kind, value=value, defaults={"article": article}
        )
        has_changed |= is_new
    return has_changed


def _alias_values(title: str) -> set[str]:
    """The key and the slug that an old title leaves behind as aliases."""
    return {title_key(title), slug_of(title, "article")}
