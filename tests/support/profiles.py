"""Invented profiles, and helpers that store and change them."""

from dataclasses import replace
from datetime import date

from resolver.profiles import Profile, ProfileAbility, Variant
from wiki.articles.edits import Edit
from wiki.articles.operations import edit_article
from wiki.articles.profile_details import Source, details_of, profile_of, source_of
from wiki.profiles.importing import import_profiles

SOURCE = Source("A test sheet", "https://example.com/sheet", date(2020, 5, 1))
RIDERS = Profile(
    id="riders",
    name="Marsh Riders",
    faction="Fenfolk",
    stats={"move": "8", "mat": "6", "def": "13"},
    abilities=(
        ProfileAbility("Ghostly"),
        ProfileAbility("Bog Surge"),
        ProfileAbility("Night Eyes", may_bear_on_charge=False),
    ),
    weapons=(
        Variant("Reed Spear", {"melee_range": "2", "p_plus_s": "11"}),
        Variant("Knife", {"melee_range": "0.5", "p_plus_s": "8"}),
    ),
)


def store(game, *profiles, source=SOURCE, **options):
    return import_profiles(game, [(each, source) for each in profiles], "Imported", **options)


def article_of(game, profile_id):
    return game.articles.with_text().get(kind="profile", current__details__id=profile_id)


def stored(game, profile_id):
    return profile_of(article_of(game, profile_id).current.details)


def change(game, profile_id, author, **values):
    article = article_of(game, profile_id)
    old = article.current.details
    details = details_of(replace(profile_of(old), **values), source_of(old))
    edit_article(article, article.current, Edit(article.body, author=author, details=details))
