"""What a profile's page has beside its text: numbers, source, abilities and a widget."""

from dataclasses import replace
from itertools import chain

from resolver.profiles import Profile
from resolver.rulebook import Rulebook
from wiki.articles.models import Article, Game
from wiki.articles.profile_details import every_ability, profile_of, source_of
from wiki.profiles.catalogue import GameCatalogue
from wiki.profiles.stats import in_rulebook_order, lacks_base_size, stat_label
from wiki.profiles.subjects import rulings_on_profile
from wiki.views.profiles.clarifications import find_explanations, include_articles
from wiki.views.profiles.presenting import ShownAbility, show_ability, stat_table
from wiki.views.widgets.in_articles import html_without_widgets
from wiki.widgets.context import WidgetContext
from wiki.widgets.page import Preset, read_preset

# Past this many articles, an ability has only the link to its own page.
_MOST_INCLUDED = 40


def profile_preset(article: Article, context: WidgetContext) -> Preset | None:
    """The game's first question with this profile as the charger, if the game has stats."""
    assert article.current is not None
    newest = context.rulebooks.newest
    if newest is None or not newest.rulebook.questions or not newest.rulebook.stats:
        return None
    question = next(iter(newest.rulebook.questions))
    return read_preset(context, f"{question} _charger={article.current.details['id']}")


def profile_context(article: Article, catalogue: GameCatalogue) -> dict[str, object]:
    assert article.current is not None
    rulebook = catalogue.rulebook
    profile = profile_of(article.current.details)
    source = source_of(article.current.details)
    tables = [
        stat_table("Stat line", profile.stat_lines, rulebook),
        stat_table("Weapon", profile.weapons, rulebook),
    ]
    rulings = rulings_on_profile(article.game, catalogue, profile.id)
    return {
        "profile": profile,
        "rulings": [(ruling, article.game.authority_label(ruling.authority)) for ruling in rulings],
        "stats": _labelled_stats(profile, rulebook),
        "tables": [table for table in tables if table.rows],
        "lacks_base_size": lacks_base_size(rulebook, profile),
        "source": source,
        "authority": article.game.authority_label(source.authority),
        "abilities": _show_abilities(article.game, profile, catalogue),
    }


def _labelled_stats(profile: Profile, rulebook: Rulebook | None) -> list[tuple[str, str]]:
    names = in_rulebook_order(rulebook, set(profile.stats))
    return [(stat_label(rulebook, name), profile.stats[name]) for name in names]


def _show_abilities(game: Game, profile: Profile, catalogue: GameCatalogue) -> list[ShownAbility]:
    """Each ability with its clarification and its rulings. No article is shown twice."""
    abilities = [catalogue.identify(held) for held in every_ability(profile)]
    explaining = []
    for clarification, rulings in find_explanations(game, catalogue.rulebook, abilities):
        articles = [ruling.article for ruling in rulings]
        if clarification:
            articles.insert(0, clarification)
        explaining.append(articles)
    distinct = list(dict.fromkeys(chain.from_iterable(explaining)))
    not_yet_shown = include_articles(game, distinct[:_MOST_INCLUDED])

    shown_abilities = []
    for ability, articles in zip(abilities, explaining, strict=True):
        parts = [not_yet_shown.pop(each) for each in articles if each in not_yet_shown]
        shown = show_ability(game, catalogue.rulebook, ability)
        shown_abilities.append(replace(shown, clarification=html_without_widgets(parts)))
    return shown_abilities
