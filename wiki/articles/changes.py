"""Records what was done and by whom, and lists it for recent changes and the moderation log."""

from typing import Any

from django.db.models import QuerySet

from wiki.articles.models import HIDDEN, Article, Change, Game, Kind, Revision

Action = Change.Action

_EVERYDAY_ACTIONS = [Action.CREATE, Action.EDIT, Action.COMMENT]
_CONTENT_ACTIONS = [
    *_EVERYDAY_ACTIONS,
    Action.RENAME,
    Action.REVERT,
    Action.DELETE,
    Action.RESTORE,
    Action.PUBLISH,
]


def record_change(
    action: Action,
    actor: Any,
    target: Article | Game | None = None,
    *,
    subject: str = "",
    reason: str = "",
    revision: Revision | None = None,
) -> None:
    """Records that a user acted on an article, a game or the site.

    An action with no actor is an import's. It is recorded only if it changes an article that was
    there already, which someone may be watching.
    """
    is_update = revision is not None and revision.number != 1
    if actor is None and not is_update:
        return
    change = Change(
        action=action,
        actor=actor,
        actor_name=actor.get_username() if actor else "An import",
        subject=subject,
        reason=reason,
        revision=revision,
    )
    if isinstance(target, Article):
        change.article = target
        change.game = target.game
    else:
        change.game = target
    change.save()


def recent_changes(*, hidden_too: bool = False) -> QuerySet[Change]:
    changes = _listed_changes(hidden_too=hidden_too).filter(action__in=_CONTENT_ACTIONS)
    return changes.exclude(action=Action.COMMENT, article__is_deleted=True)


def without_imported_profiles(changes: QuerySet[Change]) -> QuerySet[Change]:
    """Leaves out what imports did to profiles, since one catalogue can update thousands."""
    return changes.exclude(article__kind=Kind.PROFILE, revision__author_name="")


def moderation_log(*, hidden_too: bool = False) -> QuerySet[Change]:
    return _listed_changes(hidden_too=hidden_too).exclude(action__in=_EVERYDAY_ACTIONS)


def public_reason(reason: str, action: Action, **entry: object) -> str:
    """A reason that is also shown outside the log, unless its entry there has been hidden.

    `entry` holds the other fields that tell which entry that is.
    """
    if Change.objects.filter(is_hidden=True, action=action, reason=reason, **entry).exists():
        return HIDDEN
    return reason


def _listed_changes(*, hidden_too: bool) -> QuerySet[Change]:
    # A deleted article's edits go with it, since their summaries may be why it went.
    changes = Change.objects.exclude(article__is_deleted=True, revision__isnull=False)
    if not hidden_too:
        changes = changes.filter(is_hidden=False)
    changes = changes.select_related("game", "article__game", "article__ruling", "revision__base")
    return changes.defer("revision__body", "revision__base__body")
