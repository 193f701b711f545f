"""A small game, and the steps by which it and its editions change."""

from dataclasses import replace

from django.test import Client

from tests.support.drafts import Drafting
from wiki.articles.edits import Edit, edit_of
from wiki.articles.models import Game, Kind
from wiki.articles.operations import create_article, edit_article
from wiki.rulebooks.operations import editable_document, publish


def rule(id, cites="core", **more):
    return {"id": id, "finding": "reach", "because": f"By {id}.", "cites": [cites], **more}


RULES = {
    "language": "2",
    "facts": {"gap": {"type": "distance", "label": "Gap"}},
    "findings": {
        "reach": {"type": "distance", "label": "Reach"},
        "arrives": {
            "type": "yes_no",
            "label": "It arrives",
            "otherwise": {"then": "gap <= reach", "because": "So.", "cites": ["arriving"]},
        },
    },
    "rules": [rule("base", then="6")],
    "questions": {"charge": {"title": "Does it arrive?", "answer": "arrives", "facts": ["gap"]}},
}


def record(game, id, body="A point.", title=None, **details):
    details = {"id": id, "authority": "rulebook", "source": "The book", **details}
    return create_article(game, title or id.capitalize(), Kind.RULING, Edit(body, details=details))


def ruling(game, id):
    return game.rulings.get(key=id)


def amend(game, id, body=None, **details):
    current = ruling(game, id).article.current
    edit = edit_of(current, "", None)
    details = {name: value for name, value in (current.details | details).items() if value}
    edit_article(current.article, current, replace(edit, body=body or edit.body, details=details))


def publish_rules(game, *rules):
    """Publishes the game's rules again, with these added or replaced."""
    document = editable_document(game.rulebooks.first().data)
    by_id = {each["id"]: each for each in [*document["rules"], *rules]}
    publish(game, document | {"rules": list(by_id.values())}, "A change.")


def publish_errata(game):
    """Supersedes the core ruling with one that makes the reach 8."""
    record(game, "errata", "Reach is 8.", **{"from": "2020-01-01"})
    amend(game, "core", superseded_by="errata")
    publish_rules(game, rule("base-errata", "errata", then="8"))


def copy(client, source, slug):
    client.post("/new-game", {"name": slug.capitalize(), "slug": slug, "source": source.pk})
    return Game.objects.get(slug=slug)


def take(client, game):
    review_url = client.post(f"/games/{game.slug}/drafts/from-parent").url
    return Drafting(client, url=review_url.removesuffix("/review"))


def is_offered(client, game):
    return "Take the parent’s changes" in client.get(f"/games/{game.slug}").text


def reach(game, **request):
    url = f"/api/v1/games/{game.slug}/resolve"
    reply = Client().post(url, {"situation": {"gap": 1}, **request}, "application/json").json()
    finding = reply["findings"]["reach"]
    return finding.get("value", finding["status"])
