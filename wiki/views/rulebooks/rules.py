"""Reading a game's rules, and what each rulebook changed."""

from collections import defaultdict
from datetime import date
from functools import lru_cache

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from resolver.authoring.examples import exercised
from resolver.authoring.plain_english import condition_text, rule_text
from resolver.rulebook import Rule, Rulebook
from resolver.situations.url import encode
from wiki.accounts.models import Rank
from wiki.articles.changes import Action, recent_changes
from wiki.articles.markup.badges import badge
from wiki.articles.models import Game
from wiki.drafts.documents import compare_documents
from wiki.rulebooks.compiled import find_rulebook
from wiki.rulebooks.ruling_copies import edited_since
from wiki.views.access import checked_view, rank_of
from wiki.views.community.changes import atom_feed
from wiki.views.responses import int_parameter, paginate
from wiki.widgets.form.state import State

_MOST_EXAMPLES = 12


class _Reading:
    """One rulebook's rules as the pages show them."""

    def __init__(self, request: HttpRequest, game: Game) -> None:
        newest, number = find_rulebook(game), int_parameter(request, "rulebook")
        self.game, self.dated = game, find_rulebook(game, number) if number else newest
        if number and self.dated is None:
            raise Http404
        self.is_old = self.dated != newest
        self.query = f"?rulebook={number}" if self.is_old else ""
        self.edited = edited_since(game, newest.rulebook) if newest and not self.is_old else {}
        self.superseded = set(
            game.rulings.filter(superseded_by__isnull=False).values_list("key", flat=True)
        )

    def shown(self, rule: Rule) -> dict[str, object]:
        assert self.dated is not None
        return {
            "rule": rule,
            "url": f"{reverse('rules', args=[self.game.slug])}/{rule.id}{self.query}",
            "text": rule_text(rule, self.dated.rulebook),
            "badges": [
                badge(self.game, r.id, r.title, r.authority, superseded=r.id in self.superseded)
                for r in rule.cites
            ],
            "is_flagged": any(each.id in self.edited for each in rule.cites),
            "is_lapsed": not rule.in_force(self.dated.as_of),
        }


@checked_view()
def rules(request: HttpRequest, game: Game) -> HttpResponse:
    reading = _Reading(request, game)
    context: dict[str, object] = {"game": game, "reading": reading}
    if reading.dated:
        book = reading.dated.rulebook
        findings = [
            (
                each,
                condition_text(each.gate, book) if each.gate else "",
                list(map(reading.shown, each.rules)),
            )
            for each in sorted(book.findings.values(), key=lambda finding: finding.internal)
        ]
        flagged = [shown for *_, own in findings for shown in own if shown["is_flagged"]]
        context |= {"findings": findings, "flagged": flagged}
    return render(request, "rulebooks/rules.html", context)


@checked_view()
def rule_page(request: HttpRequest, game: Game, id: str) -> HttpResponse:
    reading = _Reading(request, game)
    if reading.dated is None or id not in reading.dated.rulebook.rules:
        raise Http404
    book = reading.dated.rulebook
    rule = book.rules[id]
    finding = book.findings[rule.finding]
    context = {
        "game": game,
        "reading": reading,
        "finding": finding,
        "gate": condition_text(finding.gate, book) if finding.gate else "",
        "shown": reading.shown(rule),
        "sections": [
            (
                "It overrides",
                [reading.shown(each) for each in finding.rules if id in each.beaten_by],
            ),
            (
                "It is overridden by",
                [reading.shown(book.rules[each]) for each in sorted(rule.beaten_by)],
            ),
        ],
        "examples": list(_examples(book, reading.dated.as_of)[id].items())[:_MOST_EXAMPLES],
        "pinned": f"&_rulebook={reading.dated.number}" if reading.is_old else "",
    }
    return render(request, "rulebooks/rule.html", context)


@lru_cache(maxsize=16)
def _examples(rulebook: Rulebook, day: date) -> dict[str, dict[str, str]]:
    """For each rule: the names of the examples that it fires in, with where each can be tried."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for example, verdict, name, rule in exercised(rulebook, day):
        asking = (q.id for q in rulebook.questions.values() if name in (*q.findings, *q.odds))
        if example.name not in found[rule.id] or not found[rule.id][example.name]:
            question, as_of = next(asking, ""), example.as_of.isoformat() if example.as_of else ""
            query = State(encode(verdict.evaluation.situation), as_of).query
            found[rule.id][example.name] = question and f"{question}?_w={question}&{query}"
    return found


@checked_view()
def rulebooks(request: HttpRequest, game: Game) -> HttpResponse:
    books = game.rulebooks.defer("document")
    return render(
        request, "rulebooks/rulebooks.html", {"game": game, "page": paginate(request, books)}
    )


@checked_view()
def rulebook_feed(request: HttpRequest, game: Game) -> HttpResponse:
    changes = recent_changes().filter(game=game, action=Action.PUBLISH)
    return atom_feed(
        request,
        f"{game.name}: changes to the rules",
        reverse("rulebooks", args=[game.slug]),
        changes,
    )


@checked_view()
def rulebook(request: HttpRequest, game: Game, number: int) -> HttpResponse:
    book = get_object_or_404(game.rulebooks, number=number)
    other = game.rulebooks.filter(number=int_parameter(request, "from") or number - 1).first()
    context = {
        "game": game,
        "book": book,
        "other": other,
        "parts": compare_documents(other.data, book.data) if other else None,
        "may_roll_back": rank_of(request, game) >= Rank.MODERATOR
        and book != game.rulebooks.first(),
    }
    return render(request, "rulebooks/rulebook.html", context)
