"""Creates and updates many profiles at once, and keeps what editors have changed in them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from resolver.names import name_key
from resolver.profiles import Profile
from wiki.articles import graph
from wiki.articles.bulk_import import add_histories
from wiki.articles.models import Article, Game, Kind, Revision
from wiki.articles.profile_details import SOURCE_DETAILS, Source, details_of, profile_of, source_of
from wiki.articles.titles import title_key
from wiki.locking import write_lock
from wiki.profiles.last_import import last_imported
from wiki.profiles.merging import merge_profiles, merge_value
from wiki.profiles.models import LastImport
from wiki.profiles.naming import follow_name, new_id, new_title

# Other writers wait for one batch at most.
_PROFILES_A_BATCH = 200

Details = dict[str, str]


@dataclass
class ImportReport:
    """The names of the profiles, by what an import did to each.

    Those in `kept_edits` are also updated or unchanged: an editor's work differs from the import.
    Those in `deleted` were deleted by a moderator, and stay so.
    """

    created: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    kept_edits: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)


def import_profiles(
    game: Game,
    profiles: Sequence[tuple[Profile, Source]],
    summary: str,
    *,
    dry_run: bool = False,
    on_progress: Callable[[int], None] | None = None,
) -> ImportReport:
    """Saves profiles in batches, each under the write lock. Running it again changes nothing.

    A profile is recognised by the id that an import gave it, or else by its name and faction.
    Its `id` may be blank. `on_progress` is told how many profiles are done.
    """
    run = _Import(game, summary, {profile.id for profile, _ in profiles})
    for start in range(0, len(profiles), _PROFILES_A_BATCH):
        batch = profiles[start : start + _PROFILES_A_BATCH]
        given = [details_of(profile, source) for profile, source in batch]
        if dry_run:
            run.plan(given)
        else:
            with write_lock():
                run.save(run.plan(given))
        if on_progress:
            on_progress(start + len(batch))
    return run.report


@dataclass(frozen=True)
class _Step:
    """What to store for one profile. `details` is None if it needs no new revision."""

    article: Article
    given: Details
    details: Details | None


class _Import:
    def __init__(self, game: Game, summary: str, given_ids: set[str]) -> None:
        self.game = game
        self.summary = summary
        self.given_ids = given_ids
        self.report = ImportReport()
        self.articles = game.articles.filter(kind=Kind.PROFILE, current__isnull=False)
        self.matched: set[int] = set()
        self.newest_read = 0
        self.taken_ids: set[str] = set()
        self.pk_by_given_id: dict[str, int] = {}
        self.pks_by_name: dict[tuple[str, str], list[int]] = {}

    def plan(self, batch: list[Details]) -> list[_Step]:
        self._read_new_profiles()
        pks = [self._match(given) for given in batch]
        existing = self.articles.select_related("game", "current", "last_import").in_bulk(
            filter(None, pks)
        )
        titles = set(graph.every_title(self.game))
        steps = []
        for given, pk in zip(batch, pks, strict=True):
            if pk is None:
                steps.append(self._plan_new(given, titles))
            elif existing[pk].is_deleted:
                self.report.deleted.append(given.get("name", ""))
            else:
                steps.append(self._plan_update(existing[pk], given))
        return steps

    def _read_new_profiles(self) -> None:
        """Notes the profiles that have been made since the last batch, by anyone."""
        rows = self.articles.filter(pk__gt=self.newest_read).order_by("pk")
        for pk, details, imported in rows.values_list(
            "pk", "current__details", "last_import__details"
        ):
            self.newest_read = pk
            self.taken_ids.add(details["id"])
            given_id = (imported or details).get("id", "")
            if given_id and given_id in self.given_ids:
                self.pk_by_given_id[given_id] = pk
            else:
                self.pks_by_name.setdefault(_name_and_faction(imported or details), []).append(pk)

    def _match(self, given: Details) -> int | None:
        candidates = self.pks_by_name.get(_name_and_faction(given), [])
        if given.get("id") in self.pk_by_given_id:
            candidates = [self.pk_by_given_id[given["id"]]]
        for pk in candidates:
            if pk not in self.matched:
                self.matched.add(pk)
                return pk
        return None

    def _plan_new(self, given: Details, titles: set[str]) -> _Step:
        profile = profile_of(given)
        profile_id = new_id(profile, self.taken_ids)
        title = new_title(profile, titles)
        self.taken_ids.add(profile_id)
        titles.add(title_key(title))
        self.report.created.append(profile.name)
        article = Article(game=self.game, kind=Kind.PROFILE, title=title)
        return _Step(article, given, given | {"id": profile_id})

    def _plan_update(self, article: Article, given: Details) -> _Step:
        assert article.current is not None
        current = article.current.details
        base = last_imported(article)
        imported = profile_of(given)
        profile = merge_profiles(profile_of(base), profile_of(current), imported)
        source = merge_value(source_of(base), source_of(current), source_of(given))
        details = details_of(profile, source)

        if replace(profile, id=imported.id) != imported:
            self.report.kept_edits.append(profile.name)
        # A newer date alone would give every profile of a catalogue a revision.
        if _without_source(details) == _without_source(current):
            self.report.unchanged.append(profile.name)
            return _Step(article, _without_source(given) | _only_source(base), None)
        self.report.updated.append(profile.name)
        return _Step(article, given, details)

    def save(self, steps: list[_Step]) -> None:
        histories = []
        for step in steps:
            if step.details is not None:
                revision = Revision(
                    base=step.article.current,
                    lead=step.article.lead,
                    body=step.article.body,
                    details=step.details,
                    summary=self.summary,
                )
                histories.append((step.article, [revision]))
        add_histories(self.game, histories)
        for article, (revision,) in histories:
            if revision.base is not None:
                follow_name(article, revision.base.details, None)
        self.matched.update(step.article.pk for step in steps)
        LastImport.objects.bulk_create(
            [LastImport(article_id=step.article.pk, details=step.given) for step in steps],
            update_conflicts=True,
            unique_fields=["article"],
            update_fields=["details"],
        )


def _name_and_faction(details: Details) -> tuple[str, str]:
    return name_key(details.get("name", "")), name_key(details.get("faction", ""))


def _without_source(details: Details) -> Details:
    return {name: value for name, value in details.items() if name not in SOURCE_DETAILS}


def _only_source(details: Details) -> Details:
    return {name: value for name, value in details.items() if name in SOURCE_DETAILS}
