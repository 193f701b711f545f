"""What a profile's page has beside its text: numbers, source, abilities and a widget."""

from dataclasses import replace

from resolver.profiles import Profile
from resolver.rulebook import Rulebook
from wiki.articles.models import Article, Game
from wiki.articles.profile_details import every_ability, profile_of, source_of
from wiki.profiles.catalogue import GameCatalogue
from wiki.profiles.stats import in_rulebook_order, lacks_base_size, stat_label
from wiki.views.profiles.presenting import (
    ShownAbility,
    cited_rulings,
    find_clarification,
    included_html,
    preset_or_none,
    show_ability,
    stat_table,
)
from wiki.widgets.context import WidgetContext
from wiki.widgets.page import Preset

# Later abilities have only a link to their own page.
_MOST_CLARIFIED = 40


def profile_preset(article: Article, context: WidgetContext) -> Preset | None:
    """The game's first question with this profile as the charger, if the game has stats."""
    assert article.current is not None
    newest = context.rulebooks.newest
    if newest is None or not newest.rulebook.questions or not newest.rulebook.stats:
        return None
    question = next(iter(newest.rulebook.questions))
    return preset_or_none(context, f"{question} _charger={article.current.details['id']}")


def profile_context(article: Article, catalogue: GameCatalogue) -> dict[str, object]:
    assert article.current is not None
    rulebook = catalogue.rulebook
    profile = profile_of(article.current.details)
    source = source_of(article.current.details)
    tables = [
        stat_table("Stat line", profile.stat_lines, rulebook),
        stat_table("Weapon", profile.weapons, rulebook),
    ]
    return {
        "profile": profile,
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
    """Each ability with the article of its name and its rulings. No article is shown twice."""
    rulebook = catalogue.rulebook
    included: set[Article] = set()
    abilities: list[ShownAbility] = []
    for held in every_ability(profile):
        known = catalogue.identify(held)
        shown = show_ability(game, rulebook, known)
        if len(abilities) < _MOST_CLARIFIED:
            found = [find_clarification(game, rulebook, known)]
            found += [ruling.article for ruling in cited_rulings(game, rulebook, known)]
            articles = [each for each in dict.fromkeys(found) if each and each not in included]
            included.update(articles)
            if articles:
                shown = replace(shown, clarification=included_html(game, articles))
        abilities.append(shown)
    return abilities
