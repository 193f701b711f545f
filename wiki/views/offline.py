"""Keeping a game on a phone: its page, and what the phone downloads."""

import logging
import mimetypes
from http import HTTPStatus
from pathlib import Path

import brotli
from csp.utils import build_policy
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.utils.cache import patch_vary_headers

from wiki.accounts.models import Rank
from wiki.articles.models import Game
from wiki.jobs.unfinished_games import finished_games
from wiki.offline.packs import Pack, pack_folder, read_state
from wiki.offline.release import code_digest
from wiki.offline.runtime import MISSING, RUNTIME_ID, runtime_files, runtime_folder
from wiki.views.access import Target, checked_view, rank_of
from wiki.views.responses import YEAR_IN_SECONDS

_log = logging.getLogger(__name__)
_CANNOT_STORE = "The site cannot store this game’s download. Its disk may be full."
# The index's format. A phone that expects another leaves its games alone until its scripts update.
_FORMAT = 1
# Python's own list lacks or mistakes these on some systems.
_CONTENT_TYPES = {".mjs": "text/javascript", ".wasm": "application/wasm"}


@checked_view()
def keep_page(request: HttpRequest, game: Game) -> HttpResponse:
    has_runtime = bool(runtime_files())
    is_told_why = not has_runtime and rank_of(request) >= Rank.ADMIN
    context = {"game": game, "has_runtime": has_runtime, "missing": MISSING if is_told_why else ""}
    return render(request, "offline/keep.html", context)


def _fetch_game_if_any(request: HttpRequest, game: str) -> Target:
    return Target({"game": finished_games().filter(slug=game).first()})


@checked_view(fetch=_fetch_game_if_any)
def pack_index(request: HttpRequest, game: Game | None) -> HttpResponse:
    """The state of a game and of its pack. Each request builds some more of the pack.

    `have` is the version that the phone has, and `begun` is the one that it has been waiting for.
    With `brief`, nothing is built.
    """
    if game is None:
        # A proxy's own 404 must not make a phone drop a game.
        return JsonResponse({"format": _FORMAT, "isGone": True}, status=HTTPStatus.NOT_FOUND)
    state = read_state(game)
    index: dict[str, object] = {"format": _FORMAT, "version": state.version}
    if request.GET.get("have") != state.version:
        index |= {
            "name": game.name,
            "code": code_digest(),
            "release": state.release,
            "verdicts": state.verdicts,
            "rulebook": state.rulebook,
            "withdrawals": state.withdrawals,
            "policy": build_policy(),
            "worker": static("js/offline/resolver-worker.js"),
        }
        if "brief" not in request.GET:
            try:
                pack = Pack(game, state, request.GET.get("begun", ""))
                index |= {"version": pack.version, **pack.prepare()}
            except OSError as error:
                _log.warning("The pack of %s could not be built: %s", game.slug, error)
                reply = {"format": _FORMAT, "error": _CANNOT_STORE}
                return JsonResponse(reply, status=HTTPStatus.INSUFFICIENT_STORAGE)
    return JsonResponse(index, headers={"Cache-Control": "no-store"})


@checked_view()
def pack_file(request: HttpRequest, game: Game, version: str, name: str) -> HttpResponse:
    if not read_state(game).allows(version):
        raise Http404
    return _send_compressed(request, pack_folder(game, version) / name, "no-store")


@checked_view()
def runtime_file(request: HttpRequest, id: str, name: str) -> HttpResponse:
    if id != RUNTIME_ID or name not in [file.name for file in runtime_files()]:
        raise Http404
    caching = f"public, max-age={YEAR_IN_SECONDS}, immutable"
    return _send_compressed(request, runtime_folder() / name, caching)


def _send_compressed(request: HttpRequest, path: Path, caching: str) -> HttpResponse:
    """Sends a file that is stored in Brotli. Some proxies do not pass on that browsers take it."""
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        raise Http404 from None
    content_type = _CONTENT_TYPES.get(path.suffix) or mimetypes.guess_type(path.name)[0]
    headers = {"Content-Type": content_type or "application/octet-stream", "Cache-Control": caching}
    if "br" in request.headers.get("Accept-Encoding", ""):
        headers["Content-Encoding"] = "br"
    else:
        content = brotli.decompress(content)
    response = HttpResponse(content, headers=headers)
    patch_vary_headers(response, ["Accept-Encoding"])
    return response
