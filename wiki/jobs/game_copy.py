"""The stages of copying a game: its current articles and rules, without their history.

The rules come last, in the transaction that ends the job, so half a game gives no verdict. Until
then the game is closed (see `unfinished_games.py`), and so it holds nothing but what was copied.
"""

from django.db.models import Q

from resolver.errors import RulebookError
from wiki.articles.edits import edit_of
from wiki.articles.games import save_game
from wiki.articles.limits import ArticleError
from wiki.articles.models import Alias, Article, Game, Kind, Revision, Ruling
from wiki.articles.operations import create_article
from wiki.articles.titles import TitleError, title_key
from wiki.caching.stamps import invalidate_games
from wiki.drafts.new_game import record_founding
from wiki.jobs.batches import (
    BATCH_SIZE,
    JobError,
    batch,
    begin_stage,
    finish,
    for_a_moment,
    next_items,
)
from wiki.jobs.models import Item, Job, Stage
from wiki.profiles.last_import import public_last_import, remember_import
from wiki.rulebooks.compiled import compile_text
from wiki.rulebooks.models import InheritedRuling, Parentage
from wiki.rulebooks.operations import copy_rulebooks, document_to_publish, editable_document
from wiki.search import index
from wiki.transfer.backups.snapshot import snapshot

_ITEMS_A_QUERY = 500


def prepare_batch(job: Job) -> None:
    """Clears away some of an earlier attempt, or else lists what there is to copy.

    The list is of revisions at one moment, so later edits to the source do not tear the copy.
    """
    assert job.game is not None
    if job.game.articles.exists():
        with batch(job):
            _remove_some_articles(job.game)
        return

    source = _source(job)
    with snapshot():
        item_data = _articles_to_copy(source)
        job.options["rulebook"] = source.rulebooks.values_list("number", flat=True).first()
    with batch(job):
        job.save(update_fields=["options"])
        begin_stage(job, Stage.COPYING, item_data)


def _source(job: Job) -> Game:
    return Game.objects.get(pk=job.options["source"])


def _articles_to_copy(source: Game) -> list[dict[str, object]]:
    # The copied text may still link to the old titles of renamed articles.
    old_titles: dict[int, list[str]] = {}
    aliases = source.aliases.filter(kind=Alias.Kind.TITLE)
    for article_pk, value in aliases.values_list("article", "value"):
        old_titles.setdefault(article_pk, []).append(value)

    # A superseded ruling names its successor, so the successor must be created first.
    successors = dict(source.rulings.values_list("article", "superseded_by__article"))
    articles = sorted(
        source.articles.published().values_list("pk", "current", "title"),
        key=lambda article: _count_successors(article[0], successors),
    )
    return [
        {"revision": revision_pk, "title": title, "old_titles": old_titles.get(pk, [])}
        for pk, revision_pk, title in articles
    ]


def _count_successors(article_pk: int, successors: dict[int, int]) -> int:
    """The length of the chain of rulings that supersede an article's ruling."""
    count = 0
    successor = successors.get(article_pk)
    while successor is not None:
        count += 1
        successor = successors.get(successor)
    return count


def copy_batch(job: Job) -> None:
    items = next_items(job)
    if not items:
        _publish_rules(job)
        return
    summary = _summary(job)
    with batch(job):
        _require_still_public(job, items)
        for item in for_a_moment(items):
            _copy_article(job, summary, **item.data)
            job.done += 1


def _require_still_public(job: Job, items: list[Item]) -> None:
    """Stops the copy if a text or a title has been removed from the source since it was listed."""
    if _has_removed_revision(items) or _has_removed_title(_source(job), items):
        raise JobError("Some of the other edition was hidden or deleted while it was being copied.")


def _has_removed_revision(items: list[Item]) -> bool:
    revisions = Revision.objects.filter(pk__in=[item.data["revision"] for item in items])
    is_removed = Q(is_hidden=True) | Q(is_title_hidden=True) | Q(article__is_deleted=True)
    return revisions.filter(is_removed).exists()


def _has_removed_title(source: Game, items: list[Item]) -> bool:
    """Whether a title, old or current, has stopped leading anywhere. A plain rename keeps it."""
    keys = set()
    for item in items:
        keys.add(title_key(item.data["title"]))
        keys.update(item.data["old_titles"])
    articles = source.articles.published().filter(title_key__in=keys)
    aliases = source.aliases.filter(kind=Alias.Kind.TITLE, value__in=keys)
    current_keys = set(articles.values_list("title_key", flat=True))
    old_keys = set(aliases.values_list("value", flat=True))
    return bool(keys - current_keys - old_keys)


def _summary(job: Job) -> str:
    return f"Copied from {_source(job).name} by {job.user}"


def _copy_article(job: Job, summary: str, revision: int, title: str, old_titles: list[str]) -> None:
    assert job.game is not None
    original = Revision.objects.select_related("article").get(pk=revision)
    edit = edit_of(original, summary, None)
    try:
        copy = create_article(job.game, title, Kind(original.article.kind), edit)
    except (ArticleError, TitleError) as error:
        raise JobError(f"“{title}” cannot be copied as it stands. {error}") from None
    if copy.kind == Kind.PROFILE:
        remember_import(copy, public_last_import(original.article))
    if copy.kind == Kind.RULING:
        InheritedRuling.objects.create(ruling=copy.ruling, taken=original)
    for old_title in old_titles:
        job.game.aliases.create(article=copy, kind=Alias.Kind.TITLE, value=old_title)


def _publish_rules(job: Job) -> None:
    """Publishes the source's rules, if it has any, and opens the game."""
    game = job.game
    assert game is not None
    rulebook = _source(job).rulebooks.filter(number=job.options["rulebook"] or 0).first()
    try:
        if rulebook:
            # This is cached, so the lock is not held for it.
            compile_text(document_to_publish(game, editable_document(rulebook.data)))
        with batch(job):
            _recheck_every_item(job)
            game.description = job.options["description"]
            save_game(game)
            record_founding(game, job.user)
            Parentage.objects.create(game=game, parent=_source(job), taken=rulebook)
            if rulebook:
                copy_rulebooks(rulebook, game, f"{_summary(job)}.", job.user)
            finish(job, Stage.COPIED)
            invalidate_games(game.slug)
    except RulebookError as error:
        first_line = str(error).splitlines()[0]
        raise JobError(f"That game’s rules cannot be copied as they stand. {first_line}") from None


def _recheck_every_item(job: Job) -> None:
    """Catches what was removed from the source after its own batch had been copied."""
    for start in range(0, job.total, _ITEMS_A_QUERY):
        items = job.items.filter(position__gte=start)[:_ITEMS_A_QUERY]
        _require_still_public(job, list(items))


def discard_batch(job: Job) -> None:
    """Removes some of the copied articles, or else the game, which frees its address."""
    assert job.game is not None
    with batch(job):
        if job.game.articles.exists():
            _remove_some_articles(job.game)
            return
        invalidate_games(job.game.slug)
        job.game.delete()
        job.game = None
        finish(job, Stage.DISCARDED)


def _remove_some_articles(game: Game) -> None:
    pks = list(game.articles.values_list("pk", flat=True)[:BATCH_SIZE])
    articles = Article.objects.filter(pk__in=pks)
    Ruling.objects.filter(superseded_by__article__in=pks).update(superseded_by=None)
    Ruling.objects.filter(article__in=pks).delete()
    articles.update(current=None)
    Revision.objects.filter(article__in=pks).delete()
    articles.delete()
    index.remove(pks)
    invalidate_games(game.slug)
