"""Finds the articles and rulings that explain abilities, and expands them for a page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from resolver.rulebook import Rulebook
from wiki.articles import graph
from wiki.articles.markup.includes import ArticlePart, Embed, IncludedArticle, expand_article
from wiki.articles.models import Article, Game, Kind, Ruling
from wiki.articles.titles import title_key
from wiki.widgets.context import KnownAbility


class Explanation(NamedTuple):
    """An ability's `clarification` is the article whose title is its name or another spelling."""

    clarification: Article | None
    rulings: list[Ruling]


def find_explanations(
    game: Game, rulebook: Rulebook | None, abilities: Sequence[KnownAbility]
) -> list[Explanation]:
    """The explanation of each ability, in a fixed number of queries."""
    titles = [_title_keys(rulebook, ability) for ability in abilities]
    cited = [_cited_keys(rulebook, ability) for ability in abilities]
    candidates = Article.objects.published().exclude(kind=Kind.PROFILE)
    articles = graph.find_by_title(game, set().union(*titles), candidates)
    rulings = {each.key: each for each in game.rulings.live().filter(key__in=set().union(*cited))}

    explanations = []
    for title_keys, ruling_keys in zip(titles, cited, strict=True):
        clarification = next((articles[key] for key in title_keys if key in articles), None)
        live_rulings = [rulings[key] for key in ruling_keys if key in rulings]
        explanations.append(Explanation(clarification, live_rulings))
    return explanations


def _title_keys(rulebook: Rulebook | None, known: KnownAbility) -> list[str]:
    names = [known.name]
    if rulebook and known.id:
        ability = rulebook.abilities[known.id]
        names += [ability.name, *ability.spellings]
    return [title_key(name) for name in names]


def _cited_keys(rulebook: Rulebook | None, known: KnownAbility) -> Sequence[str]:
    if rulebook is None or not known.id:
        return []
    return rulebook.abilities[known.id].cites


def include_articles(
    game: Game, articles: Sequence[Article], *, is_open: bool = False
) -> dict[Article, ArticlePart]:
    """Articles as `{{include}}` gives them, but without their widgets: the page has its own.

    They are expanded together, so that anchors are unique. Any past a page's limits are left out.
    """
    option = " | open" if is_open else ""
    text = "\n\n".join(f"{{{{include {article.title}{option}}}}}" for article in articles)
    included: dict[Article, ArticlePart] = {}
    for part in _without_embeds(expand_article(game, "", text).parts):
        if isinstance(part, IncludedArticle):
            included[part.article] = part
    return included


def _without_embeds(parts: list[ArticlePart]) -> list[ArticlePart]:
    kept: list[ArticlePart] = []
    for part in parts:
        if isinstance(part, IncludedArticle):
            kept.append(replace(part, parts=_without_embeds(part.parts)))
        elif not isinstance(part, Embed):
            kept.append(part)
    return kept
