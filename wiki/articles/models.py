"""Games, their articles and rulings, and the record of changes to them."""

import re
from collections.abc import Collection
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from resolver.rulebook import Authority
from wiki.articles.titles import MAX_TITLE
from wiki.clock import today
from wiki.templating.urls import url_of

HIDDEN = "(hidden)"  # What readers get in place of something that a moderator has hidden.
SUPERSEDED_SUMMARY = "Superseded by a new ruling"
# Earlier releases named the successor in that summary.
_OLD_SUPERSEDED_SUMMARY = re.compile("Superseded by “(.+)”")


class Game(models.Model):
    """One edition of one game."""

    slug = models.SlugField(max_length=80, unique=True)
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    official_label = models.CharField(max_length=60, blank=True)
    replaced_by = models.CharField(max_length=200, blank=True)
    successor = models.SlugField(max_length=80, blank=True)
    family = models.SlugField(max_length=80, blank=True, help_text="Editions to compare share one.")
    credit = models.TextField(blank=True)
    shorthand = models.JSONField(default=dict, blank=True, help_text="Players’ words, for search.")
    from_folder = models.JSONField(
        default=dict, editable=False, help_text="As imported, by origin."
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return url_of("game", self.slug)

    def edition_slugs(self) -> list[str]:
        """Its own slug and those of its family, whose widgets show its verdicts beside theirs."""
        if not self.family:
            return [self.slug]
        return [self.slug, *Game.objects.filter(family=self.family).values_list("slug", flat=True)]

    def find_successor(self) -> "Game | None":
        """The edition that replaced this one, if the site has it."""
        if not self.successor:
            return None
        return Game.objects.filter(slug=self.successor).first()

    def ruling_url(self, key: str) -> str:
        return url_of("ruling", self.slug, key)

    def authority_label(self, authority: str) -> str:
        if authority == Authority.OFFICIAL and self.official_label:
            return self.official_label
        return authority.capitalize()


class Kind(models.TextChoices):
    GUIDE = "guide"
    CLARIFICATION = "clarification"
    RULING = "ruling"
    ARCHIVE = "archive"
    PROFILE = "profile"


class Origin(models.TextChoices):
    """The kind of folder that a text or a rulebook was imported from, if it was."""

    STARTER = "starter"
    EXPORT = "export"
    OTHER = "other"


# What the search index has in place of an article's kind, for an ability.
ABILITY_KIND = "ability"

# An article that readers can see.
LIVE = models.Q(current__isnull=False, is_deleted=False)


class ArticleQuerySet(models.QuerySet["Article"]):
    def published(self) -> Self:
        return self.filter(LIVE).select_related("game", "ruling")

    def with_text(self) -> Self:
        return self.published().select_related("current")

    def linking_to(self, kind: "Link.Kind", targets: Collection[str]) -> Self:
        """The live articles that have a link of this kind to any of the targets."""
        links = Link.objects.filter(kind=kind, target__in=targets)
        return self.published().filter(pk__in=links.values("article"))


class Article(models.Model):
    """A page with revisions. `title` and `lead` are copied from the current one, for lists.

    An article that is only proposed has no `current`. Its title is free for others to take, as is
    a deleted article's.
    """

    game = models.ForeignKey(Game, models.PROTECT, related_name="articles")
    kind = models.CharField(max_length=20, choices=Kind)
    slug = models.CharField(max_length=100)
    title = models.CharField(max_length=MAX_TITLE)
    title_key = models.TextField()
    lead = models.CharField(max_length=300, blank=True)
    current = models.OneToOneField("Revision", models.PROTECT, null=True, related_name="+")
    is_deleted = models.BooleanField(default=False)
    is_protected = models.BooleanField(default=False)

    objects = ArticleQuerySet.as_manager()

    class Meta:
        ordering = ["title_key"]
        constraints = [
            models.UniqueConstraint(fields=["game", "slug"], condition=LIVE, name="one_per_slug"),
            models.UniqueConstraint(
                fields=["game", "title_key"], condition=LIVE, name="one_per_title"
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        if self.kind == Kind.RULING:
            return self.game.ruling_url(self.ruling.key)
        return url_of("article", self.game.slug, self.slug)

    def url(self, route: str, *arguments: str | int) -> str:
        """The address of one of its pages, by the route's name: "edit", "history" and so on."""
        return url_of(route, self.game.slug, self.slug, *arguments)

    @property
    def is_live(self) -> bool:
        return self.current_id is not None and not self.is_deleted

    @property
    def next_revision_number(self) -> int:
        if self.current is None or self.current.number is None:
            return 1
        return self.current.number + 1

    @property
    def body(self) -> str:
        return self.current.body if self.current else ""


class Alias(models.Model):
    """A title or an address that an article once had, and that still leads to it."""

    class Kind(models.TextChoices):
        TITLE = "title"
        SLUG = "slug"

    game = models.ForeignKey(Game, models.CASCADE, related_name="aliases")
    article = models.ForeignKey(Article, models.CASCADE, related_name="aliases")
    kind = models.CharField(max_length=10, choices=Kind)
    value = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "kind", "value"], name="one_alias")]

    def __str__(self) -> str:
        return self.value


class RevisionQuerySet(models.QuerySet["Revision"]):
    def under_withheld_titles(self) -> Self:
        """The published revisions whose title has been hidden, or went with a deleted article."""
        is_hidden = models.Q(is_hidden=True) | models.Q(is_title_hidden=True)
        showing_it = Revision.objects.filter(
            ~is_hidden,
            number__gt=0,
            article=models.OuterRef("article"),
            title=models.OuterRef("title"),
        )
        is_shown_nowhere = is_hidden & ~models.Exists(showing_it)
        return self.filter(models.Q(article__is_deleted=True) | is_shown_nowhere, number__gt=0)


class Revision(models.Model):
    """One version of an article, whose content never changes.

    Only a published revision has a `number`. Approving a proposal publishes a copy, merged with
    whatever was saved meanwhile. Amending a proposal makes a new revision, its `amendment`.
    `details` are a ruling's or a profile's, as text. `author_name` is the credit, and outlives
    any account.

    `is_hidden` covers the whole revision. Its summary and its title can also be hidden alone.
    """

    class State(models.TextChoices):
        PENDING = "pending"
        PUBLISHED = "published"
        APPROVED = "approved"
        REJECTED = "rejected"
        WITHDRAWN = "withdrawn"
        AMENDED = "amended"

    article = models.ForeignKey(Article, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField(null=True)
    base = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    state = models.CharField(max_length=20, choices=State, default=State.PUBLISHED)
    title = models.CharField(max_length=MAX_TITLE)
    lead = models.CharField(max_length=300, blank=True)
    body = models.TextField(blank=True)
    details = models.JSONField(default=dict, blank=True)
    summary = models.CharField(max_length=500, blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    author_name = models.CharField(max_length=255, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    is_hidden = models.BooleanField(default=False)
    is_summary_hidden = models.BooleanField(default=False)
    is_title_hidden = models.BooleanField(default=False)
    origin = models.CharField(max_length=10, choices=Origin, blank=True)
    reviewer_name = models.CharField(max_length=255, blank=True)
    review_note = models.CharField(max_length=500, blank=True)
    amendment = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")

    objects = RevisionQuerySet.as_manager()

    class Meta:
        ordering = ["-number"]
        indexes = [
            models.Index(fields=["state"], condition=models.Q(state="pending"), name="pending")
        ]
        constraints = [
            models.UniqueConstraint(fields=["article", "number"], name="one_revision_per_number")
        ]

    def __str__(self) -> str:
        return f"{self.title}, revision {self.number}"

    def get_absolute_url(self) -> str:
        if self.number is None:
            return url_of("proposal", self.pk)
        return self.article.url("revision", self.number)

    @property
    def public_summary(self) -> str:
        if self.is_hidden or self.is_summary_hidden:
            return HIDDEN
        if self._summary_names_withheld_successor():
            return SUPERSEDED_SUMMARY
        return self.summary

    def _summary_names_withheld_successor(self) -> bool:
        match = _OLD_SUPERSEDED_SUMMARY.fullmatch(self.summary)
        if match is None:
            return False
        named = Revision.objects.filter(
            article__ruling__game=self.article.game_id,
            article__ruling__key=self.details.get("superseded_by", ""),
            title=match[1],
        )
        return named.under_withheld_titles().exists()

    @property
    def has_public_title(self) -> bool:
        return not (self.is_hidden or self.is_title_hidden)

    @property
    def public_title(self) -> str:
        """Its title or, if that has been hidden, the article's present one."""
        if self.is_title_hidden:
            return self.article.title
        return self.title

    @property
    def is_withheld(self) -> bool:
        """Whether a proposal is kept even from its author, since it holds text that was removed."""
        if self.is_hidden or self.article.is_deleted:
            return True
        if self.base is not None and self.base.is_hidden:
            return True
        if self.amendment is not None:
            return self.amendment.is_withheld
        if self.state != self.State.APPROVED:
            return False
        # The copy that approval published does not point back here, but has these in common.
        copies = self.article.revisions.filter(
            state=self.State.PUBLISHED,
            pk__gt=self.pk,
            author_name=self.author_name,
            reviewer_name=self.reviewer_name,
            summary=self.summary,
        )
        return copies.filter(is_hidden=True).exists()


class RulingQuerySet(models.QuerySet["Ruling"]):
    def live(self) -> Self:
        return self.filter(article__is_deleted=False).select_related("article")

    def superseded(self) -> Self:
        """Those that have given way by today, as `Ruling.is_superseded` has it."""
        is_still_to_start = models.Q(superseded_by__in_force_from__gt=today())
        return self.filter(superseded_by__isnull=False).exclude(is_still_to_start)


class Ruling(models.Model):
    """The current details of an article that is a ruling. `key` is its permanent id."""

    article = models.OneToOneField(Article, models.PROTECT, related_name="ruling")
    game = models.ForeignKey(Game, models.PROTECT, related_name="rulings")
    key = models.SlugField(max_length=80)
    authority = models.CharField(max_length=20, choices=[(a.value, a.value) for a in Authority])
    source = models.TextField()
    source_url = models.URLField(max_length=500, blank=True)
    ruled_by = models.CharField(max_length=200, blank=True)
    in_force_from = models.DateField(null=True, blank=True)
    in_force_until = models.DateField(null=True, blank=True)
    quotation = models.TextField(blank=True)
    prose_only = models.TextField(blank=True, help_text="Why no rule encodes it.")
    superseded_by = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="supersedes"
    )

    objects = RulingQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "key"], name="one_ruling_per_key")]

    def __str__(self) -> str:
        return self.key

    @property
    def is_superseded(self) -> bool:
        """Whether it has a successor, and that one's first day has come or is not recorded."""
        if self.superseded_by is None:
            return False
        start = self.superseded_by.in_force_from
        return start is None or start <= today()

    @property
    def has_lapsed(self) -> bool:
        return self.in_force_until is not None and self.in_force_until <= today()


class Link(models.Model):
    """A link, citation, include or category in an article's current text.

    The target may not exist yet, so it is held as a title key or a ruling's id.
    """

    class Kind(models.TextChoices):
        LINK = "link"
        CITE = "cite"
        INCLUDE = "include"
        CATEGORY = "category"

    article = models.ForeignKey(Article, models.CASCADE, related_name="links")
    kind = models.CharField(max_length=10, choices=Kind)
    target = models.TextField()
    label = models.TextField(help_text="The target as it was written.")

    class Meta:
        indexes = [models.Index(fields=["target", "kind"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.target}"


class ListedAbility(models.Model):
    """An ability of the game's newest rulebook, as links and search know it. `key` is its id."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="listed_abilities")
    key = models.TextField()
    name = models.TextField()
    title_key = models.TextField()
    spellings = models.TextField(blank=True)
    text = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return url_of("ability", self.game.slug, self.key)

    @property
    def entry_id(self) -> int:
        """Its id in the search index, where articles have the positive ids."""
        return -self.pk


class Change(models.Model):
    """One line of recent changes, of watchlists and of the moderation log.

    `what` and `note` are safe to show to anyone, unless the whole entry `is_hidden`.
    """

    class Action(models.TextChoices):
        CREATE = "create", "created"
        EDIT = "edit", "edited"
        COMMENT = "comment", "commented on"
        RENAME = "rename", "renamed"
        REVERT = "revert", "reverted"
        DELETE = "delete", "deleted"
        RESTORE = "restore", "restored"
        APPROVE = "approve", "approved"
        REJECT = "reject", "rejected"
        HIDE = "hide", "hid"
        SHOW = "show", "unhid"
        PROTECT = "protect", "protected"
        UNPROTECT = "unprotect", "unprotected"
        REPLACE = "replace", "replaced"
        BLOCK = "block", "blocked"
        UNBLOCK = "unblock", "unblocked"
        APPOINT = "appoint", "changed the role of"
        RESET = "reset", "issued a password link for"
        CONFIGURE = "configure", "changed"
        CLOSE = "close", "answered"
        PUBLISH = "publish", "published"

    game = models.ForeignKey(Game, models.PROTECT, null=True, related_name="changes")
    article = models.ForeignKey(Article, models.PROTECT, null=True, related_name="changes")
    revision = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=20, choices=Action)
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    actor_name = models.CharField(max_length=255)
    subject = models.TextField(blank=True, help_text="What was acted on, if not the whole article.")
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    is_mailed = models.BooleanField(default=False)
    is_hidden = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]
        indexes = [
            models.Index(
                fields=["action"], condition=models.Q(is_hidden=True), name="hidden_change"
            )
        ]

    def __str__(self) -> str:
        return f"{self.actor_name} {self.get_action_display()} {self.what}"

    @property
    def what(self) -> str:
        """The object of the sentence, such as "revision 3 of Charges"."""
        if self.article is None:
            return self.subject
        return f"{self.subject} {self._name_article(self.article)}".lstrip()

    @property
    def what_for_watchers(self) -> str:
        """`what`, but naming a deleted article that is still included, and so named, somewhere."""
        article = self.article
        if article is not None and self.action == self.Action.DELETE:
            hosts = article.game.articles.linking_to(Link.Kind.INCLUDE, [article.title_key])
            if hosts.exists():
                return article.title
        return self.what

    def _name_article(self, article: Article) -> str:
        if article.is_deleted:
            # Its title may be why it went.
            if self.action == self.Action.DELETE:
                return "an article"
            return "an article that is now deleted"
        titles = [revision.title for revision in self.renamed_revisions]
        if len(titles) == 2:
            return f"“{titles[0]}” to “{titles[1]}”"
        return article.title

    @property
    def renamed_revisions(self) -> list[Revision]:
        """The revisions before and after a rename, leaving out any whose title is hidden."""
        if self.action != self.Action.RENAME or self.revision is None:
            return []
        both = [self.revision.base, self.revision]
        return [revision for revision in both if revision and revision.has_public_title]

    @property
    def note(self) -> str:
        """The edit's summary, or the reason that was given."""
        if self.revision is not None:
            return self.revision.public_summary
        if self.action in (self.Action.APPROVE, self.Action.REPLACE):
            # Older entries hold a private note to the author, or the text that was taken out.
            return ""
        return self.reason

    @property
    def uncensored_note(self) -> str:
        """The note even if it is hidden, for moderators."""
        if self.revision is not None:
            return self.revision.summary
        return self.reason

    @property
    def url(self) -> str:
        """Where a reader can see the change. It is blank if there is nothing to see."""
        if self.action == self.Action.PUBLISH and self.game:
            number = self.subject.removeprefix("rulebook ")
            return url_of("rulebook", self.game.slug, number)
        if self.article is None or not self.article.is_live:
            return ""
        if self.revision and self.revision.number != 1:
            return f"{self.article.url('diff')}?to={self.revision.number}"
        if self.action == self.Action.COMMENT:
            return self.article.url("discussion")
        return self.article.get_absolute_url()
