"""The lists of a game's profiles and abilities."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from wiki.accounts.models import Rank
from wiki.articles.models import Game
from wiki.rulebooks.current import cached_catalogue
from wiki.views.access import checked_view, rank_of
from wiki.views.profiles.presenting import STATUS_LABELS, show_ability
from wiki.views.responses import paginate

_PER_PAGE = 100


@checked_view()
def profile_list(request: HttpRequest, game: Game) -> HttpResponse:
    catalogue = cached_catalogue(game)
    index = catalogue.index
    ids = catalogue.list_profile_ids(request.GET.get("q", ""))
    if faction := request.GET.get("faction"):
        ids = [profile_id for profile_id in ids if index.faction(profile_id) == faction]
    factions = sorted(set(map(index.faction, index.ids)) - {""})
    page = paginate(request, ids, _PER_PAGE)
    context = {
        "game": game,
        "page": page,
        "profiles": [index.profile(profile_id) for profile_id in page],
        "factions": [(name, name) for name in factions],
        "has_profiles": catalogue.has_profiles,
        "moderates": rank_of(request, game) >= Rank.MODERATOR,
    }
    return render(request, "profiles/profiles.html", context)


@checked_view()
def ability_list(request: HttpRequest, game: Game) -> HttpResponse:
    catalogue = cached_catalogue(game)
    abilities = catalogue.list_abilities(request.GET.get("q", ""))
    if status := request.GET.get("status"):
        abilities = [ability for ability in abilities if ability.status == status]
    page = paginate(request, abilities, _PER_PAGE)
    context = {
        "game": game,
        "page": page,
        "abilities": [show_ability(game, catalogue.rulebook, known) for known in page],
        "statuses": list(STATUS_LABELS.items()),
        "moderates": rank_of(request, game) >= Rank.MODERATOR,
    }
    return render(request, "profiles/abilities.html", context)
