"""The query parameters that each cached page reads. Any other is dropped before the page is made.

So `?fbclid=…` neither misses the cache nor fills it, and cannot reach another reader through a
link or a tag that repeats the page's address.
"""

from functools import partial
from urllib.parse import unquote_plus

from django.urls import ResolverMatch

from wiki.caching.per_worker import cached
from wiki.caching.stamps import game_scope
from wiki.rulebooks.summaries import newest_summary
from wiki.widgets.form.packing import COMPRESSED
from wiki.widgets.form.state import MODEL_PARAMETERS, is_tracking_parameter, is_widget_parameter
from wiki.widgets.picking.picks import ARMY

# A cached route that is not named in this file reads no parameters.
_PARAMETERS_BY_ROUTE = {
    "articles": {"page"},
    "rulings": {"q", "authority", "use", "page"},
    "profiles": {"q", "faction", "page"},
    "abilities": {"q", "status", "page"},
    "rules": {"rulebook"},
    "rule": {"rulebook"},
    "sitemap": {"page"},
}
_ARTICLE_ROUTES = {"article", "ruling", "ability"}
_QUESTION_ROUTES = {"resolver", "embedded-widget"}


def read_query(route: ResolverMatch, query: str) -> tuple[str, bool]:
    """The part of a query that the route's page reads, and whether that page is worth caching."""
    parameters = [(_name_of(parameter), parameter) for parameter in query.split("&") if parameter]
    names = {name for name, _ in parameters}
    is_worth_caching = not _may_hold_army(query)

    if route.url_name in _ARTICLE_ROUTES | _QUESTION_ROUTES:
        facts, strays = _sort_possible_facts(route.kwargs["game"], names - MODEL_PARAMETERS)
        wanted = facts | set(filter(is_widget_parameter, names)) | (names & MODEL_PARAMETERS)
        is_a_situation = bool(wanted) or route.url_name in _QUESTION_ROUTES
        if strays and is_a_situation:
            # There, a stray may be a misspelt fact. The widget names it, and gives no verdict.
            wanted |= strays
            is_worth_caching = False
        if "_unit" in names:
            is_worth_caching = False  # A unit of a player's army is never kept on the site.
    else:
        wanted = _PARAMETERS_BY_ROUTE.get(route.url_name or "", set())

    kept = [parameter for name, parameter in parameters if name in wanted]
    return "&".join(kept), is_worth_caching


def _may_hold_army(query: str) -> bool:
    """Whether it could have a unit of a player's army, of which the site keeps nothing."""
    plain = unquote_plus(unquote_plus(query))  # A second widget's parameters are quoted twice.
    return ARMY in plain or f"{COMPRESSED}=" in plain


def _name_of(parameter: str) -> str:
    return unquote_plus(parameter.partition("=")[0])


def _sort_possible_facts(game_slug: str, names: set[str]) -> tuple[set[str], set[str]]:
    """Sorts the names that a widget would take for facts into real facts and strays."""
    possible = {name for name in names if not (name.startswith("_") or is_tracking_parameter(name))}
    if not possible:
        return set(), set()
    summary = cached(
        game_scope(game_slug),
        "rulebook summary",
        partial(newest_summary, game_slug),
        lambda summary: len(repr(summary)),
    )
    facts = {name for name in possible if name.partition(".")[0] in summary.fact_names}
    return facts, possible - facts
