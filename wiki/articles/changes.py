"""Records and lists what was done, by whom."""

from typing import Any

from django.db.models import Q, QuerySet

from wiki.articles.models import Article, Change, Game, Revision

Action = Change.Action

_EVERYDAY = [Action.CREATE, Action.EDIT, Action.COMMENT]
_TO_CONTENT = [
    *_EVERYDAY,
    Action.RENAME,
    Action.REVERT,
    Action.DELETE,
    Action.RESTORE,
    Action.PUBLISH,
]


def record_change(
    action: Action,
    actor: Any,
    on: Article | Game | None = None,
    *,
    subject: str = "",
    reason: str = "",
    revision: Revision | None = None,
) -> None:
    """What has no actor, such as loading the starter content, is not news."""
    if actor is not None:
        article, game = (on, on.game) if isinstance(on, Article) else (None, on)
        Change.objects.create(
            game=game,
            article=article,
            revision=revision,
            action=action,
            actor=actor,
            actor_name=actor.get_username(),
            subject=subject,
            reason=reason,
        )


def _public() -> QuerySet[Change]:
    """A deleted article's edits go with it, since their summaries may be why it went."""
    changes = Change.objects.exclude(Q(article__is_deleted=True, revision__isnull=False))
    return changes.select_related("game", "article__game", "article__ruling", "revision").defer(
        "revision__body"
    )


def recent_changes() -> QuerySet[Change]:
    return (
        _public()
        .filter(action__in=_TO_CONTENT)
        .exclude(action=Action.COMMENT, article__is_deleted=True)
    )


def moderation_log() -> QuerySet[Change]:
    return _public().exclude(action__in=_EVERYDAY)
