"""Renders widgets in a process that cannot import Django, as a browser would.

It reads a JSON job from stdin, and writes a JSON list with each request's HTML.
"""

import json
import sys
from dataclasses import dataclass, replace
from datetime import date

sys.modules["django"] = None  # Importing Django, or any part of it, now fails.

from jinja2 import FileSystemLoader  # noqa: E402

from resolver.limits import Limits  # noqa: E402
from resolver.loading import load_rulebook  # noqa: E402
from resolver.rulebook import DatedRulebook  # noqa: E402
from wiki.templating.jinja import create_environment  # noqa: E402
from wiki.widgets.context import Edition, KnownAbility, WidgetContext  # noqa: E402
from wiki.widgets.render import render_query  # noqa: E402


@dataclass(frozen=True)
class Addresses:
    slug: str

    def question(self, question_id):
        return self.question_in_edition(self.slug, question_id)

    def question_in_edition(self, slug, question_id):
        return f"/games/{slug}/resolve/{question_id}"

    def share(self, question_id):
        return f"{self.question(question_id)}/share"

    def report(self, question_id):
        return f"{self.question(question_id)}/report"

    def left_out_names(self):
        return f"/games/{self.slug}/left-out/count"

    def army(self):
        return f"/games/{self.slug}/army"

    def ability(self, ability_id):
        return f"/games/{self.slug}/abilities/{ability_id}"

    def rule(self, rule_id):
        return f"/games/{self.slug}/rules/{rule_id}"

    def ruling(self, key):
        return f"/games/{self.slug}/rulings/{key}"


@dataclass(frozen=True)
class OneRulebook:
    newest: DatedRulebook
    editions: list[Edition]
    superseded: frozenset[str]
    unpublished: frozenset[str] = frozenset()

    @property
    def asked_in_other_editions(self):
        others = [each.dated for each in self.editions if each.dated is not self.newest]
        return {name for dated in others for name in dated.rulebook.questions}

    def pin(self, as_of, number):
        if not as_of:
            return self.newest
        return replace(self.newest, as_of=date.fromisoformat(as_of))


@dataclass(frozen=True)
class RulebookCatalogue:
    """A catalogue with the rulebook's abilities. It can name no profile."""

    dated: DatedRulebook
    has_profiles: bool

    def find_profiles(self, name):
        return []

    def search_profiles(self, text, limit):
        return []

    def find_ability(self, name):
        ability = self.dated.rulebook.find_ability(name)
        return ability and KnownAbility(ability.id, ability.name, ability.status)

    def search_abilities(self, text, limit):
        abilities = self.dated.rulebook.abilities.values()
        found = [ability for ability in abilities if text.casefold() in ability.name.casefold()]
        return [self.find_ability(ability.id) for ability in found[:limit]]


def main():
    job = json.load(sys.stdin)
    today = date.fromisoformat(job["today"])
    editions = {}
    for game in job["editions"]:
        rulebook = load_rulebook(json.loads(game["document"]), Limits())
        dated = DatedRulebook(rulebook, game["number"], today)
        editions[game["slug"]] = Edition(game["slug"], game["name"], dated)

    edition = editions[job["slug"]]
    rulebooks = OneRulebook(edition.dated, list(editions.values()), frozenset(job["superseded"]))
    catalogue = RulebookCatalogue(edition.dated, job.get("has_profiles", False))
    context = WidgetContext(
        edition.slug,
        edition.name,
        job["authority_labels"],
        Addresses(edition.slug),
        rulebooks,
        catalogue,
    )
    environment = create_environment(FileSystemLoader(job["templates"]), job["static"].__getitem__)

    rendered = []
    for question, query in job["requests"]:
        form = render_query(environment, context, question, query)
        reply = render_query(environment, context, question, query, as_reply=True)
        rendered.append({"form": form, "reply": reply})
    json.dump(rendered, sys.stdout)


if __name__ == "__main__":
    main()
